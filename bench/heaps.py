#!/usr/bin/env python3
"""Times grundy beside ogsolve on heap games, checks that they agree, and prints Markdown tables.

Install the peer with: RUSTFLAGS="-C target-cpu=native" cargo install ogsolve
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Race:
    """A game, the power of two up to which it is computed, and ogsolve's best method for it."""

    code: str
    power: int
    method: str | None


RACES = [
    Race("0.6", 22, "rc"),
    Race("0.161", 22, "rc"),
    Race("0.014", 22, "rc"),
    Race("0.007", 17, "rc"),
    Race("0.106", 24, "rc2s"),
    Race("4!.0", 22, None),  # ogsolve has no code for Grundy's game.
]
# Preperiods and periods: Gangolli and Plambeck (1989) for 0.376, Flammenkamp (2002) for the others.
PERIODS = {"0.354": (10_061_916, 1180), "0.376": (2_268_248, 4), "0.454": (160_949_019, 60_620_715)}


def timed(command: list[str], repeats: int) -> tuple[float, str]:
    """The least wall time of some runs of a command, and its output."""
    best, output = float("inf"), ""
    for _ in range(repeats):
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(f"{' '.join(command)} exited with {done.returncode}:\n{done.stderr}")
        best, output = min(best, time.perf_counter() - start), done.stdout
    return best, output


def counts_of_peer(output: str) -> dict[int, int]:
    """The counts in ogsolve's statistics, which are VALUE:COUNT or, by parity, VALUE:COUNT+COUNT."""
    statistics = output.partition("calculation time")[2].partition("\nC")[0]
    found = re.findall(r"(\d+):(\d+)(?:\+(\d+))?", statistics)
    counts = {int(value): int(first) + int(second or 0) for value, first, second in found}
    return {value: count for value, count in counts.items() if count}


def race_row(race: Race, args: argparse.Namespace) -> str:
    """Runs one race, and exits if any two runs disagree."""
    power = race.power - args.shrink
    table = [args.grundy, "table", race.code, f"n=0..{2**power}", "--summary", "--json", "--threads"]
    one, output = timed([*table, "1"], args.repeats)
    two, shared_output = timed([*table, "2"], args.repeats)
    histogram: list[int] = json.loads(output)["histogram"]
    if json.loads(shared_output)["histogram"] != histogram:
        sys.exit(f"{race.code}: one thread and two disagree")
    peer_cells = " | "
    if race.method:
        peer, output = timed([args.ogsolve, race.code, "-m", race.method, "-n", str(2**power), "-s"], args.repeats)
        if counts_of_peer(output) != {value: count for value, count in enumerate(histogram) if count}:
            sys.exit(f"{race.code}: grundy and ogsolve disagree")
        peer_cells = f"{peer:.2f} s | {peer / one:.1f}x"
    return f"| `{race.code}` | 2^{power} | {one:.2f} s | {peer_cells} | {two:.2f} s | {one / two:.2f}x |"


def period_row(code: str, args: argparse.Namespace) -> str:
    """Proves one period on all cores, and exits if it is not the published one."""
    seconds, output = timed([args.grundy, "period", code, "--json"], 1)
    report: dict[str, Any] = json.loads(output)
    if (report["status"], report["preperiod"], report["period"]) != ("proved", *PERIODS[code]):
        sys.exit(f"{code}: not the published period: {output}")
    return f"| `{code}` | {report['preperiod']:,} | {report['period']:,} | {seconds:.1f} s |"


def main() -> None:
    """Runs the chosen games."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("codes", nargs="*", help="only these games")
    parser.add_argument("--grundy", default="target/release/grundy", help="the program (default: %(default)s)")
    parser.add_argument("--ogsolve", default="ogsolve", help="the peer (default: %(default)s)")
    parser.add_argument("--repeats", type=int, default=1, choices=range(1, 10), help="take the best of so many runs")
    parser.add_argument("--shrink", type=int, default=0, choices=range(11), help="halve each race so many times")
    args = parser.parse_args()
    if unknown := set(args.codes) - {race.code for race in RACES} - set(PERIODS):
        parser.error(f"no benchmark for {', '.join(sorted(unknown))}")
    races = [race for race in RACES if not args.codes or race.code in args.codes]
    periods = [code for code in PERIODS if not args.codes or code in args.codes]
    for program in [args.grundy, *(args.ogsolve for race in races if race.method)]:
        if not shutil.which(program):
            parser.error(f"no program at {program}")

    if races:
        print("| game | heaps | grundy, 1 thread | ogsolve | ratio | grundy, 2 threads | gain |\n" + "| --- " * 7 + "|")
    for race in races:
        print(race_row(race, args), flush=True)
    if periods:
        print("\n| game | preperiod | period | proved in |\n" + "| --- " * 4 + "|")
    for code in periods:
        print(period_row(code, args), flush=True)


if __name__ == "__main__":
    main()
