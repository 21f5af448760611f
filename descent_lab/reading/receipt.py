"""Sentences that tell how a file was read."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from descent_lab.messages import Message, Plural
from descent_lab.reading.arrays import Indices
from descent_lab.reading.layout.body import Layout
from descent_lab.reading.layout.header import Top
from descent_lab.reading.quoting import brief, listed
from descent_lab.reading.source.grid import ALIGNED, SPACED_THOUSANDS, UNSPLIT, Grid
from descent_lab.reading.values.columns import Column, Kind

SEPARATED_BY = {
    "comma": Message("Columns are separated by commas."),
    "semicolon": Message("Columns are separated by semicolons."),
    "tab": Message("Columns are separated by tabs."),
    "pipe": Message("Columns are separated by vertical bars."),
    "fullwidth-comma": Message("Columns are separated by full-width commas."),
    "spaces": Message("Columns are separated by spaces."),
    SPACED_THOUSANDS: Message("Columns are separated by spaces, other than those that group thousands."),
    ALIGNED: Message("Columns are separated by tabs, or by two or more spaces."),
    UNSPLIT: Message("Each line holds one value."),
}


def describe_header(grid: Grid, top: Top) -> Message:
    if not top.header:
        return Message("There is no header, so the columns were given names.")
    return Plural(
        "The column names are on line {lines}.",
        "The column names are on lines {lines}.",
        len(top.header),
        lines=_runs_of_lines(grid, np.array(top.header)),
    )


def _runs_of_lines(grid: Grid, rows: Indices) -> str:
    """Like "1–3, 7"."""
    runs = np.split(grid.lines[rows[:5000]], np.flatnonzero(np.diff(rows[:5000]) > 1) + 1)
    return listed([f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs])


def describe_lines(grid: Grid, layout: Layout) -> list[Message]:
    top, stop, remarks = layout.top, layout.stop, layout.remarks
    lines = partial(_runs_of_lines, grid)

    def opening(rows: Indices) -> str:
        return brief(" ".join(grid.texts(rows[0], rows[0] + 1)[0]))

    written = np.r_[: top.start, stop : len(grid)]
    written = written[grid.filled[written] > 0]
    receipt: list[Message] = []
    if grid.turned:
        receipt.append(Message("The points run across, so “line” counts the file's columns from here on."))
    above = np.array([row for row in written[written < top.start] if row not in (*top.header, top.units)])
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
    if top.units is not None:
        receipt.append(Message("Line {line} gives units and was skipped.", line=int(grid.lines[top.units])))
    if len(remarks):
        receipt.append(
            Plural(
                "Line {lines} is a comment or a ruled line, and was skipped.",
                "Lines {lines} are comments or ruled lines, and were skipped.",
                len(remarks),
                lines=lines(remarks),
            )
        )
    if blank := int((grid.filled[layout.rows[0] : layout.rows[-1]] == 0).sum()):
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
    if (grid.filled[layout.rows] > layout.width).any():
        receipt.append(Message("Cells to the right of the last column were not read."))
    return receipt


def describe_decimals(columns: Sequence[Column]) -> Message:
    spellings = {column.spelling for column in columns if column.kind is Kind.NUMBER} - {None}
    if len(spellings) > 1:
        commas = listed([column.name for column in columns if column.spelling == "comma"])
        return Message("The decimal mark is a comma in {columns}, and a point elsewhere.", columns=commas)
    if spellings == {"comma"}:
        return Message("The decimal mark is a comma.")
    return Message("The decimal mark is a point.")


def describe_values(columns: Sequence[Column]) -> list[Message]:
    receipt = []
    for column in columns:
        name = brief(column.name)
        if column.sign == "%":
            receipt.append(Message("The percent signs in “{column}” were left off: 12% is 12.", column=name))
        elif column.sign:
            receipt.append(Message("“{column}” is in {sign}.", column=name, sign=column.sign))
        elif column.spelling == "day-first":
            receipt.append(Message("Dates in “{column}” have the day before the month.", column=name))
        elif column.spelling == "month-first":
            receipt.append(Message("Dates in “{column}” have the month before the day.", column=name))
        elif column.spelling == "year-first":
            receipt.append(Message("Dates in “{column}” start with the year.", column=name))
    return receipt
