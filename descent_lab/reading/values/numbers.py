"""Numbers as people write them. Arrow converts the digits, correctly rounded."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from descent_lab.reading.arrays import Cells, Floats, contains, matches, spread_sample, take, to_numpy

_GAP = r"[ \x{a0}\x{2009}\x{202f}]"
_MINUS = "-−–"
_CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|CNY|RMB|JPY|INR|kr|zł|Kč|元)"
_SIGNS = rf"{_CURRENCY}|[%％]"
_FULL_WIDTH = "[０-９．－＋％]"
# Excel's accounting format shows zero as a dash beside the currency sign.
_ACCOUNTING_ZERO = rf"^(?:{_CURRENCY}{_GAP}*-|-{_GAP}*{_CURRENCY})$"


def _pattern(group: str, fraction: str) -> str:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:(?:{group}|['’]|{_GAP})\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    digits = rf"(?:(?:{whole})(?:{fraction})?|{fraction})(?:[eEdD][{_MINUS}+]?\d+)?"
    sign, before, after = rf"[{_MINUS}+]?", rf"(?:{_CURRENCY}{_GAP}*)?", rf"(?:{_GAP}*(?:{_SIGNS}))?"
    amount = rf"{before}{digits}{after}"
    # A loss can also be written (12), 12- or $-12.
    return rf"^(?:{sign}{amount}|{before}{sign}{digits}|{amount}-|{before}\({amount}\){after})$"


# "3504." is a number, and "3504," is not.
_NUMBER = {
    "point": _pattern(",", r"\.\d+") + rf"|^[{_MINUS}+]?\d+\.(?:[eEdD][-+]?\d+)?$",
    "comma": _pattern(r"\.", r",\d+"),
}
PLAIN_NUMBER = r"^-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?$"
_PLAIN_FRACTION = r"^-?(?:0\.\d+|\d+\.(?:\d\d?|\d{4,}))(?:[eE][-+]?\d+)?$"
ANY_NUMBER = "|".join([*_NUMBER.values(), _ACCOUNTING_ZERO, r"^[-－]?[\d０-９.．]*[０-９][\d０-９.．]*$"])


@dataclass(frozen=True)
class Evidence:
    """What a column says about its decimal mark."""

    decimal: str | None = None
    doubt: str | None = None  # when it does not say: a cell like 1,234 that reads both ways
    bare: bool = False  # other cells have no mark at all


def decimal_evidence(cells: Cells) -> Evidence:
    found = Evidence()
    for part in (spread_sample(cells), cells):
        if not contains(part, ","):
            if not contains(part, "."):
                continue
            if matches(part, _PLAIN_FRACTION).any():
                return Evidence("point")
        point, comma = (matches(part, _NUMBER[decimal]) for decimal in ("point", "comma"))
        if (point != comma).any():
            return Evidence("point" if point.sum() >= comma.sum() else "comma")
        marked = point & matches(part, "[.,]")
        if marked.any():
            # A last 0 is the likeliest to be part of a thousand.
            example = int((marked * (1 + matches(part, "0$"))).argmax())
            found = Evidence(doubt=part[example].as_py(), bare=bool((point & ~marked).any()))
    return found


def signs_in(cells: Cells) -> set[str]:
    """The currency and percent signs on a sample of the numbers, with "" for a number that has none."""
    sample = spread_sample(cells)
    if not matches(sample, _SIGNS).any():
        return {""}
    numbers = take(sample, np.flatnonzero(matches(sample, ANY_NUMBER)))
    signs = pc.struct_field(pc.extract_regex(numbers, f"(?P<sign>{_SIGNS}|$)"), "sign")
    return set(pc.unique(signs).to_pylist())


def parse_numbers(cells: Cells, decimal: str) -> Floats:
    """NaN where a cell is not a finite number."""
    values = np.full(len(cells), np.nan)
    start = 0
    # Chunk by chunk, so that one untidy cell slows only its neighbours.
    for chunk in cells.chunks:
        values[start : start + len(chunk)] = _parse_plain(pa.chunked_array([chunk]), decimal)
        start += len(chunk)
    rest = np.flatnonzero(~np.isfinite(values))
    # Among decimal commas, 1.5 can mean only one thing. The reverse is not safe:
    # 1,50 may be 1,500 cut short.
    for mark in dict.fromkeys([decimal, "point"]):
        if len(rest):
            values[rest] = _parse_untidy(_half_width(take(cells, rest)), mark)
            rest = rest[~np.isfinite(values[rest])]
    if len(rest):
        values[rest] = np.where(matches(take(cells, rest), _ACCOUNTING_ZERO), 0, np.nan)
    return values


def _cast(cells: Cells) -> Floats:
    return to_numpy(pc.cast(cells, pa.float64()))


def _parse_plain(cells: Cells, decimal: str) -> Floats:
    if decimal == "comma":
        cells = pc.replace_substring(cells, ".", "?") if contains(cells, ".") else cells
        cells = pc.replace_substring(cells, ",", ".")
    with suppress(pa.ArrowInvalid):
        _cast(cells[:32])  # Failing takes long, so fail early.
        return _cast(cells)
    values = np.full(len(cells), np.nan)
    rows = np.flatnonzero(matches(cells, PLAIN_NUMBER))
    values[rows] = _cast(take(cells, rows))
    return values


def _half_width(cells: Cells) -> Cells:
    if not matches(cells, _FULL_WIDTH).any():
        return cells
    # Normalising would also turn 10² into 102.
    return pc.utf8_normalize(pc.replace_substring_regex(cells, r"\p{No}", "?"), "NFKC")


def _parse_untidy(cells: Cells, decimal: str) -> Floats:
    values = np.full(len(cells), np.nan)
    rows = np.flatnonzero(matches(cells, _NUMBER[decimal]))
    cells = take(cells, rows)
    negative = matches(cells, rf"^\D*[{_MINUS}(]|-$")
    digits = pc.replace_substring(cells, "," if decimal == "point" else ".", "")
    if decimal == "comma":
        digits = pc.replace_substring(digits, ",", ".")
    digits = pc.utf8_trim(digits, f"{_MINUS}+()$€£¥% ")
    if matches(digits, r"[^-+\d.eE]|^[^\d.]|[^\d.]$").any():
        for pattern, replacement in (
            (rf"^[^\d.]+|\D+$|['’]|{_GAP}", ""),
            ("[dD]", "e"),
            (f"[{_MINUS}]", "-"),
        ):
            digits = pc.replace_substring_regex(digits, pattern, replacement)
    values[rows] = np.where(negative, -1, 1) * _cast(digits)
    return values
