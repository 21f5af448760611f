"""Numbers as people write them. Arrow converts the digits, correctly rounded."""

from collections import Counter
from contextlib import suppress
from itertools import product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from descent_lab.reading.arrays import (
    Cells,
    Floats,
    Indices,
    contains,
    distinct,
    matches,
    spread_sample,
    take,
    to_numpy,
)

_PIECE = 50_000
_GAP = r"[ \x{a0}\x{2009}\x{202f}]"
_MINUS = "-−–"
CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|CNY|RMB|JPY|INR|kr|zł|Kč|元)"
_SIGNS = rf"{CURRENCY}|[%％]"
_SAME_SIGNS = {"％": "%", "EUR": "€", "GBP": "£", "USD": "$", "US$": "$", "￥": "¥", "元": "¥", "RMB": "¥"}
_FULL_WIDTH = "[０-９．－＋％]"
# Excel's accounting format shows zero as a dash beside the currency sign.
_ACCOUNTING_ZERO = rf"^(?:{CURRENCY}{_GAP}*-|-{_GAP}*{CURRENCY})$"


def _pattern(group: str, fraction: str) -> str:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:(?:{group}|['’]|{_GAP})\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    digits = rf"(?:(?:{whole})(?:{fraction})?|{fraction})(?:[eEdD][{_MINUS}+]?\d+)?"
    sign, before, after = rf"[{_MINUS}+]?", rf"(?:{CURRENCY}{_GAP}*)?", rf"(?:{_GAP}*(?:{_SIGNS}))?"
    amount = rf"{before}{digits}{after}"
    # A loss can also be written (12), 12- or $-12.
    return rf"^(?:{sign}{amount}|{before}{sign}{digits}|{amount}-|{before}\({amount}\){after})$"


# "3504." is a number, and "3504," is not.
NUMBER_WITH = {
    "point": _pattern(",", r"\.\d+") + rf"|^[{_MINUS}+]?\d+\.(?:[eEdD][-+]?\d+)?$",
    "comma": _pattern(r"\.", r",\d+"),
}
PLAIN_NUMBER = r"^-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?$"
_FOOTNOTE = r" ?(?:\[[^]]+\]|[*†‡§※¹ᵃᵇᶜᵈ①-⑨]|\([a-z]{1,4}\.?\)|⁽[¹²³⁴-⁹]⁾)"
# After a whole number these would make a power or a label, as in 10² and 3a.
_AFTER_A_FRACTION = " ?[²³⁴-⁹abcepr]"
_FOOTNOTED = rf"([.,]\d+){_AFTER_A_FRACTION}$|(?:{_FOOTNOTE})+$"
ANY_NUMBER = "|".join(
    [
        *NUMBER_WITH.values(),
        _ACCOUNTING_ZERO,
        r"^[-－]?[\d０-９.．]*[０-９][\d０-９.．]*$",
        rf"^[{_MINUS}$€£¥\d., ]*(?:\d ?[%€元]?(?:{_FOOTNOTE})+|[.,]\d+{_AFTER_A_FRACTION})$",
    ]
)


def without_footnotes(cells: Cells) -> Cells:
    return pc.replace_substring_regex(cells, _FOOTNOTED, r"\1") if matches(cells, _FOOTNOTED).any() else cells


def odd_signs(cells: Cells) -> tuple[str, Indices]:
    """A column's currency or percent sign, and the rows in another unit, which nothing could convert."""

    def signs(cells: Cells) -> tuple[list[str], Indices, Indices]:
        rows = np.flatnonzero(matches(cells, ANY_NUMBER) & matches(cells, "[1-9]"))
        found = pc.extract_regex(take(cells, rows), f"(?P<sign>{_SIGNS}|$)")
        names, which = distinct(pc.struct_field(found, "sign"))
        return [_SAME_SIGNS.get(name, name) for name in names.to_pylist()], which, rows

    def clash(names: list[str]) -> bool:
        # Accountants mark only the first row with its currency.
        return len({*names} - {""}) > 1 or {*names} >= {"", "%"}

    sample = spread_sample(cells)
    names = signs(sample)[0] if matches(sample, _SIGNS).any() else []
    if not clash(names):
        return max(names, default=""), np.zeros(0, np.int64)
    names, which, rows = signs(cells)
    each = np.array(names)[which]
    counted = each if "%" in names else each[each != ""]
    usual = Counter(counted.tolist()).most_common(1)[0][0]
    return usual, rows[(each != usual) & ((each != "") | (usual == "%"))]


def parse_numbers(cells: Cells, decimal: str) -> Floats:
    """NaN where a cell is not a finite number."""
    values = np.empty(len(cells))
    # Piece by piece, so that one untidy cell slows only its neighbours.
    for start in range(0, len(cells), _PIECE):
        values[start : start + _PIECE] = _parse_plain(cells.slice(start, _PIECE), decimal)
    rest = np.flatnonzero(~np.isfinite(values))
    # Among decimal commas, 1.5 can mean only one thing. The reverse is not safe:
    # 1,50 may be 1,500 cut short.
    for tidy, mark in product([_half_width, without_footnotes], dict.fromkeys([decimal, "point"])):
        if len(rest):
            values[rest] = _parse_untidy(tidy(take(cells, rest)), mark)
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
    rows = np.flatnonzero(matches(cells, NUMBER_WITH[decimal]))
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
