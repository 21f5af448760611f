"""Sentences that tell how a file was read."""

from collections.abc import Iterator, Sequence

import numpy as np

from descent_lab.messages import Message, Plural
from descent_lab.reading.arrays import Indices
from descent_lab.reading.layout.body import Layout
from descent_lab.reading.layout.header import Top
from descent_lab.reading.options import ReadOptions
from descent_lab.reading.quoting import brief, listed
from descent_lab.reading.source.grid import ALIGNED, UNSPLIT, Grid
from descent_lab.reading.values.columns import Column, Kind

SEPARATED_BY = {
    "comma": Message("Columns are separated by commas."),
    "semicolon": Message("Columns are separated by semicolons."),
    "tab": Message("Columns are separated by tabs."),
    "pipe": Message("Columns are separated by vertical bars."),
    "fullwidth-comma": Message("Columns are separated by full-width commas."),
    "spaces": Message("Columns are separated by spaces."),
    ALIGNED: Message("Columns are separated by two or more spaces."),
    UNSPLIT: Message("Each line holds one value."),
}


def describe_lines(grid: Grid, layout: Layout) -> list[Message]:
    top, stop, remarks = layout.top, layout.stop, layout.remarks

    def lines(rows: Indices) -> str:
        """Like "1–3, 7"."""
        runs = np.split(grid.lines[rows[:5000]], np.flatnonzero(np.diff(rows[:5000]) > 1) + 1)
        return listed([f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs])

    def opening(rows: Indices) -> str:
        return brief(" ".join(grid.texts(rows[0], rows[0] + 1)[0]))

    written = np.r_[: top.start, stop : len(grid)]
    written = written[grid.filled[written] > 0]
    receipt: list[Message] = []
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


def describe_values(columns: Sequence[Column]) -> list[Message]:
    receipt = []
    spellings = {column.spelling for column in columns if column.kind is Kind.NUMBER} - {None}
    if len(spellings) > 1:
        commas = [column.name for column in columns if column.spelling == "comma"]
        receipt.append(
            Message(
                "The decimal mark is a comma in {columns}, and a point elsewhere.", columns=listed(commas)
            )
        )
    elif spellings == {"comma"}:
        receipt.append(Message("The decimal mark is a comma."))
    else:
        receipt.append(Message("The decimal mark is a point."))
    for column in columns:
        name = brief(column.name)
        if column.signed:
            receipt.append(
                Message("Currency and percent signs in “{column}” were left off: 12% is 12.", column=name)
            )
        elif column.spelling == "day-first":
            receipt.append(Message("Dates in “{column}” have the day before the month.", column=name))
        elif column.spelling == "month-first":
            receipt.append(Message("Dates in “{column}” have the month before the day.", column=name))
    return receipt


def doubts(
    file: str, grid: Grid, top: Top, columns: Sequence[Column], options: ReadOptions
) -> Iterator[Message]:
    """Readings of the whole file that another person might not share."""
    if grid.separator == UNSPLIT and columns[0].spelling == "comma" and not options.decimal:
        yield Message(
            "The commas in “{file}” were read as decimal marks. If they separate columns, set “separator”.",
            file=file,
        )
    if not top.names and not options.header and _opens_with_numbers_about_itself(columns):
        yield Message(
            "Line {line} was read as data. If it names the columns, set “header” to yes.",
            line=int(columns[0].lines[0]),
        )
    if not top.names and len(columns) > 2 * len(columns[0].values):
        yield Message(
            "Each line of “{file}” was read as one point. If each is a variable, turn lines into columns.",
            file=file,
        )


def _opens_with_numbers_about_itself(columns: Sequence[Column]) -> bool:
    """Whether the first row could be the table's size, or the 0 that pandas puts above a lone column."""
    first, below = [column.values[0] for column in columns], columns[0].values[1:]
    if len(below) < 4:
        return False
    if first == [0]:
        return bool((below % 1 > 0).all())
    return first in ([len(below)], [len(below), 1], [len(below), 2])
