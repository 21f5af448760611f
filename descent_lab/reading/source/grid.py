"""Every row of a file or a sheet as text cells, before anything is known about them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from descent_lab import limits
from descent_lab.messages import Refusal
from descent_lab.reading.arrays import Cells, Counts, Indices, empty_cells, joined, take, to_numpy

# One more way to split that the reader finds by itself is at tabs and at gaps wider than one space.
ALIGNED, UNSPLIT, SPACED_THOUSANDS = "aligned", "none", "spaced-thousands"
SEPARATORS = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "pipe": "|",
    "fullwidth-comma": "，",
    "spaces": " ",
}
# Stands in a sheet's cell like one of its own errors.
UNSAVED_FORMULA = "#UNSAVED!"


@dataclass(frozen=True)
class Block:
    """The rows that have one number of cells. Kept apart, one long row does not widen the rest."""

    rows: Indices
    columns: list[Cells]


@dataclass(frozen=True)
class Grid:
    blocks: list[Block]
    lines: Indices  # the line on which each row starts
    separator: str | None = None  # None in a sheet
    quoted_first: bool = False  # rows open with a quote, as R's row names do
    turned: bool = False  # its rows are the columns of the file, and its lines count those

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def spaced(self) -> bool:
        """Spaces cannot mark an empty cell, and they split prose into many cells."""
        return self.separator in ("spaces", SPACED_THOUSANDS, ALIGNED)

    @cached_property
    def widths(self) -> Counts:
        """The number of cells in each row."""
        widths = np.zeros(len(self), np.int32)
        for block in self.blocks:
            widths[block.rows] = len(block.columns)
        return widths

    @cached_property
    def filled(self) -> Counts:
        """The same, less the empty cells at the end of the row."""
        filled = self.widths.copy()
        for block in self.blocks:
            ends_empty = np.ones(len(block.rows), np.bool_)
            for cells in reversed(block.columns):
                ends_empty &= to_numpy(pc.binary_length(cells)) == 0
                if not ends_empty.any():
                    break
                filled[block.rows[ends_empty]] -= 1
        return filled

    @cached_property
    def _places(self) -> Indices | None:
        """Where each row is when the blocks are laid end to end, if that is out of order."""
        order = np.concatenate([block.rows for block in self.blocks])
        if (order[1:] > order[:-1]).all():
            return None
        places = np.empty_like(order)
        places[order] = np.arange(len(order))
        return places

    def column(self, index: int, rows: Indices) -> Cells:
        parts = [
            block.columns[index] if index < len(block.columns) else empty_cells(len(block.rows))
            for block in self.blocks
        ]
        return take(joined(parts), rows if self._places is None else self._places[rows])

    def texts(self, start: int, stop: int) -> list[list[str]]:
        """A run of rows, each without the empty cells at its end."""
        found: dict[int, list[str]] = {}
        for block in self.blocks:
            first, last = np.searchsorted(block.rows, [start, stop])
            columns = [column[first:last].to_pylist() for column in block.columns]
            for row, *cells in zip(block.rows[first:last].tolist(), *columns, strict=True):
                found[row] = cells[: self.filled[row]]
        return [found[row] for row in sorted(found)]


def check_size(file: str, *, rows: int = 0, columns: int = 0) -> None:
    if rows > limits.MAX_ROWS:
        raise Refusal(
            "“{file}” has more than the limit of {limit:,} rows. Use a sample of its rows.",
            file=file,
            limit=limits.MAX_ROWS,
        )
    if columns > limits.MAX_COLUMNS:
        raise Refusal(
            "“{file}” has {columns:,} columns, and the limit is {limit:,}. Keep only the columns to fit.",
            file=file,
            columns=columns,
            limit=limits.MAX_COLUMNS,
        )
