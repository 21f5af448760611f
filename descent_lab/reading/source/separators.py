"""Which separator a text uses: each is tried on a sample, and the best table wins."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto

from descent_lab import limits
from descent_lab.messages import Refusal
from descent_lab.reading.layout.shapes import VALUES, Row, sample_length, sample_rows
from descent_lab.reading.source.grid import ALIGNED, SEPARATORS, UNSPLIT, Grid
from descent_lab.reading.source.splitting import check_quotes, split
from descent_lab.reading.source.text import Text
from descent_lab.reading.source.unwrapping import (
    with_lists_as_rows,
    without_end_comments,
    without_formula_signs,
    without_line_quotes,
)
from descent_lab.settings import ReadOptions

# In order of preference: text seldom holds the first ones by chance.
_CANDIDATES = ("tab", "semicolon", "pipe", "fullwidth-comma", "comma", "spaces", ALIGNED, UNSPLIT)
_SIGNS = {name: re.escape(mark).encode() for name, mark in SEPARATORS.items()} | {
    "spaces": "[ \t]|\u3000".encode(),
    "semicolon": ";|；".encode(),
    ALIGNED: rb"[ \t]{2}",
    UNSPLIT: b"",
}
_WORD = re.compile(r"[^\W\d_eEdD]")
_UNSPLIT_DIGITS = re.compile(r"\" \"|\.\d+ +\d+$|\d[,;|\t，；]|[,;|\t，；] ?[-$]?\d")
_SPACED_NUMBERS = re.compile(r"[-\d.,]+(\s+[-\d.,]+)+")
_SAMPLE_LINES = 100
_SAMPLE_BYTES = 1 << 16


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
    clean: bool  # a typical row has no digits outside its numbers, dates and words
    headed: bool  # a row of names as wide as the data stands above it
    score: float  # higher when the rows are alike in width, and more of them are clean


def split_text(text: Text, options: ReadOptions, role: Role, y_mark: str | None) -> Grid:
    """`y_mark` is the decimal mark of the y file that goes with this one."""
    data = without_formula_signs(without_end_comments(text.data))
    if role is Role.TABLE:
        data = without_line_quotes(data, _sample(data))
    data = with_lists_as_rows(data)
    sample = _sample(data)
    if role is Role.X and "comma" in (y_mark, options.decimal):
        role = Role.Y
    candidates = _candidates(sample, options, role)
    trials, refusals = [], []
    for separator in candidates:
        try:
            trials.append(_try(text.file, sample, separator, role))
        except Refusal as refusal:
            refusals.append(refusal)
    most = max((trial.rows for trial in trials), default=0)
    trials = [trial for trial in trials if 2 * trial.rows >= most]
    best = max(trials, key=lambda trial: (trial.clean, trial.headed, trial.score, trial.rows), default=None)
    # A separator that ran into a limit was the right one, if no other does well.
    if best is None or (refusals and (best.separator == UNSPLIT or not best.clean)):
        raise refusals[0]
    # Short rows are padded, so a few wide rows over many short ones would fill the memory.
    if text.lines * best.width > max(len(data), limits.MAX_SHEET_CELLS):
        raise Refusal(
            "Most lines of “{file}” are far shorter than its rows. Remove the lines that are not data.",
            file=text.file,
        )
    grid = split(text.file, data, best.separator, best.width)
    if len(grid) < text.lines:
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
    is_series = sample.startswith(b",0\n")  # as pandas saves one, with its index
    return [UNSPLIT, *found[:-1]] if role is Role.Y and not is_series else found


def _sample(data: bytes) -> bytes:
    """Lines from the top, the middle and the end, since any one of them may be all prose."""
    lines: list[bytes] = []
    end = -1
    closing = b"\n".join(data[-_SAMPLE_BYTES:].rsplit(b"\n", _SAMPLE_LINES)[1:])
    for start in (0, len(data) // 2, len(data) - len(closing)):
        start = max(end, data.rfind(b"\n", 0, start)) + 1
        if start < len(data):
            stop = data.find(b"\n", start + _SAMPLE_BYTES)
            piece = data[start : stop if stop >= 0 else None].split(b"\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
            lines += piece
            end = start + len(b"\n".join(piece))
    return b"\n".join(lines)


def _try(file: str, sample: bytes, separator: str, role: Role) -> _Trial:
    grid = split(file, sample, separator)
    rows = [row for row in sample_rows(grid, 0, sample_length(grid, len(grid))) if not row.remark]
    widths = {row.index: int(grid.widths[row.index]) for row in rows}
    with_values = [row for row in rows if row.has_values]
    data = [row for row in with_values if separator == UNSPLIT or widths[row.index] > 1]
    width, alike = Counter([widths[row.index] for row in data or rows] or [1]).most_common(1)[0]
    if not data:
        return _Trial(separator, width, rows=0, clean=False, headed=False, score=width > 1)
    # Empty cells at the ends of rows may come and go.
    filled, alike_filled = Counter(len(row.cells) for row in data).most_common(1)[0]
    unsplit = sum(bool(_SPACED_NUMBERS.fullmatch(row.cells[0])) for row in rows if not row.has_values)
    regular = max(alike, alike_filled) / (len(with_values) + unsplit)
    first = next(row for row in data if len(row.cells) == filled)
    above = [row for row in rows if row.index < first.index and not row.has_values][-2:]
    if separator == UNSPLIT:
        # Any line has one cell, so only a plain name is a sign of one column. Alone, one is of no use.
        name = r"\w[^,;|\t， ]*" if role is Role.TABLE else r"[^,;|\t，]+"
        headed = any(re.fullmatch(name, row.cells[0]) and row.index == first.index - 1 for row in above)
        regular *= role is not Role.TABLE
    else:
        headed = any(len(row.cells) == filled or widths[row.index] == width for row in above)
    explained = [_explained(row) for row in data]
    # Wide gaps must explain every row, or a number that fills its column would be taken for text.
    clean = min(explained) == 1 if separator == ALIGNED else 2 * explained.count(1) > len(explained)
    return _Trial(separator, width, len(data), clean, headed, regular + sum(explained) / len(explained))


def _explained(row: Row) -> float:
    """The share of a row's digits that are not left in scraps like "5;4"."""
    read = scraps = 0
    for cell, letter in zip(row.cells, row.shape, strict=True):
        digits = sum(map(str.isdigit, cell))
        if letter in VALUES:
            read += digits
        elif _UNSPLIT_DIGITS.search(cell) or not _WORD.search(cell):
            scraps += digits
    return read / max(read + scraps, 1)
