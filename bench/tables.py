"""Times `grundy table` on one thread beside plain C++ at -O2, and prints a Markdown table.

Run `cargo build --release` first. Name some games to run only those.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
GRUNDY = os.environ.get("GRUNDY", str(HERE.parent / "target" / "release" / "grundy"))
ROUNDS = 3
GAMES = {
    "filtered": ["a=0..800", "b=0..800"],
    "cutting": ["w=0..800", "h=0..800"],
    "steps": ["n=0..5e7"],
    "wythoff": ["a=0..1000", "b=0..1000"],
    "prime-powers": ["n=0..200000"],
    "multisets": ["h.len=0..8", "h.max=17"],
}


class Run(NamedTuple):
    seconds: float
    peak_bytes: int
    output: str


def run(command: list[str], quiet: bool = False) -> Run:
    errors = subprocess.DEVNULL if quiet else None
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return Run(time.perf_counter() - start, usage.ru_maxrss * 1024, output)


def compare(name: str, folder: str) -> str:
    baseline = f"{folder}/{name}"
    subprocess.run(["g++", "-O2", "-std=c++17", HERE / "tables" / f"{name}.cpp", "-o", baseline], check=True)
    game = str(HERE / "tables" / f"{name}.game")
    command = [GRUNDY, "table", game, *GAMES[name], "--summary", "--json", "--threads", "1"]
    rounds = [(run([baseline]), run(command)) for _ in range(ROUNDS)]
    theirs, ours = (min(runs) for runs in zip(*rounds, strict=True))
    summary = json.loads(ours.output)
    if summary["histogram"] != [int(count) for count in theirs.output.split()]:
        sys.exit(f"{name}: the tables differ")
    times = f"{theirs.seconds:.3f} s | {ours.seconds:.3f} s | {theirs.seconds / ours.seconds:.2f}x"
    return f"| {name} | {summary['count']:,} | {times} | {ours.peak_bytes / 2**20:.0f} MB |"


def main() -> None:
    print("| game | positions | C++ | Grundy | ratio | Grundy's memory |")
    print("| --- | --: | --: | --: | --: | --: |")
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or GAMES:
            print(compare(name, folder), flush=True)
    small = sorted(run([GRUNDY, "solve", "fibonacci-nim", "42,37"]).seconds for _ in range(21))
    print(f"\nA small `solve`, start-up included: {1000 * small[10]:.1f} ms (median of 21).")


if __name__ == "__main__":
    main()
