"""Which rows of a grid are the table's, and which of those can never be used."""

from dataclasses import dataclass

import numpy as np

from descent_lab.messages import Message, Refusal
from descent_lab.reading.arrays import Indices, Mask, matches
from descent_lab.reading.doubts import Doubt, Reading
from descent_lab.reading.layout.footer import footnotes_start, second_table
from descent_lab.reading.layout.header import Top, find_top
from descent_lab.reading.layout.mending import mended
from descent_lab.reading.layout.shapes import NUMBER, TEXT, VALUES, are_remarks, looks, value_columns
from descent_lab.reading.quoting import brief
from descent_lab.reading.source.grid import Grid, check_size
from descent_lab.settings import ReadOptions

_ROWS_TO_SEE_WRAPPING = 60


@dataclass(frozen=True)
class Layout:
    grid: Grid
    top: Top
    stop: int  # the first row below the table
    width: int
    rows: Indices
    places: Indices  # the same with the blank rows around them, which are gaps in one file of a pair
    remarks: Indices
    unusable: tuple[tuple[Mask, Message], ...]  # rows that are dropped whichever columns are used
    notes: tuple[Message, ...]
    doubts: tuple[Doubt, ...]


def find_layout(file: str, grid: Grid, options: ReadOptions, header: str | None, setting: str) -> Layout:
    """`header` is the value of the `setting` that chooses this file's header."""
    top = find_top(file, grid, header)
    grid = mended(grid, top)
    below = np.arange(top.start, len(grid))
    is_comment = are_remarks(grid, below)
    places, remarks = below[~is_comment], below[is_comment]
    _check_one_variable(file, grid, remarks)
    notes, doubts = top.notes, []
    stop, rival = second_table(grid, top, places)
    if rival and header in (None, "yes"):
        doubts.append(_which_table(file, grid, top, stop, setting))
    elif stop < len(grid) and not rival:
        notes += (
            Message("Line {line} starts another table, which was not read.", line=int(grid.lines[stop])),
        )
    stop = footnotes_start(grid, top, stop)
    places = places[: places.searchsorted(stop)]
    rows = places[grid.filled[places] > 0]
    if not len(rows):
        raise Refusal("“{file}” has no rows below its header. Add data, or set “header” to no.", file=file)
    check_size(file, rows=len(rows))
    if header == "yes" and top.names and _gives_the_size(top.names, len(rows), top):
        top = Top(top.shape, top.start)
    elif not header and not top.names:
        first = grid.texts(rows[0], rows[0] + 1)[0]
        if top.may_be_names or _gives_the_size(first, len(rows) - 1, top):
            doubts.append(_header_or_data(file, int(grid.lines[rows[0]]), first, setting))

    unusable = []
    if grid.spaced:
        short = grid.filled[rows] <= value_columns(top.shape)[-1]
        unusable.append((short, Message("This row is short of a value, and spaces do not show which.")))
    width = len(top.names) if top.names else int(np.bincount(grid.widths[rows]).argmax())
    if grid.separator is not None:
        _check_wrapping(file, grid, rows)
        _check_widths(file, grid, top, rows, width, options)
    remarks = remarks[remarks < stop]
    return Layout(grid, top, stop, width, rows, places, remarks, tuple(unusable), notes, tuple(doubts))


def _gives_the_size(cells: list[str], rows: int, top: Top) -> bool:
    """Files for C and Java programs often open with their number of rows, and of columns or features."""
    width = len(top.shape)
    sizes = ([rows], [rows, width], [rows, width - 1], [width, rows], [width - 1, rows])
    return rows > 3 and cells in [[str(count) for count in size] for size in sizes if len(size) == width]


def _header_or_data(file: str, line: int, cells: list[str], setting: str) -> Doubt:
    prompt = Message(
        "Is line {line} of “{file}”, “{text}”, data or a header?",
        line=line,
        file=file,
        text=brief(" ".join(cells)),
    )
    return Doubt(
        prompt, (Reading(Message("Data"), {setting: "no"}), Reading(Message("A header"), {setting: "yes"}))
    )


def _which_table(file: str, grid: Grid, top: Top, second: int, setting: str) -> Doubt:
    first, line = str(grid.lines[top.header[0]]) if top.header else "no", str(grid.lines[second])
    return Doubt(
        Message("Line {line} of “{file}” starts a second table. Which one is meant?", line=line, file=file),
        (Reading(Message("The first"), {setting: first}), Reading(Message("The second"), {setting: line})),
    )


def _check_wrapping(file: str, grid: Grid, rows: Indices) -> None:
    """Old programs break a long row over several lines, so that their lengths go round and round."""
    rows = rows[-_ROWS_TO_SEE_WRAPPING:]
    widths = (grid.filled if grid.spaced else grid.widths)[rows]
    # A remark after every other row is no wrapping.
    shortest = widths.min()
    if shortest == widths.max() or (looks(grid.column(shortest, rows[widths > shortest])) != NUMBER).any():
        return
    for lines in (2, 3, 4):
        if len(rows) >= 3 * lines and (widths[lines:] == widths[:-lines]).all():
            raise Refusal(
                "The rows of “{file}” seem to be wrapped over {lines} lines each. Put each row on one line.",
                file=file,
                lines=lines,
            )


def _check_one_variable(file: str, grid: Grid, remarks: Indices) -> None:
    """Octave saves variables one below the other, with only comments between."""
    opens = matches(grid.column(0, remarks), "^# name:") | matches(grid.column(1, remarks), "^name:$")
    if opens.any():
        raise Refusal(
            "Line {line} of “{file}” starts a second Octave variable. Save each in its own file.",
            line=int(grid.lines[remarks[opens.argmax()]]),
            file=file,
        )


def _check_widths(file: str, grid: Grid, top: Top, rows: Indices, width: int, options: ReadOptions) -> None:
    """Refuse rows whose cells do not line up with the columns."""
    commas = grid.separator == "comma"
    misfits = _long_rows(grid, top, rows, width)
    if commas and not (len(misfits) or top.names or options.separator or options.decimal == "point"):
        misfits = _rows_without_fractions(grid, top, rows, width)
    if not len(misfits):
        return
    found = {"line": int(grid.lines[misfits[0]]), "cells": int(grid.filled[misfits[0]]), "width": width}
    if commas:
        raise Refusal(
            "Line {line} of “{file}” has {cells} values for {width} columns. If commas are also its decimal "
            "or thousands mark, save it with semicolons between columns; if not, mend the line or header.",
            file=file,
            **found,
        )
    raise Refusal(
        "Line {line} of “{file}” has {cells} values for {width} columns. Name every column and quote any "
        "text that holds the separator, or set “separator” or “header”.",
        file=file,
        **found,
    )


def _long_rows(grid: Grid, top: Top, rows: Indices, width: int) -> Indices:
    """Rows of data with more cells than there are columns. Prose and remarks after a row do not count."""
    long = rows[grid.filled[rows] > width]
    if not len(long):
        return long
    spare = grid.column(width, long)
    # Under a header, an empty column parts the table from any sums at its side.
    long = long[~matches(spare, "^#|^$" if top.names else "^#") & (bool(top.names) | (looks(spare) != TEXT))]
    has_value = [
        np.isin(looks(grid.column(column, long)), list(VALUES)) for column in value_columns(top.shape)[:8]
    ]
    # A label that holds the separator pushes the values further right.
    if top.shape[0] == TEXT:
        has_value += [looks(grid.column(column, long)) == NUMBER for column in range(width, width + 6)]
    return np.extract(np.any(has_value, axis=0), long)


def _rows_without_fractions(grid: Grid, top: Top, rows: Indices, width: int) -> Indices:
    """With no header to count, decimal commas show only as short rows in a table of whole numbers."""
    widths = grid.widths[rows]
    short = rows[(widths < width) & (2 * widths >= width) & (widths > 1)]
    whole = len(short) and set(top.shape) == {NUMBER}
    if whole and not any(matches(grid.column(column, rows), r"[^-\d]").any() for column in range(width)):
        return short
    return short[:0]
