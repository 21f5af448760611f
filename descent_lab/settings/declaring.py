"""How a setting is declared: as a dataclass field that knows its words, and how to read its value."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from descent_lab import parsing
from descent_lab.messages import Message
from descent_lab.parsing import Parser


@dataclass(frozen=True)
class Setting:
    default: object
    label: Message
    help: Message
    parse: Parser
    choices: Mapping[str, Message]

    def read(self, given: object) -> Any:
        """Typed text or a Python value, as the setting's own type. None or a blank is the default."""
        if given is None or (isinstance(given, str) and not given.strip(" ")):
            return self.default
        return self.parse(parsing.as_typed(given), self.label)


def typed(default: object, label: Message, help: Message, parse: Parser = parsing.verbatim) -> Any:
    return field(default=default, metadata={"setting": Setting(default, label, help, parse, {})})


def chosen(
    default: object,
    label: Message,
    help: Message,
    choices: Mapping[str, Message],
    aliases: Mapping[str, str] | None = None,
) -> Any:
    """`aliases` are other spellings of the choices, such as ";" for "semicolon"."""
    setting = Setting(default, label, help, parsing.one_of(choices, aliases), choices)
    return field(default=default, metadata={"setting": setting})


@dataclass(frozen=True)
class Declared:
    """Every value is read on its way in, so that a field holds its own type or the input is refused."""

    def __post_init__(self) -> None:
        for name, setting in self.settings().items():
            if (given := getattr(self, name)) is not setting.default:
                object.__setattr__(self, name, setting.read(given))

    @classmethod
    def settings(cls) -> dict[str, Setting]:
        return {entry.name: entry.metadata["setting"] for entry in fields(cls)}
