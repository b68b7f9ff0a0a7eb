"""`grundy.find` on tables of one's own."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest

import grundy
from grundy import Game

N = np.arange(60)
GRID = np.arange(16)


@pytest.mark.parametrize(
    ("values", "formula"),
    [
        ([n % 4 for n in range(60)], "n % 4"),
        (N % 4, "n % 4"),
        (np.where(N % 7 == 5, np.nan, N % 4), "n % 4"),
        (np.ma.masked_equal(np.where(N == 9, 99, N % 4), 99), "n % 4"),
        ({np.int64(n): np.uint8(n % 4) for n in range(70, 9, -1)}, "n % 4"),
        (GRID[:, None] ^ GRID, "a ^ b"),
        ({(a, b): a ^ b for a in range(16) for b in range(16)}, "a ^ b"),
        (Game("state x, y  move (k, y) for k in 0..<x  move (x, k) for k in 0..<y").table(), "x ^ y"),
        (Game("nim-heaps").table(), "xor(h)"),
        (Game.from_function(lambda n: range(max(n - 3, 0), n)).table(range(60)), "n % 4"),
    ],
)
def test_values(values: Any, formula: str) -> None:
    found = grundy.find(values).sg
    assert found
    assert (found.formula, found.status) == (formula, "conjectured")


@pytest.mark.parametrize(
    "outcomes", ["PNN" * 20, np.where(N % 3 == 0, "P", "N"), Game("bash", m=2).table(outcomes=True)], ids=type
)
def test_outcomes(outcomes: Any) -> None:
    found = grundy.find(outcomes)
    assert (found.p and found.p.formula, found.sg) == ("n % 3 == 0", None)


def test_first_shifts_the_positions() -> None:
    found = grundy.find([n % 5 for n in range(1, 60)], first=1).sg
    assert found
    assert found.formula == "n % 5"


def test_a_file_says_how_it_was_read() -> None:
    Path("b.txt").write_text("".join(f"{n} {n % 5}\n" for n in range(1, 60)))
    with pytest.warns(grundy.GrundyWarning, match="read as columns"):
        found = grundy.find(Path("b.txt")).sg
    assert found
    assert found.formula == "n % 5"


def test_noise_gets_clues_and_no_formula() -> None:
    found = grundy.find(np.random.default_rng(1).integers(0, 5, 300), time=0.3)
    assert (found.p, found.sg, bool(found.clues)) == (None, None, True)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ([], "no values"),
        (N % 2 == 0, "won or lost"),
        ([0, 1.5], r"at \(1,\) is 1.5"),
        ([[0, 1], 2], "mixes rows"),
        ([0, -2], "natural number"),
        ([0, "P"], "all be"),
        ("table.csv", "as a `Path`"),
        ({"a": 1}, "the position 'a'"),
        ({1: 1, (2, 3): 0}, "differ in shape"),
    ],
)
def test_what_is_no_table_is_refused(values: Any, words: str) -> None:
    with pytest.raises(grundy.InputError, match=words):
        grundy.find(values)
