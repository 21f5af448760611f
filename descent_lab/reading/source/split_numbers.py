"""Doubts about a comma or a space between digits, which may part two columns or belong to one number."""

import re

import numpy as np

from descent_lab.messages import Message
from descent_lab.reading.doubts import Doubt, Reading
from descent_lab.reading.layout.shapes import TEXT, Row, sample_length, sample_rows
from descent_lab.reading.source.grid import SPACED_THOUSANDS, Grid
from descent_lab.reading.source.separators import Role
from descent_lab.reading.source.splitting import with_thousands_joined
from descent_lab.settings import ReadOptions

_ONE_COMMA = re.compile(r"-?\d+(,\d+)?")
_SAMPLE_ROWS = 100


def doubt_about_separator(
    file: str, grid: Grid, options: ReadOptions, role: Role, y_mark: str | None
) -> Doubt | None:
    if options.separator or grid.quoted_first:
        return None
    if grid.separator == "spaces":
        return _about_spaces(file, _first_rows(grid))
    # Alone, one column is of no use. Beside a y file, that file's decimal mark settles it.
    if role is Role.TABLE or options.decimal or y_mark:
        return None
    return _about_commas(file, grid, role)


def _first_rows(grid: Grid) -> list[Row]:
    return [row for row in sample_rows(grid, 0, sample_length(grid, _SAMPLE_ROWS)) if not row.remark]


def _about_spaces(file: str, rows: list[Row]) -> Doubt | None:
    """Joining 2 200 must give the rows one width, and something must speak against the widths they have."""
    data = [row for row in rows if row.has_values and row.shape.count(TEXT) < 2]
    lines = [" ".join(row.cells) for row in data]
    widths = {len(row.cells) for row in data}
    joined = {len(with_thousands_joined(line.encode()).split()) for line in lines}
    if len(joined) != 1 or joined == widths:
        return None
    names = [len(row.cells) for row in rows if row.index < data[0].index][-1:]
    padded = any(re.search(r"\d 0\d\d\b", line) for line in lines)
    if not (padded or len(widths) > 1 or joined == {*names}):
        return None
    return Doubt(
        Message("Do all the spaces in “{file}” part columns, or do some group thousands?", file=file),
        (
            Reading(Message("They part columns"), {"separator": "spaces"}),
            Reading(Message("Some group thousands"), {"separator": SPACED_THOUSANDS}),
        ),
    )


def _about_commas(file: str, grid: Grid, role: Role) -> Doubt | None:
    lines = [",".join(row.cells) for row in _first_rows(grid)]
    if not all(map(_ONE_COMMA.fullmatch, lines)) or not any("," in line for line in lines):
        return None
    prompt = Message("Do the commas in “{file}” part two columns, or are they decimal marks?", file=file)
    one = Reading(Message("One column"), {"decimal": "comma"})
    two = Reading(Message("Two columns"), {"separator": "comma"})
    if grid.separator == "comma":
        return Doubt(prompt, (two, one))
    # A y file has a second column only for the numbers of its rows.
    counts = np.diff([float(line.partition(",")[0]) for line in lines])
    is_numbered = role is Role.Y and (counts == 1).all() and lines[0][:2] in ("0,", "1,")
    return Doubt(prompt, (one, two)) if is_numbered else None
