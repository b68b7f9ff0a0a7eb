"""Exceptions, warnings, Ctrl-C and threads."""

import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import PATIENCE, run

import grundy
from grundy import Game


def test_an_error_has_the_commands_message_and_its_place() -> None:
    Path("bad.game").write_text("state n\nmove n - kk\n")
    with pytest.raises(grundy.InputError) as caught:
        Game("bad.game")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (f"{error}\n", error.line, error.column) == (run("check", "bad.game").stderr, 2, 10)
    assert isinstance(error, ValueError)


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: Game("wythof"), grundy.InputError, "did you mean `wythoff`"),
        (lambda: Game(Path("none.game")), grundy.InputError, "is not a file"),
        (lambda: Game("state n  move"), grundy.InputError, "rules:1:"),
        (lambda: Game("bash", k=1), grundy.InputError, "no param or axis `k`"),
        (lambda: Game("bash", engine="fast"), grundy.InputError, "`engine` cannot be `fast`"),
        (lambda: Game(0.77), TypeError, "in quotes"),  # type: ignore[arg-type]
        (lambda: Game("bash", m={1: 2}), TypeError, "not dict"),
        (lambda: Game("nim").solve(), grundy.InputError, "a position is needed"),
        (lambda: Game("nim").solve(-1), grundy.InputError, "negative"),
        (lambda: Game("nim").solve(1e18), grundy.InputError, "not an exact whole number"),
        (lambda: Game("nim").solve(None), TypeError, "not NoneType"),
        (lambda: Game("nim").solve(1, max_moves=-1), grundy.InputError, "`max_moves`"),
        (lambda: Game("nim").solve(1, time=-1), grundy.InputError, "`time`"),
        (lambda: Game("nim").solve(1, time=float("nan")), grundy.InputError, "`time`"),
        (lambda: Game("nim").solve(1, memory="lots"), grundy.InputError, "`memory`"),
        (lambda: Game("nim").solve(1, threads=0), grundy.InputError, "`threads`"),
        (lambda: Game("nim").table(n=range(0)), grundy.InputError, "is empty"),
        (lambda: Game("nim").emit("java"), grundy.InputError, "cpp, python, rust"),  # type: ignore[arg-type]
        (lambda: Game("0.6").period(n=range(99), checkpoint="no/such"), grundy.InputError, "no/such"),
        (lambda: grundy.verify("{}"), grundy.InputError, "certificate"),
        (lambda: Game("state n  move 5 - n").solve(2), grundy.CycleError, "2 -> 3 -> 2"),
        (lambda: Game("nim").emit(sg="n + 1"), grundy.RefutedError, "is false"),
        (lambda: Game("wythoff").table(a=range(9999), b=range(9999), memory="1M"), grundy.MemoryLimitError, "1M"),
        (lambda: Game("0.6").table(n=range(10**9), time=0.05), grundy.TimeLimitError, "time limit"),
        (lambda: Game("nim").graph(500).svg(), grundy.GrundyError, "500|501"),
    ],
)
def test_each_fault_has_its_type(call: Callable[[], object], kind: type[Exception], words: str) -> None:
    with pytest.raises(kind, match=words):
        call()


def test_a_limit_is_a_status_where_the_answer_has_one() -> None:
    period = Game("0.6").period(time=0.05)
    assert (period.status, period.stopped) == ("unknown", "the time limit was reached")
    assert Game("nim").solve(1, time=float("inf"), memory=10**30).value == 1


def test_a_doubt_is_a_warning_at_the_callers_line() -> None:
    with pytest.warns(grundy.GrundyWarning, match="is xor") as caught:
        Game("state n  move n - 2^k for k in 0..1")
    assert [each.filename for each in caught] == [__file__]


def test_messages_follow_the_environment(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")
    with pytest.raises(grundy.InputError, match="\u9519\u8bef"):
        Game("wythof")


@pytest.mark.parametrize(
    "endless",
    [
        "Game('0.6').period()",
        "Game('0.007').table(n=range(10**8))",
        "Game('cram').solve((9, 9))",
        "Game('0.6').analyze(time=1e6)",
        "Game.from_function(lambda n: [n + 1]).solve(0)",
        "sweep('0.6?', time=1e6)",
    ],
)
def test_ctrl_c_stops_the_work_and_the_session_goes_on(endless: str) -> None:
    # The timer is a thread, so it fires only if the work has let go of the GIL.
    script = f"""
import os, signal, threading
from grundy import *
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, [os.getpid(), {signal.SIGINT:d}]).start()
try:
    {endless}
except KeyboardInterrupt:
    print(Game('0.77').solve(27).value)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=PATIENCE, check=True)
    assert done.stdout == "8\n"


def test_an_interrupted_period_saves_its_checkpoint() -> None:
    script = """
import grundy, signal
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.5)
grundy.Game('0.6').period(checkpoint='saved')
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=PATIENCE, check=False)
    assert "KeyboardInterrupt" in done.stderr
    assert '"resumed":0' not in run("period", "0.6", "--checkpoint", "saved", "--time", "0.1", "--json").stdout


def test_threads_share_a_game() -> None:
    game, together = Game("0.77"), threading.Barrier(4)

    def values(_: int) -> list[int | None]:
        together.wait(PATIENCE)
        return [game.solve(n).value for n in range(40)]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(values, range(4))) == [list(game.table(n=range(40)).values)] * 4
