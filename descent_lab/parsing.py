"""Turn what a person typed into a value, or refuse it by name."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any

from descent_lab.messages import Message, Refusal

Parser = Callable[[str, Message], Any]

# Array types and names, as in `np.float64(0.5)` or `theta_1 =`, hold digits that are not values.
_NUMBER = re.compile(
    r"(?<![\w.])[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?!\w|\.\d)|(?:nan|infinity|inf)\b)",
    re.IGNORECASE | re.ASCII,
)
_NOT_VALUES = re.compile(
    r"θ\d+|\w\s*[\[(]\d+[\])]\s*(?=[=:])|shape=\([\d, ]*\)|^\s*\[\d+,?\](?= +[-\d])|\[,\d+\]", re.MULTILINE
)


def _ascii_signs(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-")


def number_tokens(text: str) -> list[str]:
    """The numbers in a program's output, spelled as they were printed."""
    return _NUMBER.findall(_NOT_VALUES.sub(" ", _ascii_signs(text)))


def _float(text: str) -> float:
    try:
        return float(_ascii_signs(text))
    except ValueError:
        return math.nan


def finite(text: str, label: Message) -> float:
    if not math.isfinite(value := _float(text)):
        raise Refusal("{label}: “{text}” is not a number. Type one such as 2.5.", label=label, text=text[:40])
    return value


def positive(text: str, label: Message) -> float:
    if not 0 < (value := _float(text)) < math.inf:
        raise Refusal(
            "{label}: “{text}” is not a number above 0. Type one such as 0.01.", label=label, text=text[:40]
        )
    return value


def whole(least: int, most: int) -> Parser:
    def parse(text: str, label: Message) -> int:
        value = _float(re.sub(r",(?=\d{3}(?!\d))", "", text))
        if not (least <= value <= most and value.is_integer()):
            raise Refusal(
                "{label}: “{text}” is outside the limits. Type a whole number from {least} to {most:,}.",
                label=label,
                text=text[:40],
                least=least,
                most=most,
            )
        return int(value)

    return parse


def one_of(choices: Iterable[str]) -> Parser:
    def parse(text: str, label: Message) -> str:
        if text.lower() not in choices:
            raise Refusal(
                "{label}: “{text}” is unknown. Choose from {choices}.",
                label=label,
                text=text[:40],
                choices=", ".join(choices),
            )
        return text.lower()

    return parse


def yes_or_no(text: str, label: Message) -> bool:
    return bool(one_of(("yes", "no"))(text, label) == "yes")


def verbatim(text: str, _label: Message) -> str:
    return text


def numbers(text: str, label: Message) -> tuple[float, ...]:
    parts = re.split(r"[\s,;\[\]()]+", _ascii_signs(text))
    return tuple(finite(part, label) for part in parts if part)


def names(text: str, _label: Message) -> tuple[str, ...]:
    """Comma-separated names. One that holds a comma goes in double quotes."""
    rows = csv.reader(io.StringIO(text[: csv.field_size_limit()], newline=""), skipinitialspace=True)
    return tuple(name for row in rows for name in row if name)


def as_typed(value: object) -> str:
    """The text that the parsers above read back as the same value."""
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return repr(float(value)).removesuffix(".0")
        case tuple():
            line = io.StringIO()
            csv.writer(line).writerow(map(as_typed, value))
            return line.getvalue().removesuffix("\r\n")
    return str(value)
