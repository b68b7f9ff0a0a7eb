"""The coloured graph below a position."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import _native, _words
from ._errors import GrundyError
from ._reports import Outcome, build


@dataclass(frozen=True, kw_only=True)
class Node:
    """A position, or a sum of them."""

    id: str
    parts: list[Any]
    outcome: Outcome
    value: int | None


@dataclass(frozen=True, kw_only=True)
class Edge:
    """A move, between the ids of two nodes."""

    source: str
    target: str
    label: str
    winning: bool


class Graph:
    """Positions and the moves between them. The first node is the one that was asked about."""

    def __init__(self, native: _native.Graph, parts: Callable[[Any], list[Any]]) -> None:
        self._native = native
        data = _words.loads(native.json())
        self.nodes: list[Node] = [
            build(Node, node, parts=[part for each in node["parts"] for part in parts(each)]) for node in data["nodes"]
        ]
        self.edges: list[Edge] = [build(Edge, edge, source=edge["from"], target=edge["to"]) for edge in data["edges"]]

    def svg(self) -> str:
        """The picture. It raises if the graph is too large to draw."""
        return self._native.svg(_words.budget())

    def mermaid(self) -> str:
        """The graph in Mermaid."""
        return self._native.mermaid()

    def dot(self) -> str:
        """The graph in Graphviz's language."""
        return self._native.dot()

    def __repr__(self) -> str:
        return f"<Graph of {len(self.nodes)} positions and {len(self.edges)} moves>"

    def _repr_svg_(self) -> str | None:
        try:
            return self.svg()
        except GrundyError:
            return None
