"""A table of named columns, with the story of how it was read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from descent_lab.messages import Message, Refusal
from descent_lab.reading.arrays import Indices, Mask, cells_of
from descent_lab.reading.values.columns import Column, Kind, text_column
from descent_lab.reading.values.dates import format_date


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    receipt: tuple[Message, ...] = ()
    notes: tuple[Message, ...] = ()  # guesses that belong beside the verdict
    # Rows that are dropped whichever columns are used, with the reason.
    unusable: tuple[tuple[Mask, Message], ...] = field(default=(), repr=False)
    headed: bool = True  # the names are the user's own
    paired: bool = False  # the last column came from a y file
    # The lines of the rows and of the blank lines around them, where there are any.
    places: Indices | None = field(default=None, repr=False)

    @property
    def lines(self) -> Indices:
        return self.columns[0].lines

    @property
    def rows(self) -> int:
        return len(self.lines)

    def preview(self, rows: int = 10) -> dict[str, list[Any]]:
        """Each column's first values as they were understood. A cell that cannot be used is None."""
        return {column.name: _shown(column, rows) for column in self.columns}


def _shown(column: Column, rows: int) -> list[Any]:
    def understood(value: float) -> object:
        if column.kind is Kind.NUMBER:
            return value
        return format_date(value) if column.levels is None else column.levels[int(value)].as_py()

    return [None if np.isnan(value) else understood(value) for value in column.values[:rows].tolist()]


def table_from_columns(columns: Mapping[str, ArrayLike]) -> Table:
    """Numbers stay numbers and text stays text: nothing is guessed from the values."""
    arrays = {name: np.asarray(values) for name, values in columns.items()}
    shapes = {array.shape for array in arrays.values()}
    if len(shapes) != 1 or len(shape := shapes.pop()) != 1 or not shape[0]:
        raise Refusal("The columns are empty or differ in length. Give each one a value for every row.")
    lines = np.arange(1, shape[0] + 1)
    built = []
    for name, array in arrays.items():
        if array.dtype.kind in "biuf":
            built.append(
                Column(name, Kind.NUMBER, np.where(np.isfinite(array), array.astype(float), np.nan), lines)
            )
        else:
            texts = ["" if value is None or value != value else str(value) for value in array.tolist()]
            built.append(text_column(name, cells_of(texts), lines, gaps="^$"))
    return Table(tuple(built))


def named(columns: Sequence[Column], names: Sequence[str]) -> tuple[Column, ...]:
    """The columns under these names, with a number after any name that is repeated."""
    typed, used, renamed = set(names), set[str](), []
    copies: dict[str, int] = {}
    for column, name in zip(columns, names, strict=True):
        unique = name
        while unique in used or (unique != name and unique in typed):
            copies[name] = copies.get(name, 1) + 1
            unique = f"{name} ({copies[name]})"
        used.add(unique)
        renamed.append(replace(column, name=unique))
    return tuple(renamed)
