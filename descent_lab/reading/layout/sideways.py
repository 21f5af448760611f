"""Tables whose points run across the page, one variable a line."""

from dataclasses import replace
from itertools import takewhile, zip_longest

import numpy as np

from descent_lab import limits
from descent_lab.messages import Message, Refusal
from descent_lab.reading.arrays import cells_of
from descent_lab.reading.doubts import Doubt, Reading
from descent_lab.reading.layout.shapes import TEXT, VALUES, Row, sample_rows
from descent_lab.reading.source.grid import Block, Grid
from descent_lab.reading.source.separators import Role

_MOST_LINES = 40
_TARGET_NAMES = {"y", "target"}
_DOWN = Reading(Message("Each line is a point"), {"orientation": "down"})
_ACROSS = Reading(Message("Each line is a variable"), {"orientation": "across"})


def orient(
    file: str, grid: Grid, chosen: str | None, role: Role, points: int | None
) -> tuple[Grid, Doubt | None]:
    """The grid with a point in each row. `points` is the number that the y file has, if it was read."""
    lines = np.count_nonzero(grid.filled)
    if chosen == "down" or (not chosen and lines > _MOST_LINES):
        return grid, None
    if lines > limits.MAX_COLUMNS:
        raise Refusal(
            "“{file}” has too many lines for each to be a variable. Set “orientation” to down.", file=file
        )
    rows = _long_rows(grid)
    readings = [_ACROSS] if chosen else _readings(rows, role, points)
    if len(readings) > 1:
        prompt = Message("Do the points of “{file}” run down or across?", file=file)
        return grid, Doubt(prompt, tuple(readings))
    return _turned(grid, rows) if rows and readings == [_ACROSS] else grid, None


def _long_rows(grid: Grid) -> list[Row]:
    """The lines of the table, without titles and footnotes."""
    rows = _with_parts_joined([row for row in sample_rows(grid, 0, len(grid)) if not row.remark])
    most = max(map(_count_values, rows), default=0)
    data = [row for row in rows if 2 * _count_values(row) > most]
    if not data:
        return []
    above = [row for row in rows if row.index < data[0].index][-1:]
    return [row for row in above if most <= len(row.cells) <= len(data[0].cells)] + data


def _with_parts_joined(rows: list[Row]) -> list[Row]:
    """A table too wide for its page goes on after a gap, under the same labels."""
    data = [row for row in rows if row.has_values and row.shape[0] == TEXT]
    labels = [row.cells[0] for row in data]
    count = len(set(labels))
    goes_round = 1 < count < len(labels) and labels == labels[:count] * (len(labels) // count)
    # Under a header, labels that come round again are groups.
    headed = any(len(row.cells) > 2 and row.index + 1 == first.index for first in data[:1] for row in rows)
    if not goes_round or headed or data[count].index == data[count - 1].index + 1:
        return rows
    joined = data[:count]
    for place, part in enumerate(data[count:]):
        row = joined[place % count]
        joined[place % count] = replace(
            row, cells=row.cells + part.cells[1:], shape=row.shape + part.shape[1:]
        )
    return joined


def _count_values(row: Row) -> int:
    return sum(map(row.shape.count, VALUES))


def _readings(rows: list[Row], role: Role, points: int | None) -> list[Reading]:
    """A fit needs more points than variables, so the longer side of a table holds the points."""
    data = [row for row in rows if 2 * _count_values(row) >= sum(map(bool, row.cells))]
    if not data:
        return [_DOWN]
    variables, values = len(data), max(map(_count_values, data))
    if role is Role.Y:
        return [_ACROSS if variables == 1 < values else _DOWN]
    if role is Role.X:
        across = variables == 1 if points is None else values == points > len(rows)
        return [_ACROSS if across and values > 1 else _DOWN]

    if variables > 2 and not data[0].cells[0] and data[1].cells[0]:
        data, variables = data[1:], variables - 1  # Beside a blank corner, numbers are names.
    labelled = all(row.shape.lstrip("_")[0] == TEXT for row in data)
    names = {cell.lower() for cell in rows[0].cells} if rows[0] not in data else set()
    if names & _TARGET_NAMES or values < 3 or len(rows) < 2 or (names and not labelled):
        return [_DOWN]
    if not labelled:
        if values <= 2 * variables:
            return [_DOWN]
        return [_ACROSS] if variables == 2 else [_DOWN, _ACROSS]
    labels = {row.texts[0].lower() for row in data}
    if len(labels) < variables:
        return [_DOWN]
    if labels & _TARGET_NAMES and values >= variables:
        return [_ACROSS]
    # Under a row of names, a few long rows may still be a small sample.
    if variables <= 3 and values > (2 * variables if names else variables):
        return [_ACROSS]
    return [_DOWN, _ACROSS] if values >= variables + 2 * bool(names) else [_DOWN]


def _turned(grid: Grid, rows: list[Row]) -> Grid:
    lines = [_with_one_label(row) if grid.spaced and row.has_values else row.cells for row in rows]
    points = list(zip_longest(*lines, fillvalue=""))
    block = Block(np.arange(len(points)), [cells_of(cells) for cells in zip(*points, strict=True)])
    return Grid([block], block.rows + 1, grid.separator, turned=True)


def _with_one_label(row: Row) -> list[str]:
    """Spaces split a name like "Study hours" too."""
    words = len(list(takewhile(TEXT.__eq__, row.shape)))
    return [" ".join(row.cells[:words]), *row.cells[words:]] if words else row.cells
