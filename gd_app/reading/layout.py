"""Which rows of a grid are the table's, and why the others are not."""

import re
from dataclasses import dataclass

import numpy as np

from gd_app.messages import Message, Plural, Refusal
from gd_app.reading.arrays import Indices, Mask, matches
from gd_app.reading.grid import Grid, check_size
from gd_app.reading.header import Top, find_top
from gd_app.reading.options import ReadOptions, position
from gd_app.reading.quoting import brief, listed
from gd_app.reading.shapes import (
    MISSING,
    NUMBER,
    REMARK_START,
    TEXT,
    VALUES,
    Row,
    is_remark,
    looks,
    sample_length,
    sample_rows,
    shapes_of,
    value_columns,
)
from gd_app.reading.splitting import ALIGNED

_CLOSING_ROWS = 200
_TOTAL = re.compile(
    r"(?i)\W*((grand|sub|overall)[- ]?)?(total(s|e|es|t)?|totaal|sum(me|ma|a)?|gesamt(summe)?|insgesamt|итого|всего|Σ)"
    r"( ?[(（:].*| (of|for|all) .*| général|\W*)|(合 *[计計]|[总總] *[计計和]|小计|共计|汇总|합계).{0,8}"
)
_STATISTIC = re.compile(
    r"(?i)(average|avg|mean|median|min|max|std|sd|st\.? ?dev|count|all|mittelwert|平均[值数]?|均值)\W*"
)
_SUBTOTAL = r"(?i)^(sub-? ?total|zwischensumme|小计)"
_SENTENCE = re.compile(r"^[*†(\[©注]|[:：=]|\S+ \S+ \S+|\w\.$|(?i:^end\b)")


@dataclass(frozen=True)
class Layout:
    top: Top
    width: int
    rows: Indices
    places: Indices  # the same with the blank rows around them, which are gaps in one file of a pair
    unusable: tuple[tuple[Mask, Message], ...]  # rows that are dropped whichever columns are used
    receipt: tuple[Message, ...]


def find_layout(file: str, grid: Grid, options: ReadOptions) -> Layout:
    top = find_top(file, grid, options.header)
    below = np.arange(top.start, len(grid))
    remarks = _remarks(file, grid, below)
    places = below[~remarks]
    stop = _second_table(file, grid, top, places, chosen=position(options.header or "") is not None)
    stop, totals = _closing_rows(grid, top, stop)
    places = places[places < stop]
    rows = places[grid.filled[places] > 0]
    if not len(rows):
        raise Refusal(
            "“{file}” has no rows below its header. Add the data, or set “header” to no.", file=file
        )
    check_size(file, rows=len(rows))

    is_total = np.isin(rows, totals)
    for column in [column for column, letter in enumerate(top.shape) if letter == TEXT][:2]:
        is_total |= matches(grid.column(column, rows), _SUBTOTAL)
    width = len(top.names) if top.names else int(np.bincount(grid.widths[rows]).argmax())
    receipt = _receipt(
        grid,
        top,
        stop,
        below[remarks],
        blank=int(
            rows[-1] - rows[0] + 1 - len(rows) - remarks[rows[0] - top.start : rows[-1] - top.start].sum()
        ),
    )
    receipt += _check_widths(file, grid, top, rows[~is_total], width, options)
    unusable = [(is_total, Message("This row is a total or a summary of other rows."))]
    if grid.separator in ("spaces", ALIGNED):
        short = grid.filled[rows] <= value_columns(top.shape)[-1]
        unusable.append((short, Message("This row is short of a value, and spaces do not show which.")))
    return Layout(top, width, rows, places, tuple(unusable), tuple(receipt))


def _remarks(file: str, grid: Grid, rows: Indices) -> Mask:
    first = grid.column(0, rows)
    remarks = matches(first, REMARK_START)
    if grid.separator == "pipe":
        remarks |= matches(grid.column(1, rows), "^:?---")
    found = rows[remarks]
    if not len(found):
        return remarks
    width = min(int(grid.filled[found].max()), 4)
    texts = list(zip(*(grid.column(column, found).to_pylist() for column in range(width)), strict=True))
    remarks[remarks] = list(map(is_remark, texts, shapes_of(texts)))
    for row, cells in zip(found, texts, strict=True):
        if " ".join(cells).startswith("# name:"):
            raise Refusal(
                "Line {line} of “{file}” starts a second Octave variable. Save each variable in its own file.",
                line=int(grid.lines[row]),
                file=file,
            )
    return remarks


def _second_table(file: str, grid: Grid, top: Top, places: Indices, *, chosen: bool) -> int:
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
            return row
        raise Refusal(
            "Line {line} of “{file}” starts a second table. Set “header” to the line that names the columns to read.",
            line=int(grid.lines[row]),
            file=file,
        )
    return len(grid)


def _closing_rows(grid: Grid, top: Top, stop: int) -> tuple[int, list[int]]:
    """Where the footnotes start, and the totals above them."""
    last = int(np.flatnonzero(grid.filled[:stop])[-1]) + 1
    rows = sample_rows(grid, max(top.start, last - sample_length(grid, _CLOSING_ROWS)), last)
    rows = [row for row in rows if not row.remark]
    totals: list[int] = []
    while len(rows) > 1:
        row = rows.pop()
        if _is_total(row, rows):
            totals.append(row.index)
        elif not _is_footnote(grid, top, row):
            break
        elif not totals:
            stop = row.index
    return stop, totals


def _is_total(row: Row, earlier: list[Row]) -> bool:
    labels = [cell for cell, letter in zip(row.cells, row.shape, strict=True) if letter == TEXT]
    if any(_TOTAL.fullmatch(label) for label in labels):
        return True
    # "Average" may be a level like any other, and "Total Recall" a film.
    if not labels or any(labels[0] in other.cells for other in earlier):
        return False
    if labels[0].lower().startswith("total ") or labels[0].lower().endswith(" total"):
        return True
    return bool(_STATISTIC.fullmatch(labels[0])) and labels[0] != "Max"


def _is_footnote(grid: Grid, top: Top, row: Row) -> bool:
    if row.shape.lstrip("_")[0] != TEXT and not row.cells[0].startswith("*"):
        return False
    cells = row.at(value_columns(top.shape))
    if grid.separator == "spaces" and row.shape.count(TEXT) > top.shape.count(TEXT) + 1:
        return True
    if any(letter in cells for letter in VALUES + MISSING):
        return False
    set_off = not grid.filled[row.index - 1] and len(top.shape) > 1
    return (
        set_off
        or len(row.cells) > len(top.shape)
        or bool(
            _SENTENCE.search(" ".join(row.cells[:1] if len(row.cells) == len(top.shape) else row.cells)[:200])
        )
    )


def _check_widths(
    file: str, grid: Grid, top: Top, rows: Indices, width: int, options: ReadOptions
) -> list[Message]:
    """Refuse rows whose cells do not line up with the columns."""
    long = rows[grid.filled[rows] > width]
    if grid.separator is None:
        return [Message("Cells to the right of the last named column were not read.")] if len(long) else []
    if len(long):
        long = long[~matches(grid.column(width, long), "^#")]
        has_value = [
            np.isin(looks(grid.column(column, long)), list(VALUES)) for column in value_columns(top.shape)[:3]
        ]
        long = long[np.any(has_value, axis=0)]
    if len(long) and grid.separator != "comma":
        raise Refusal(
            "Line {line} of “{file}” has {cells} values for {width} columns. Name every column and quote any "
            "text that holds the separator, or set “separator” or “header”.",
            line=int(grid.lines[long[0]]),
            file=file,
            cells=int(grid.filled[long[0]]),
            width=width,
        )
    uneven = long
    if (
        not len(long)
        and grid.separator == "comma"
        and not (top.names or options.separator or options.decimal == "point")
    ):
        # With no header to count, only the uneven rows give decimal commas away.
        uneven = rows[
            (grid.widths[rows] < width) & (2 * grid.widths[rows] >= width) & (grid.widths[rows] > 1)
        ]
        if len(uneven) and not (
            set(top.shape) == {NUMBER}
            and not any(matches(grid.column(column, rows), r"\.").any() for column in range(width))
        ):
            return []
    if len(uneven):
        raise Refusal(
            "Line {line} of “{file}” has {cells} values for {width} columns. If commas are also the decimal or "
            "thousands mark, save it with semicolons between columns; otherwise mend the line or the header.",
            line=int(grid.lines[uneven[0]]),
            file=file,
            cells=int(grid.filled[uneven[0]]),
            width=width,
        )
    return []


def _receipt(grid: Grid, top: Top, stop: int, remarks: Indices, blank: int) -> list[Message]:
    def lines(rows: Indices) -> str:
        """Like "1–3, 7"."""
        runs = np.split(grid.lines[rows[:5000]], np.flatnonzero(np.diff(rows[:5000]) > 1) + 1)
        return listed([f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs])

    def opening(rows: Indices) -> str:
        return brief(" ".join(grid.texts(rows[0], rows[0] + 1)[0]))

    written = np.flatnonzero(grid.filled)
    receipt = []
    above = np.setdiff1d(
        written[written < top.start], [row for row in (top.header, top.units) if row is not None]
    )
    if len(above):
        receipt.append(
            Plural(
                "Line {lines} stands above the table and was skipped: “{text}”",
                "Lines {lines} stand above the table and were skipped, starting with “{text}”",
                len(above),
                lines=lines(above),
                text=opening(above),
            )
        )
    if top.header is None:
        receipt.append(Message("There is no header, so the columns were given names."))
    else:
        receipt.append(Message("The column names are on line {line}.", line=int(grid.lines[top.header])))
    if top.units is not None:
        receipt.append(Message("Line {line} gives units and was skipped.", line=int(grid.lines[top.units])))
    if len(remarks := remarks[remarks < stop]):
        receipt.append(
            Plural(
                "Line {lines} is a comment or a ruled line, and was skipped.",
                "Lines {lines} are comments or ruled lines, and were skipped.",
                len(remarks),
                lines=lines(remarks),
            )
        )
    if blank:
        receipt.append(
            Plural("{count} line among the rows is empty.", "{count} lines among the rows are empty.", blank)
        )
    if len(after := written[written >= stop]):
        receipt.append(
            Plural(
                "Line {lines} stands below the table and was skipped: “{text}”",
                "Lines {lines} stand below the table and were skipped, starting with “{text}”",
                len(after),
                lines=lines(after),
                text=opening(after),
            )
        )
    return receipt
