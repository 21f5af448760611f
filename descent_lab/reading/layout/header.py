"""The top of a table: where its rows start, and which line names its columns."""

import re
from dataclasses import dataclass, replace

from descent_lab.messages import Message, Refusal
from descent_lab.reading.given import position
from descent_lab.reading.layout.names import (
    are_mixed_names,
    are_units,
    declared_names,
    names_in,
    numbers_are_names,
    repeats,
)
from descent_lab.reading.layout.shapes import (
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
from descent_lab.reading.layout.two_rows import completes, holds_excuses, joined_names, tells_apart
from descent_lab.reading.source.grid import Grid

_SAMPLE_ROWS = 400
_NOT_NAMES = re.compile(r"```|\W*\w+ ?[:=] ")  # a code fence, or a setting like Octave's "# rows: 5"


@dataclass(frozen=True)
class Top:
    shape: str  # of a typical row
    start: int  # the first row below the header
    names: list[str] | None = None
    header: tuple[int, ...] = ()  # the rows that hold the names
    units: int | None = None
    row_names: bool = False  # the header has no cell for the first column
    may_be_names: bool = False  # the first row is unlike the rest
    notes: tuple[Message, ...] = ()


def find_top(file: str, grid: Grid, option: str | None) -> Top:
    line = position(option or "")
    start = 0 if line is None else int(grid.lines.searchsorted(line))
    rows = _rows_from(grid, start)
    if line is not None and (not rows or grid.lines[rows[0].index] != line):
        raise Refusal(
            "Line {line} of “{file}” is empty or past the end. Set “header” to the line of the names.",
            line=line,
            file=file,
        )
    finder = _Finder(grid, rows if line is None else rows[1:])
    if not finder.shape:
        raise _nothing_to_read(file, rows)
    if line is not None:
        return finder.under(rows[0])
    top = finder.find(trust_numbers=option == "no")
    if option == "yes" and not top.names:
        return finder.under(next(row for row in finder.plain if row.index >= top.start))
    if option == "no":
        return Top(top.shape, top.start)
    return replace(top, notes=()) if option else top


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
        "No numbers were found in the rows of “{file}”. Use a table of numbers, or set “separator”.",
        file=file,
    )


class _Finder:
    """Looks upwards from the first typical row."""

    def __init__(self, grid: Grid, rows: list[Row]) -> None:
        self.grid, self.rows = grid, rows
        self.plain = [row for row in rows if not row.remark]
        self.shape = usual_shape(rows)
        self.values = value_columns(self.shape)
        data = [row for row in self.plain if row.has_values]
        self.typical = [row for row in data if self._is_typical(row)] or data

    def find(self, *, trust_numbers: bool) -> Top:
        if top := self._under_details():
            return top
        first = self.typical[0]
        above = [row for row in self.plain if row.index < first.index]
        if declared := declared_names(above, len(self.shape)):
            return Top(self.shape, first.index, list(declared.values()), tuple(declared))
        # Rows with gaps or slips may stand between the header and the first typical row.
        flawed: list[Row] = []
        while above and not self._is_header(above[-1]) and self._could_be_data(above[-1]):
            flawed.insert(0, above.pop())
        header = self._header_among(above)
        if header and len(self._names(header)) >= len(self.shape) - 1:
            return self.under(header)
        top = self.under(header) if header else self._without_plain_header(flawed, first)
        if trust_numbers or (top.names and not header):
            return top
        return self._under_numbers([*flawed[-1:], first], otherwise=top)

    def under(self, header: Row) -> Top:
        names = self._names(header)
        row_names = len(names) == len(self.shape) - 1 and self._has_row_names(header)
        names = [""] * row_names + names
        top = Top(self.shape, header.index + 1, names, (header.index,), row_names=row_names)
        near = {row.index - header.index: row for row in self.plain}
        below = next((row for offset, row in near.items() if offset > 0), None)
        if below and len(self.shape) > 1 and self._is_units(below):
            return replace(top, start=below.index + 1, units=below.index)
        if self.grid.spaced or row_names:
            return top
        rows = [row for row in self.typical if row.index > header.index + 1]
        if 1 in near and completes(near[1], header, self.shape, rows):
            return self._under_both(header, near[1])
        if -1 in near and tells_apart(near[-1], header, self.shape):
            return self._under_both(near[-1], header)
        return top

    def _under_both(self, upper: Row, lower: Row) -> Top:
        return Top(
            self.shape, lower.index + 1, joined_names(upper.cells, lower.cells), (upper.index, lower.index)
        )

    def _header_among(self, above: list[Row]) -> Row | None:
        """The last of these rows, or the one before if the last gives units or is like "ill, ill"."""
        if not above or not self._is_header(last := above[-1]):
            return None
        before = above[-2] if len(above) > 1 else None
        if not (before and before.index == last.index - 1 and self._is_header(before)):
            return last
        later = [row for row in self.plain if row.index > last.index and row.has_values]
        return before if self._is_units(last) or holds_excuses(last, before, self.shape, later) else last

    def _under_details(self) -> Top | None:
        """Details like "Exported, 2024" can pass for the first rows. Then the header is below them."""
        if len(self.typical) < 5 or len(self.shape) < 2:
            return None
        early = [row for row in self.plain if row.index < self.typical[3].index]
        headers = [row for row in early if self._is_header(row) and set(row.shape) == {TEXT}]
        if not headers or (header := headers[-1]).index < self.typical[0].index or repeats(header.cells):
            return None
        labelled = self.shape[0] == TEXT
        if len(headers) > 1 and (
            header.cells == headers[0].cells or not labelled or self.grid.filled[header.index - 1]
        ):
            return None
        note = Message(
            "Line {line} holds numbers, but stands above the column names and was skipped.",
            line=self._line(self.typical[0]),
        )
        return replace(self.under(header), notes=(note,) if len(self.values) > 1 else ())

    def _under_numbers(self, rows: list[Row], otherwise: Top) -> Top:
        for row in rows:
            below = [other for other in self.typical if other.index > row.index]
            verdict = numbers_are_names(row, self.shape, below)
            if verdict:
                return self.under(row)
            if verdict is None and not otherwise.names:
                return replace(otherwise, may_be_names=True)
        return otherwise

    def _without_plain_header(self, flawed: list[Row], first: Row) -> Top:
        for row in flawed:
            if are_mixed_names(row, self.shape):
                return self.under(row)
        first = next((row for row in flawed if set(row.at(self.values)) & {*VALUES, MISSING}), first)
        above = [row for row in self.rows if row.index < first.index]
        start = above[-1].index + 1 if above else 0
        comments = [row for row in above[-3:] if row.remark and self._is_commented_header(row)]
        if len(comments) > 1 and are_units(self._names(comments[-1])):
            comments.pop()
        return (
            Top(self.shape, start, self._names(comments[-1]), (comments[-1].index,))
            if comments
            else Top(self.shape, start)
        )

    def _is_typical(self, row: Row) -> bool:
        fits = row.shape == self.shape or all(row.at([at]) == self.shape[at] for at in self.values)
        return fits and not (self.grid.spaced and len(row.shape) != len(self.shape))

    def _could_be_data(self, row: Row) -> bool:
        return not self.grid.spaced or len(row.shape) <= len(self.shape) or row.resembles(self.shape)

    def _is_header(self, row: Row) -> bool:
        names = self._names(row)
        if any(row.at([column]) == self.shape[column] for column in self.values):
            return False
        if self.grid.spaced and (len(names) > len(self.shape) or NUMBER in row.shape):
            return False
        # A column may well be named "Na" or "null", but not every column.
        if not set(row.at(self.values)) - {MISSING, EMPTY}:
            return False
        if len(names) >= len(self.shape):
            return True
        # Too few names mean row names in front, or values past the last name. Or the row is a title.
        from_r = self.grid.spaced and self.grid.quoted_first and len(self.shape) == 2
        is_title = (sum(map(bool, names)) < 2 and not from_r) or row.has_values
        set_off = not self.grid.filled[row.index + 1]
        return not is_title and (not set_off or self._has_row_names(row) or self._commas_may_split_numbers())

    def _is_units(self, row: Row) -> bool:
        no_units = set(row.cells) <= {"", "-"}
        return no_units or (not row.has_values and TEXT in row.at(self.values) and are_units(row.texts))

    def _is_commented_header(self, comment: Row) -> bool:
        names = self._names(comment)
        if len(names) != len(self.shape) or NUMBER in shapes_of([names])[0]:
            return False
        return any(map(str.isalpha, "".join(names))) and not _NOT_NAMES.match(" ".join(names))

    def _has_row_names(self, header: Row) -> bool:
        labels = [row.cells[0] for row in self.typical]
        if repeats(labels) or (self.shape[0] == NUMBER and not all(map(str.isdigit, labels))):
            return False
        shorter = self.grid.spaced or self.grid.widths[header.index] < self.grid.widths[self.typical[0].index]
        return bool(shorter) and (self.grid.quoted_first or not self._commas_may_split_numbers())

    def _commas_may_split_numbers(self) -> bool:
        """Whether a spare cell may be half of 4,5 or of 1,200.50."""
        lines = [",".join(row.cells) for row in self.typical]
        points = any(re.search(r"\d\.\d", line) for line in lines)
        thousands = all(re.search(r"\d,\d{3}\b", line) for line in lines)
        return self.grid.separator == "comma" and (thousands or not points)

    def _names(self, row: Row) -> list[str]:
        return names_in(row, self.grid.spaced, len(self.shape))

    def _line(self, row: Row) -> int:
        return int(self.grid.lines[row.index])
