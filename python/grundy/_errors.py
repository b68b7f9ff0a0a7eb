"""Exceptions. The extension raises them by name, with the text that the command line prints."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._table import Table


class GrundyError(Exception):
    """The base of Grundy's exceptions."""

    line: int | None = None
    """The line of the rules, formula or file that is at fault, from 1."""
    column: int | None = None
    """The column on that line, from 1."""


class InputError(GrundyError, ValueError):
    """The rules, a file or an argument is at fault."""


class CycleError(InputError):
    """Play can return to a position, in a game that does not allow it."""


class RefutedError(GrundyError):
    """A formula or a certificate that the work was to rest on is false."""


class LimitError(GrundyError):
    """The question is sound, but there is no answer within the limits or the methods."""

    partial: Table | None = None
    """The part of a table that was computed. It stays in the process that computed it."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.args, {name: value for name, value in vars(self).items() if name != "partial"}


class TimeLimitError(LimitError):
    """The time ran out."""


class MemoryLimitError(LimitError):
    """The work needs more memory than it may use."""


class GrundyWarning(UserWarning):
    """A doubt about the input, a choice between two ways to read it, or a program that rests on a conjecture."""


def warn(remarks: Iterable[str]) -> None:
    """Warns at the line that called into this package."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for remark in remarks:
        warnings.warn(remark, GrundyWarning, stacklevel=level)
