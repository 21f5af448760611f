"""The numbers to fit, and an account of everything that is not among them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from descent_lab.messages import Message, Refusal
from descent_lab.reading.arrays import Floats, Indices
from descent_lab.reading.dataset.features import Encoder
from descent_lab.reading.quoting import brief, listed
from descent_lab.reading.table import Table
from descent_lab.reading.values.columns import Column, Kind


@dataclass(frozen=True, eq=False)
class Dataset:
    X: Floats = field(repr=False)
    y: Floats = field(repr=False)
    target: str
    lines: Indices = field(repr=False)
    left_out: tuple[tuple[str, Message], ...]
    notes: tuple[Message, ...]
    encoders: tuple[Encoder, ...]
    table: Table = field(repr=False)
    dropped_rows: Indices = field(repr=False)

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the picked columns."""
        return tuple(encoder.name for encoder in self.encoders)

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(feature for encoder in self.encoders for feature in encoder.features)

    @property
    def feature_columns(self) -> tuple[str, ...]:
        """The name of the column behind each feature."""
        return tuple(encoder.name for encoder in self.encoders for _ in encoder.features)

    @property
    def rows_dropped(self) -> int:
        return len(self.dropped_rows)

    def dropped(self, most: int | None = None) -> list[tuple[int, Message]]:
        """The line of each dropped row, and the reason."""
        in_use = {*self.columns, self.target}
        columns = [column for column in self.table.columns if column.name in in_use]
        return [self._explain(row, columns) for row in self.dropped_rows[:most].tolist()]

    def encode(self, typed: Sequence[str]) -> Floats:
        """One row of X, from one typed value for each picked column."""
        if len(typed) != len(self.encoders):
            raise Refusal("Type one value for each of: {columns}.", columns=listed(self.columns))
        parts = [
            feature
            for encoder, value in zip(self.encoders, typed, strict=True)
            for feature in encoder.encode(np.array([encoder.read(value)]))
        ]
        return np.concatenate(parts, dtype=np.float64)

    def _explain(self, row: int, columns: list[Column]) -> tuple[int, Message]:
        for mask, reason in self.table.unusable:
            if mask[row]:
                return int(self.table.lines[row]), reason
        column = next(column for column in columns if np.isnan(column.values[row]))
        line, name = int(column.lines[row]), brief(column.name)
        cell = "" if column.cells is None else brief(column.cells[row].as_py())
        if not cell:
            return line, Message("“{column}” is empty.", column=name)
        if column.kind is Kind.NUMBER:
            return line, Message("“{column}” holds “{cell}”, which is not a number.", column=name, cell=cell)
        if column.kind is Kind.DATE:
            return line, Message("“{column}” holds “{cell}”, which is not a date.", column=name, cell=cell)
        return line, Message(
            "“{column}” holds “{cell}”, which marks a missing value.", column=name, cell=cell
        )
