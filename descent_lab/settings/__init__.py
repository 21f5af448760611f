"""The one table of settings. Widgets, command-line flags, links and keywords are all made from it."""

from descent_lab.settings.reading import ReadOptions
from descent_lab.settings.table import (
    COLUMNS,
    DEFAULTS,
    DESCENT,
    READING,
    SETTINGS,
    Settings,
    choice_label,
    public_name,
)

__all__ = [
    "COLUMNS",
    "DEFAULTS",
    "DESCENT",
    "READING",
    "SETTINGS",
    "ReadOptions",
    "Settings",
    "choice_label",
    "public_name",
]
