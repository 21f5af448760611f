"""An x table and a y table, joined row by row."""

from dataclasses import replace

import numpy as np

from descent_lab.messages import Message, Refusal
from descent_lab.parsing import as_typed
from descent_lab.reading.arrays import Indices
from descent_lab.reading.dataset.row_labels import labels_rows
from descent_lab.reading.quoting import brief
from descent_lab.reading.table import Table, named, understood
from descent_lab.reading.values.columns import Column, Kind


def opens_with_a_header(table: Table, other: Table) -> bool:
    """pandas names a lone column 0, which looks like a value until the other file shows the same habit."""
    one_longer = not table.headed and table.rows == other.rows + 1
    return one_longer and other.columns[0].name == "0" and table.columns[0].values[0] == 0


def pair_up(x: Table, y: Table, x_file: str, y_file: str) -> Table:
    target = _target(y, y_file)
    if (y_rows := _rows_by_name(x, y, x_file, y_file)) is not None:
        x_rows, x_lines, y_lines = np.arange(x.rows), x.lines, np.where(y_rows < 0, x.lines, y.lines[y_rows])
        closing = Message(
            "The rows of “{x_file}” and “{y_file}” were paired by their names.", x_file=x_file, y_file=y_file
        )
    elif places := _matching_places(x, y):
        x_rows, y_rows = _rows_at(x, places[0]), _rows_at(y, places[1])
        kept = (x_rows >= 0) | (y_rows >= 0)
        x_rows, y_rows, x_lines, y_lines = x_rows[kept], y_rows[kept], places[0][kept], places[1][kept]
        closing = Message(
            "Each row of “{x_file}” was paired with the same row of “{y_file}”.", x_file=x_file, y_file=y_file
        )
    else:
        raise Refusal(
            "“{x_file}” has {x_rows} rows and “{y_file}” has {y_rows}. Give both a row for each point, "
            "and delete any count or total.",
            x_file=x_file,
            x_rows=x.rows,
            y_file=y_file,
            y_rows=y.rows,
        )
    columns = [column.spread_over(x_rows, x_lines) for column in x.columns]
    columns.append(target.spread_over(y_rows, y_lines))
    stand_ins = ["x"] if len(x.columns) == 1 else [f"x{place}" for place in range(1, len(x.columns) + 1)]
    names = [column.name for column in x.columns] if x.headed else stand_ins
    return Table(
        named(columns, [*names, target.name if y.headed else "y"]),
        routine=(*x.routine, *y.routine, closing),
        remarks=x.remarks + y.remarks,
        notes=x.notes + y.notes,
        unusable=tuple(
            (mask[rows] & (rows >= 0), reason)
            for table, rows in ((x, x_rows), (y, y_rows))
            for mask, reason in table.unusable
        ),
        encoding=x.encoding,
        paired=True,
    )


def _target(y: Table, file: str) -> Column:
    numeric = [column for column in y.columns if column.kind is Kind.NUMBER]
    if len(numeric) > 1:
        # pandas writes its index first, under a blank name, in whatever order the rows were left.
        numeric = [column for column in numeric if not (column.unnamed or labels_rows(column, y))]
    if len(numeric) == 2 and not y.headed and (np.diff(numeric[0].values) == 1).all():
        del numeric[0]
    if len(numeric) != 1:
        raise Refusal(
            "The y file “{file}” has {columns} columns of numbers, not one. Swap the files or use one table.",
            file=file,
            columns=len(numeric),
        )
    return replace(numeric[0], unnamed=False)


def _rows_by_name(x: Table, y: Table, x_file: str, y_file: str) -> Indices | None:
    """The row of y for each row of x, or -1, where both files name their rows and the names disagree."""
    x_column, y_column = _row_names(x), _row_names(y)
    if x_column is None or y_column is None or x_column.kind is not y_column.kind:
        return None
    if x_column.levels is None and np.array_equal(x_column.values, y_column.values):
        return None
    x_names, y_names = understood(x_column, np.arange(x.rows)), understood(y_column, np.arange(y.rows))
    row_of = {name: row for row, name in enumerate(y_names)}
    rows = np.array([row_of.get(name, -1) for name in x_names])
    shared = np.count_nonzero(rows >= 0)
    if x_names == y_names or not (shared or x_column.name == y_column.name):
        return None
    if shared == min(x.rows, y.rows) and len(row_of) == y.rows and len(set(x_names)) == x.rows:
        return rows
    first = next(
        (row for row, pair in enumerate(zip(x_names, y_names, strict=False)) if pair[0] != pair[1]), 0
    )
    raise Refusal(
        "The rows are named differently: “{x_name}” on line {line} of “{x_file}” stands against “{y_name}” "
        "in “{y_file}”. Make the names agree, or delete them from one file to pair rows in order.",
        x_name=brief(as_typed(x_names[first])),
        y_name=brief(as_typed(y_names[first])),
        line=int(x.lines[first]),
        x_file=x_file,
        y_file=y_file,
    )


def _row_names(table: Table) -> Column | None:
    """The first column that tells every row from the others, beside the values."""
    for column in table.columns if len(table.columns) > 1 else ():
        if column.kind is Kind.NUMBER:
            names_rows = labels_rows(column, table)
        else:
            names_rows = len(np.unique(column.values)) == table.rows
        if names_rows and not np.isnan(column.values).any():
            return column
    return None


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
