#!/usr/bin/env python3
"""Times Grundy beside igsolve on Chomp and Cram, and on large explicit graphs. Prints Markdown.

Build both first:

    cargo build --release
    RUSTFLAGS="-C target-cpu=native" cargo install igsolve
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

# Grundy's arguments, and igsolve's for the same board.
BOARDS = [
    ("chomp 12,12", "chomp -r 12 -c 12"),
    ("cram 5,7", "--tt hash-map cram -r 7 -c 5"),
    ("cram 5,8", "--tt hash-map cram -r 8 -c 5"),
]
LONG_BOARDS = [("cram 6,7", "--tt hash-map cram -r 7 -c 6")]
GRAPH_SIZES = [250_000, 500_000, 1_000_000]
EDGES_PER_VERTEX = 5


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str


def run_once(command: list[str]) -> Run:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{' '.join(command)} exits with {process.returncode}:\n{errors.read()}")
        # The peak is in bytes on macOS, and in kilobytes elsewhere.
        return Run(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), output.read())


def fastest(command: list[str], repeats: int) -> Run:
    return min((run_once(command) for _ in range(repeats)), key=lambda run: run.seconds)


def solve(grundy: str, words: list[str], repeats: int) -> tuple[Run, int]:
    run = fastest([grundy, "solve", *words, "--no-moves", "--json", "--threads", "1"], repeats)
    return run, json.loads(run.output)["value"]


def compare_boards(grundy: str, igsolve: str, boards: list[tuple[str, str]], repeats: int) -> None:
    print("| board | value | igsolve | Grundy | ratio |\n| --- | ---: | ---: | ---: | ---: |")
    for ours, theirs in boards:
        run, value = solve(grundy, ours.split(), repeats)
        peer = fastest([igsolve, *theirs.split()], repeats)
        stated = re.search(r"Nimber of initial position: (\d+)", peer.output)
        if not stated or int(stated[1]) != value:
            sys.exit(f"{ours}: Grundy gives {value}, but igsolve prints:\n{peer.output}")
        ratio = peer.seconds / run.seconds
        print(f"| {ours} | {value} | {peer.seconds:.2f} s | {run.seconds:.2f} s | {ratio:.1f}x |", flush=True)


def write_graph(path: Path, size: int) -> int:
    """Writes a random graph whose edges lead to lower vertices, and gives the value of the highest."""
    generator = random.Random(size)
    values = bytearray(size + 1)
    with path.open("w") as file:
        print(size, EDGES_PER_VERTEX * (size - 1), file=file)
        for vertex in range(2, size + 1):
            options = generator.choices(range(1, vertex), k=EDGES_PER_VERTEX)
            file.writelines(f"{vertex} {option}\n" for option in options)
            reached = {values[option] for option in options}
            values[vertex] = min(set(range(EDGES_PER_VERTEX + 1)) - reached)
    return values[size]


def time_graphs(grundy: str, repeats: int) -> None:
    print("| vertices | edges | read and solved | memory |\n| ---: | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "graph.txt"
        for size in GRAPH_SIZES:
            wanted = write_graph(path, size)
            run, value = solve(grundy, [str(path), str(size)], repeats)
            if value != wanted:
                sys.exit(f"the graph of {size} vertices: Grundy gives {value}, but the value is {wanted}")
            edges = EDGES_PER_VERTEX * (size - 1)
            print(f"| {size:,} | {edges:,} | {run.seconds:.2f} s | {run.megabytes:.0f} MB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--grundy", default=str(Path(__file__).resolve().parent.parent / "target/release/grundy"))
    parser.add_argument("--igsolve", default="igsolve")
    parser.add_argument("--repeats", type=int, default=1, help="report the fastest of this many runs")
    parser.add_argument("--long", action="store_true", help="add Cram 6 x 7")
    args = parser.parse_args()
    for program in (args.grundy, args.igsolve):
        if not shutil.which(program):
            parser.error(f"there is no program {program}; see --help")
    repeats = max(args.repeats, 1)
    compare_boards(args.grundy, args.igsolve, BOARDS + (LONG_BOARDS if args.long else []), repeats)
    print()
    time_graphs(args.grundy, repeats)


if __name__ == "__main__":
    main()
