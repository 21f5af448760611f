"""What the reader is given: files, and the choices that a user has made for it."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from descent_lab.messages import Refusal
from descent_lab.reading.quoting import brief, listed

SEPARATORS = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "pipe": "|",
    "fullwidth-comma": "，",
    "spaces": " ",
}
DECIMALS = {"point": ".", "comma": ","}
DATE_ORDERS = ("day-first", "month-first")


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes = field(repr=False)

    @property
    def label(self) -> str:
        """The name for messages, without its folders."""
        return brief(self.name.replace("\\", "/").rpartition("/")[2])


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the reader."""

    separator: str | None = None
    decimal: str | None = None
    header: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    dates: str | None = None

    def checked(self) -> "ReadOptions":
        """The same choices, each under its one standard name."""
        header = self.header and self.header.strip().lower()
        if header and header not in ("yes", "no") and position(header) is None:
            raise Refusal("Set “header” to yes, no or a line number, not “{value}”.", value=brief(header))
        return replace(
            self,
            separator=_choice("separator", "tab" if self.separator == r"\t" else self.separator, SEPARATORS),
            decimal=_choice("decimal", self.decimal, DECIMALS),
            dates=_choice("dates", self.dates, {order: order for order in DATE_ORDERS}),
            header=header or None,
        )


def _choice(option: str, value: str | None, choices: Mapping[str, str]) -> str | None:
    if not value:
        return None
    for name, character in choices.items():
        if value == character or value.strip().lower() == name:
            return name
    raise Refusal(
        "“{value}” is not a choice for “{option}”. Set it to one of: {choices}.",
        value=brief(value),
        option=option,
        choices=listed(list(choices)),
    )


def position(text: str) -> int | None:
    """The whole number that was typed, if it is one."""
    return int(text) if text.strip().isdecimal() and len(text) < 12 else None


def find_name(wanted: str, names: Sequence[str]) -> int | None:
    """The index of a name typed exactly, else loosely, else as a position from 1."""
    if wanted in names:
        return names.index(wanted)
    loose, *loose_names = (
        unicodedata.normalize("NFKC", name).strip().casefold() for name in (wanted, *names)
    )
    if loose in loose_names:
        return loose_names.index(loose)
    place = position(wanted)
    return place - 1 if place and place <= len(names) else None
