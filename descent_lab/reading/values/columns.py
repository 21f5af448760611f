"""Cells to columns of numbers, dates or text."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from descent_lab.messages import Message
from descent_lab.reading.arrays import (
    Cells,
    Floats,
    Indices,
    cells_of,
    distinct,
    empty_cells,
    joined,
    matches,
    side_by_side,
    spread_sample,
    take,
)
from descent_lab.reading.layout.shapes import DATE, NO_TEXT, NUMBER, TEXT, looks
from descent_lab.reading.options import ReadOptions
from descent_lab.reading.quoting import brief
from descent_lab.reading.values.dates import parse_dates
from descent_lab.reading.values.numbers import Evidence, decimal_evidence, parse_numbers, signs_in


class Kind(StrEnum):
    NUMBER = "number"
    DATE = "date"
    TEXT = "text"


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    # Numbers, seconds since 1970, or places in `levels`. NaN where a cell cannot be used.
    values: Floats = field(repr=False)
    lines: Indices = field(repr=False)
    levels: Cells | None = field(default=None, repr=False)
    cells: Cells | None = field(default=None, repr=False)  # kept only to quote the ones that cannot be used
    spelling: str | None = None  # the decimal mark, or the order of day and month
    doubt: str | None = None  # a cell that reads two ways, which matters only if the column is used
    notes: tuple[Message, ...] = ()  # for the verdict, if the column is used
    signed: bool = False  # its numbers came with currency or percent signs
    unnamed: bool = False  # its cell in the header is blank
    row_names: bool = False

    def spread_over(self, rows: Indices, lines: Indices) -> "Column":
        """The column with its values in new places. Row -1 is a gap."""
        rows = rows % (len(self.values) + 1)
        cells = None if self.cells is None else take(joined([self.cells, empty_cells(1)]), rows)
        return replace(self, values=np.append(self.values, np.nan)[rows], cells=cells, lines=lines)


def text_column(name: str, cells: Cells, lines: Indices, gaps: str = NO_TEXT) -> Column:
    levels, which = distinct(cells)
    values = np.where(matches(levels, gaps)[which], np.nan, which)
    return Column(name, Kind.TEXT, values, lines, levels, cells if np.isnan(values).any() else None)


def read_columns(
    cells: Sequence[Cells], lines: Indices, separator: str | None, options: ReadOptions
) -> list[Column]:
    """Columns with no names yet. Those that do not show their decimal mark follow the ones that do."""
    size = len(cells) * len(lines)

    def survey(texts: Cells) -> tuple[Kind, Evidence]:
        kind = _kind(texts)
        return kind, decimal_evidence(texts) if kind is Kind.NUMBER and not options.decimal else Evidence(
            options.decimal
        )

    surveys = side_by_side(survey, cells, size=size)
    shown = {found.decimal for _, found in surveys} - {None}
    usual = shown.pop() if len(shown) == 1 else None

    def read(texts: Cells, kind: Kind, found: Evidence) -> Column:
        if kind is Kind.TEXT:
            return text_column("", texts, lines)
        if kind is Kind.DATE:
            dates = parse_dates(texts, options.dates)
            column = Column("", kind, dates.seconds, lines, spelling=dates.order, doubt=dates.doubt)
        else:
            column = _number_column(texts, lines, found, usual, separator)
        return replace(column, cells=texts) if np.isnan(column.values).any() else column

    return side_by_side(read, cells, *zip(*surveys, strict=True), size=size)


def _kind(cells: Cells) -> Kind:
    """What at least half of the filled cells are."""
    for part in (spread_sample(cells), cells):
        counts = Counter(looks(part).tolist())
        if counts[NUMBER] or counts[DATE] or counts[TEXT]:
            votes = {Kind.NUMBER: counts[NUMBER], Kind.DATE: counts[DATE], Kind.TEXT: counts[TEXT]}
            return max(votes, key=votes.__getitem__)
    return Kind.TEXT


def _number_column(
    cells: Cells, lines: Indices, found: Evidence, usual: str | None, separator: str | None
) -> Column:
    decimal, doubt, notes = found.decimal or (usual if found.doubt else None), None, []
    if found.doubt and not decimal:
        # Files with decimal commas use semicolons, and dollars and pounds go with decimal points.
        has_comma = "," in found.doubt and not re.search("[$£¥]", found.doubt)
        decimal = "comma" if has_comma and separator == "semicolon" else "point"
        # Whatever wrote 950 without ".000" would have written 1.250 without its 0.
        grouped = (
            "." in found.doubt and found.bare and (separator == "semicolon" or found.doubt.endswith("0"))
        )
        if (has_comma and separator not in ("comma", "semicolon")) or (
            grouped and separator not in ("comma", None)
        ):
            doubt = found.doubt
        elif has_comma or (separator == "semicolon" and "." in found.doubt):
            guess = Message(
                "“{cell}” was read as {value:g}. If that is wrong, set “decimal” to point or comma.",
                cell=brief(found.doubt),
                value=parse_numbers(cells_of([found.doubt]), decimal)[0],
            )
            notes.append(guess)
    signs = signs_in(cells)
    if len(signs - {""}) > 1 or signs >= {"", "%"}:
        mixed = Message(
            "A column mixes units: only some of its numbers have {sign}. None was converted.", sign=max(signs)
        )
        notes.append(mixed)
    values = parse_numbers(cells, decimal or "point")
    return Column(
        "", Kind.NUMBER, values, lines, spelling=decimal, doubt=doubt, notes=tuple(notes), signed=any(signs)
    )
