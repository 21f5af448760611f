"""Whether a column's decimal mark is a point or a comma."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from descent_lab.messages import Message
from descent_lab.reading.arrays import Cells, cells_of, contains, matches, spread_sample
from descent_lab.reading.doubts import Doubt, Reading
from descent_lab.reading.quoting import brief
from descent_lab.reading.values.numbers import CURRENCY, NUMBER_WITH, parse_numbers, without_footnotes

_PLAIN_FRACTION = r"^-?(?:0\.\d+|\d+\.(?:\d\d?|\d{4,}))(?:[eE][-+]?\d+)?$"
_OTHER = {"point": "comma", "comma": "point"}


@dataclass(frozen=True)
class Evidence:
    """What a column says about its decimal mark."""

    decimal: str | None = None
    # When it does not say: a cell like 1,250 that reads both ways, and its row.
    cell: str | None = None
    row: int = 0
    padded: bool = False  # all such cells end in 0, as thousands often do
    money: bool = False  # which seldom has three decimals
    beside_whole: bool = False  # whatever wrote 950 without ".000" would have written 1.250 without its 0


def decimal_evidence(cells: Cells) -> Evidence:
    found = Evidence()
    for part in (spread_sample(cells), cells):
        if not contains(part, ","):
            if not contains(part, "."):
                continue
            if matches(part, _PLAIN_FRACTION).any():
                return Evidence("point")
        part = without_footnotes(part)
        point, comma = (matches(part, NUMBER_WITH[decimal]) for decimal in ("point", "comma"))
        if (point != comma).any():
            return Evidence("point" if point.sum() >= comma.sum() else "comma")
        marked = point & matches(part, r"[.,]\d")
        if marked.any():
            padded, whole = marked & matches(part, r"0\D*$"), point & ~marked
            row = int((padded if padded.any() else marked).argmax())
            beside_whole = (whole & (padded.any() | matches(part, r"\d{3}"))).any()
            money = matches(part[row : row + 1], CURRENCY)[0]
            found = Evidence(
                None, part[row].as_py(), row, bool((padded == marked).all()), bool(money), bool(beside_whole)
            )
    return found


def usual_mark(columns: Sequence[Evidence]) -> str | None:
    shown = {column.decimal for column in columns} - {None}
    return shown.pop() if len(shown) == 1 else None


def decimal_mark(
    found: Evidence, columns: Sequence[Evidence], chosen: str | None, separator: str | None
) -> tuple[str | None, Doubt | None]:
    """The mark of one of a file's columns. Where neither it nor the others show it, the separator may."""
    if found.decimal or chosen or not found.cell:
        return found.decimal or chosen, None
    as_decimal = "comma" if re.search(r",\d", found.cell) else "point"
    as_thousands, usual = _OTHER[as_decimal], usual_mark(columns)
    if usual == as_thousands:
        return usual, None
    if as_decimal == "point":
        # Programs write three decimals. Sheets with decimal commas are saved with semicolons or tabs.
        from_a_sheet = separator not in ("comma", None) and not usual
        unsure = found.money and not (usual or "$" in found.cell)
        round_amounts = separator == "tab" and all(column.padded for column in columns if column.cell)
        unsure |= from_a_sheet and (found.beside_whole or round_amounts or separator == "semicolon")
    elif usual:
        unsure = found.money or found.beside_whole
    elif separator == "comma" or re.search("[$£¥]", found.cell):
        return as_thousands, None
    else:
        unsure = True
    return as_decimal, _doubt(found.cell, as_decimal, as_thousands) if unsure else None


def _doubt(cell: str, *marks: str) -> Doubt:
    values = [parse_numbers(cells_of([cell]), mark)[0] for mark in marks]
    return Doubt(
        Message("Is the mark in “{cell}” a decimal mark or a thousands mark?", cell=brief(cell)),
        tuple(
            Reading(Message("It is {value:g}", value=value), {"decimal": mark})
            for mark, value in zip(marks, values, strict=True)
        ),
    )
