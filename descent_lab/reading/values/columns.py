"""Cells to columns of numbers, dates or text."""

import unicodedata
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
    distinct,
    empty_cells,
    joined,
    matches,
    side_by_side,
    spread_sample,
    take,
)
from descent_lab.reading.doubts import Doubt, Reading
from descent_lab.reading.layout.shapes import DATE, NO_TEXT, NUMBER, TEXT, looks
from descent_lab.reading.values.dates import DATE_OR_NUMBER, parse_dates
from descent_lab.reading.values.marks import Evidence, decimal_evidence, decimal_mark, usual_mark
from descent_lab.reading.values.numbers import odd_signs, parse_numbers
from descent_lab.reading.values.units import commonest_unit, is_multiplier, units_of, without_unit
from descent_lab.settings import ReadOptions

_MOST_LEVELS_COMPARED = 2000
_SHARE_WITH_THE_UNIT = 0.75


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
    spelling: str | None = None  # the decimal mark, or the order of day, month and year
    unit: str = ""  # that was on every cell
    sign: str = ""  # of currency or percent, on its numbers
    doubt: Doubt | None = None  # which matters only if the column is used
    unnamed: bool = False  # its cell in the header is blank
    row_names: bool = False

    def spread_over(self, rows: Indices, lines: Indices) -> "Column":
        """The column with its values in new places. Row -1 is a gap."""
        rows = rows % (len(self.values) + 1)
        cells = None if self.cells is None else take(joined([self.cells, empty_cells(1)]), rows)
        return replace(self, values=np.append(self.values, np.nan)[rows], cells=cells, lines=lines)


@dataclass(frozen=True)
class _Survey:
    """What a column's own cells say, before it is compared with the others."""

    kind: Kind
    cells: Cells  # without their unit
    unit: str = ""
    evidence: Evidence = field(default_factory=Evidence)
    date: str = ""  # a cell like 10.2023 or 20231031, if all are like it


def text_column(name: str, cells: Cells, lines: Indices, gaps: str = NO_TEXT) -> Column:
    levels, which = distinct(cells)
    values = np.where(matches(levels, gaps)[which], np.nan, which)
    return Column(name, Kind.TEXT, values, lines, levels, cells if np.isnan(values).any() else None)


def _with_spellings_merged(column: Column) -> Column:
    """Leeds, leeds and LEEDS are one level, under the commonest of those names."""
    if column.levels is None or len(column.levels) > _MOST_LEVELS_COMPARED:
        return column
    keys = [_plain_spelling(level) for level in column.levels.to_pylist()]
    if len(set(keys)) == len(keys):
        return column
    filled = ~np.isnan(column.values)
    codes = column.values[filled].astype(np.int64)
    usual: dict[str, int] = {}
    for code in np.argsort(-np.bincount(codes, minlength=len(keys)), kind="stable").tolist():
        usual.setdefault(keys[code], code)
    values = column.values.copy()
    values[filled] = np.array([usual[key] for key in keys])[codes]
    return replace(column, values=values)


def _plain_spelling(level: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", level).split()).removesuffix(".")
    # In codes like Aa and mM, the case is the meaning.
    is_word = len(text) > 2 or text.lower() == "no"
    return text.lower() if is_word and text in (text.upper(), text.title(), text.capitalize()) else text


def read_columns(
    cells: Sequence[Cells], lines: Indices, separator: str | None, options: ReadOptions
) -> list[Column]:
    """Columns with no names yet. One that does not show how it is spelled follows those that do."""
    size = len(cells) * len(lines)
    surveys = side_by_side(lambda texts: _survey(texts, options), cells, size=size)
    evidence = [survey.evidence for survey in surveys]
    # Among decimal commas, 10.2023 is no number.
    points_part_dates = usual_mark(evidence) == "comma" and not options.dates

    def read(texts: Cells, survey: _Survey, order: str | None = options.dates) -> Column:
        if survey.kind is Kind.TEXT:
            return _with_spellings_merged(text_column("", texts, lines))
        if survey.kind is Kind.DATE or (points_part_dates and "." in survey.date):
            dates = parse_dates(texts, order, options.century)
            column = Column("", Kind.DATE, dates.seconds, lines, spelling=dates.order, doubt=dates.doubt)
        else:
            mark, doubt = decimal_mark(survey.evidence, evidence, options.decimal, separator)
            column = _number_column(texts, survey, lines, mark, doubt)
        return replace(column, cells=texts) if np.isnan(column.values).any() else column

    columns = side_by_side(read, cells, surveys, size=size)
    orders = {column.spelling for column in columns if column.kind is Kind.DATE} - {None}
    usual_order = orders.pop() if len(orders) == 1 else None
    return [
        read(texts, survey, usual_order)
        if column.kind is Kind.DATE and column.doubt and usual_order
        else column
        for column, texts, survey in zip(columns, cells, surveys, strict=True)
    ]


def _survey(cells: Cells, options: ReadOptions) -> _Survey:
    """The kind is what most of the filled cells are."""
    for part in (spread_sample(cells), cells):
        letters = looks(part)
        counts = Counter(letters.tolist())
        votes = {Kind.NUMBER: counts[NUMBER], Kind.DATE: counts[DATE], Kind.TEXT: counts[TEXT]}
        if any(votes.values()):
            break
    kind = max(votes, key=votes.__getitem__) if any(votes.values()) else Kind.TEXT
    if kind is not Kind.DATE and counts[TEXT] > 1 and (unit := _unit_of(part, counts[NUMBER], counts[TEXT])):
        bare = without_unit(cells, unit)
        return _Survey(Kind.NUMBER, bare, unit, decimal_evidence(bare))
    if kind is not Kind.NUMBER:
        return _Survey(Kind.TEXT if options.dates == "none" else kind, cells)
    numbers = take(part, np.flatnonzero(letters == NUMBER))
    if options.dates != "none" and matches(numbers, DATE_OR_NUMBER).all():
        # Nobody pads a decimal number with a zero.
        is_date = options.dates or matches(numbers, "^0").any()
        return _Survey(Kind.DATE if is_date else kind, cells, date=numbers[0].as_py())
    return _Survey(kind, cells, evidence=decimal_evidence(cells))


def _unit_of(sample: Cells, numbers: int, texts: int) -> str:
    """The unit of most of the cells that have one, if it makes most of the cells numbers."""
    units = units_of(sample)
    unit, count = commonest_unit(units)
    is_usual = count >= max(2, _SHARE_WITH_THE_UNIT * sum(map(bool, units)))
    if is_multiplier(unit) and count < numbers:
        return ""
    return unit if is_usual and 2 * (count + numbers) > numbers + texts else ""


def _number_column(
    texts: Cells, survey: _Survey, lines: Indices, mark: str | None, doubt: Doubt | None
) -> Column:
    values = parse_numbers(survey.cells, mark or "point")
    sign, odd = odd_signs(survey.cells)
    values[odd] = np.nan
    if is_multiplier(survey.unit):
        values[~matches(texts, r"\pL") & (values != 0)] = np.nan
    if survey.date:
        order = "year-first" if survey.date[:4].isdigit() else "month-first"
        readings = (
            Reading(Message("A number"), {"dates": "none"}),
            Reading(Message("A date"), {"dates": order}),
        )
        doubt = Doubt(Message("Is “{cell}” a number or a date?", cell=survey.date), readings)
    elif doubt:
        doubt = replace(doubt, line=int(lines[survey.evidence.row]))
    return Column("", Kind.NUMBER, values, lines, spelling=mark, unit=survey.unit, sign=sign, doubt=doubt)
