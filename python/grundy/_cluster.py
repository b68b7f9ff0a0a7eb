"""Runs the games of a sweep on a Dask cluster. Only the client writes results, so workers need no shared disk."""

from __future__ import annotations

from collections import deque
from functools import partial
from threading import Event, Thread

from distributed import Client, Future, KilledWorker, as_completed, get_worker

from . import _native, _words
from ._errors import GrundyError

# A game may take microseconds or hours, and nothing tells which in advance. So a task gets many games, but after this
# long it hands back what it has done, and the rest go out again.
_TASK_SECONDS = 0.5
_MOST_GAMES = 512
# Enough tasks to keep every thread busy, and to show an adaptive cluster that there is more to do.
_TASKS_EACH = 4
_LEAST_THREADS = 2
# How soon a task notices that nobody waits for it.
_POLL_SECONDS = 0.05

# The number and the line of each finished game.
_Rows = list[tuple[int, str]]


def _analyse(
    version: str, request: _native.Request, time: float | None, memory: int | None, indices: list[int]
) -> _Rows:
    """One task, on a worker."""
    if version != _native.VERSION:
        raise GrundyError(f"a worker has Grundy {_native.VERSION}, but the client has {version}")
    worker = get_worker()
    if memory is None and (limit := worker.memory_manager.memory_limit):
        memory = limit // (2 * worker.state.nthreads)
    budget, task, ended = _words.budget(time, memory, 1), worker.state.tasks[worker.get_current_task()], Event()

    def watch() -> None:
        # Dask only marks a running task once its future is released or its client is gone. The task must stop itself.
        while not ended.wait(_POLL_SECONDS):
            if task.state == "cancelled":
                budget.cancel()

    Thread(target=watch, daemon=True).start()
    try:
        return _native.analyse(request, indices, _TASK_SECONDS, budget)
    finally:
        ended.set()


def run(sweep: _native.Sweep, indices: list[int], client: Client, time: float | None, memory: int | None) -> None:
    """Gives each of these games a row. Dask itself runs again the tasks of a worker that is lost."""
    if not isinstance(client, Client) or client.asynchronous:
        raise TypeError(f"`client` must be a synchronous distributed.Client, not {client!r}")
    task = partial(_analyse, _native.VERSION, sweep.request(), time, memory)
    waiting, suspects = deque(indices), list[int]()
    running: dict[Future[_Rows], list[int]] = {}
    finished = as_completed(loop=client.loop)

    def submit(batch: list[int]) -> None:
        future = client.submit(task, batch, pure=False)
        running[future] = batch
        finished.add(future)

    try:
        while waiting or running:
            window = _TASKS_EACH * max(sum(client.nthreads().values()), _LEAST_THREADS)
            while waiting and len(running) < window:
                submit([waiting.popleft() for _ in range(min(len(waiting) // window + 1, _MOST_GAMES))])
            for future in finished.next_batch():
                batch = running.pop(future)
                try:
                    rows = future.result()
                except KilledWorker:
                    # Dask has given up on this task. Halving it narrows down the game that is to blame.
                    if len(batch) == 1:
                        suspects += batch
                    else:
                        submit(batch[: len(batch) // 2])
                        submit(batch[len(batch) // 2 :])
                    continue
                sweep.add(rows)
                done = {index for index, _ in rows}
                waiting.extendleft(index for index in reversed(batch) if index not in done)
    finally:
        # A traceback keeps the futures alive, and with them their tasks.
        for future in running:
            future.release()
    # Dask blames every task that a dead worker held, so only a game that fails alone is at fault.
    for index in suspects:
        alone = client.submit(task, [index], pure=False)
        try:
            sweep.add(alone.result())
        except KilledWorker:
            sweep.add_failure(index, "every worker that ran this game died")
        finally:
            alone.release()
