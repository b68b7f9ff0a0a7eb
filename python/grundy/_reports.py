"""Answers. Their attributes have the names of the command line's JSON keys, and `str` gives its text."""

from __future__ import annotations

import html
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar

from . import _native, _words

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Status: TypeAlias = Literal["proved", "conjectured", "refuted", "unknown"]
Basis: TypeAlias = Literal["computed", "proved", "conjectured"]
Outcome: TypeAlias = Literal["P", "N", "D"]
Language: TypeAlias = Literal["cpp", "python", "rust"]
State: TypeAlias = Callable[[Any], Any]
"""Turns a position in JSON into the one that the user knows."""

_Record = TypeVar("_Record", bound="DataclassInstance")


def build(cls: type[_Record], data: Mapping[str, Any], **given: Any) -> _Record:
    """A record from the keys of `data` that it has fields for. A missing key is `None`."""
    return cls(**{each.name: data.get(each.name.lstrip("_")) for each in fields(cls)} | given)


@dataclass(frozen=True, kw_only=True)
class Report:
    """An answer that shows itself as the command line does."""

    _text: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._text.rstrip("\n")

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def __init_subclass__(cls) -> None:
        # IPython prefers a class's own `__repr__`, which every dataclass has, to a method that it inherits.
        cls._repr_pretty_ = Report._repr_pretty_  # type: ignore[method-assign]


@dataclass(frozen=True, kw_only=True)
class Move:
    """A winning move."""

    part: int
    """Which position of the sum is played in, from 0."""
    to: list[Any]
    """The positions that it becomes."""
    label: str


@dataclass(frozen=True, kw_only=True)
class Solution(Report):
    """Who wins a position or a sum, and how."""

    outcome: Outcome
    """`"P"` if the player to move loses, `"N"` if that player wins, `"D"` for a draw."""
    value: int | None
    basis: Basis
    """What the answer rests on: the rules, a proved formula or a conjectured one."""
    winning_moves: list[Move]
    winning_moves_complete: bool
    moves_to_end: int | None
    """On a graph or in a game with cycles, how long play lasts when the winner hurries and the loser delays."""
    notes: list[str]
    stopped: str | None
    """The limit that cut the search for the value or the moves short."""


def solution(data: Mapping[str, Any], parts: Callable[[Any], list[Any]]) -> Solution:
    moves = [build(Move, move, to=[part for to in move["to"] for part in parts(to)]) for move in data["winning_moves"]]
    return build(Solution, data, winning_moves=moves)


@dataclass(frozen=True, kw_only=True)
class Check(Report):
    """Whether play always ends."""

    finite: bool | None
    status: Status
    reason: str
    terminals: list[tuple[Any, Outcome]]
    """The least positions at which play ends, with their outcomes."""
    cycle: list[Any] | None
    stopped: str | None


def check(data: Mapping[str, Any], state: State) -> Check:
    terminals = [(state(end["position"]), end["outcome"]) for end in data["terminals"]]
    return build(Check, data, terminals=terminals, cycle=data["cycle"] and [state(each) for each in data["cycle"]])


@dataclass(frozen=True, kw_only=True)
class Finding:
    """A formula in the rule language, and how far it is established."""

    formula: str
    status: Status
    checked: str
    """Where it was checked against computed values."""
    proof: list[str] = field(repr=False)
    """The proof, one step a sentence."""
    open: list[str] = field(repr=False)
    """If a proof was tried in vain, what stayed open."""
    certificate: str | None = field(repr=False)
    """The proof as JSON, for `grundy.verify`."""


@dataclass(frozen=True, kw_only=True)
class Patterns(Report):
    """The formulas of a game or a table."""

    p: Finding | None
    """True exactly where the player to move loses."""
    sg: Finding | None
    """The value."""
    clues: list[str]
    """What the table looks like, where a formula is missing."""
    stopped: str | None


def findings(data: Mapping[str, Any]) -> dict[str, Finding | None]:
    return {about: data[about] and build(Finding, data[about]) for about in ("p", "sg")}


def patterns(text: str) -> Patterns:
    data = _words.loads(text)
    return build(Patterns, data, **findings(data))


class Program(str):
    """The source of a program, with what its answers rest on."""

    basis: Basis
    notes: list[str]
    """What its user must be told, such as that it rests on a conjecture."""


def program(data: Mapping[str, Any]) -> Program:
    source = Program(data["text"])
    source.basis, source.notes = data["basis"], data["notes"]
    return source


@dataclass(frozen=True, kw_only=True)
class Counterexample:
    """A position at which a claim is false."""

    position: Any
    params: dict[str, Any]
    """The values of the params that may have any value."""
    claimed: Outcome | int
    actual: Outcome | int
    explanation: list[str]


@dataclass(frozen=True, kw_only=True)
class Proof(Report):
    """What became of a claim. It is true if the claim is proved."""

    status: Status
    about: Literal["p", "sg"]
    formula: str | None
    """The claim. A learned automaton has none."""
    counterexample: Counterexample | None
    proof: list[str] = field(repr=False)
    open: list[str] = field(repr=False)
    certificate: str | None = field(repr=False)
    """The proof as JSON, for `grundy.verify`."""
    claims: list[Proof] = field(repr=False)
    """From `Game.prove`, each claim that was tried. This is the one that fared worst."""
    stopped: str | None

    def __bool__(self) -> bool:
        return self.status == "proved"


def proof(data: Mapping[str, Any], **given: Any) -> Proof:
    if wrong := data["counterexample"]:
        axes = wrong["position"]
        wrong = build(Counterexample, wrong, position=axes[0] if len(axes) == 1 else tuple(axes))
    return build(Proof, data, **{"counterexample": wrong, "claims": []} | given)


class Pages:
    """A report, written when it is first looked at. A pickle takes the pages, since it cannot take the game."""

    def __init__(self, report: _native.Report, lang: Language) -> None:
        self._source: _native.Report | tuple[str, str] = report
        self._lang = lang

    def both(self) -> tuple[str, str]:
        """The HTML and the Markdown."""
        source = self._source
        if isinstance(source, _native.Report):
            self._source = source = source.pages(self._lang, _words.budget())
        return source

    def __getstate__(self) -> dict[str, Any]:
        return {"_source": self.both(), "_lang": self._lang}


@dataclass(frozen=True, kw_only=True)
class Analysis(Patterns):
    """All that the method finds out about a game."""

    check: Check
    automaton: Proof | None
    """A proved automaton for the losing positions, where no formula for them is proved."""
    strategy: str | None
    """How to win."""
    _pages: Pages = field(repr=False, compare=False)

    def html(self) -> str:
        """The report as one page, which needs no other file."""
        return self._pages.both()[0]

    def markdown(self) -> str:
        """The report as Markdown, with its graph in Mermaid and its formulas in LaTeX."""
        return self._pages.both()[1]

    def _repr_html_(self) -> str:
        # A frame keeps the page's style sheet off the notebook.
        style = "width: 100%; height: 40em; border: 1px solid #8884; resize: vertical"
        return f'<iframe title="Report" sandbox style="{style}" srcdoc="{html.escape(self.html())}"></iframe>'


@dataclass(frozen=True, kw_only=True)
class Verdict(Report):
    """Whether a certificate proves its claim. It is true if it does."""

    valid: bool
    reason: str | None
    """Why it does not."""
    claim: str
    rules: str
    params: dict[str, str]
    any: list[str]
    misere: bool
    p: str | None
    sg: str | None

    def __bool__(self) -> bool:
        return self.valid


@dataclass(frozen=True, kw_only=True)
class Period(Report):
    """G(n + period) = G(n) + saltus for all n from the preperiod on."""

    status: Status
    preperiod: int | None
    period: int | None
    saltus: int | None
    checker: str | None
    """How much of the proof the checker has accepted: "whole", "values" or "skipped"."""
    heaps: int
    """How many heaps were computed."""
    values: list[int] = field(repr=False)
    """The first values, up to the end of the first period or a thousand."""
    statistics: dict[str, int | None] = field(repr=False)
    """For a take-and-break game, the largest value and the rare values."""
    notes: list[str] = field(repr=False)
    certificate: str | None = field(repr=False)
    stopped: str | None


def period(data: Mapping[str, Any]) -> Period:
    keys = ("largest", "largest_at", "mask", "parity", "rare_count", "last_rare")
    return build(Period, data, statistics={key: data[key] for key in keys if key in data})


@dataclass(frozen=True, kw_only=True)
class Count(Report):
    """How many positions in some ranges are lost."""

    losing: int
    basis: Basis
    formula: str | None
    ranges: str


@dataclass(frozen=True, kw_only=True)
class Quotient(Report):
    """A misère quotient. A sum is lost exactly if the product of its heaps' elements is in `losing`."""

    status: Status
    """`"unknown"` if this is only the last partial quotient before a limit."""
    order: int
    p_portion: int
    up_to: int | None
    """The last heap that it covers, or `None` for the whole game."""
    preperiod: int | None
    period: int | None
    """The period of `pretending`."""
    generators: list[str]
    relations: list[tuple[str, str]] = field(repr=False)
    elements: list[str] = field(repr=False)
    losing: list[str] = field(repr=False)
    """The P-portion."""
    pretending: list[str] = field(repr=False)
    """The element of each heap from 0."""
    stopped: str | None


def quotient(data: Mapping[str, Any]) -> Quotient:
    return build(
        Quotient,
        data,
        generators=[generator["name"] for generator in data["generators"]],
        relations=[(relation["left"], relation["right"]) for relation in data["relations"]],
        **{key: [data["elements"][index] for index in data[key]] for key in ("losing", "pretending")},
    )
