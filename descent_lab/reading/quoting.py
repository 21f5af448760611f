"""A user's own text, made fit for a one-line message."""

from collections.abc import Sequence

_LONGEST_TEXT = 48
_LONGEST_LIST = 12


def brief(text: str) -> str:
    line = " ".join(text[: 4 * _LONGEST_TEXT].split())
    line = "".join(letter if letter.isprintable() else "�" for letter in line)
    return line if len(line) <= _LONGEST_TEXT else line[: _LONGEST_TEXT - 1] + "…"


def listed(texts: Sequence[str]) -> str:
    shown = [brief(text) for text in texts[:_LONGEST_LIST]]
    return ", ".join([*shown, "…"] if len(texts) > len(shown) else shown)
