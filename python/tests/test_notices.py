"""What the command line says or refuses beside an answer, Python says or refuses too."""

import pickle
from pathlib import Path

import pytest
from helpers import run

import grundy
from grundy import Game

FOLLOWING = "param m = 2 where m >= 1  param c = 7  param k = m + 1  state n  move n - j for j in 1..k"
# Only 0 and 1 are lost, if every even number from 4 on is a sum of two primes.
GOLDBACH = "state n  move 0 if n > 1 and any(is_prime(2 * n - p) for p in primes(n))"


def test_a_sum_in_one_word_is_refused() -> None:
    with pytest.raises(grundy.InputError, match=r"3 \+ 3.*write 6"):
        Game("nim").solve("3+3")
    assert (Game("nim").solve(3, 3).value, Game("nim").solve("(3+3)").value) == (0, 6)


def test_a_power_is_not_taken_for_a_xor() -> None:
    with pytest.raises(grundy.InputError, match=r"10\*\*3"):
        Game("nim").table(n="0..10^3")


def test_positions_get_the_notices_of_the_command() -> None:
    for ask in (Game("staircase").solve, Game("staircase").graph):
        with pytest.warns(grundy.GrundyWarning) as caught:
            ask(1, 2)
        assert [str(each.message) for each in caught] == run("solve", "staircase", "1", "2").stderr.splitlines()


def test_a_param_that_follows_a_free_one_has_no_one_value() -> None:
    game = Game(FOLLOWING, any="m")
    assert (game.params, Game(FOLLOWING).params) == ({"c": 7}, {"c": 7, "k": 3, "m": 2})
    assert "k = m + 1" in repr(game)
    with pytest.warns(grundy.GrundyWarning, match="only for m = 2"):
        assert game.table(n=range(5)).values.tolist() == [0, 1, 2, 3, 0]


def test_a_program_is_a_str_with_a_basis() -> None:
    proved = Game("bash").emit()
    assert isinstance(proved, str)
    assert (proved, proved.basis, proved.notes) == (run("emit", "bash").stdout, "proved", [])
    assert pickle.loads(pickle.dumps(proved)).basis == "proved"
    with pytest.warns(grundy.GrundyWarning) as caught:
        guessed = Game(GOLDBACH).emit(p="n < 2", time=3)
    assert (guessed.basis, guessed.notes) == ("conjectured", [str(each.message) for each in caught])


def test_a_checkpoint_does_not_replace_an_input() -> None:
    rules = "param S = [1, 2]  state n  move n - k for k in S"
    Path("my.game").write_text(rules)
    Path("set.txt").write_text("1 3")
    for checkpoint in ("my.game", "./set.txt"):
        with pytest.raises(grundy.InputError, match="which this run reads"):
            Game("my.game").period(checkpoint=checkpoint, S="@set.txt")
    assert (Path("my.game").read_text(), Path("set.txt").read_text()) == (rules, "1 3")
