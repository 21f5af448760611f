"""The numbers to fit, and an account of everything that is not among them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from descent_lab.messages import Message, Refusal
from descent_lab.reading.arrays import Floats, Indices, cells_of
from descent_lab.reading.dataset.features import Encoder
from descent_lab.reading.layout.shapes import NUMBER, is_sheet_error, looks
from descent_lab.reading.quoting import brief, listed
from descent_lab.reading.source.grid import UNSAVED_FORMULA
from descent_lab.reading.table import Table, Verdicts, understood
from descent_lab.reading.values.columns import Column, Kind


@dataclass(frozen=True, eq=False)
class Dataset:
    X: Floats = field(repr=False)
    y: Floats = field(repr=False)
    target: str
    lines: Indices = field(repr=False)
    left_out: tuple[tuple[str, Message], ...]
    offered: tuple[str, ...]  # text columns that the defaults left out, and that could be features
    notes: tuple[Message, ...]
    encoders: tuple[Encoder, ...]
    table: Table = field(repr=False)
    dropped_rows: Indices = field(repr=False)
    set_aside: Verdicts = field(repr=False)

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
    def in_use(self) -> list[Column]:
        """The picked columns of the table, then the target."""
        by_name = {column.name: column for column in self.table.columns}
        return [by_name[name] for name in (*self.columns, self.target)]

    @property
    def used_rows(self) -> Indices:
        return np.delete(np.arange(self.table.rows), self.dropped_rows)

    @property
    def rows_dropped(self) -> int:
        return len(self.dropped_rows)

    def dropped(self, most: int | None = None) -> list[tuple[int, Message]]:
        """The line of each dropped row, and the reason."""
        return self.explain(self.dropped_rows[:most])

    def explain(self, rows: Indices) -> list[tuple[int, Message]]:
        """The same, for some of the dropped rows."""
        columns = [column for column in self.table.columns if column.name in (*self.columns, self.target)]
        return [self._explain(row, columns) for row in rows.tolist()]

    def examples(self, count: int) -> list[list[str]]:
        """The picked columns of the first rows in use, as they could be typed."""
        rows = self.used_rows[:count]
        columns = [
            map(encoder.as_typed, understood(column, rows))
            for encoder, column in zip(self.encoders, self.in_use, strict=False)
        ]
        return [list(row) for row in zip(*columns, strict=True)]

    def read_typed(self, rows: Sequence[Sequence[str]]) -> tuple[Floats, dict[int, Message]]:
        """Rows of X, from a typed value for each picked column. A row with a problem is NaN."""
        if any(len(row) != len(self.encoders) for row in rows):
            raise Refusal("Type one value for each of: {columns}.", columns=listed(self.columns))
        features, problems = [], dict[int, Message]()
        for place, encoder in enumerate(self.encoders):
            values = encoder.read([row[place] for row in rows])
            for unfit in np.flatnonzero(np.isnan(values)).tolist():
                problems.setdefault(unfit, encoder.problem_with(rows[unfit][place]))
            features += encoder.encode(values)
        X = np.array(features, float).T
        X[list(problems)] = np.nan
        return X, problems

    def _explain(self, row: int, columns: list[Column]) -> tuple[int, Message]:
        for mask, reason in self.set_aside:
            if mask[row]:
                return int(self.table.lines[row]), reason
        column = next(column for column in columns if np.isnan(column.values[row]))
        return int(column.lines[row]), _why_unusable(column, row)


def _why_unusable(column: Column, row: int) -> Message:
    name, cell = brief(column.name), "" if column.cells is None else brief(column.cells[row].as_py())
    if not cell:
        return Message("“{column}” is empty.", column=name)
    if cell == UNSAVED_FORMULA:
        return Message("“{column}” holds a formula with no saved result.", column=name)
    if is_sheet_error(cell):
        return Message("“{column}” holds the error {cell}.", column=name, cell=cell)
    if column.kind is Kind.TEXT:
        return Message("“{column}” holds “{cell}”, which marks a missing value.", column=name, cell=cell)
    if column.kind is Kind.DATE:
        return Message("“{column}” holds “{cell}”, which is not a date.", column=name, cell=cell)
    has_digits = any(map(str.isdigit, cell))
    has_other_sign = any(sign in cell for sign in "%$€£¥") and looks(cells_of([cell]))[0] == NUMBER
    if has_other_sign or (has_digits and (column.unit or column.sign == "%")):
        return Message(
            "“{column}” holds “{cell}”, which is not in the column's unit.", column=name, cell=cell
        )
    return Message("“{column}” holds “{cell}”, which is not a number.", column=name, cell=cell)
