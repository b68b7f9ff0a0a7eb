#!/usr/bin/env python3
"""Times `grundy quotient` on the misère speed targets, and prints a Markdown table.

The expected orders are those of Plambeck and Siegel. It exits 1 if a result is wrong or a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

MEGABYTE = 1 << 20


@dataclass(frozen=True)
class Target:
    code: str
    last_heap: int | None
    order: int
    p_portion: int
    seconds: float


@dataclass(frozen=True)
class Run:
    result: tuple[object, object, object]
    seconds: float
    peak_bytes: int


TARGETS = [
    Target("0.123", None, 20, 5, 1),
    Target("0.77", None, 40, 9, 10),
    Target("0.07", 30, 360, 65, 30),
    Target("0.07", 33, 638, 109, 30),
]
MEMORY_TARGET = 2048 * MEGABYTE


def run(grundy: Path, target: Target) -> Run:
    heaps = [] if target.last_heap is None else [f"n=0..{target.last_heap}"]
    command = [str(grundy), "quotient", target.code, *heaps, "--json", "--time", str(target.seconds)]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        # Unlike Popen.wait, this gives the peak memory of the one child.
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - start
    if process.returncode not in (0, 3):
        sys.exit(f"{' '.join(command)} failed with status {process.returncode}")
    report = json.loads(output)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run((report.get("status"), report.get("order"), report.get("p_portion")), seconds, peak_bytes)


def verdict(target: Target, best: Run) -> str:
    if best.result[0] != "proved":
        return "unfinished"
    if best.result[1:] != (target.order, target.p_portion):
        return "WRONG"
    return "met" if best.seconds <= target.seconds and best.peak_bytes <= MEMORY_TARGET else "missed"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--grundy", type=Path, default=Path(__file__).resolve().parents[1] / "target/release/grundy")
    parser.add_argument("--runs", type=int, default=3, help="runs of each target; the fastest counts")
    arguments = parser.parse_args()
    if not arguments.grundy.is_file():
        parser.error(f"{arguments.grundy} does not exist; build it with `cargo build --release`")
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")

    print("| game | heaps | order | P-portion | time | memory |")
    print("| --- | --- | ---: | ---: | ---: | ---: |")
    all_met = True
    for target in TARGETS:
        best = min((run(arguments.grundy, target) for _ in range(arguments.runs)), key=lambda one: one.seconds)
        heaps = "all" if target.last_heap is None else f"up to {target.last_heap}"
        judged = verdict(target, best)
        if judged != "met":
            all_met = False
            print(f"{target.code}, {heaps}: {judged}", file=sys.stderr)
        print(
            f"| {target.code} | {heaps} | {best.result[1]} | {best.result[2]} | {best.seconds:.3f} s "
            f"| {best.peak_bytes / MEGABYTE:.0f} MB |"
        )
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
