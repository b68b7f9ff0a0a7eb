"""Formulas for a table of one's own."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any

from . import _native, _reports, _words
from ._errors import InputError
from ._reports import Patterns
from ._table import Table
from ._words import Memory

_LARGEST = 2**63 - 1


def find(
    values: Table | Mapping[Any, Any] | Iterable[Any] | os.PathLike[str],
    /,
    *,
    first: int = 0,
    time: float | None = None,
    memory: Memory = None,
    threads: int | None = None,
) -> Patterns:
    """Guesses formulas for a table. With no rules to test them against, they are only as good as it is long.

    `values` is a sequence or an array, whose indices count from `first`; a mapping from positions; a `Table`; or a
    `Path`, as for `grundy find --data`. An entry is a value, or `"P"` or `"N"`. `None`, NaN, -1 and `""` mark a gap.
    """
    budget, first = _words.budget(time, memory, threads), _words.natural("first", first)
    if isinstance(values, os.PathLike):
        return _reports.patterns(_native.find_in_file(values, first, budget))
    cells: Iterable[tuple[Any, Any]]
    if isinstance(values, Table):
        cells = _cells_of(values)
    elif hasattr(values, "items"):
        cells = values.items()
    else:
        cells = list(_nested(values.tolist() if hasattr(values, "tolist") else values, (), first))
        if len({len(position) for position, _ in cells}) > 1:
            raise InputError("the table mixes rows with single entries")
    known = [(position, answer) for position, cell in cells if (answer := _answer(position, cell)) is not None]
    if not known:
        raise InputError("the table has no values")
    outcomes = isinstance(known[0][1], bool)
    if any(isinstance(answer, bool) != outcomes for _, answer in known):
        raise InputError("the entries must all be values, or all be 'P' and 'N'")
    entries = list(zip(_coordinates([position for position, _ in known]), (answer for _, answer in known), strict=True))
    names = [name for name in values.axes if name != "state"] if isinstance(values, Table) else []
    return _reports.patterns(_native.find_in_entries(names, entries, outcomes, budget))


def _cells_of(table: Table) -> Iterator[tuple[Any, Any]]:
    """The values if every position has one, and otherwise the outcomes."""
    axes = list(table.axes.values())
    valued = ((table.values >= 0) == (table.outcomes != "")).all()
    cells = (table.values if valued else table.outcomes).ravel().tolist()
    return zip(axes[0] if len(axes) == 1 else itertools.product(*axes), cells, strict=True)


def _nested(rows: Iterable[Any], above: tuple[int, ...], first: int) -> Iterator[tuple[tuple[int, ...], Any]]:
    if isinstance(rows, Set):
        raise TypeError("a set has no order; give a sequence or a mapping")
    for index, row in enumerate(rows, first):
        if isinstance(row, Iterable) and not (isinstance(row, str) and len(row) < 2):
            yield from _nested(row, (*above, index), first)
        else:
            yield (*above, index), row


def _whole(number: Any) -> int | None:
    """A natural number that fits a word, from whichever of Python's or NumPy's types holds it exactly."""
    number = number.item() if hasattr(number, "item") else number
    if isinstance(number, float) and number.is_integer() and number < 2**53:
        number = int(number)
    return int(number) if isinstance(number, int) and 0 <= number <= _LARGEST else None


def _answer(position: Any, cell: Any) -> int | bool | None:
    """A value, whether the player to move loses, or `None` for a gap."""
    cell = cell.item() if hasattr(cell, "item") else cell
    if isinstance(cell, bool):
        raise InputError("True could mean won or lost; give 'P' and 'N', as in `numpy.where(lost, 'P', 'N')`")
    if cell in (None, -1, "") or cell != cell:
        return None
    if cell in ("P", "N"):
        return bool(cell == "P")
    if (value := _whole(cell)) is None:
        hint = "; give a file as a `Path`" if isinstance(cell, str) else ""
        raise InputError(f"the entry at {position!r} is {cell!r}, but must be a natural number, 'P' or 'N'{hint}")
    return value


def _coordinates(positions: list[Any]) -> list[list[int | list[int]]]:
    """Tuples of one length have a coordinate in each place. Any other collection is one list."""
    is_tuples = all(isinstance(each, tuple) for each in positions) and len(set(map(len, positions))) == 1

    def natural(number: Any, position: Any) -> int:
        if (whole := _whole(number)) is None:
            raise InputError(f"formulas are about natural numbers and lists of them, unlike the position {position!r}")
        return whole

    def coordinate(value: Any, position: Any) -> int | list[int]:
        if not isinstance(value, list | tuple | Set):
            return natural(value, position)
        items = [natural(item, position) for item in value]
        return sorted(items) if isinstance(value, Set) else items

    rows = [[coordinate(value, each) for value in (each if is_tuples else [each])] for each in positions]
    shape = list(map(type, rows[0]))
    for row, position in zip(rows, positions, strict=True):
        if list(map(type, row)) != shape:
            raise InputError(f"the positions {positions[0]!r} and {position!r} differ in shape")
    return rows
