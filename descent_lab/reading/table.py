"""A table of named columns, with the story of how it was read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from descent_lab.messages import Message
from descent_lab.reading.arrays import Indices, Mask
from descent_lab.reading.doubts import Doubt
from descent_lab.reading.quoting import brief
from descent_lab.reading.values.columns import Column, Kind
from descent_lab.reading.values.dates import format_date

Verdicts = tuple[tuple[Mask, Message], ...]
"""Rows that are dropped whichever columns are used, with the reason."""


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    routine: tuple[Message, ...] = ()  # the part of the receipt that every file has
    remarks: tuple[Message, ...] = ()  # the rest of it
    notes: tuple[Message, ...] = ()  # what belongs beside the verdict
    unusable: Verdicts = field(default=(), repr=False)
    summaries: Verdicts = field(default=(), repr=False)  # these can be put back
    doubts: tuple[Doubt, ...] = field(default=(), repr=False)
    # The same files with some reading options changed, to try the readings of a doubt.
    reread: Callable[[Mapping[str, Any]], "Table"] | None = field(default=None, repr=False)
    encoding: str | None = None
    headed: bool = True  # the names are the user's own
    paired: bool = False  # the last column came from a y file
    # The lines of the rows and of the blank lines around them, where there are any.
    places: Indices | None = field(default=None, repr=False)

    @property
    def receipt(self) -> tuple[Message, ...]:
        return self.routine + self.remarks

    @property
    def lines(self) -> Indices:
        return self.columns[0].lines

    @property
    def rows(self) -> int:
        return len(self.lines)

    @cached_property
    def targets(self) -> list[str]:
        """The names of the columns that can be the target."""
        return [column.name for column in self.columns if column.kind is Kind.NUMBER]

    def preview(self, rows: int | Indices = 10) -> dict[str, list[Any]]:
        """The first rows, or these, as they were understood. A cell that cannot be used is None."""
        shown = np.arange(min(rows, self.rows)) if isinstance(rows, int) else rows
        return {column.name: understood(column, shown) for column in self.columns}

    def texts(self, row: int, columns: Sequence[Column] | None = None) -> list[str]:
        """The same for one row, short enough to quote."""
        cells = [understood(column, np.array([row]))[0] for column in columns or self.columns]
        return [f"{cell:.10g}" if isinstance(cell, float) else brief(cell or "–") for cell in cells]


def understood(column: Column, rows: Indices) -> list[Any]:
    def meaning(value: float) -> object:
        if column.kind is Kind.NUMBER:
            return value
        return format_date(value) if column.levels is None else column.levels[int(value)].as_py()

    return [None if np.isnan(value) else meaning(value) for value in column.values[rows].tolist()]


def named(columns: Sequence[Column], names: Sequence[str]) -> tuple[Column, ...]:
    """The columns under these names, with their unit, and with a number after any name that is repeated."""
    names = [_with_unit(name, column.unit) for column, name in zip(columns, names, strict=True)]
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


def _with_unit(name: str, unit: str) -> str:
    said = name.lower() == unit.lower() or name.endswith(
        (f"({unit})", f"（{unit}）", f"[{unit}]", f" {unit}")
    )
    return f"{name} ({unit})" if unit and not said else name
