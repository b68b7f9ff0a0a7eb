"""Sweeps on a real Dask scheduler with worker processes, all on loopback."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import dask
import pytest
from distributed import Client, LocalCluster
from helpers import PATIENCE, lines_in, rows_in, wait_until

import grundy

# Dask runs this in each worker, and again in the one that replaces it.
FATAL_GAME = """
import os
from grundy import _native
def analyse(request, indices, *rest, real=_native.analyse):
    return os._exit(1) if 5 in indices else real(request, indices, *rest)
_native.analyse = analyse
"""


@contextmanager
def cluster(workers: int, **options: Any) -> Iterator[Client]:
    # Even without a dashboard the scheduler serves HTTP, by default on a fixed port.
    where = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    with (
        LocalCluster(n_workers=workers, threads_per_worker=1, processes=True, **where, **options) as local,
        Client(local) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def client() -> Iterator[Client]:
    with cluster(2) as client:
        yield client


def test_workers_need_none_of_the_clients_files(client: Client) -> None:
    Path("family.game").write_text("param k = 1\nparam S = [1]\nstate n\nmove n - t for t in S + [6 / k]\n")
    Path("set.txt").write_text("2 7\n")
    there, here = (grundy.sweep("family.game", k=range(7), S="@set.txt", client=each) for each in (client, None))
    assert (there, str(there), len(there.unsolved)) == (here, str(here), 1)


def test_a_task_that_runs_long_hands_back_the_rest(client: Client) -> None:
    rows = grundy.sweep("0.6?", time=0.6, output="rows.jsonl", client=client).rows
    assert ([row.id for row in rows], lines_in(Path("rows.jsonl"))) == ([f"0.6{digit}" for digit in range(8)], 8)


def busy_threads(client: Client) -> int:
    """Asks the workers, since the scheduler forgets a task that is released, whether or not it stops."""
    return sum(client.run(lambda dask_worker: len(dask_worker.active_threads)).values())


def test_ctrl_c_stops_the_workers_and_keeps_the_finished_rows(client: Client) -> None:
    path = Path("rows.jsonl")

    def interrupt() -> None:
        wait_until(lambda: lines_in(path) and busy_threads(client) == 2)
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(interrupt)
        # 0.00 is solved at once, and 0.04 and 0.06 never.
        with pytest.raises(KeyboardInterrupt) as stop:
            grundy.sweep("0.0?", time=10 * PATIENCE, output=path, client=client)
    wait_until(lambda: busy_threads(client) == 0)
    assert 0 < len(vars(stop.value)["partial"].rows) <= lines_in(path) < 8


def test_the_workers_stop_when_their_client_is_killed(client: Client) -> None:
    script = "import sys, distributed, grundy; grundy.sweep('0.6?', time=1e4, client=distributed.Client(sys.argv[1]))"
    with subprocess.Popen([sys.executable, "-c", script, client.scheduler_info()["address"]]) as other:
        try:
            wait_until(lambda: busy_threads(client) == 2)
        finally:
            other.kill()
    wait_until(lambda: busy_threads(client) == 0)


def test_killing_a_worker_midway_changes_nothing(client: Client) -> None:
    path, heaps = Path("cluster.jsonl"), range(2500)
    address, victim = next(iter(client.run(os.getpid).items()))
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(grundy.sweep, "0.???", n=heaps, output=path, client=client)
        wait_until(lambda: running.done() or (lines_in(path) and client.processing()[address]))
        os.kill(victim, signal.SIGKILL)
        assert 0 < lines_in(path) < 512
        there = running.result(PATIENCE)
    here = grundy.sweep("0.???", n=heaps, output="local.jsonl")
    assert (there, str(there)) == (here, str(here))
    assert rows_in(path) == rows_in(Path("local.jsonl"))
    assert victim not in client.run(os.getpid).values()


def test_a_game_that_kills_every_worker_is_one_row() -> None:
    with dask.config.set({"distributed.scheduler.allowed-failures": 0}), cluster(1, preload=FATAL_GAME) as client:
        rows = grundy.sweep("bash", m=range(1, 13), client=client).rows
    assert [row.period for row in rows] == [None if m == 6 else m + 1 for m in range(1, 13)]
    assert (rows[5].status, rows[5].error) == ("error", "every worker that ran this game died")
