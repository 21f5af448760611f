"""The one way to ask. Any step may raise a doubt, and only one that changes the fit becomes a question."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from descent_lab.messages import Message, Refusal, _
from descent_lab.parsing import as_typed
from descent_lab.settings import public_name


@dataclass(frozen=True)
class Reading:
    label: Message
    changes: Mapping[str, Any]  # the settings that choose it
    rows: Sequence[Sequence[str]] = ()  # the names and a few rows, each after its line, once it was tried


@dataclass(frozen=True)
class Doubt:
    prompt: Message
    readings: tuple[Reading, ...]  # the first is the one that was taken meanwhile
    line: int = 0  # where to look, if not at the top

    @property
    def lines(self) -> tuple[int, ...]:
        """Those that it is about, if it is a doubt about rows."""
        return tuple(self.readings[0].changes.get("put_back", ()))


def doubt_about_rows(prompt: Message, lines: tuple[int, ...]) -> Doubt:
    readings = (
        Reading(Message("Use as data"), {"put_back": lines}),
        Reading(Message("Leave out"), {"leave_out": lines}),
    )
    return Doubt(prompt, readings, lines[-1])


def _as_flag(name: str, value: object) -> str:
    return f"--{public_name(name)} {shlex.quote(as_typed(value))}"


class Question(Refusal):
    """Several readings fit the cells, and give different fits."""

    def __init__(self, prompt: Message, readings: Sequence[Reading]) -> None:
        Exception.__init__(self, prompt)
        self.prompt, self.readings = prompt, tuple(readings)

    def spelled(self, spell: Callable[[str, Any], str]) -> str:
        """One line, in which `spell` writes each setting from its name and value."""
        choices = [
            _(
                "{reading}: {settings}",
                reading=reading.label,
                settings=" ".join(spell(name, value) for name, value in reading.changes.items()),
            )
            for reading in self.readings
        ]
        return f"{self.prompt} {' | '.join(choices)}"

    def __str__(self) -> str:
        return self.spelled(_as_flag)
