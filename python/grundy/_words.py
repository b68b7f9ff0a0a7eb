"""Python's values as the words of a command line, and JSON back as Python's values."""

from __future__ import annotations

import json
import math
import operator
import re
import sys
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from typing import Any, SupportsIndex, TypeAlias

from . import _native
from ._errors import InputError

Setting: TypeAlias = SupportsIndex | float | str | Iterable[Any]
"""A value, a `range`, or a `str` as the command line takes it."""
Memory: TypeAlias = int | str | None
"""Bytes, or a size such as `"4G"`."""

_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\t": r"\t"})
_MOST_THREADS = 1024
# About thirty years. Any longer time is no limit.
_LONGEST = 1e9


def literal(value: object) -> str:
    """The expression of the rule language that means `value`."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        # A larger float stands for many integers, and the wrong one would give a wrong answer.
        if not (value.is_integer() and abs(value) < 2**53):
            raise InputError(f"{value!r} is not an exact whole number; give an int, such as 10**18")
        value = int(value)
    if isinstance(value, SupportsIndex):
        # `str` refuses an int of more than 4300 digits.
        return str(Decimal(operator.index(value)))
    if isinstance(value, str):
        return f'"{value.translate(_ESCAPES)}"'
    if isinstance(value, tuple) and len(value) > 1:
        return f"({', '.join(map(literal, value))})"
    if isinstance(value, Iterable) and not isinstance(value, Mapping | bytes):
        return f"[{', '.join(map(literal, sorted(value) if isinstance(value, Set) else value))}]"
    raise TypeError(f"a game's values are integers, strings, and lists and tuples of them, not {type(value).__name__}")


def settings(values: Mapping[str, Setting]) -> dict[str, str]:
    """The text after `NAME=` for each setting."""

    def text(value: Setting) -> str:
        # `numpy.arange` is how many people write a range.
        items = value.tolist() if hasattr(value, "tolist") else None
        if isinstance(items, list) and items and isinstance(items[0], int) and not isinstance(items[0], bool):
            run = range(items[0], items[0] + len(items))
            value = run if items == list(run) else items
        if isinstance(value, range) and value.step == 1:
            return f"{literal(value.start)}..<{literal(value.stop)}"
        return value if isinstance(value, str) else literal(value)

    return {name: text(value) for name, value in values.items()}


def position(value: object) -> str:
    """A position as one word. A tuple has a value for each axis."""
    if isinstance(value, tuple) and value:
        return ",".join(map(literal, value))
    return literal(value)


def names(given: str | Iterable[str]) -> list[str]:
    """One name or several, as a list."""
    return [given] if isinstance(given, str) else list(given)


def natural(name: str, value: SupportsIndex) -> int:
    """A count, cut to what the extension takes."""
    if (number := operator.index(value)) < 0:
        raise InputError(f"`{name}` cannot be negative")
    return min(number, sys.maxsize)


def size(memory: Memory) -> int | None:
    """A limit on memory in bytes."""
    if memory is None:
        return None
    amount: float = 0
    if not isinstance(memory, str):
        amount = memory
    elif found := re.fullmatch(r"(\d+\.?\d*|\.\d+) *([KMGT]?)I?B?", memory.strip().upper()):
        amount = float(found[1]) * 1024 ** ["", "K", "M", "G", "T"].index(found[2])
    if not amount > 0:
        raise InputError(f"`memory` must be a number of bytes or a size such as '512M' or '4G', not {memory!r}")
    return int(min(amount, sys.maxsize))


def budget(time: float | None = None, memory: Memory = None, threads: int | None = None) -> _native.Budget:
    """The limits of one call."""
    if time is not None and (math.isnan(time) or time < 0):
        raise InputError(f"`time` must be a number of seconds, such as 10 or 0.5, not {time!r}")
    if threads is not None and not 1 <= operator.index(threads) <= _MOST_THREADS:
        raise InputError(f"`threads` must be from 1 to {_MOST_THREADS}, not {threads!r}")
    return _native.Budget(None if time is None else min(time, _LONGEST), size(memory), threads)


def loads(text: str) -> Any:
    """Reads JSON, with integers of any length."""
    try:
        return json.loads(text)
    except ValueError:
        return json.loads(text, parse_int=lambda digits: int(Decimal(digits)))
