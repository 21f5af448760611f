"""Which rows of a grid are the table's, and which of those can never be used."""

from dataclasses import dataclass

import numpy as np

from descent_lab.messages import Message, Refusal
from descent_lab.reading.arrays import Indices, Mask, matches, take
from descent_lab.reading.layout.footer import SUBTOTAL, TOTAL, closing_rows, second_table
from descent_lab.reading.layout.header import Top, find_top
from descent_lab.reading.layout.shapes import (
    NUMBER,
    TEXT,
    VALUES,
    are_remarks,
    looks,
    value_columns,
)
from descent_lab.reading.options import ReadOptions, position
from descent_lab.reading.source.grid import Grid, check_size


@dataclass(frozen=True)
class Layout:
    top: Top
    stop: int  # the first row below the table
    width: int
    rows: Indices
    places: Indices  # the same with the blank rows around them, which are gaps in one file of a pair
    remarks: Indices
    unusable: tuple[tuple[Mask, Message], ...]  # rows that are dropped whichever columns are used
    notes: tuple[Message, ...]


def find_layout(file: str, grid: Grid, options: ReadOptions) -> Layout:
    top = find_top(file, grid, options.header)
    below = np.arange(top.start, len(grid))
    is_comment = are_remarks(grid, below)
    places, remarks = below[~is_comment], below[is_comment]
    _check_one_variable(file, grid, remarks)
    chosen = position(options.header or "") is not None
    stop = second_table(file, grid, top, places, chosen=chosen)
    notes = top.notes
    if stop < len(grid) and not chosen:
        notes += (
            Message("Line {line} starts another table, which was not read.", line=int(grid.lines[stop])),
        )
    stop, totals = closing_rows(grid, top, stop)
    places = places[places < stop]
    rows = places[grid.filled[places] > 0]
    if not len(rows):
        raise Refusal("“{file}” has no rows below its header. Add data, or set “header” to no.", file=file)
    check_size(file, rows=len(rows))

    is_total, suspects = _totals(grid, top, rows, totals)
    unusable = [(is_total, Message("This row is a total or a summary of other rows."))]
    if grid.spaced:
        short = grid.filled[rows] <= value_columns(top.shape)[-1]
        unusable.append((short, Message("This row is short of a value, and spaces do not show which.")))
    width = len(top.names) if top.names else int(np.bincount(grid.widths[rows]).argmax())
    if grid.separator is not None:
        _check_widths(file, grid, top, rows[~is_total], width, options)
    return Layout(top, stop, width, rows, places, remarks[remarks < stop], tuple(unusable), notes + suspects)


def _check_one_variable(file: str, grid: Grid, remarks: Indices) -> None:
    """Octave saves variables one below the other, with only comments between."""
    opens = matches(grid.column(0, remarks), "^# name:") | matches(grid.column(1, remarks), "^name:$")
    if opens.any():
        raise Refusal(
            "Line {line} of “{file}” starts a second Octave variable. Save each in its own file.",
            line=int(grid.lines[remarks[opens.argmax()]]),
            file=file,
        )


def _totals(grid: Grid, top: Top, rows: Indices, closing: list[int]) -> tuple[Mask, tuple[Message, ...]]:
    """Closing totals, and subtotals. A "Total" among the rows may be data, so it is only pointed out."""
    is_total, suspect = np.isin(rows, closing, kind="sort"), np.zeros(len(rows), np.bool_)
    for column in [column for column, letter in enumerate(top.shape) if letter == TEXT][:2]:
        labels = grid.column(column, rows)
        found = np.flatnonzero(matches(labels, f"{SUBTOTAL}|{TOTAL}"))
        suspect[found] = True
        is_total[found] |= matches(take(labels, found), SUBTOTAL)
    return is_total, tuple(
        Message("Line {line} is labelled as a total, but was used because rows follow it.", line=int(line))
        for line in grid.lines[rows[suspect & ~is_total][:1]]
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
    long = long[~matches(spare, "^#") & (bool(top.names) | (looks(spare) != TEXT))]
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
