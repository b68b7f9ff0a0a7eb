"""Times sweeps on one worker and on two, with threads and with Dask, and prints a Markdown table.

Run `cargo build --release` and `pip install '.[dask]'` first. It exits 1 if a target is missed.
"""

import json
import sys
import time
from collections.abc import Callable

from distributed import Client, LocalCluster
from tables import GRUNDY, ROUNDS, run

import grundy

# A range rather than a time limit, so that every run does the same work.
CODES, HEAPS = "0.???", "0..10000"
GAIN, SUBSETS_SECONDS = 1.7, 5

# The least time of some runs, and each game's id, status and period.
Timed = tuple[float, list[tuple[str, str, int | None]]]


def command(*words: str) -> Timed:
    best = min(run([GRUNDY, "sweep", *words], quiet=True) for _ in range(ROUNDS))
    rows = map(json.loads, best.output.splitlines())
    return best.seconds, [(row["id"], row["status"], row["period"]) for row in rows]


def on_threads(count: int) -> Timed:
    return command(CODES, f"n={HEAPS}", "--threads", str(count))


def on_dask(count: int) -> Timed:
    """Leaves out the start of the cluster."""
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    cluster = LocalCluster(n_workers=count, threads_per_worker=1, host="127.0.0.1", scheduler_kwargs=quiet)
    best = float("inf")
    with cluster, Client(cluster) as client:
        for _ in range(ROUNDS):
            start = time.perf_counter()
            rows = grundy.sweep(CODES, n=HEAPS, client=client).rows
            best = min(best, time.perf_counter() - start)
    return best, [(row.id, row.status, row.period) for row in rows]


def gain(name: str, sweep: Callable[[int], Timed]) -> float:
    (one, alone), (two, shared) = sweep(1), sweep(2)
    if alone != shared:
        sys.exit(f"{name}: one and two disagree")
    print(f"| {name} | {one:.2f} s | {two:.2f} s | {one / two:.2f}x |", flush=True)
    return one / two


def main() -> int:
    print(f"| `{CODES} n={HEAPS}` | one | two | gain |\n| --- | --: | --: | --: |")
    least = min(gain("threads", on_threads), gain("Dask workers", on_dask))
    print(f"\nThe target is a gain of {GAIN}x: {'met' if least >= GAIN else 'missed'}.")
    seconds, rows = command("subtraction", "--subsets", "S=1..12")
    proved = sum(status == "proved" for _, status, _ in rows)
    met = proved == 4095 and seconds <= SUBSETS_SECONDS
    print(f"{proved:,} subtraction sets within 1..12 are proved in {seconds:.2f} s.", end=" ")
    print(f"The target is all 4,095 in {SUBSETS_SECONDS} s: {'met' if met else 'missed'}.")
    return int(least < GAIN or not met)


if __name__ == "__main__":
    sys.exit(main())
