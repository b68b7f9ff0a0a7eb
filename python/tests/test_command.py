"""The `grundy` command that the wheel installs."""

import json
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path

from helpers import GRUNDY, PATIENCE, lines_in, rows_in, run, wait_until

import grundy


def test_exit_codes_and_version() -> None:
    assert run("--version").stdout == f"grundy {grundy.__version__}\n"
    assert run("prove", "nim", "--p", "n == 1").returncode == 1
    assert run("solve", "wythof", "1").returncode == 2
    assert run("period", "0.6", "n=0..99").returncode == 3
    module = subprocess.run([sys.executable, "-m", "grundy", "list"], capture_output=True, text=True, check=True)
    assert module.stdout == run("list").stdout


def test_the_command_loads_neither_numpy_nor_dask() -> None:
    script = "import sys, grundy.__main__; sys.exit('numpy' in sys.modules or 'distributed' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_the_workbench_can_start_its_workers() -> None:
    with subprocess.Popen([GRUNDY, "serve", "--port", "0", "--json"], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            url = json.loads(server.stdout.readline())["url"]
            question = json.dumps({"question": {"ask": "library"}}).encode()
            request = urllib.request.Request(f"{url}ask", question, {"Content-Type": "application/json"})
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(request, timeout=PATIENCE) as response:
                assert "answer" in json.loads(response.read().splitlines()[-1])
        finally:
            server.terminate()


def test_a_sweep_survives_kill_9_and_ctrl_c() -> None:
    words, path = ["sweep", "0.???", "n=0..2000", "--threads", "1", "-o"], Path("rows.jsonl")
    for lines, stop, code in [(40, signal.SIGKILL, -9), (120, signal.SIGINT, 3), (200, signal.SIGKILL, -9)]:
        before = path.read_bytes().rpartition(b"\n")[0] if path.exists() else b""
        with subprocess.Popen([GRUNDY, *words, path], stderr=subprocess.DEVNULL) as process:
            wait_until(lambda lines=lines: lines_in(path) >= lines)  # type: ignore[misc]
            process.send_signal(stop)
        assert (process.returncode, path.read_bytes().startswith(before)) == (code, True)
    finished = lines_in(path)
    assert f"Already in the file: {finished}." in run(*words, str(path)).stderr
    assert run(*words, "whole.jsonl").returncode == 0
    assert rows_in(path) == rows_in(Path("whole.jsonl"))
    assert lines_in(path) == 512
