"""`grundy.sweep` on this machine's cores."""

import pickle
from pathlib import Path

import pytest
from helpers import lines_in, rows_in, run

import grundy
from grundy import Game

DIVIDING = "param k = 1 where k != 2\nstate n\nmove n - 6 / k\n"


def test_rows_agree_with_single_games_and_come_in_order() -> None:
    done = grundy.sweep("subtraction", subsets={"S": range(1, 6)})
    assert ([row.params["S"] for row in done.rows[:3]], len(done.rows), done.unsolved) == ([[1], [2], [1, 2]], 31, [])
    for row in done.rows:
        period = Game("subtraction", row.params).period()
        assert (row.preperiod, row.period, row.values) == (period.preperiod, period.period, period.values)
    odd = next(group for group in done.groups if "subtraction S=[1]" in group.games)
    assert (len(odd.games), odd.compared) == (4, None)
    assert pickle.loads(pickle.dumps(done)) == done


def test_the_summary_and_the_file_are_the_commands() -> None:
    done = grundy.sweep("0.??", n=range(1500), output="ours.jsonl")
    assert f"{done}\n" == run("sweep", "0.??", "n=0..1499", "-o", "theirs.jsonl").stderr
    assert rows_in(Path("ours.jsonl")) == rows_in(Path("theirs.jsonl"))
    assert "0.60" in [row.id for row in done.unsolved]


def test_a_failure_is_one_row() -> None:
    Path("dividing.game").write_text(DIVIDING)
    for family in [DIVIDING, "dividing.game", Path("dividing.game")]:
        rows = grundy.sweep(family, k=range(4)).rows  # type: ignore[arg-type]
        assert [row.status for row in rows] == ["error", "proved", "error", "proved"]
        assert "division by zero" in str(rows[0].error)


def test_formulas() -> None:
    rows = grundy.sweep("bash", m=[2, 5], analysis="formula").rows
    assert [row.sg and (row.sg.formula, row.sg.status) for row in rows] == [("n % 3", "proved"), ("n % 6", "proved")]


def test_a_file_resumes_retries_and_follows_a_larger_range() -> None:
    path = Path("rows.jsonl")
    short = grundy.sweep("0.7?", n=range(50), output=path)
    assert grundy.sweep("0.7?", n=range(50), output=path).rows == short.rows
    assert (short.rows[7].status, lines_in(path)) == ("unknown", 8)
    assert grundy.sweep("0.7?", n=range(50), output=path, retry=True).rows == short.rows
    longer = grundy.sweep("0.7?", n=range(999), output=path)
    assert (longer.rows[7].period, lines_in(path)) == (12, 8 + 2 * len(short.unsolved))


def test_the_limits_are_for_each_game() -> None:
    rows = grundy.sweep("0.6?", time=0.03, threads=1).rows
    assert all(row.stopped == "the time limit was reached" and row.statistics["heaps"] for row in rows)


def test_a_mistyped_request_is_one_error() -> None:
    with pytest.raises(grundy.InputError, match="needs a list param"):
        grundy.sweep("bash", subsets={"m": range(3)})
    with pytest.raises(grundy.InputError, match="did you mean"):
        grundy.sweep("subtractoin")
    with pytest.raises(TypeError, match="Client"):
        grundy.sweep("0.7?", client="a cluster")


def test_results_never_replace_the_rules(tmp_path: Path) -> None:
    rules = tmp_path / "my.game"
    text = "param m = 1  state n  move n - k for k in 1..m"
    rules.write_text(text)
    with pytest.raises(grundy.InputError, match="would replace"):
        grundy.sweep(rules, output=rules, m=range(1, 3))
    assert rules.read_text() == text


def test_a_sweep_warns_of_how_it_read_a_file(tmp_path: Path) -> None:
    numbers = tmp_path / "set.txt"
    numbers.write_text("3\n1 3 4\n")
    with pytest.warns(grundy.GrundyWarning, match="read as the count"):
        grundy.sweep("subtraction", S=f"@{numbers}")
