"""The bottom of a table: footnotes, or another table."""

import re

import numpy as np

from descent_lab.reading.arrays import Indices
from descent_lab.reading.layout.header import Top
from descent_lab.reading.layout.shapes import (
    EMPTY,
    MISSING,
    TEXT,
    VALUES,
    Row,
    looks,
    sample_length,
    sample_rows,
    value_columns,
)
from descent_lab.reading.source.grid import Grid

_CLOSING_ROWS = 200
_SENTENCE = re.compile(r"^[*†(\[©注]|[:：=]|\S \S+ \S|\w\.$|(?i:^end\b)")


def second_table(grid: Grid, top: Top, places: Indices) -> tuple[int, bool]:
    """The row where new names follow a blank line, or the end, and whether they have rows enough to fit."""
    blank = grid.filled[places] == 0
    if not blank.any():
        return len(grid), False
    after_gap = np.zeros_like(blank)
    for distance in (1, 2):  # There may be a title between.
        after_gap[distance:] |= blank[:-distance]
    rows = places[after_gap & (grid.filled[places] > 1)]
    for column in value_columns(top.shape)[:3]:
        rows = rows[looks(grid.column(column, rows)) == TEXT]
    for row in rows[:20].tolist():
        names, *following = sample_rows(grid, row, row + 4)
        if names.has_values or names.cells == top.names or not following or not following[0].has_values:
            continue
        return int(row), sum(other.has_values for other in following) > 2
    return len(grid), False


def footnotes_start(grid: Grid, top: Top, stop: int) -> int:
    last = stop - int((grid.filled[:stop] > 0)[::-1].argmax())
    rows = sample_rows(grid, max(top.start, last - sample_length(grid, _CLOSING_ROWS)), last)
    rows = [row for row in rows if not row.remark]
    while len(rows) > 1 and _is_footnote(grid, top, rows[-1]):
        stop = rows.pop().index
    return stop


def _is_footnote(grid: Grid, top: Top, row: Row) -> bool:
    opening = len(row.shape) - len(row.shape.lstrip(EMPTY))
    if row.shape[opening] != TEXT and row.cells[opening] != "*":
        return False
    if row.resembles(top.shape):
        return False
    if grid.separator == "spaces" and len(row.texts) > top.shape.count(TEXT) + 1:
        return len(row.texts) > len(row.cells) / 2
    is_sentence = bool(_SENTENCE.search(row.cells[opening][:200]))
    if set(row.at(value_columns(top.shape))) & {*VALUES, MISSING}:
        label_in_front = row.shape.lstrip(TEXT) == top.shape
        return (is_sentence or label_in_front) and len(row.cells) != len(top.shape) and top.shape[0] != TEXT
    set_off = not grid.filled[row.index - 1] and len(top.shape) > 1
    return is_sentence or set_off or len(row.cells) > len(top.shape)
