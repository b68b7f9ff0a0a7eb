"""One analysis over a family of games."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from . import _native, _words
from ._errors import warn
from ._reports import Finding, Report, build
from ._words import Memory, Setting


@dataclass(frozen=True, kw_only=True)
class Row:
    """What was found out about one game: a line of `grundy sweep`."""

    id: str
    """The game with its params, as a command line gives them."""
    game: str = field(repr=False)
    params: dict[str, Any] = field(repr=False)
    status: Literal["proved", "conjectured", "unknown", "error"]
    preperiod: int | None
    period: int | None
    saltus: int | None
    p: Finding | None
    sg: Finding | None
    statistics: dict[str, Any] = field(repr=False)
    values: list[int | None] = field(repr=False)
    """The first values, up to the end of the first period or a thousand."""
    stopped: str | None = field(repr=False)
    """The limit that ended the work."""
    error: str | None
    seconds: float = field(repr=False, compare=False)


@dataclass(frozen=True, kw_only=True)
class Group:
    """Games whose sequences agree."""

    games: list[str]
    """Their ids."""
    compared: int | None
    """On how many values they agree, or `None` if they are proved to agree on all."""


@dataclass(frozen=True, kw_only=True)
class Sweep(Report):
    """The results of a family. `str` gives the summary."""

    rows: list[Row] = field(repr=False)
    """One for each game, in the family's order."""
    groups: list[Group] = field(repr=False)
    """The groups of two or more games whose sequences agree, largest first."""

    @property
    def unsolved(self) -> list[Row]:
        """The rows that are not proved."""
        return [row for row in self.rows if row.status != "proved"]

    def __repr__(self) -> str:
        return f"<Sweep of {len(self.rows)} games, {len(self.unsolved)} unsolved>"


def sweep(
    family: str | os.PathLike[str],
    settings: Mapping[str, Setting] | None = None,
    /,
    *,
    subsets: Mapping[str, Setting] | None = None,
    analysis: Literal["auto", "period", "formula", "quotient"] = "auto",
    misere: bool = False,
    any: str | Iterable[str] = (),
    output: str | os.PathLike[str] | None = None,
    retry: bool = False,
    client: Any = None,
    time: float | None = None,
    memory: Memory = None,
    threads: int | None = None,
    **more: Setting,
) -> Sweep:
    """Analyses every game of a family, on this machine's cores or through a Dask `client`.

    `family` is a heap code in which each `?` is an octal digit, or a game as for `Game`. A param that is set to several
    values takes each in turn, and one in `subsets` takes every non-empty subset of its items.

    `time` and `memory` are for each game. Each row is appended to `output` when it is ready, and the games that the
    file has are skipped, unless other ranges or greater limits could change their rows. With `retry` all that are not
    proved run again. If Ctrl-C or an error ends the sweep, the exception's `partial` has the finished games.
    """
    is_rules = isinstance(family, str) and re.search(r"\bstate\s", family) and not os.path.isfile(family)
    request: _native.Request = {
        "name": "rules" if is_rules else os.fspath(family),
        "rules": os.fspath(family) if is_rules else None,
        "setup": {
            "settings": list(_words.settings({**(settings or {}), **more}).items()),
            "any": _words.names(any),
            "misere": bool(misere),
            "engine": None,
        },
        "subsets": list(_words.settings(subsets or {}).items()),
        "analysis": analysis,
    }
    budget = _words.budget(time, memory, threads)
    native = _native.Sweep(request, output, budget)
    try:
        warn(native.remarks())
        if client is None:
            native.run(native.pending(retry), budget)
        else:
            # Imported late, since Dask is optional.
            from ._cluster import run

            run(native, native.pending(retry), client, time, _words.size(memory))
    except BaseException as stop:
        stop.partial = _finish(native)  # type: ignore[attr-defined]
        raise
    finally:
        native.close()
    return _finish(native)


def _finish(native: _native.Sweep) -> Sweep:
    text, lines = native.finish()
    summary = _words.loads(text)
    groups = [build(Group, group) for group in summary["groups"]]
    return build(Sweep, summary, rows=[_row(_words.loads(line)) for line in lines], groups=groups)


def _row(data: Mapping[str, Any]) -> Row:
    return build(Row, data, **{key: data[key] and build(Finding, data[key], proof=[], open=[]) for key in ("p", "sg")})
