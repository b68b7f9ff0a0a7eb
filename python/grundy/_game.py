"""A game that is given as text, with a method for each command."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any, Literal, get_args

from . import _native, _reports, _words
from ._errors import InputError, warn
from ._function import FunctionGame
from ._graph import Graph
from ._reports import (
    Analysis,
    Check,
    Count,
    Language,
    Patterns,
    Period,
    Program,
    Proof,
    Quotient,
    Solution,
    Verdict,
    build,
)
from ._table import Plot, Table
from ._words import Memory, Setting, budget, loads


class Game:
    """An impartial game.

    `game` is rules, a catalogue name, a heap code, the text of a graph, or a file of rules or of a graph.

    Keywords set params and the ranges of axes, here or for one call: `m=3`, `S=[1, 3, 4]`, `n=range(100)`. A `str` is
    read as on the command line: `n="0..1e6"`. `settings` takes the names that cannot be keywords, such as `"h.len"`.
    `any` names integer params for all of whose values the answers must hold, and `engine` forces one engine.

    Every method takes `time` in seconds, `memory` in bytes or as `"4G"`, and `threads`.
    """

    def __init__(
        self,
        game: str | os.PathLike[str],
        settings: Mapping[str, Setting] | None = None,
        /,
        *,
        misere: bool = False,
        any: str | Iterable[str] = (),
        engine: str | None = None,
        **more: Setting,
    ) -> None:
        if not isinstance(game, str | os.PathLike):
            raise TypeError(f"a game is a str or a path, not {type(game).__name__}; write a heap code in quotes")
        self._setup: _native.Setup = {
            "settings": list(_words.settings({**(settings or {}), **more}).items()),
            "any": _words.names(any),
            "misere": bool(misere),
            "engine": engine,
        }
        # The name and the text of rules; else with no name, text; else with no text, a file.
        self._origin: tuple[str, str] | tuple[None, str] | tuple[str, None]
        if isinstance(game, str):
            self._origin = (None, game)
            try:
                self._native = self._open(self._setup)
            except InputError:
                # The command line has the better message for one word, which may also be a file's name.
                if len(game.split()) > 1 and not os.path.isfile(game):
                    raise
            else:
                warn(self._about["remarks"])
                return
        self._native = _native.Game.open(os.fspath(game), self._setup, budget())
        self._origin = (os.path.abspath(game), None) if self.rules is None else (self.name, self.rules)
        warn(self._about["remarks"])

    @staticmethod
    def from_function(moves: Callable[[Any], Iterable[Hashable]], *, misere: bool = False) -> FunctionGame:
        """The game in which `moves(state)` gives the states that one move can leave.

        States are any hashable values. A move that leaves independent parts gives a `Sum` of them.
        """
        return FunctionGame(moves, misere=misere)

    @property
    def name(self) -> str:
        """Its file, its name in the catalogue or its code."""
        return str(self._about["name"])

    @cached_property
    def rules(self) -> str | None:
        """The game in the rule language. A graph has no rules."""
        return self._native.rules(budget())

    @property
    def axes(self) -> list[str]:
        """The names of what a position gives."""
        return list(self._about["axes"])

    @property
    def params(self) -> dict[str, Any]:
        """The params that have one value: not those of `any`, those with a range, or those that follow them."""
        return dict(self._about["params"])

    @property
    def misere(self) -> bool:
        """Whether a player who cannot move wins."""
        return bool(self._about["misere"])

    def analyze(
        self,
        *,
        lang: Language = "cpp",
        time: float | None = None,
        memory: Memory = None,
        threads: int | None = None,
        **settings: Setting,
    ) -> Analysis:
        """The whole method: check, table, pattern, proof and strategy. `lang` is that of the report's program."""
        if lang not in get_args(Language):
            raise InputError(f"`lang` must be 'cpp', 'python' or 'rust', not {lang!r}")
        text, report = self._with(settings).analyze(budget(time, memory, threads))
        data = loads(text)
        return build(
            Analysis,
            data,
            **_reports.findings(data),
            check=_reports.check(data["check"], self._state),
            automaton=data["automaton"] and _reports.proof(data["automaton"]),
            _pages=_reports.Pages(report, lang),
        )

    def check(
        self, *, time: float | None = None, memory: Memory = None, threads: int | None = None, **settings: Setting
    ) -> Check:
        """Whether play always ends, with the terminal positions or a cycle."""
        return _reports.check(loads(self._with(settings).check(budget(time, memory, threads))), self._state)

    def table(
        self,
        *,
        outcomes: bool = False,
        genus: bool = False,
        canonical: bool = False,
        time: float | None = None,
        memory: Memory = None,
        threads: int | None = None,
        **settings: Setting,
    ) -> Table:
        """Values and outcomes over ranges of the axes, and of any params that are given one.

        `outcomes` skips the values, which may be much faster. `genus` and `canonical` give misère values, with those
        columns. If a limit stops the work, the `LimitError` has what was computed as `partial`.
        """
        game = self._with(settings)
        table = game.table(budget(time, memory, threads), outcomes=outcomes, genus=genus, canonical=canonical)
        return Table(table, loads(game.attributes())["title"])

    def plot(
        self,
        *,
        outcomes: bool = False,
        time: float | None = None,
        memory: Memory = None,
        threads: int | None = None,
        **settings: Setting,
    ) -> Plot:
        """A scatter plot of the values for one axis, or a heat map for two."""
        game = self._with(settings)
        table = game.table(budget(time, memory, threads), outcomes=outcomes, picture=True)
        return Table(table, loads(game.attributes())["title"]).plot()

    def solve(
        self,
        *positions: Any,
        max_moves: int = _native.MAX_MOVES,
        time: float | None = None,
        memory: Memory = None,
        threads: int | None = None,
        **settings: Setting,
    ) -> Solution:
        """Who wins, the value, and up to `max_moves` winning moves.

        A position of several axes is a tuple, and several positions are a sum. Beyond a table's reach the answer comes
        from a formula, and `basis` says whether that is proved.
        """
        words, most = self._positions(positions), _words.natural("max_moves", max_moves)
        data = loads(self._with(settings).solve(words, most, budget(time, memory, threads)))
        return _reports.solution(data, self._parts)

    def graph(
        self,
        *positions: Any,
        depth: int | None = None,
        strategy: bool = False,
        time: float | None = None,
        memory: Memory = None,
        threads: int | None = None,
        **settings: Setting,
    ) -> Graph:
        """The coloured graph below a position or a sum, or below a small example.

        It follows at most `depth` moves. `strategy` keeps just one winning move from each won position.
        """
        game, depth = self._with(settings), depth and _words.natural("depth", depth)
        graph = game.graph(self._positions(positions), depth, strategy, budget(time, memory, threads))
        return Graph(graph, self._parts)

    def find(
        self, *, time: float | None = None, memory: Memory = None, threads: int | None = None, **settings: Setting
    ) -> Patterns:
        """Guesses formulas, and proves nothing."""
        return _reports.patterns(self._with(settings).find(budget(time, memory, threads)))

    def prove(
        self,
        *,
        p: str | None = None,
        sg: str | None = None,
        time: float | None = None,
        memory: Memory = None,
        threads: int | None = None,
        **settings: Setting,
    ) -> Proof:
        """Proves or refutes `p`, true exactly where the player to move loses, or `sg`, the value.

        With neither it tries what `find` gives. Of two claims it returns the one that fared worse.
        """
        data = loads(self._with(settings).prove(p, sg, budget(time, memory, threads)))
        return _reports.proof(data, claims=[_reports.proof(claim) for claim in data["claims"]])

    def period(
        self,
        *,
        checkpoint: str | os.PathLike[str] | None = None,
        certificate: bool = False,
        time: float | None = None,
        memory: Memory = None,
        threads: int | None = None,
        **settings: Setting,
    ) -> Period:
        """Computes a game of one heap until its least period is proved, or to the end of its range.

        It saves to `checkpoint` and resumes from it. With `certificate` a proved period comes with one.
        """
        game = self._with(settings)
        if checkpoint is not None:
            # With more settings the game is made from its text, and no longer knows its file.
            self._native.check_output(checkpoint)
            game.check_output(checkpoint)
        return _reports.period(loads(game.period(checkpoint, certificate, budget(time, memory, threads))))

    def emit(
        self,
        lang: Language = "cpp",
        *,
        print: Literal["winner", "value", "move"] = "winner",
        sum: bool = False,
        input: Literal["count", "single", "eof", "zero"] = "count",
        first_wins: str = "First",
        second_wins: str = "Second",
        read: str | Iterable[str] = (),
        p: str | None = None,
        sg: str | None = None,
        certificate: str | None = None,
        time: float | None = None,
        memory: Memory = None,
        threads: int | None = None,
        **settings: Setting,
    ) -> Program:
        """The source of a program that solves the game. The keywords are the options of `grundy emit`.

        The result is a `str` that also has a `basis`. If that is a conjecture, there is a `GrundyWarning` too.
        """
        program: _native.Program = {
            "lang": lang,
            "print": print,
            "sum": sum,
            "input": input,
            "first_wins": first_wins,
            "second_wins": second_wins,
            "read": _words.names(read),
            "p": p,
            "sg": sg,
            "certificate": certificate,
        }
        return _reports.program(loads(self._with(settings).emit(program, budget(time, memory, threads))))

    def count(
        self, *, time: float | None = None, memory: Memory = None, threads: int | None = None, **settings: Setting
    ) -> Count:
        """How many positions in the ranges are lost."""
        return build(Count, loads(self._with(settings).count(budget(time, memory, threads))))

    def quotient(
        self,
        *,
        max_order: int = _native.MAX_ORDER,
        time: float | None = None,
        memory: Memory = None,
        threads: int | None = None,
        **settings: Setting,
    ) -> Quotient:
        """The misère quotient; with a range, the partial one. It gives up at `max_order` elements."""
        game, most = self._with(settings), _words.natural("max_order", max_order)
        return _reports.quotient(loads(game.quotient(most, budget(time, memory, threads))))

    def __repr__(self) -> str:
        return f"<Game {self._about['title']}>"

    def __getstate__(self) -> dict[str, Any]:
        return {"_origin": self._origin, "_setup": self._setup}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._native = self._open(self._setup)

    def _open(self, setup: _native.Setup) -> _native.Game:
        match self._origin:
            case (None, text):
                return _native.Game.from_text(text, setup, budget())
            case (path, None):
                return _native.Game.open(path, setup, budget())
            case (name, rules):
                return _native.Game.from_rules(name, rules, setup, budget())

    def _with(self, settings: Mapping[str, Setting]) -> _native.Game:
        """The game with more settings, which replace any of the same name."""
        if not settings:
            return self._native
        merged = dict(self._setup["settings"]) | _words.settings(settings)
        game = self._open(self._setup | {"settings": list(merged.items())})
        warn(remark for remark in loads(game.attributes())["remarks"] if remark not in self._about["remarks"])
        return game

    @cached_property
    def _about(self) -> dict[str, Any]:
        return dict(loads(self._native.attributes()))

    @cached_property
    def _description(self) -> dict[str, Any]:
        return dict(loads(self._native.describe(budget())))

    @property
    def _is_one_string(self) -> bool:
        return [axis["kind"] for axis in self._description["axes"]] == ["string"]

    def _positions(self, positions: Iterable[Any]) -> list[str]:
        def word(position: Any) -> str:
            if isinstance(position, str):
                return _words.literal(position) if self._is_one_string else position
            return _words.position(position)

        return [word(position) for position in positions]

    def _state(self, state: Any) -> Any:
        return tuple(state) if isinstance(state, list) and self._description["tuples"] else state

    def _parts(self, state: Any) -> list[Any]:
        return [self._state(state)]


def catalogue() -> dict[str, str]:
    """The names that `Game` knows, each with its rules in a line."""
    return dict(_native.catalogue())


def verify(
    certificate: str | os.PathLike[str], *, time: float | None = None, memory: Memory = None, threads: int | None = None
) -> Verdict:
    """Checks a certificate, given as its text or as a `Path`."""
    return build(Verdict, loads(_native.verify(certificate, budget(time, memory, threads))))
