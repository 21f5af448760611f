"""An x table and a y table, joined row by row."""

from dataclasses import replace

import numpy as np

from descent_lab.messages import Message, Refusal
from descent_lab.reading.arrays import Indices
from descent_lab.reading.dataset.defaults import numbers_rows
from descent_lab.reading.table import Table, named
from descent_lab.reading.values.columns import Column, Kind


def pair_up(x: Table, y: Table, x_file: str, y_file: str) -> Table:
    places = _matching_places(x, y)
    if places is None:
        raise Refusal(
            "“{x_file}” has {x_rows} rows and “{y_file}” has {y_rows}. Give both a row for each point, "
            "and delete any count or total.",
            x_file=x_file,
            x_rows=x.rows,
            y_file=y_file,
            y_rows=y.rows,
        )
    target = _target(y, y_file)
    x_rows, y_rows = _rows_at(x, places[0]), _rows_at(y, places[1])
    kept = (x_rows >= 0) | (y_rows >= 0)
    x_rows, y_rows, x_lines = x_rows[kept], y_rows[kept], places[0][kept]
    columns = [column.spread_over(x_rows, x_lines) for column in x.columns]
    columns.append(target.spread_over(y_rows, places[1][kept]))
    stand_ins = ["x"] if len(x.columns) == 1 else [f"x{place}" for place in range(1, len(x.columns) + 1)]
    names = [column.name for column in x.columns] if x.headed else stand_ins
    closing = Message(
        "Each row of “{x_file}” was paired with the same row of “{y_file}”.", x_file=x_file, y_file=y_file
    )
    return Table(
        named(columns, [*names, target.name if y.headed else "y"]),
        receipt=(*x.receipt, *y.receipt, closing),
        notes=x.notes + y.notes,
        unusable=tuple(
            (mask[rows] & (rows >= 0), reason)
            for table, rows in ((x, x_rows), (y, y_rows))
            for mask, reason in table.unusable
        ),
        paired=True,
    )


def _target(y: Table, file: str) -> Column:
    numeric = [column for column in y.columns if column.kind is Kind.NUMBER]
    if len(numeric) > 1:
        # pandas writes its index first, under a blank name, in whatever order the rows were left.
        numeric = [column for column in numeric if not (column.unnamed or numbers_rows(column))]
    if len(numeric) != 1:
        raise Refusal(
            "The y file “{file}” has {columns} columns of numbers, not one. Swap the files or use one table.",
            file=file,
            columns=len(numeric),
        )
    return replace(numeric[0], unnamed=False)


def _matching_places(x: Table, y: Table) -> tuple[Indices, Indices] | None:
    """The lines of each file that go together.

    A blank line may be a missing value or mean nothing. The lengths of the two files tell which.
    """
    (x_all, x_inner), (y_all, y_inner) = _places(x), _places(y)
    if len(x_all) == len(y_all):
        return x_all, y_all
    unbroken = len(x_inner) == x.rows or len(y_inner) == y.rows
    if x.rows == y.rows and unbroken:
        return x.lines, y.lines
    # The files differ only in the blank lines at their ends, or else in those at their starts too.
    shorter = min(len(x_all), len(y_all))
    if x_all[shorter - 1] >= x.lines[-1] and y_all[shorter - 1] >= y.lines[-1]:
        return x_all[:shorter], y_all[:shorter]
    return (x_inner, y_inner) if len(x_inner) == len(y_inner) else None


def _places(table: Table) -> tuple[Indices, Indices]:
    """The lines of rows and blanks: all of them, and those from the first row to the last."""
    places = table.lines if table.places is None else table.places
    return places, places[(places >= table.lines[0]) & (places <= table.lines[-1])]


def _rows_at(table: Table, lines: Indices) -> Indices:
    """The row on each line, or -1."""
    rows = np.minimum(table.lines.searchsorted(lines), table.rows - 1)
    return np.where(table.lines[rows] == lines, rows, -1)
