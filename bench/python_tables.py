"""Times a table as a NumPy array beside `grundy table --summary`, on one thread, and prints a Markdown table.

Run `cargo build --release` and `pip install .` first. Name some games to run only those. It exits 1 if the target is
missed.
"""

import json
import sys
import time

import numpy as np
from tables import GAMES, GRUNDY, HERE, ROUNDS, run

import grundy

TARGET = 1.1
CODES = {"0.161": ["n=0..2e6"]}


def compare(name: str) -> float:
    game, settings = (name, CODES[name]) if name in CODES else (str(HERE / "tables" / f"{name}.game"), GAMES[name])
    theirs = ours = float("inf")
    for _ in range(ROUNDS):
        command = run([GRUNDY, "table", game, *settings, "--summary", "--json", "--threads", "1"])
        start = time.perf_counter()
        values = grundy.Game(game, dict(setting.split("=") for setting in settings)).table(threads=1).values
        theirs, ours = min(theirs, command.seconds), min(ours, time.perf_counter() - start)
        if np.bincount(values[values >= 0]).tolist() != json.loads(command.output)["histogram"]:
            sys.exit(f"{name}: the tables differ")
    print(f"| {name} | {values.size:,} | {theirs:.3f} s | {ours:.3f} s | {ours / theirs:.2f}x |", flush=True)
    return ours / theirs


def main() -> int:
    print("| game | cells | command | Python | ratio |\n| --- | --: | --: | --: | --: |")
    worst = max(compare(name) for name in sys.argv[1:] or [*GAMES, *CODES])
    print(f"\nThe target is at most {TARGET}x: {'met' if worst <= TARGET else 'missed'}.")
    return int(worst > TARGET)


if __name__ == "__main__":
    sys.exit(main())
