"""Columns of numbers that only label the rows."""

import re

import numpy as np

from descent_lab.reading.table import Table
from descent_lab.reading.values.columns import Column, Kind

_LABEL = re.compile(
    r"(?i:(.*[\W_])?(id|idx|nr)\.?|.*[\W_]no\.?|no\.?|index|level_\d|.*#|n°|№|row([\W_]?(id|index|names?|num(ber)?))?"
    r"|(roll|student|pupil|serial|case|record|sample)[\W_]?num(ber)?"
    r"|s/?no?|serial|unnamed: [\d.]+|\.\.\.1|.*[序编行学工]号|索引)|.*[a-z]I[dD]"
)
# A "price index" or a "number" is as often measured, so these label the rows only if they count them.
_LABEL_OR_MEASURE = re.compile(r"(?i).*[\W_]index|num(ber)?|obs(ervation)?")
# R calls a blank name X when it reads its own file back.
_LABEL_IN_FRONT = re.compile(r"(?i:obs(ervation)?|case)|X(\.\d)?")


def has_label_name(column: Column, table: Table) -> bool:
    if column.row_names or _LABEL.fullmatch(column.name):
        return True
    in_front, can_be_spared = column is table.columns[0], len(table.targets) > 2
    if column.unnamed:
        return in_front or can_be_spared  # Of two columns, a second with no name is more likely y.
    if not (in_front and can_be_spared and _LABEL_IN_FRONT.fullmatch(column.name)):
        return False
    return not any(name.lower().startswith("y") and len(name) < 3 for name in table.targets)


def labels_rows(column: Column, table: Table) -> bool:
    """Whether it holds distinct whole numbers, under a blank name or one like "id"."""
    if column.row_names or column.kind is not Kind.NUMBER:
        return column.row_names
    is_named = has_label_name(column, table)
    if not (is_named or column.unnamed or _LABEL_OR_MEASURE.fullmatch(column.name)):
        return False
    counted = ~np.isnan(column.values)
    for rows, _ in table.summaries:
        counted &= ~rows
    values = column.values[counted]
    if (values % 1).any():
        return False
    if not is_named:
        steps = np.diff(values)
        # A row without a number may have been counted or passed over.
        return bool(((steps == 1) | (steps == np.diff(np.flatnonzero(counted)))).all())
    # pandas repeats its index when frames are stacked.
    is_index = (column.unnamed or column.name.startswith("Unnamed: ")) and len(table.targets) > 2
    return is_index or bool(np.diff(np.sort(values)).all())
