"""Tables, and plots of them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _native, _words
from ._errors import GrundyError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import DTypeLike, NDArray

# Cells are copied in blocks that fit the cache. Between two of them other threads run and Ctrl-C is heard.
_BLOCK = 1 << 15
# A notebook gets the text of a table up to this size, and a plot beside the cells from this size on.
_MOST_PRINTED = 2000
_LEAST_PLOTTED, _LEAST_PLOTTED_SQUARE = 49, 257
_STYLE = """<style>
.grundy-table table { border-collapse: collapse; margin: 0 0 0.6em; font-variant-numeric: tabular-nums; }
.grundy-table th, .grundy-table td { padding: 0.15em 0.5em; border: 1px solid #8884; text-align: center; }
.grundy-table td.N { background: #67c23a33; }
.grundy-table td.P { background: #f56c6c; color: #1b2028; font-weight: bold; }
.grundy-table svg { max-width: 100%; height: auto; }
</style>"""


class Plot:
    """A scatter plot for one axis, or a heat map for two. `str` draws it in characters."""

    def __init__(self, native: _native.Plot) -> None:
        self._native = native

    def svg(self) -> str:
        """The picture as SVG."""
        return self._native.svg(_words.budget())

    def png(self) -> bytes:
        """The picture as a PNG file."""
        return self._native.png(_words.budget())

    def __str__(self) -> str:
        return self._native.text(_words.budget()).rstrip("\n")

    def __repr__(self) -> str:
        return "<Plot>"

    def _repr_svg_(self) -> str:
        return self.svg()


class Table:
    """Values and outcomes, with one dimension for each axis. Indexing, `==` and NumPy's functions see `values`."""

    def __init__(self, native: _native.Table, title: str, axes: dict[str, Sequence[Any]] | None = None) -> None:
        self._native, self._title, self._given_axes = native, title, axes
        if error := native.stopped():
            error.partial = self
            raise error

    @cached_property
    def axes(self) -> dict[str, Sequence[Any]]:
        """The name of each axis, and its value at each index."""
        # Read late, since a million lists take longer to make than their values did.
        axes = dict(self._given_axes or {})
        for name, length, text in [] if axes else self._native.axes():
            marks = _words.loads(text)
            axes[name] = range(marks, marks + length) if isinstance(marks, int) else marks
        return axes

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each axis."""
        return tuple(self._native.shape())

    @cached_property
    def values(self) -> NDArray[np.int32]:
        """The Sprague-Grundy or misère values, with -1 where there is no position or no value."""
        return self._array(self._native.values, "int32")

    @cached_property
    def outcomes(self) -> NDArray[np.str_]:
        """`"P"`, `"N"` or `"D"`, with `""` where there is no position."""
        return self._array(self._native.outcomes, "U1")

    @cached_property
    def columns(self) -> dict[str, NDArray[np.str_]]:
        """More about each cell, such as its `"genus"`."""
        import numpy as np

        size = math.prod(self.shape)
        padded = {name: texts + [""] * (size - len(texts)) for name, texts in self._native.columns()}
        return {name: np.array(texts).reshape(self.shape) for name, texts in padded.items()}

    def _array(self, block: Callable[[int, int], bytes], dtype: str) -> NDArray[Any]:
        # Imported late, so that the `grundy` command starts quickly.
        import numpy as np

        cells = np.empty(math.prod(self.shape), dtype)
        for start in range(0, len(cells), _BLOCK):
            cells[start : start + _BLOCK] = np.frombuffer(block(start, start + _BLOCK), dtype)
        return cells.reshape(self.shape)

    def plot(self) -> Plot:
        """A scatter plot if one axis varies, and a heat map if two do."""
        return Plot(self._native.plot(self._title))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        import numpy as np

        return np.array(self.values, dtype) if copy else np.asarray(self.values, dtype)

    def __len__(self) -> int:
        return self.shape[0] if self.shape else 1

    def __getitem__(self, index: Any) -> Any:
        return self.values[index]

    def __eq__(self, other: object) -> Any:
        return self.values == other

    def __ne__(self, other: object) -> Any:
        return self.values != other

    def __str__(self) -> str:
        return self._native.text(_words.budget()).rstrip("\n")

    def __repr__(self) -> str:
        extents = (f"{name}={axis if isinstance(axis, range) else '[...]'}" for name, axis in self.axes.items())
        return f"<Table of {', '.join([self._title, *extents])}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self) if math.prod(self.shape) <= _MOST_PRINTED else repr(self))

    def _repr_html_(self) -> str:
        plot = ""
        if math.prod(self.shape) >= (_LEAST_PLOTTED_SQUARE if len(self.shape) == 2 else _LEAST_PLOTTED):
            try:
                plot = self.plot().svg()
            except GrundyError:
                plot = f"<p>The first of {math.prod(self.shape)} cells.</p>"
        return f'<div class="grundy-table">{_STYLE}{self._native.html()}{plot}</div>'
