"""The installed command, and waiting for other processes."""

import json
import subprocess
import sysconfig
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
GRUNDY = str(Path(sysconfig.get_path("scripts")) / "grundy")
# Only a test that has failed waits this long.
PATIENCE = 120


def run(*words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([GRUNDY, *words], capture_output=True, text=True, timeout=PATIENCE, check=False)


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)


def lines_in(path: Path) -> int:
    return path.read_bytes().count(b"\n") if path.exists() else 0


def rows_in(path: Path) -> list[dict[str, Any]]:
    """The rows of a sweep's file by id, without their times."""
    rows = [json.loads(line) | {"seconds": 0} for line in path.read_text().splitlines()]
    return sorted(rows, key=lambda row: row["id"])
