"""Tables as arrays."""

import json

import numpy as np
import pytest
from helpers import run

import grundy
from grundy import Game


def test_values_span_many_blocks() -> None:
    table = Game("bash", m=6).table(n=range(5, 100_005))
    assert (table.axes, table.values.dtype.name, len(table)) == ({"n": range(5, 100_005)}, "int32", 100_000)
    np.testing.assert_array_equal(table, np.arange(5, 100_005) % 7)
    np.testing.assert_array_equal(table.outcomes, np.where(table.values == 0, "P", "N"))


def test_a_table_takes_and_compares_like_an_array() -> None:
    table = Game("subtraction", S=np.array([1, 3])).table(n=np.arange(2, 6))
    assert (list(table == 0), list(table != 0)) == ([True, False] * 2, [False, True] * 2)


def test_each_axis_and_ranged_param_is_a_dimension() -> None:
    table = Game("bash").table(m=range(1, 4), n="0..9")
    assert (list(table.axes), table.shape, table[2, 7]) == (["m", "n"], (3, 10), 3)
    rows = json.loads(run("table", "wythoff", "a=0..5", "b=2..9", "--json").stdout)["rows"]
    values = Game("wythoff").table(a=range(6), b=range(2, 10)).values
    assert [values[row["position"][0], row["position"][1] - 2] for row in rows] == [row["value"] for row in rows]


def test_gaps_and_draws_have_no_value() -> None:
    table = Game("state n where n != 1  move n - 2").table(n=range(4))
    assert (list(table.values), list(table.outcomes)) == ([0, -1, 1, 0], ["P", "", "N", "P"])
    table = Game("a -> b\nb -> a\nc -> d").table()
    assert (table.axes, list(table.values)) == ({"vertex": ["a", "b", "c", "d"]}, [-1, -1, 1, 0])
    assert "".join(table.outcomes) == "DDNP"


def test_a_list_axis_lists_its_values() -> None:
    table = Game("nim-heaps", {"h.len": range(3), "h.max": 3}).table()
    assert list(table.values) == [np.bitwise_xor.reduce(np.array(heaps, int)) for heaps in table.axes["h"]]


def test_outcomes_alone() -> None:
    table = Game("bash", m=2).table(n=range(4), outcomes=True)
    assert ("".join(table.outcomes), set(table.values)) == ("PNNP", {-1})


def test_genus_is_a_column() -> None:
    rows = json.loads(run("table", "0.77", "n=0..9", "--genus", "--json").stdout)["rows"]
    assert list(Game("0.77").table(n=range(10), genus=True).columns["genus"]) == [row["genus"] for row in rows]


def test_a_stopped_table_raises_and_keeps_what_it_has() -> None:
    slow = Game("state n  move n - k for k in 1..n if k * k % 7 == 1", engine="reference")
    with pytest.raises(grundy.TimeLimitError) as caught:
        slow.table(n=range(10**6), time=0.3)
    partial = caught.value.partial
    assert partial is not None
    known = int((partial.values >= 0).sum())
    assert known < 10**6
    np.testing.assert_array_equal(partial[: min(known, 30)], slow.table(n=range(30))[:known])
