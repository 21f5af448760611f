"""The bottom of a table: totals, footnotes, or another table."""

import re

import numpy as np

from descent_lab.messages import Refusal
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
TOTAL = (
    r"(?i)^[*= ]*(?:(?:grand|overall|sub)[- ]?)?(?:total[est]?|totales|totaal|sum(?:me|ma|a)?|somm[ea]"
    r"|gesamt(?:summe|ergebnis)?|insgesamt|итого|всего|Σ|合 *[计計]|[总總] *[计計和]|共计|求和|汇总|합계)"
    r"[*=:：. ]*(?:[(（].*)?$"
)
SUBTOTAL = r"(?i)^(?:sub[- ]?total|zwischensumme|小计)"
# These can also be names or levels, so they count only when no other row has the same label.
_SUMMARY = re.compile(
    r"(?i)(total|sum of|合计|总计)\b.*|.* total"
    r"|(overall|average|avg|mean|median|mittelwert|平均[值数]?|均值)\W*"
)
# And these only beside another summary.
_STATISTIC = re.compile(r"(?i)(min(imum)?|max(imum)?|std|sd|st[. ]*dev|variance|count|n|all)\W*")
_SENTENCE = re.compile(r"^[*†(\[©注]|[:：=]|\S \S+ \S|\w\.$|(?i:^end\b)")


def second_table(file: str, grid: Grid, top: Top, places: Indices, *, chosen: bool) -> int:
    """The row where new column names follow a blank line; else the end of the grid."""
    blank = grid.filled[places] == 0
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
        if chosen or sum(other.has_values for other in following) < 3:
            return int(row)
        raise Refusal(
            "Line {line} of “{file}” starts a second table. Set “header” to the first line of one table.",
            line=int(grid.lines[row]),
            file=file,
        )
    return len(grid)


def closing_rows(grid: Grid, top: Top, stop: int) -> tuple[int, list[int]]:
    """Where the footnotes start, and the totals above them."""
    last = stop - int((grid.filled[:stop] > 0)[::-1].argmax())
    rows = sample_rows(grid, max(top.start, last - sample_length(grid, _CLOSING_ROWS)), last)
    rows = [row for row in rows if not row.remark]
    totals: list[int] = []
    statistics: list[int] = []
    while len(rows) > 1:
        row = rows.pop()
        label = row.texts[0][:200] if row.texts else ""
        unique = not any(label in other.cells for other in rows)
        if any(re.match(TOTAL, text[:200]) for text in row.texts) or (unique and _SUMMARY.fullmatch(label)):
            totals.append(row.index)
        elif unique and _STATISTIC.fullmatch(label):
            statistics.append(row.index)
        elif not _is_footnote(grid, top, row):
            break
        elif not totals and not statistics:
            stop = row.index
    return stop, totals + statistics if totals else []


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
        return is_sentence and len(row.cells) != len(top.shape) and top.shape[0] != TEXT
    set_off = not grid.filled[row.index - 1] and len(top.shape) > 1
    return is_sentence or set_off or len(row.cells) > len(top.shape)
