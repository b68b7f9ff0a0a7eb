"""A workbench for impartial games: tables, patterns, proofs and programs from a game's rules.

>>> import grundy
>>> grundy.Game("0.77").solve(27).value
8
>>> grundy.Game("state n  move n - k for k in 1..3").analyze().p.formula
'n % 4 == 0'
"""

from . import _native
from ._errors import (
    CycleError,
    GrundyError,
    GrundyWarning,
    InputError,
    LimitError,
    MemoryLimitError,
    RefutedError,
    TimeLimitError,
)
from ._explore import Sum
from ._find import find
from ._function import FunctionGame
from ._game import Game, catalogue, verify
from ._graph import Edge, Graph, Node
from ._reports import (
    Analysis,
    Check,
    Count,
    Counterexample,
    Finding,
    Move,
    Patterns,
    Period,
    Program,
    Proof,
    Quotient,
    Solution,
    Verdict,
)
from ._sweep import Group, Row, Sweep, sweep
from ._table import Plot, Table

__version__: str = _native.VERSION

__all__ = [
    "Analysis",
    "Check",
    "Count",
    "Counterexample",
    "CycleError",
    "Edge",
    "Finding",
    "FunctionGame",
    "Game",
    "Graph",
    "Group",
    "GrundyError",
    "GrundyWarning",
    "InputError",
    "LimitError",
    "MemoryLimitError",
    "Move",
    "Node",
    "Patterns",
    "Period",
    "Plot",
    "Program",
    "Proof",
    "Quotient",
    "RefutedError",
    "Row",
    "Solution",
    "Sum",
    "Sweep",
    "Table",
    "TimeLimitError",
    "Verdict",
    "catalogue",
    "find",
    "sweep",
    "verify",
]

# Tracebacks then show the public names.
for _name in __all__:
    if _name.endswith(("Error", "Warning")):
        globals()[_name].__module__ = __name__
