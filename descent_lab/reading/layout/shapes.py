"""What cells and rows look like. A row's shape has a letter a cell: "tnn" is a name and two numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, starmap

import numpy as np
from numpy.typing import NDArray

from descent_lab.reading.arrays import Cells, Indices, Mask, cells_of, matches, openings, take
from descent_lab.reading.source.grid import Grid
from descent_lab.reading.values.dates import ANY_DATE
from descent_lab.reading.values.numbers import ANY_NUMBER, PLAIN_NUMBER
from descent_lab.reading.values.units import commonest_unit, units_of

NUMBER, DATE, TEXT, MISSING, EMPTY = "ndt?_"
VALUES = NUMBER + DATE

_SHEET_ERROR = r"#(?:n/a|nv|[a-z/0]+[!?])"
# "None" and "-" can be real levels of a text column, so they are gaps only among numbers.
NO_TEXT = rf"(?i)^(?:|n/?a|nan|null|<na>|\?|{_SHEET_ERROR})$"
_NO_VALUE = (
    rf"{NO_TEXT}|^(?:[-–—.*/#]+|n\.[ad]\.?|[-+]?(?:nan|inf|infinity|∞)"
    r"|none|nil|nat|missing|absent|无|缺[失考席])$"
)
_COMMENT = r"^(?:(?:#|##|%+|//)(?:\s|$)|#+\s|```)"
_NUMBERED_NAME = r"^# \d+ [^\d\s]"  # such as "# 3 mill"
# These open a remark too, unless numbers follow: "#7,1.5,4.1" is a row with a label in front.
_MARKED = r"^(?:[#%]|//|```|[-=_:+| ]*[-=_]{3}[-=_:+| ]*$)"
_MAY_BE_MARKED = re.compile(rb"[#%/`]|[-=_:+| ]{2}")
_LOOKS = (
    (NUMBER, PLAIN_NUMBER),
    (EMPTY, "^$"),
    (MISSING, _NO_VALUE),
    (TEXT, r"^[^-\d０-９]*$|^[A-Za-z]\d*$"),
    (NUMBER, ANY_NUMBER),
    (DATE, ANY_DATE),
)
_SAMPLE_CELLS = 50_000


@dataclass(frozen=True)
class Row:
    index: int  # in the grid
    cells: list[str]
    shape: str
    remark: bool  # a comment, a ruled line or a code fence

    @property
    def has_values(self) -> bool:
        return any(letter in self.shape for letter in VALUES)

    @property
    def texts(self) -> list[str]:
        return [cell for cell, letter in zip(self.cells, self.shape, strict=True) if letter == TEXT]

    def resembles(self, shape: str) -> bool:
        """Whether it is a row of this shape but for a longer label in front, or more cells behind."""
        same_start = (self.shape[0] == TEXT) == (shape[0] == TEXT)
        return same_start and self.shape.lstrip(TEXT).startswith(shape.lstrip(TEXT))

    def at(self, columns: Iterable[int]) -> str:
        """The shape of some of the cells."""
        return "".join(self.shape[column : column + 1] or EMPTY for column in columns)


def looks(cells: Cells) -> NDArray[np.str_]:
    letters = np.full(len(cells), TEXT)
    rest = np.arange(len(cells))
    # The long patterns take time to compile, so they are tried only on what the short ones leave.
    for letter, pattern in _LOOKS:
        if len(rest):
            found = matches(take(cells, rest), pattern)
            letters[rest[found]], rest = letter, rest[~found]
    return letters


def is_sheet_error(cell: str) -> bool:
    return bool(re.fullmatch(_SHEET_ERROR, cell, re.IGNORECASE))


def shapes_of(rows: Sequence[Sequence[str]]) -> list[str]:
    cells = cells_of([cell for row in rows for cell in row])
    letters = looks(cells)
    if TEXT in letters:
        letters[_quantities(rows, cells, letters)] = NUMBER
    shapes = "".join(letters.tolist())
    return [shapes[end - len(row) : end] for row, end in zip(rows, accumulate(map(len, rows)), strict=True)]


def _quantities(rows: Sequence[Sequence[str]], cells: Cells, letters: NDArray[np.str_]) -> list[int]:
    """The cells like "11.2 kg". One alone may be a label, so others in its column or row must match it."""
    texts = np.flatnonzero(letters == TEXT)
    units = units_of(take(cells, texts))
    if not any(units):
        return []
    places = [(line, column) for line, row in enumerate(rows) for column in range(len(row))]
    groups: dict[tuple[str, int], dict[int, str]] = defaultdict(dict)
    for cell, unit in zip(texts.tolist(), units, strict=True):
        line, column = places[cell]
        groups["line", line][cell] = groups["column", column][cell] = unit
    found = []
    for (way, _), group in groups.items():
        _, count = commonest_unit(list(group.values()))
        if count >= max(len(group) / 3, 2) and (way == "column" or count > len(rows)):
            found += [cell for cell, unit in group.items() if unit]
    return found


def sample_rows(grid: Grid, start: int, stop: int) -> list[Row]:
    """The rows in a range that are not blank."""
    texts = grid.texts(start, stop)
    indices = np.arange(start, start + len(texts))
    rows = zip(indices.tolist(), texts, shapes_of(texts), are_remarks(grid, indices).tolist(), strict=True)
    return [row for row in starmap(Row, rows) if row.cells]


def sample_length(grid: Grid, most: int) -> int:
    """How many rows Python can look at without a wait."""
    return min(most, max(10, _SAMPLE_CELLS // int(grid.widths.mean() + 1)))


def are_remarks(grid: Grid, rows: Indices) -> Mask:
    """Which rows are comments, ruled lines or code fences."""
    first = grid.column(0, rows)
    # Two bytes rule out most files, in a tenth of the time that the whole pattern takes.
    suspect = any(map(_MAY_BE_MARKED.match, openings(first)))
    remarks = matches(first, _MARKED) if suspect else np.zeros(len(rows), np.bool_)
    if grid.separator == "pipe":
        remarks |= matches(grid.column(1, rows), "^:?---")  # A Markdown table starts with an empty cell.
    marked = np.flatnonzero(remarks)
    if len(marked):
        first = take(first, marked)
        is_data = matches(first, f"(?i)^{_SHEET_ERROR}$")
        for column in range(1, min(grid.filled[rows[marked]].max(), 8)):
            is_data |= looks(grid.column(column, rows[marked])) == NUMBER
        is_comment = matches(first, _COMMENT) & ~matches(first, _NUMBERED_NAME)
        remarks[marked] = is_comment | ~is_data
    return remarks


def usual_shape(rows: Iterable[Row]) -> str:
    """The shape that holds the most values, with its gaps filled in from rows like it."""
    counts = Counter(row.shape for row in rows if row.has_values and not row.remark)

    def weight(shape: str) -> float:
        values = sum(map(shape.count, VALUES))
        # Squared, so that one long line of prose cannot outweigh a few short rows.
        return counts[shape] ** 2 * values / len(shape.replace(EMPTY, "")) * min(values, 2)

    best = max(reversed(counts), key=weight, default="")
    alike = [shape for shape, _ in counts.most_common() if len(shape) == len(best)]
    return "".join(
        next((shape[at] for shape in alike if shape[at] in VALUES), letter)
        if letter in MISSING + EMPTY
        else letter
        for at, letter in enumerate(best)
    )


def value_columns(shape: str) -> list[int]:
    return [column for column, letter in enumerate(shape) if letter in VALUES]
