"""The settings that turn a file into a table, and a table into a data set."""

from dataclasses import dataclass

from descent_lab import parsing
from descent_lab.messages import Message
from descent_lab.settings.declaring import Declared, typed


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Declared):
    """What `read_table` takes. None leaves a choice to the reader."""

    separator: str | None = typed(
        None,
        Message("Separator"),
        Message("What parts the columns: comma, semicolon, tab, pipe, fullwidth-comma or spaces."),
    )
    decimal: str | None = typed(None, Message("Decimal mark"), Message("point (1.5) or comma (1,5)."))
    header: str | None = typed(
        None, Message("Header"), Message("yes, no, or the number of the line that names the columns.")
    )
    encoding: str | None = typed(None, Message("Encoding"), Message("Such as utf-8, gb18030 or cp1252."))
    sheet: str | None = typed(None, Message("Sheet"), Message("A workbook's sheet, by name or position."))
    dates: str | None = typed(
        None, Message("Dates"), Message("How to read 01/02/2026: day-first or month-first.")
    )


@dataclass(frozen=True, kw_only=True)
class Selection(Declared):
    """What `select` takes, as keywords."""

    target: str | None = typed(None, Message("Target (y)"), Message("The column to predict."))
    features: tuple[str, ...] | None = typed(
        None, Message("Features (x)"), Message("The columns to predict it from."), parsing.names
    )
