"""`Game.from_function`, against the same games in the rule language and against the definition."""

import itertools
import pickle
import random
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np
import pytest

import grundy
from grundy import Game, Sum


def kayles(pins: int) -> Iterator[Sum]:
    for rest in (pins - 1, pins - 2):
        yield from (Sum(left, rest - left) for left in range(rest + 1))


def wythoff(heaps: tuple[int, int]) -> Iterator[tuple[int, int]]:
    a, b = heaps
    for k in range(1, max(heaps) + 1):
        yield from (option for option in [(a - k, b), (a, b - k), (a - k, b - k)] if min(option) >= 0)


@pytest.mark.parametrize("misere", [False, True])
def test_tables_agree_with_the_rules(misere: bool) -> None:
    a, b, n = range(9), range(3, 14), range(14 if misere else 90)
    ours = Game.from_function(wythoff, misere=misere).table(a=a, b=b)
    theirs = Game("wythoff", misere=misere).table(a=a, b=b)
    assert (ours.axes, str(ours)) == (theirs.axes, str(theirs))
    np.testing.assert_array_equal(ours, theirs)
    np.testing.assert_array_equal(
        Game.from_function(kayles, misere=misere).table(n), Game("0.77", misere=misere).table(n=n)
    )


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("seed", range(25))
def test_random_games_with_sums_follow_the_definition(seed: int, misere: bool) -> None:
    generator = random.Random(seed)
    options = {
        state: [generator.choices(range(state), k=generator.choice([0, 1, 1, 2])) for _ in range(min(state, 3))]
        for state in range(7)
    }

    @cache
    def value(*parts: int) -> int:
        reached = {
            value(*sorted([*parts[:at], *option, *parts[at + 1 :]]))
            for at, part in enumerate(parts)
            for option in options[part]
        }
        return min(set(range(len(reached) + 1)) - reached) if reached else int(misere)

    game = Game.from_function(lambda state: [Sum(*option) for option in options[state]], misere=misere)
    for parts in [(6,), (4, 5), (2, 3, 3)]:
        solution = game.solve(*parts)
        assert solution.value == value(*parts)
        found = {(move.part, *sorted(part for part in move.to if part)) for move in solution.winning_moves}
        assert found == {
            (at, *sorted(part for part in option if part))
            for at, part in enumerate(parts)
            for option in options[part]
            if value(*sorted([*parts[:at], *option, *parts[at + 1 :]])) == 0
        }
        assert all(node.value == value(*sorted(node.parts)) for node in game.graph(*parts).nodes)


def test_states_are_any_hashable_values_even_if_they_print_alike() -> None:
    class Alike(frozenset[int]):
        def __repr__(self) -> str:
            return "@same"

    game = Game.from_function(lambda left: [Alike(left - {item}) for item in left])
    solution = game.solve(Alike({1, 2, 3}))
    assert sorted(sorted(move.to[0]) for move in solution.winning_moves) == [[1, 2], [1, 3], [2, 3]]
    table = game.table([Alike(), Alike({5})])
    assert (table.axes, list(table.values)) == ({"state": [Alike(), Alike({5})]}, [0, 1])


def test_the_length_of_play_is_not_guessed_from_values() -> None:
    solution = Game.from_function(kayles).solve(9)
    assert solution.moves_to_end is None
    assert "Moves to the end" not in str(solution)


def test_a_cycle_is_a_draw_but_not_among_sums() -> None:
    moves: dict[Any, list[Any]] = {"a": ["b"], "b": ["a"], "c": ["a", "end"], "end": [], "split": [Sum("a", "c")]}
    game = Game.from_function(moves.__getitem__)
    assert (game.solve("a").outcome, game.solve("a").value, game.solve("c").moves_to_end) == ("D", None, 1)
    with pytest.raises(grundy.CycleError, match="'a'"):
        game.solve("split")
    assert game.solve("c").outcome == "N"


def test_the_function_is_called_once_a_state_and_play_may_be_long() -> None:
    calls = Counter[int]()

    def moves(n: int) -> list[int]:
        calls[n] += 1
        return [n - 1] * min(n, 2)

    game = Game.from_function(moves)
    assert [game.solve(n).value for n in (50_001, 10, 50_004)] == [1, 0, 0]
    assert (len(calls), set(calls.values()), len(game.solve(1).winning_moves)) == (50_005, {1}, 1)


def test_the_functions_own_exception_passes_through_and_spoils_nothing() -> None:
    broken = {3}

    def moves(n: int) -> Iterator[int]:
        yield from range(n // 2)
        if n in broken:
            raise KeyError(n)
        yield from range(n // 2, n)

    game = Game.from_function(moves)
    with pytest.raises(KeyError):
        game.solve(6)
    broken.clear()
    assert game.solve(6).value == 6


@pytest.mark.parametrize("moves", [lambda n: [n + 1], itertools.count])
def test_an_endless_game_meets_the_limits(moves: Callable[[int], Any]) -> None:
    with pytest.raises(grundy.MemoryLimitError):
        Game.from_function(moves).solve(0, memory="2M")
    with pytest.raises(grundy.TimeLimitError):
        Game.from_function(moves).solve(0, time=0.05)


@pytest.mark.parametrize(
    ("result", "words"), [(None, "iterable"), (3, "iterable"), ("ab", "iterable"), ([[]], "hashable")]
)
def test_a_wrong_result_is_named(result: Any, words: str) -> None:
    with pytest.raises(TypeError, match=words):
        Game.from_function(lambda _: result).solve(1)


def test_a_table_needs_states() -> None:
    game = Game.from_function(kayles)
    for call in (game.table, game.solve, partial(game.table, []), partial(game.table, range(3), n=range(3))):
        with pytest.raises(grundy.InputError):
            call()


def test_a_used_game_can_be_pickled() -> None:
    game = Game.from_function(kayles)
    assert game.solve(27).value == pickle.loads(pickle.dumps(game)).solve(27).value == 8
