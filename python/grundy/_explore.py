"""Lists the positions that a Python function reaches.

This runs on the caller's thread, so the function needs no care about threads, and Ctrl-C and debuggers work in it.
"""

from __future__ import annotations

import sys
from array import array
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from . import _native

# The limits are checked after so many options, since one position may have endlessly many.
_OPTIONS_AT_ONCE = 4096
# What the lists and dicts here take for one position, beside the position itself.
_BYTES_EACH = 300


@dataclass(frozen=True, init=False)
class Sum:
    """Independent states side by side, which a move may leave: `Sum(3, 4)`. `Sum()` is nothing at all."""

    parts: tuple[Hashable, ...]

    def __init__(self, *parts: Hashable) -> None:
        flat = (inner for part in parts for inner in (part.parts if isinstance(part, Sum) else (part,)))
        object.__setattr__(self, "parts", tuple(flat))


class Explorer:
    """Numbers states as they are found. A sum is a vertex too, whose targets are its parts."""

    def __init__(self, moves: Callable[[Any], Iterable[Any]], name: Callable[[Any], str] = repr) -> None:
        self._moves, self._name = moves, name
        self._numbers: dict[Hashable, int] = {}
        self._sums: dict[tuple[int, ...], int] = {}
        self._ends, self._targets = array("I"), array("I")
        self._bytes = 0
        self._game: _native.Game | None = None
        # A sum's state is a `Sum` of vertices.
        self.states: list[Any] = []
        self.names: list[str] = []
        self.named: dict[str, int] = {}

    @property
    def splits(self) -> bool:
        """Whether any move so far leaves a sum."""
        return bool(self._sums)

    def explore(self, states: Iterable[Hashable], budget: _native.Budget) -> list[int]:
        """The vertex of each state, with all that play reaches from there listed."""
        roots = list(self._vertices(states, budget))
        while len(self._ends) < len(self.states):
            state = self.states[len(self._ends)]
            if isinstance(state, Sum):
                self._targets.extend(self.parts(len(self._ends)))
            else:
                options = self._moves(state)
                if not isinstance(options, Iterable) or isinstance(options, str):
                    raise TypeError(f"the moves of {state!r} must be an iterable of states, not {options!r}")
                self._targets.extend(dict.fromkeys(self._vertices(options, budget)))
            self._ends.append(len(self._targets))
        return roots

    def game(self, misere: bool, budget: _native.Budget) -> _native.Game:
        """The game of a token on these vertices."""
        if self._game is None:
            listing: _native.Listing = {
                "names": self.names,
                "ends": self._ends.tobytes(),
                "targets": self._targets.tobytes(),
                "sums": list(self._sums.values()),
            }
            self._game = _native.Game.from_listing(listing, misere, budget)
        return self._game

    def parts(self, vertex: int) -> tuple[Any, ...]:
        """The vertices of a sum's parts, or the vertex alone."""
        state = self.states[vertex]
        return state.parts if isinstance(state, Sum) else (vertex,)

    def whole_sums(self) -> Explorer:
        """An explorer whose states are sorted tuples of these vertices, for where values do not add."""

        def moves(parts: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
            for at, part in enumerate(parts):
                for option in self._options(part):
                    yield self.whole([*parts[:at], *self.parts(option), *parts[at + 1 :]])

        return Explorer(moves, self._sum_name)

    def whole(self, parts: Sequence[int]) -> tuple[int, ...]:
        """The one form of a sum: sorted, and without the parts that have no move."""
        return tuple(sorted(part for part in parts if len(parts) == 1 or self._options(part)))

    def _options(self, vertex: int) -> Sequence[int]:
        return self._targets[self._ends[vertex - 1] if vertex else 0 : self._ends[vertex]]

    def _sum_name(self, parts: Iterable[int]) -> str:
        return " + ".join(self.names[part] for part in parts) or "\N{EMPTY SET}"

    def _vertices(self, states: Iterable[Hashable], budget: _native.Budget) -> Iterator[int]:
        rest = iter(states)
        while some := list(islice(rest, _OPTIONS_AT_ONCE)):
            yield from map(self._vertex, some)
            budget.check(self._bytes + 4 * len(self._targets))

    def _vertex(self, state: Hashable) -> int:
        if isinstance(state, Sum):
            parts = tuple(sorted(map(self._vertex, state.parts)))
            vertex = parts[0] if len(parts) == 1 else self._sums.get(parts)
            if vertex is None:
                vertex = self._sums[parts] = self._add(Sum(*parts), self._sum_name(parts))
            return vertex
        try:
            vertex = self._numbers.get(state)
        except TypeError as error:
            raise TypeError(f"a state must be hashable, as a tuple or a frozenset is, but {state!r} is not") from error
        if vertex is None:
            vertex = self._numbers[state] = self._add(state, self._name(state))
        return vertex

    def _add(self, state: Hashable, name: str) -> int:
        vertex = len(self.states)
        # Unequal states may print alike.
        while self.named.setdefault(name, vertex) != vertex:
            name += f" #{vertex}"
        self.states.append(state)
        self.names.append(name)
        self._bytes += _BYTES_EACH + sys.getsizeof(state) + len(name)
        self._game = None
        return vertex
