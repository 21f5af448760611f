"""Which separator a text uses: each is tried on a sample, and the best table wins."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from enum import Enum, auto
from statistics import fmean, median

from gd_app import limits
from gd_app.messages import Message, Refusal
from gd_app.reading.grid import Grid, check_size
from gd_app.reading.options import SEPARATORS, ReadOptions
from gd_app.reading.shapes import VALUES, Row, sample_length, sample_rows
from gd_app.reading.splitting import ALIGNED, UNSPLIT, check_quotes, split
from gd_app.reading.text import Text

# In order of preference: text seldom holds the first ones by chance.
_CANDIDATES = ("tab", "semicolon", "pipe", "fullwidth-comma", "comma", "spaces", ALIGNED, UNSPLIT)
_SIGNS = {name: re.escape(mark).encode() for name, mark in SEPARATORS.items()} | {
    "spaces": "[ \t]|\u3000".encode(),
    ALIGNED: rb"  ",
    UNSPLIT: b"",
}
_SAMPLE_LINES = 120
_SAMPLE_BYTES = 1 << 16

DESCRIPTIONS = {
    "comma": Message("Columns are separated by commas."),
    "semicolon": Message("Columns are separated by semicolons."),
    "tab": Message("Columns are separated by tabs."),
    "pipe": Message("Columns are separated by vertical bars."),
    "fullwidth-comma": Message("Columns are separated by full-width commas."),
    "spaces": Message("Columns are separated by spaces."),
    ALIGNED: Message("Columns are separated by two or more spaces."),
    UNSPLIT: Message("Each line holds one value."),
}


class Role(Enum):
    """What a file is for. It settles whether "1,5" is likelier one number or two."""

    TABLE = auto()
    X = auto()
    Y = auto()


@dataclass(frozen=True)
class _Trial:
    separator: str
    width: int  # the commonest number of cells
    rows: int  # that hold a value
    explained: float  # the share of a typical row's digits that fall in numbers and dates
    headed: bool  # a row of names as wide as the data stands above it
    regular: float  # the share of rows that have the commonest width


def split_text(text: Text, options: ReadOptions, role: Role) -> Grid:
    sample = _sample(text.data)
    candidates = _candidates(sample, options, role)
    trials, refusals = [], []
    for separator in candidates:
        try:
            trials.append(_try(text.file, sample, separator, role))
        except Refusal as refusal:
            refusals.append(refusal)
    most = max((trial.rows for trial in trials), default=0)
    if refusals and not most:
        raise refusals[0]
    best = max(
        (trial for trial in trials if 2 * trial.rows >= most),
        key=lambda trial: (trial.explained == 1, trial.headed, trial.explained + trial.regular),
    )
    # Short rows are padded, so a few wide rows over many short ones would fill the memory.
    if text.lines * best.width > max(len(text.data), limits.MAX_SHEET_CELLS):
        raise Refusal(
            "Most lines of “{file}” are far shorter than its rows. Remove the lines that are not data.",
            file=text.file,
        )
    grid = split(text.file, text.data, best.separator, best.width)
    if len(grid) < text.lines or b'"' in text.data[-_SAMPLE_BYTES:]:
        check_quotes(text.file, grid, best.width)
    return grid


def _candidates(sample: bytes, options: ReadOptions, role: Role) -> list[str]:
    declared = re.match(rb'(?i)"?sep=(.)', sample)
    given = options.separator or next(
        (name for name, mark in SEPARATORS.items() if declared and mark.encode() == declared[1]), None
    )
    if given:
        return [given, ALIGNED] if given == "spaces" else [given]
    found = [name for name in _CANDIDATES if re.search(_SIGNS[name], sample)]
    return (
        [UNSPLIT, *found[:-1]] if role is Role.Y or (role is Role.X and options.decimal == "comma") else found
    )


def _sample(data: bytes) -> bytes:
    """Lines from the top, and from the middle in case the top is all preamble."""

    def lines_from(start: int) -> list[bytes]:
        end = data.find(b"\n", start + _SAMPLE_BYTES)
        return data[start : end if end >= 0 else None].split(b"\n", _SAMPLE_LINES)[:_SAMPLE_LINES]

    top = lines_from(0)
    middle = data.find(b"\n", max(len(data) // 2, len(b"\n".join(top)))) + 1
    return b"\n".join(top + lines_from(middle) if middle else top)


def _try(file: str, sample: bytes, separator: str, role: Role) -> _Trial:
    grid = split(file, sample, separator)
    check_size(file, columns=int(grid.widths.max()))
    rows = [row for row in sample_rows(grid, 0, sample_length(grid, len(grid))) if not row.remark]
    data = [row for row in rows if row.has_values and (separator == UNSPLIT or grid.widths[row.index] > 1)]
    if not data:
        width = Counter(grid.widths.tolist()).most_common(1)[0][0]
        return _Trial(separator, width, 0, 0, False, min(width - 1, 1))
    filled, count = Counter(len(row.cells) for row in data).most_common(1)[0]
    first = next(row for row in data if len(row.cells) == filled)
    above = [row for row in rows if row.index < first.index and not row.has_values][-2:]
    trial = _Trial(
        separator,
        width=Counter(int(grid.widths[row.index]) for row in data).most_common(1)[0][0],
        rows=len(data),
        explained=median(map(_explained, data)),
        headed=any(
            len(row.cells) == filled or grid.widths[row.index] == grid.widths[first.index] for row in above
        ),
        regular=(count / len(data) + fmean(map(_explained, data))) / 2,
    )
    if separator != UNSPLIT:
        return trial
    # Any line has one cell, so only a plain name is a sign of one column.
    name = r"[^,;|\t， ]+" if role is Role.TABLE else r"[^,;|\t，]+"
    headed = bool(above and re.fullmatch(name, above[-1].cells[0]) and above[-1].index == first.index - 1)
    return replace(trial, headed=headed, regular=0 if role is Role.TABLE else trial.regular)


def _explained(row: Row) -> float:
    digits = [sum(map(str.isdigit, cell)) for cell in row.cells]
    return sum(count for count, letter in zip(digits, row.shape, strict=True) if letter in VALUES) / max(
        sum(digits), 1
    )
