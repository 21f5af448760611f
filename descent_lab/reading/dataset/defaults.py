"""The target and the features when the user has named none."""

import re

import numpy as np

from descent_lab.messages import Message, Refusal
from descent_lab.reading.arrays import Mask, contains
from descent_lab.reading.dataset.row_labels import labels_rows
from descent_lab.reading.quoting import brief, listed
from descent_lab.reading.source.grid import UNSAVED_FORMULA
from descent_lab.reading.table import Table
from descent_lab.reading.values.columns import Column, Kind
from descent_lab.reading.values.units import units_of

_MOST_LEVELS_OFFERED = 20
_LEVELS_LOOKED_AT = 100
_ROWS_LOOKED_AT_FIRST = 1000
_ROWS_A_LEVEL = 3


def default_target(table: Table, features: list[Column]) -> tuple[Column, bool]:
    """The target, and whether it is a guess."""
    if table.paired:
        return table.columns[-1], False
    for name in ("y", "target") if table.headed else ():
        called = [
            column
            for column in table.columns
            if column.name.lower() in (name, f"{name} ({column.unit.lower()})")
        ]
        if called:
            return max(called, key=lambda column: column.name == name), False
    numeric = [column for column in table.columns if column.kind is Kind.NUMBER]
    if not numeric:
        _refuse_empty_column(table)
        raise Refusal(
            "No column holds numbers: {columns}. Use a table of numbers, or set “separator” or “decimal”.",
            columns=listed([column.name for column in table.columns]),
        )
    measured = [column for column in numeric if not labels_rows(column, table)]
    free = [column for column in measured if column not in features]
    labels = len(numeric) - len(measured)
    return (free or measured or numeric)[-1], len(table.columns) - labels > 2


def default_features(table: Table, target: Column, usable: Mask, *, intercept: bool) -> list[Column]:
    others = [column for column in table.columns if column is not target and not column.row_names]
    varied = [column for column in others if not is_constant(column, usable)]
    numeric = [column for column in (varied if intercept else others) if column.kind is Kind.NUMBER]
    measured = [column for column in numeric if not labels_rows(column, table)]
    if any(column in varied for column in measured):
        return measured
    stand_in = [column for column in varied if column.kind is Kind.DATE] or [
        column for column in numeric if column not in measured
    ]
    if stand_in or measured:
        return measured + stand_in[:1]
    _refuse_empty_column(table)
    if len(table.columns) == 1:
        raise Refusal(
            "There is only one column. Add the other file of the pair, or a second column, or set "
            "“separator” if its commas are not decimal marks."
        )
    for column in varied:
        refuse_mixed_units(column)
        example = column.levels[int(np.nanmax(column.values))].as_py() if column.levels is not None else ""
        if re.search(r"\d", example):
            raise Refusal(
                "“{column}” holds text such as “{cell}”, not numbers or dates, which leaves too few columns. "
                "Write plain values there, or set “separator” or “features”.",
                column=brief(column.name),
                cell=brief(example),
            )
    raise Refusal(
        "Besides “{target}”, no column holds numbers that vary. Set “features” to any of: {columns}.",
        target=brief(target.name),
        columns=listed([column.name for column in table.columns if column is not target]),
    )


def refuse_mixed_units(column: Column) -> None:
    """Where a column of text was needed as numbers, and this is why it is text."""
    if column.levels is None:
        return
    levels = column.levels[:_LEVELS_LOOKED_AT]
    example_in = dict(zip(units_of(levels), levels.to_pylist(), strict=True))
    if len(units := [unit for unit in example_in if unit]) > 1:
        raise mixed_units(column, units[0], example_in[units[1]])


def mixed_units(column: Column, unit: str, other: str) -> Refusal:
    return Refusal(
        "“{column}” mixes units: some cells are in {unit}, and others like “{cell}” are not. Write them all "
        "in one unit.",
        column=brief(column.name),
        unit=brief(unit),
        cell=brief(other),
    )


def _refuse_empty_column(table: Table) -> None:
    """When there are too few columns of numbers, an empty one is the likely cause."""
    for column in table.columns:
        if np.isnan(column.values).all():
            raise Refusal(
                "“{column}” has no values, which leaves too few columns of numbers. Fill it in.",
                column=brief(column.name),
            )


def refuse_unsaved_formulas(table: Table) -> None:
    """The defaults would pass over such a column, and fit another."""
    for column in table.columns:
        if (
            column.cells is not None
            and np.isnan(column.values).all()
            and contains(column.cells, UNSAVED_FORMULA)
        ):
            raise Refusal(
                "“{column}” holds formulas with no saved result. Open the workbook in a spreadsheet program "
                "and save it, or set both “target” and “features”.",
                column=brief(column.name),
            )


def refuse_repeated_columns(table: Table) -> None:
    """Under x, y, x, y stand two tables, or two halves of one. Either way, y is no function of the rest."""
    names = [column.name for column in table.columns]
    first = [name for name in names if not re.search(r" \(\d+\)$", name)]
    second = [f"{name} (2)" for name in first]
    if len(first) > 1 and names[: 2 * len(first)] == first + second:
        raise Refusal(
            "The columns {columns} come more than once, side by side. Put the parts one below the other, "
            "or set “target” and “features”.",
            columns=listed(first),
        )


def is_worth_offering(column: Column, used: Mask) -> bool:
    """Whether a column of text sorts the rows into a few groups, as names and remarks do not."""
    if column.kind is not Kind.TEXT or column.row_names:
        return False
    codes = column.values[used]
    filled = codes[~np.isnan(codes)].astype(np.int64)
    levels = np.count_nonzero(np.bincount(filled))
    most = min(_MOST_LEVELS_OFFERED, len(codes) // _ROWS_A_LEVEL)
    return bool(1 < levels <= most and len(filled) >= 0.9 * len(codes))


def why_left_out(column: Column, usable: Mask) -> Message:
    """Why the defaults pass over a column."""
    if np.isnan(column.values).all():
        return Message("It has no values.")
    if column.row_names:
        return Message("It holds the names of the rows.")
    if column.kind is Kind.TEXT:
        return Message("It holds text. Pick it as a feature to use its levels.")
    if is_constant(column, usable):
        return Message("It has the same value in every row.")
    if column.kind is Kind.DATE:
        return Message("It holds dates. Pick it as a feature to use it as a count of days.")
    return Message("It only numbers the rows.")


def is_constant(column: Column, usable: Mask) -> bool:
    def varies(rows: slice) -> bool:
        values = column.values[rows][usable[rows]]
        return bool((values > np.fmin.reduce(values, initial=np.inf)).any())

    return not (varies(slice(_ROWS_LOOKED_AT_FIRST)) or varies(slice(None)))
