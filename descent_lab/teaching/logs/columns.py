"""Gather the fields that a printout repeats into columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise

from descent_lab.teaching.logs.cleaning import LENGTH, clean_lines
from descent_lab.teaching.logs.labels import Known, Role
from descent_lab.teaching.logs.records import ELIDED, Field, Record, records_of, shape_of, words_of
from gd_core.homework import digits

_LARGEST_COUNTER = 10**12


@dataclass(frozen=True, eq=False)
class Column:
    """The numbers under one label: a row for each time that it was printed."""

    source: Field
    rows: list[list[str]]
    lines: list[int]
    counters: list[int] | None = None
    gap: int | None = None  # rows were elided after this many
    length: int | None = None  # how many there were

    @property
    def role(self) -> Role:
        return self.source.name.role

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def count(self) -> int:
        return len(self.rows) * self.width

    def cells(self, part: slice) -> "Column":
        return replace(self, rows=[row[part] for row in self.rows])

    def only(self, rows: list[int]) -> "Column":
        counters = self.counters and [self.counters[row] for row in rows]
        return replace(
            self,
            rows=[self.rows[row] for row in rows],
            lines=[self.lines[row] for row in rows],
            counters=counters,
        )

    def regrouped(self, width: int) -> "Column":
        """The same numbers, this many to a row. An ellipsis among single numbers becomes the gap."""
        cells = [(cell, line) for row, line in zip(self.rows, self.lines, strict=True) for cell in row]
        gap = next((place for place, (cell, _) in enumerate(cells) if cell == digits.ELIDED), self.gap)
        cells = [cell for cell in cells if cell[0] != digits.ELIDED]
        rows = [[cell for cell, _ in cells[first : first + width]] for first in range(0, len(cells), width)]
        counters = self.counters if len(rows) == len(self.rows) else None
        return replace(
            self,
            rows=rows,
            lines=[line for _, line in cells[::width]],
            counters=counters,
            gap=gap if width == 1 else None,
        )


def joined(columns: list[Column]) -> Column:
    """Side by side, under the first one's label."""
    rows = zip(*(each.rows for each in columns), strict=True)
    return replace(columns[0], rows=[[cell for cells in row for cell in cells] for row in rows])


@dataclass
class _Block:
    """The records that have the same labels."""

    entries: list[tuple[Record, list[str]]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    announced: list[int | None] = field(default_factory=list)  # the last counter printed before each
    gap: int | None = None


def columns_of(text: str, known: Known) -> tuple[list[Column], list[int]]:
    """In the order in which they begin; and the lines that hold numbers other than a counter."""
    blocks: dict[object, _Block] = {}
    numbered: list[int] = []
    heading, announced = "", None

    @cache
    def split(shape: str, heading: str) -> list[tuple[Record, object, int | None]]:
        records = records_of(shape, "" if words_of(shape).strip(" ,") else heading, known)
        return [(record, _signature(record), _counter_slot(record)) for record in records]

    for line, printed in clean_lines(text, known):
        shape, numbers = shape_of(printed)
        if not numbers:
            if re.fullmatch(r"[\s.⋮]*(?:\.\.|⋮)[\s.]*", printed):
                for block in blocks.values():
                    block.gap = block.gap or len(block.lines)
            elif words_of(printed):
                heading = printed
            continue
        records = split(shape, heading)
        if heading and words_of(shape).strip(" ,"):
            heading = ""
        if len(numbers) > 1 or not records or records[0][2] is None:
            numbered.append(line)
        for record, signature, counter in records:
            if counter is not None:
                announced = _whole_number(numbers[counter])
            block = blocks.setdefault(signature, _Block())
            block.entries.append((record, numbers))
            block.lines.append(line)
            block.announced.append(announced)
    return [column for block in blocks.values() for column in _columns(block, known)], numbered


def _signature(record: Record) -> object:
    return tuple((each.name, each.label.strip(" ,"), len(each.slots), each.reference) for each in record)


def _counter_slot(record: Record) -> int | None:
    """sklearn's T counts rows, under a line that counts the epochs."""
    first = next((each for each in record if each.name.role is Role.COUNTER), None)
    return first.slots[0] if first and first in (record[0], record[-1]) else None


def _columns(block: _Block, known: Known) -> Iterator[Column]:
    (fields, numbers), count = block.entries[0], len(block.lines)
    gap = block.gap if block.gap != count else None
    columns = []
    for place, each in enumerate(fields):
        rows = [_cells(record[place].slots, printed) for record, printed in block.entries]
        columns.append(Column(each, rows, block.lines, gap=gap))
    if count == 1:
        length = next(
            (_whole_number(each.rows[0][0]) for each in columns if each.source.label == LENGTH), None
        )
        columns = [replace(_unfolded(each, numbers), length=length) for each in columns]
    counters, first = _counters(block, columns), columns[0]
    uncounted = counters is None or len(counters) != len(first.rows)
    if first.role is Role.BARE and uncounted and _opens_with_counter(first, len(columns), known):
        counters, columns[0] = _whole_numbers(first), first.cells(slice(1, None))
    for column in columns:
        if column.width and column.role is not Role.COUNTER:
            yield replace(column, counters=counters if len(counters or ()) == len(column.rows) else None)


def _cells(slots: list[int] | tuple[int, ...], numbers: list[str]) -> list[str]:
    return [digits.ELIDED if slot == ELIDED else numbers[slot] for slot in slots]


def _unfolded(column: Column, numbers: list[str]) -> Column:
    """A matrix that was printed once is a log of its rows."""
    matrix = column.source.rows
    rows = [_cells(row, numbers) for row in matrix if row != (ELIDED,)]
    gap = matrix.index((ELIDED,)) if (ELIDED,) in matrix else None
    return replace(column, rows=rows, lines=column.lines * len(rows), gap=gap)


def _counters(block: _Block, columns: list[Column]) -> list[int] | None:
    """The block's own, or else those of the lines above its records, as Keras prints them."""
    own = [whole for each in columns if each.role is Role.COUNTER and (whole := _whole_numbers(each))]
    if len(block.lines) > 1 and None not in block.announced:
        announced = [counter for counter in block.announced if counter is not None]
        if announced == sorted(announced) and announced[0] < announced[-1]:
            own = [announced, *own]
    return next(filter(_increasing, own), own[0] if own else None)


def _whole_number(cell: str) -> int | None:
    """In a matrix, a counter is printed as the other numbers are."""
    value = -1.0 if cell == digits.ELIDED else float(cell)
    return int(value) if value.is_integer() and 0 <= value < _LARGEST_COUNTER else None


def _whole_numbers(column: Column) -> list[int] | None:
    """The rows' first cells, if all are whole."""
    firsts = [number for row in column.rows if (number := _whole_number(row[0])) is not None]
    return firsts if len(firsts) == len(column.rows) else None


def _increasing(counters: list[int]) -> bool:
    return all(before < after for before, after in pairwise(counters))


def _opens_with_counter(column: Column, columns: int, known: Known) -> bool:
    """Rising whole numbers with something after them, unless they are a θ of whole numbers."""
    counters = _whole_numbers(column)
    if not counters or len(counters) < 2 or columns + column.width == 2:
        return False
    # They may start again for another run.
    if not all(before < after or (after <= counters[0] < before) for before, after in pairwise(counters)):
        return False
    if column.width != known.size:
        return True
    theta_like = all(float(cell).is_integer() for row in column.rows for cell in row if cell != digits.ELIDED)
    evenly = len({after - before for before, after in pairwise(counters[1:-1])}) <= 1
    return not theta_like or (evenly and not column.source.bracketed)
