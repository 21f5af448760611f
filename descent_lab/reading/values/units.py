"""A unit that a whole column carries, as in 11.2 kg, 11.2万 or Rs. 11.2."""

import re
from collections import Counter
from collections.abc import Sequence

import pyarrow.compute as pc

from descent_lab.reading.arrays import Cells, cells_of, matches
from descent_lab.reading.values.numbers import ANY_NUMBER, without_footnotes

_QUANTITY = re.compile(
    r"(?P<before>[A-Z][A-Za-z]{0,2}[./]?)?\s*"
    r"(?P<amount>[\W\d]*\d(?:[eE][-+]?\d+)?)\s*"
    r"(?P<after>/?(?:[^\W\d_]|[°℃℉‰㎡])(?:[^\W\d_]|[°/·^. ]){0,15}[23]?|[\"'″′])?"
)
_LONGEST_QUANTITY = 40
# Letters before a whole number make a label, like P7 or Lab 2, unless they name money.
_MONEY = re.compile(r"(Rs|Rp|RM|Tk|K[Ss]h|S?Fr|Kr)\.?|(AU|CA|NZ|SG|HK|TW)D|(SE|NO|DK|CZ)K|(ZA|SA|PK|ID|MY)R")
_MULTIPLIER = re.compile(r"[kKMB]|mn|bn|(?i:thousand|[mb]illion|lakh|crore)|[千万亿].*")
_ORDINAL = re.compile(r"(?i)(st|nd|rd|th)\b.*|[QH]\d|[号班组].*")


def units_of(cells: Cells) -> list[str]:
    """The unit of each cell that is a number with one, else ""."""
    texts = without_footnotes(cells).to_pylist()
    found = [_QUANTITY.fullmatch(text) if len(text) <= _LONGEST_QUANTITY else None for text in texts]
    units = [_unit(parts) if parts else "" for parts in found]
    if not any(units):
        return units
    amounts = cells_of([parts["amount"] if parts else "" for parts in found])
    quantities = matches(amounts, ANY_NUMBER) & ~matches(cells, ANY_NUMBER)
    return [unit if is_quantity else "" for unit, is_quantity in zip(units, quantities, strict=True)]


def _unit(parts: re.Match[str]) -> str:
    before, after = parts["before"], parts["after"]
    if not before:
        return "" if not after or _ORDINAL.fullmatch(after) else after
    is_money = _MONEY.fullmatch(before) or re.search(r"\d[.,]\d", parts["amount"])
    return before if is_money and not after else ""


def _stem(unit: str) -> str:
    """What "1 hour" and "2 Hours" have in common. "m" and "ms" are not the same."""
    stem = unit.lower().removesuffix(".")
    return stem.removesuffix("s") if len(stem) > 2 else stem


def commonest_unit(units: Sequence[str]) -> tuple[str, int]:
    """Its usual spelling, and how many cells have it."""
    stems = Counter(_stem(unit) for unit in units if unit)
    if not stems:
        return "", 0
    stem, count = stems.most_common(1)[0]
    return Counter(unit for unit in units if _stem(unit) == stem).most_common(1)[0][0], count


def is_multiplier(unit: str) -> bool:
    """Beside 11.2 kg, a bare number is in kg too. Beside 1.2万, it is not."""
    return bool(_MULTIPLIER.fullmatch(unit))


def without_unit(cells: Cells, unit: str) -> Cells:
    stem = _stem(unit)
    spelling = rf"(?i:\Q{stem}\E{'s?' * (len(stem) > 1)}\.?)"
    return pc.replace_substring_regex(without_footnotes(cells), rf"^{spelling}\pZ*|\pZ*{spelling}$", "")
