"""Turn what a person typed into a value, or refuse it by name."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from descent_lab.messages import Message, Refusal

Parser = Callable[[str, Message], Any]


def _ascii_signs(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-")


def _float(text: str) -> float:
    try:
        return float(_ascii_signs(text))
    except ValueError:
        return math.nan


def _number(text: str, label: Message) -> float:
    if re.fullmatch(r"\s*-?\d+,\d+\s*", _ascii_signs(text)):
        raise Refusal(
            "{label}: “{text}” has a comma. Type one number, with a point for decimals.",
            label=label,
            text=text[:40],
        )
    return _float(text)


def finite(text: str, label: Message) -> float:
    if not math.isfinite(value := _number(text, label)):
        raise Refusal("{label}: “{text}” is not a number. Type one such as 2.5.", label=label, text=text[:40])
    return value


def positive(text: str, label: Message) -> float:
    if not 0 < (value := _number(text, label)) < math.inf:
        raise Refusal(
            "{label}: “{text}” is not a number above 0. Type one such as 0.01.", label=label, text=text[:40]
        )
    return value


def not_negative(text: str, label: Message) -> float:
    if not 0 <= (value := _number(text, label)) < math.inf:
        raise Refusal(
            "{label}: “{text}” is not a number from 0 up. Type one such as 1.", label=label, text=text[:40]
        )
    return abs(value)


def below_one(text: str, label: Message) -> float:
    if not 0 <= (value := _number(text, label)) < 1:
        raise Refusal(
            "{label}: “{text}” must be at least 0 and below 1. Type a number such as 0.9.",
            label=label,
            text=text[:40],
        )
    return abs(value)


def _count(text: str) -> float:
    return _float(re.sub(r"(?<!^0),(?=\d{3}(?!\d))", "", text.strip()))


def count_or_share(text: str, label: Message) -> float | None:
    """A whole number, or a share below 1, which may be typed as a percentage. None for 0."""
    number, percent, rest = _ascii_signs(text).strip().partition("%")
    value = _float(number + "e-2") if percent and not rest else _count(text)
    if 0 <= value < 1:
        return value or None
    if percent or value < 0 or not value.is_integer():
        raise Refusal(
            "{label}: “{text}” is neither a count of rows nor a share below 1. Type one such as 10 or 0.2.",
            label=label,
            text=text[:40],
        )
    return int(value)


def whole(least: int, most: int) -> Parser:
    def parse(text: str, label: Message) -> int:
        value = _count(text)
        if not (value >= least and value.is_integer()):
            raise Refusal(
                "{label}: “{text}” is not a whole number from {least} up.",
                label=label,
                text=text[:40],
                least=least,
            )
        if value > most:
            raise Refusal(
                "{label}: “{text}” is outside the limits. Type a whole number from {least} to {most:,}.",
                label=label,
                text=text[:40],
                least=least,
                most=most,
            )
        return int(value)

    return parse


def one_of(choices: Iterable[str], aliases: Mapping[str, str] | None = None) -> Parser:
    def parse(text: str, label: Message) -> str:
        word = text.strip(" ").lower()
        word = (aliases or {}).get(word, word)
        if word not in choices:
            raise Refusal(
                "{label}: “{text}” is unknown. Choose from {choices}.",
                label=label,
                text=text[:40],
                choices=", ".join(choices),
            )
        return word

    return parse


def yes_or_no(text: str, label: Message) -> bool:
    aliases = {"true": "yes", "1": "yes", "false": "no", "0": "no"}
    return bool(one_of(("yes", "no"), aliases)(text, label) == "yes")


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
        case str():
            return str(value)
        case bool() | np.bool_():
            return "yes" if value else "no"
        case float():
            return repr(float(value)).removesuffix(".0")
        case np.ndarray():
            return as_typed(value.ravel().tolist())
        case Iterable():
            # A blank would stand for the default, so an empty list is a lone comma.
            return ",".join(_quoted(as_typed(part)) for part in value) or ","
    return str(value)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if re.search(r'^ |[,"\r\n]', name) else name
