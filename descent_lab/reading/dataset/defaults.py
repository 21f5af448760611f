"""The target and the features when the user has named none."""

import re

import numpy as np

from descent_lab.messages import Message, Refusal
from descent_lab.reading.arrays import Mask
from descent_lab.reading.quoting import brief, listed
from descent_lab.reading.table import Table
from descent_lab.reading.values.columns import Column, Kind

_ROW_NUMBER_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|index|idx|no|nr)\.?|#|n°|№|num(ber)?|obs(ervation)?|row[\W_]?(id|names?|num(ber)?)?"
    r"|s/?no?|serial|unnamed: [\d.]+|\.\.\.1|序号|编号|行号|索引)|.*[a-z]I[dD]"
)


def default_target(table: Table, features: list[Column]) -> tuple[Column, bool]:
    """The target, and whether it is a guess."""
    if table.paired:
        return table.columns[-1], False
    for name in ("y", "target") if table.headed else ():
        called = [column for column in table.columns if column.name.lower() == name]
        if called:
            return max(called, key=lambda column: column.name == name), False
    numeric = [column for column in table.columns if column.kind is Kind.NUMBER]
    if not numeric:
        _refuse_empty_column(table)
        raise Refusal(
            "No column holds numbers: {columns}. Use a table of numbers, or set “separator” or “decimal”.",
            columns=listed([column.name for column in table.columns]),
        )
    free = [column for column in numeric if column not in features]
    return (free or numeric)[-1], len(table.columns) > 2


def default_features(table: Table, target: Column, usable: Mask, *, intercept: bool) -> list[Column]:
    others = [column for column in table.columns if column is not target and not column.row_names]
    varied = [column for column in others if not is_constant(column, usable)]
    numeric = [column for column in (varied if intercept else others) if column.kind is Kind.NUMBER]
    measured = [column for column in numeric if not numbers_rows(column)]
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
            "There is only one column, “{column}”. Add a column or a second file for x, or set “separator” "
            "if its commas are not decimal marks.",
            column=brief(target.name),
        )
    for column in varied:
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


def _refuse_empty_column(table: Table) -> None:
    """When there are too few columns of numbers, an empty one is the likely cause."""
    for column in table.columns:
        if np.isnan(column.values).all():
            raise Refusal(
                "“{column}” has no values, which leaves too few columns of numbers. Fill it in.",
                column=brief(column.name),
            )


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
    lowest = np.fmin.reduce(column.values, where=usable, initial=np.inf)
    return not ((column.values > lowest) & usable).any()


def numbers_rows(column: Column) -> bool:
    """Whether a column counts up by one, under a blank name or one like "id"."""
    if column.row_names:
        return True
    if not (column.unnamed or _ROW_NUMBER_NAME.fullmatch(column.name)):
        return False
    rows = np.flatnonzero(~np.isnan(column.values))
    counts = column.values[rows]
    # A row without a number may have been counted or passed over.
    return bool(((counts[1:] == counts[:-1] + 1) | (counts[1:] == counts[:-1] + np.diff(rows))).all())
