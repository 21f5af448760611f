"""The gettext catalogue that every sentence passes through.

Messages are plain text, never markup: whoever puts one on a page escapes it whole, so that a
column name inside it stays text.
"""

import gettext
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from io import BytesIO
from pathlib import Path

LANGUAGES = {"en": "English", "zh": "中文"}
LOCALES = Path(__file__).parent / "locales"

# Each visitor's script runs in a thread of its own, and so has its own value.
language = ContextVar("language", default="en")


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Translate into one language for the length of a block."""
    token = language.set(code)
    try:
        yield
    finally:
        language.reset(token)


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    # Compiled on first use, since hosts run the app with no build step.
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = BytesIO()
    write_mo(compiled, read_po(BytesIO((LOCALES / f"{code}.po").read_bytes())))
    return gettext.GNUTranslations(BytesIO(compiled.getvalue()))


def _(text: str, /, **values: object) -> str:
    """Translate now, and fill in the {placeholders}."""
    return _catalogue(language.get()).gettext(text).format(**values)


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """Like `_`, in the form that suits {count}."""
    return _catalogue(language.get()).ngettext(singular, plural, count).format(count=count, **values)


class Message:
    """A sentence that is translated when it is shown, so that it can be cached or kept in a table."""

    def __init__(self, text: str, /, **values: object) -> None:
        self.text, self.values = text, values

    def __str__(self) -> str:
        return _(self.text, **self.values)


class Plural(Message):
    """A `Message` whose form depends on {count}."""

    def __init__(self, singular: str, plural: str, count: int, /, **values: object) -> None:
        super().__init__(singular, **values)
        self.plural, self.count = plural, count

    def __str__(self) -> str:
        return ngettext(self.text, self.plural, self.count, **self.values)


class Refusal(Exception):
    """Input that cannot be used. Its one line names the cause and the way out."""

    def __init__(self, text: str, /, **values: object) -> None:
        super().__init__(Message(text, **values))
