"""What the reader is given: files, and names that a user has typed."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from descent_lab.reading.quoting import brief

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes = field(repr=False)

    @property
    def label(self) -> str:
        """The name for messages, without its folders."""
        return brief(self.name.replace("\\", "/").rpartition("/")[2])

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith((ZIP, OLD_EXCEL))


def position(text: str) -> int | None:
    """The whole number that was typed, if it is one."""
    return int(text) if text.strip().isdecimal() and len(text) < 12 else None


def find_name(wanted: str, names: Sequence[str]) -> int | None:
    """The index of a name typed exactly, else loosely, else as a position from 1, else without its unit."""
    if wanted in names:
        return names.index(wanted)
    loose, *loose_names = (
        unicodedata.normalize("NFKC", name).strip().lstrip("# ").casefold() for name in (wanted, *names)
    )
    if loose in loose_names:
        return loose_names.index(loose)
    place = position(wanted)
    if place and place <= len(names):
        return place - 1
    bare = [re.sub(r" ?\([^()]*\)$", "", name) for name in loose_names]
    return bare.index(loose) if bare.count(loose) == 1 else None
