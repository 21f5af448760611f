"""The settings that turn a file into a table, and a table into a data set."""

import re
import unicodedata
from dataclasses import dataclass

from descent_lab import parsing
from descent_lab.messages import Message, Refusal
from descent_lab.settings.declaring import Declared, chosen, typed

_MOST_LINES = 100_000


def _header(text: str, label: Message) -> str:
    word = text.strip().lower()
    if not re.fullmatch("yes|no|[0-9]{1,11}", word):
        raise Refusal("{label}: “{text}” is not yes, no or a line number.", label=label, text=text[:40])
    return word


def _lines(text: str, label: Message) -> tuple[int, ...]:
    """Line numbers and ranges of them, such as 3,7-9."""
    lines: list[int] = []
    for part in re.findall(r"[^\s,;、]+", re.sub(r" *[-–] *", "-", unicodedata.normalize("NFKC", text))):
        found = re.fullmatch("([0-9]{1,11})(?:-([0-9]{1,11}))?", part)
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not span or len(lines) + len(span) > _MOST_LINES:
            raise Refusal(
                "{label}: “{text}” is not a line or a range of lines. Type up to {most:,}, such as 3,7-9.",
                label=label,
                text=part[:40],
                most=_MOST_LINES,
            )
        lines += span
    return tuple(sorted(set(lines)))


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Declared):
    """What `read_table` takes. None leaves a choice to the reader."""

    sheet: str | None = typed(None, Message("Sheet"), Message("A workbook's sheet, by name or position."))
    separator: str | None = chosen(
        None,
        Message("Separator"),
        Message("What parts the columns."),
        {
            "comma": Message("Comma"),
            "semicolon": Message("Semicolon"),
            "tab": Message("Tab"),
            "pipe": Message("Pipe"),
            "fullwidth-comma": Message("Full-width comma"),
            "spaces": Message("Spaces"),
            "spaced-thousands": Message("Spaces, but not in 2 200"),
            "none": Message("One value a line"),
        },
        {",": "comma", ";": "semicolon", "\t": "tab", r"\t": "tab", "|": "pipe", "，": "fullwidth-comma"},
    )
    decimal: str | None = chosen(
        None,
        Message("Decimal mark"),
        Message("Decides numbers that read both ways, such as 1,250."),
        {"point": Message("Point (1.5)"), "comma": Message("Comma (1,5)")},
        {".": "point", ",": "comma"},
    )
    header: str | None = typed(
        None,
        Message("Header"),
        Message("yes, no, or the number of the line that names the columns."),
        _header,
    )
    x_header: str | None = typed(
        None, Message("Header of x"), Message("The header of the x file of a pair, alone."), _header
    )
    y_header: str | None = typed(
        None, Message("Header of y"), Message("The header of the y file of a pair, alone."), _header
    )
    orientation: str | None = chosen(
        None,
        Message("Points run"),
        Message("Down, each line is a point. Across, each line is a variable, as textbooks print them."),
        {"down": Message("Down"), "across": Message("Across")},
    )
    dates: str | None = chosen(
        None,
        Message("Dates"),
        Message("How to read 01/02/26, and whether 10.2023 is a month."),
        {
            "day-first": Message("Day first"),
            "month-first": Message("Month first"),
            "year-first": Message("Year first"),
            "none": Message("Not dates"),
        },
    )
    century: int | None = typed(
        None,
        Message("Century starts"),
        Message("The earliest year that two digits can mean, such as 1950."),
        parsing.whole(1000, 9000),
    )
    encoding: str | None = typed(None, Message("Encoding"), Message("Such as utf-8, gb18030 or cp1252."))


@dataclass(frozen=True, kw_only=True)
class Selection(Declared):
    """What `select` takes, as keywords."""

    target: str | None = typed(None, Message("Target (y)"), Message("The column to predict."))
    features: tuple[str, ...] | None = typed(
        None, Message("Features (x)"), Message("The columns to predict it from."), parsing.names
    )
    leave_out: tuple[int, ...] | None = typed(
        None, Message("Leave out"), Message("Lines to leave out of the fit, such as 3,7-9."), _lines
    )
    put_back: tuple[int, ...] | None = typed(
        None,
        Message("Put back"),
        Message("Lines to use although they look like summaries of other rows."),
        _lines,
    )
