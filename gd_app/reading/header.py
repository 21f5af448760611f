"""The top of a table: where its rows start, and which line names its columns."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from gd_app.messages import Message, Refusal
from gd_app.reading.grid import Grid
from gd_app.reading.options import position
from gd_app.reading.shapes import (
    EMPTY,
    MISSING,
    NUMBER,
    TEXT,
    VALUES,
    Row,
    sample_length,
    sample_rows,
    shapes_of,
    usual_shape,
    value_columns,
)
from gd_app.reading.splitting import ALIGNED

_SAMPLE_ROWS = 400
_UNIT = re.compile(
    r"(?i)[(\[<（].*[)\]>）]|.*[°%‰²³µ℃$€£¥].*|[a-z]{1,4}/[a-z]{1,4}\d?|in \w+|[kmcnudgh]?(m[23]?|g|s|l|v|a|w|wh|j|n|pa|hz|mol|b)"
    r"|h|k|c|f|t|hrs?|min|sec|yrs?|in|ft|lbs?|oz|mi|mph|mpg|rpm|ppm|psi|m?bar|k?cal|deg ?[cf]?|usd|eur|gbp|cny|rmb|pts?|pcs"
    r"|(hour|minute|second|day|week|month|year|point|unit|dollar|euro|met(er|re)|gram|degree|pound|mile)s|percent|count"
    r"|int\d*|integer|float\d*|double|numeric|string|continuous|[万千]?元|[厘毫千平]?方?米|公[斤里]|千?克|小时|分钟?|秒|岁|[个件人度吨]"
)


@dataclass(frozen=True)
class Top:
    shape: str  # of a typical row
    start: int  # the first row below the header
    names: list[str] | None = None
    header: int | None = None
    units: int | None = None
    row_names: bool = False  # the header has no cell for the first column
    notes: tuple[Message, ...] = ()


def find_top(file: str, grid: Grid, option: str | None) -> Top:
    line = position(option or "")
    start = 0 if line is None else int(grid.lines.searchsorted(line))
    rows = _rows_from(grid, start)
    if line is not None and (not rows or grid.lines[rows[0].index] != line):
        raise Refusal(
            "Line {line} of “{file}” is empty or past the end. Set “header” to the line with the column names.",
            line=line,
            file=file,
        )
    finder = _Finder(grid, rows if line is None else rows[1:])
    if not finder.shape:
        raise _nothing_to_read(file, rows)
    if line is not None:
        return finder.under(rows[0])
    top = finder.find(numeric_names=option != "no")
    if option == "no":
        return Top(top.shape, top.start)
    if option == "yes":
        return replace(top, notes=()) if top.names else finder.under(finder.first_from(top.start))
    return top


def _rows_from(grid: Grid, start: int) -> list[Row]:
    """Enough rows to get past any preamble and well into the data."""
    length = sample_length(grid, _SAMPLE_ROWS)
    for stop in (start + length, start + 30 * length):
        rows = sample_rows(grid, start, stop)
        if stop >= len(grid) or 4 * sum(row.has_values and not row.remark for row in rows) > length:
            break
    return rows


def _nothing_to_read(file: str, rows: list[Row]) -> Refusal:
    if not rows:
        return Refusal("“{file}” is empty. Choose a file that holds rows of numbers.", file=file)
    if sum(not row.remark for row in rows) < 2:
        return Refusal("“{file}” has no rows of numbers. Add the data below the column names.", file=file)
    return Refusal(
        "No numbers were found in the rows of “{file}”. Use a table with columns of numbers, or set “separator”.",
        file=file,
    )


class _Finder:
    """Looks upwards from the first typical row."""

    def __init__(self, grid: Grid, rows: list[Row]) -> None:
        self.grid, self.rows = grid, rows
        self.spaced = grid.separator in ("spaces", ALIGNED)
        self.shape = usual_shape(rows)
        self.values = value_columns(self.shape)
        data = [row for row in rows if row.has_values and not row.remark]
        self.typical = [row for row in data if self._is_typical(row)] or data

    def find(self, *, numeric_names: bool) -> Top:
        first = self._first_typical()
        if numeric_names and (top := self._under_numbers(first)):
            return top
        above = [row for row in self.rows if row.index < first.index]
        plain = [row for row in above if not row.remark]
        # Rows with gaps or slips may stand between the header and the first typical row.
        flawed: list[Row] = []
        while plain and not self._is_header(plain[-1]) and self._could_be_data(plain[-1]):
            flawed.insert(0, plain.pop())
        if plain and self._is_header(header := plain.pop()):
            if (
                self._is_units(header)
                and plain
                and plain[-1].index == header.index - 1
                and self._is_header(plain[-1])
            ):
                header = plain[-1]
            return self.under(header)
        return self._without_plain_header(above, flawed, first)

    def under(self, header: Row) -> Top:
        names = self._names(header)
        row_names = len(names) == len(self.shape) - 1 and self._has_row_names(header)
        top = Top(self.shape, header.index + 1, [""] * row_names + names, header.index, row_names=row_names)
        below = next((row for row in self.rows if row.index > header.index and not row.remark), None)
        if below and self._is_units(below):
            return replace(top, start=below.index + 1, units=below.index)
        return top

    def first_from(self, start: int) -> Row:
        return next(row for row in self.rows if row.index >= start and not row.remark)

    def _is_typical(self, row: Row) -> bool:
        fits = row.at(self.values) == self.shape.translate(dict.fromkeys(map(ord, TEXT + MISSING + EMPTY)))
        return fits and not (self.spaced and len(row.shape) != len(self.shape))

    def _first_typical(self) -> Row:
        """Details like "Exported, 2024" can pass for a row. Then the header is below them."""
        first = self.typical[0]
        if self.shape[0] != TEXT or len(self.typical) < 4:
            return first
        headers = [
            row
            for row in self.rows
            if row.index < self.typical[3].index and not row.remark and self._is_header(row)
        ]
        for header in reversed(headers):
            set_off = header is headers[0] or not self.grid.filled[header.index - 1]
            if header.index > first.index and set_off:
                return next(row for row in self.typical if row.index > header.index)
        return first

    def _without_plain_header(self, above: list[Row], flawed: list[Row], first: Row) -> Top:
        for row in flawed:
            # Names like "hours, 2024" are part text and part whole number.
            whole = all(
                cell.isdigit() for cell, letter in zip(row.cells, row.shape, strict=True) if letter == NUMBER
            )
            if (
                len(row.shape) == len(self.shape)
                and set(row.at(self.values)) - {NUMBER, MISSING, EMPTY}
                and whole
            ):
                return self.under(row)
        first = next((row for row in flawed if row.has_values or TEXT not in row.shape), first)
        above = [row for row in above if row.index < first.index]
        comments = [row for row in above[-3:] if row.remark and self._names_fit(row)]
        if comments:
            is_units = len(comments) > 1 and all(map(_UNIT.fullmatch, self._names(comments[-1])))
            return replace(self.under(comments[-1 - is_units]), start=above[-1].index + 1, units=None)
        return Top(self.shape, above[-1].index + 1 if above else 0)

    def _could_be_data(self, row: Row) -> bool:
        return not self.spaced or len(row.shape) <= len(self.shape)

    def _is_header(self, row: Row) -> bool:
        names, width = self._names(row), len(self.shape)
        if any(own == usual for own, usual in zip(row.shape, self.shape, strict=False) if usual in VALUES):
            return False
        if self.spaced and (len(names) > width or NUMBER in row.shape):
            return False
        named = sum(map(bool, names))
        if len(names) < width:
            # Too few names: row names in front, or values past the last name. One name, or a gap below, is a title.
            return (
                named > 1
                and not row.has_values
                and bool(self.grid.filled[row.index + 1] or self._has_row_names(row))
                and TEXT in row.at(self.values)
            )
        # A column may well be named "Na" or "null", but not every column.
        return bool(set(row.at(self.values)) - {MISSING, EMPTY})

    def _is_units(self, row: Row) -> bool:
        cells = [cell for cell, letter in zip(row.cells, row.shape, strict=True) if letter == TEXT]
        units = sum(bool(_UNIT.fullmatch(cell[:40])) for cell in cells)
        return not row.has_values and TEXT in row.at(self.values) and 2 * units >= len(cells)

    def _names_fit(self, comment: Row) -> bool:
        names = self._names(comment)
        words = (
            all(re.search(r"\w|^#$", name) for name in names if name) and NUMBER not in shapes_of([names])[0]
        )
        return (
            len(names) == len(self.shape)
            and words
            and not re.match(r"\W*(name|type|rows|columns|ndims):|```", " ".join(comment.cells))
        )

    def _names(self, row: Row) -> list[str]:
        names = [" ".join(cell.splitlines()) for cell in row.cells]
        if row.remark and not re.match(r"[#%] ?of |% \w\w", names[0]) and (self.spaced or names[0] != "#"):
            names[0] = names[0].lstrip("#%/ ")
            names = names[not names[0] :]
        if self.grid.separator == "spaces" and len(names) > len(self.shape):
            # NIST opens the line with "Data:", and units often follow a name after a space.
            names = names[names[0].endswith(":") :]
            names = re.split(r"\n(?![(\[])", "\n".join(names)) if len(names) > len(self.shape) else names
            names = [name.replace("\n", " ") for name in names]
        return names

    def _has_row_names(self, header: Row) -> bool:
        labels = [row.cells[0] for row in self.typical]
        if len(set(labels)) < len(labels) or not (self.shape[0] != NUMBER or all(map(str.isdigit, labels))):
            return False
        if not self.spaced and self.grid.widths[header.index] >= self.grid.widths[self.typical[0].index]:
            return False
        if self.grid.separator != "comma" or self.grid.quoted_first:
            return True
        # Otherwise the spare cell may be half of 4,5 or of 1,200.50.
        lines = [",".join(row.cells) for row in self.typical]
        return any(re.search(r"\d\.\d", line) for line in lines) and not all(
            re.search(r"\d,\d{3}\b", line) for line in lines
        )

    def _under_numbers(self, row: Row) -> Top | None:
        """Years, or the 0, 1, 2 that pandas writes, name columns though they look like data."""
        earlier = [other for other in self.rows if other.index < row.index and not other.remark]
        if earlier and earlier[-1].shape[0] == EMPTY and earlier[-1].cells[1:2] == ["0"]:
            row = earlier.pop()
        columns = [column for column in self.values if row.at([column]) == NUMBER]
        below = (
            [
                [other.cells[column] for column in columns]
                for other in self.typical
                if other.index > row.index and len(other.cells) > columns[-1]
            ]
            if columns
            else []
        )
        if not below or not all(
            row.cells[column].isdecimal() and len(row.cells[column]) < 5 for column in columns
        ):
            return None
        if any(self._is_header(other) and len(other.cells) >= len(self.shape) for other in earlier):
            return None
        numbers = [int(row.cells[column]) for column in columns]
        flat = [cell for cells in below for cell in cells]
        if numbers == list(range(len(numbers))):
            # pandas writes every float with a point, so bare whole numbers above them stand out.
            fractions = [
                all(re.search(r"[.,]", cell) for cell in column) for column in zip(*below, strict=True)
            ]
            named = (
                row.shape[0] == EMPTY != self.shape[0]
                or all(fractions)
                or (len(numbers) > 2 and any(fractions))
            )
        else:
            steps = {later - year for year, later in pairwise(numbers)}
            years = (
                1900 <= min(numbers) <= max(numbers) <= 2100 and len(steps) == 1 and 0 < abs(min(steps)) <= 10
            )
            named = years and 2 * sum(bool(re.fullmatch(r"(19|20)\d\d", cell)) for cell in flat) < len(flat)
        note = Message(
            "Line {line} holds numbers, but was read as the column names. If it is data, set “header” to no.",
            line=int(self.grid.lines[row.index]),
        )
        return replace(self.under(row), notes=(note,)) if named else None
