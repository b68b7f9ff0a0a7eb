"""A game whose moves are a Python function."""

from __future__ import annotations

import itertools
from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from . import _native, _reports, _words
from ._errors import InputError
from ._explore import Explorer, Sum
from ._graph import Graph
from ._reports import Solution
from ._table import Table
from ._words import Memory


@dataclass(frozen=True)
class _Listed:
    """Some positions as vertices of an explicit graph."""

    game: _native.Game
    vertices: list[int]
    names: list[str]
    parts: Callable[[str], list[Any]]
    """The states that the vertex of this name stands for."""


class FunctionGame:
    """What `Game.from_function` gives.

    The function is called once for each state that play reaches, and its answers are kept. It must give the same
    answer every time. Cycles are draws, but a game that uses `Sum` under normal play must have none.
    """

    def __init__(self, moves: Callable[[Any], Iterable[Any]], *, misere: bool = False) -> None:
        if not callable(moves):
            raise TypeError(f"`moves` must be a function from a state to its options, not {type(moves).__name__}")
        self._moves, self._misere = moves, bool(misere)
        self._title: str = getattr(moves, "__name__", "game") + (" (misere)" if misere else "")
        self._kept: dict[None, Explorer] = {}

    @property
    def misere(self) -> bool:
        """Whether a player who cannot move wins."""
        return self._misere

    def solve(
        self, *states: Hashable, max_moves: int = _native.MAX_MOVES, time: float | None = None, memory: Memory = None
    ) -> Solution:
        """Who wins a state or the sum of several, the value, and up to `max_moves` winning moves."""
        most, budget = _words.natural("max_moves", max_moves), _words.budget(time, memory)
        listed = self._list(_parts_of(states), budget)
        return _reports.solution(_words.loads(listed.game.solve(listed.names, most, budget)), listed.parts)

    def table(
        self,
        states: Iterable[Hashable] | None = None,
        /,
        *,
        time: float | None = None,
        memory: Memory = None,
        **axes: Iterable[Hashable],
    ) -> Table:
        """The values of some `states`, or over named axes: `table(a=range(9), b=range(9))` has the states `(a, b)`."""
        if (states is None) == (not axes):
            raise InputError(
                "give the states, as in `table(range(50))`, or axes, as in `table(a=range(9), b=range(9))`"
            )
        if states is not None:
            axes = {"n" if isinstance(states, range) else "state": states}
        values: dict[str, Sequence[Any]] = {
            name: axis if isinstance(axis, range) else list(axis) for name, axis in axes.items()
        }
        if not all(values.values()):
            raise InputError("an axis of this table is empty")
        budget, (first, *others) = _words.budget(time, memory), values.values()
        listed = self._list(itertools.product(first, *others) if others else first, budget)
        marks = [(name, _marks(axis)) for name, axis in values.items()]
        table = listed.game.table(budget).select(marks, array("I", listed.vertices).tobytes(), budget)
        return Table(table, self._title, values)

    def graph(
        self,
        *states: Hashable,
        depth: int | None = None,
        strategy: bool = False,
        time: float | None = None,
        memory: Memory = None,
    ) -> Graph:
        """The coloured graph below a state or the sum of several. The keywords are those of `Game.graph`."""
        depth, budget = depth and _words.natural("depth", depth), _words.budget(time, memory)
        listed = self._list([Sum(*_parts_of(states))], budget, whole_sums=True)
        return Graph(listed.game.graph(listed.names, depth, strategy, budget), listed.parts)

    def __repr__(self) -> str:
        return f"<FunctionGame {self._title}>"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_kept": {}}

    def _list(self, states: Iterable[Hashable], budget: _native.Budget, whole_sums: bool = False) -> _Listed:
        # Taken out while it grows, so that a failure drops it and another thread starts its own.
        known = self._kept.pop(None, None) or Explorer(self._moves)
        graph, vertices = known, known.explore(states, budget)
        if whole_sums or (self._misere and known.splits):
            graph = known.whole_sums()
            vertices = graph.explore((known.whole(known.parts(vertex)) for vertex in vertices), budget)
        game = graph.game(self._misere, budget)
        self._kept[None] = known

        def parts(name: str) -> list[Any]:
            vertex = graph.named[name]
            return [known.states[part] for part in (known.parts(vertex) if graph is known else graph.states[vertex])]

        return _Listed(game, vertices, [graph.names[vertex] for vertex in vertices], parts)


def _parts_of(states: Sequence[Hashable]) -> tuple[Hashable, ...]:
    if not (parts := Sum(*states).parts):
        raise InputError("a position is needed")
    return parts


def _marks(axis: Sequence[Any]) -> tuple[int, int] | list[str]:
    if isinstance(axis, range) and axis.step == 1 and 0 <= axis.start < axis.stop < 2**63:
        return axis.start, len(axis)
    return [value if isinstance(value, str) else repr(value) for value in axis]
