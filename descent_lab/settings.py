"""The one table of settings. Widgets, command-line flags and links are all made from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from descent_lab import limits, parsing
from descent_lab.messages import Message
from descent_lab.parsing import Parser

# Whole numbers stay exact in a float, and so in a browser, up to here. The work limit comes far sooner.
_HUGE = 10**15


@dataclass(frozen=True)
class Setting:
    label: Message
    help: Message
    parse: Parser
    choices: Mapping[str, Message]


def _typed(default: object, label: Message, help: Message, parse: Parser = parsing.verbatim) -> Any:
    return field(default=default, metadata={"setting": Setting(label, help, parse, {})})


def _chosen(default: object, label: Message, help: Message, choices: Mapping[str, Message]) -> Any:
    setting = Setting(label, help, parsing.one_of(choices), choices)
    return field(default=default, metadata={"setting": setting})


@dataclass(frozen=True)
class Settings:
    """None means that the value is chosen from the data."""

    target: str | None = _typed(None, Message("Target (y)"), Message("The column to predict."))
    features: tuple[str, ...] | None = _typed(
        None, Message("Features (x)"), Message("The columns to predict it from."), parsing.names
    )
    learning_rate: float | None = _typed(
        None,
        Message("Learning rate"),
        Message("α: how far each step goes. Left out, a safe one is chosen from the data."),
        parsing.positive,
    )
    epochs: int | None = _typed(
        None,
        Message("Epochs"),
        Message("Passes over the rows. Left out, as many as it takes."),
        parsing.whole(0, _HUGE),
    )
    batch_size: int | None = _typed(
        None,
        Message("Batch size"),
        Message("Rows that each step sees: 1 is SGD. Left out, all of them."),
        parsing.whole(1, _HUGE),
    )
    scale: str = _chosen(
        "standard",
        Message("Feature scaling"),
        Message("Brings the features to one size before descent. Results stay in your own units."),
        {
            "standard": Message("Standardise (n)"),
            "standard-sample": Message("Standardise (n − 1)"),
            "minmax": Message("Min–max"),
            "none": Message("No scaling"),
        },
    )
    rule: str = _chosen(
        "plain",
        Message("Rule"),
        Message("How a step uses the gradient."),
        {
            "plain": Message("Plain"),
            "momentum": Message("Momentum"),
            "adam": Message("Adam"),
            "newton": Message("Newton"),
        },
    )
    start: tuple[float, ...] | None = _typed(
        None,
        Message("Start"),
        Message("The first θ, as the contours show it: θ0, θ1, … Left out, zeros."),
        parsing.numbers,
    )
    schedule: str | None = _chosen(
        None,
        Message("Schedule"),
        Message("How the learning rate falls. A rate that you give stays constant unless you choose one."),
        {
            "constant": Message("Constant"),
            "inverse-time": Message("Inverse time"),
            "step-decay": Message("Step decay"),
        },
    )
    half_life: float | None = _typed(
        None,
        Message("Half-life"),
        Message("Epochs until the schedule has halved the rate."),
        parsing.positive,
    )
    order: str = _chosen(
        "shuffle",
        Message("Row order"),
        Message("The order in which SGD and mini-batches meet the rows."),
        {"shuffle": Message("Shuffled each epoch"), "file": Message("As in the file")},
    )
    seed: int = _typed(
        0, Message("Seed"), Message("The same seed gives the same shuffle."), parsing.whole(0, _HUGE)
    )
    cost: str = _chosen(
        "half-mean",
        Message("Cost"),
        Message("Courses divide the squared errors in different ways, which rescales the gradient."),
        {
            "half-mean": Message("Half mean: Σe²/2m"),
            "mean": Message("Mean: Σe²/m"),
            "half-sum": Message("Half sum: Σe²/2"),
            "sum": Message("Sum: Σe²"),
        },
    )
    update: str = _chosen(
        "simultaneous",
        Message("Update"),
        Message("Sequential lets each θ see the ones just changed, as much tutorial code does by accident."),
        {"simultaneous": Message("Simultaneous"), "sequential": Message("Sequential")},
    )
    degree: int = _typed(
        1,
        Message("Degree"),
        Message("Adds the powers of each feature up to this one, to fit a curve."),
        parsing.whole(1, limits.MAX_DEGREE),
    )
    intercept: bool = _typed(
        True,
        Message("Intercept"),
        Message("Without θ0, the fit passes through the origin."),
        parsing.yes_or_no,
    )
    separator: str | None = _typed(
        None,
        Message("Separator"),
        Message("What parts the columns: comma, semicolon, tab, pipe, fullwidth-comma or spaces."),
    )
    decimal: str | None = _typed(None, Message("Decimal mark"), Message("point (1.5) or comma (1,5)."))
    header: str | None = _typed(
        None, Message("Header"), Message("yes, no, or the number of the line that names the columns.")
    )
    encoding: str | None = _typed(None, Message("Encoding"), Message("Such as utf-8, gb18030 or cp1252."))
    sheet: str | None = _typed(None, Message("Sheet"), Message("A workbook's sheet, by name or position."))
    dates: str | None = _typed(
        None, Message("Dates"), Message("How to read 01/02/2026: day-first or month-first.")
    )

    def with_text(self, texts: Mapping[str, str]) -> "Settings":
        """These settings, changed by typed values. An empty one goes back to its default."""
        return self.changed(
            {
                name: SETTINGS[name].parse(text, SETTINGS[name].label)
                if text.strip(" ")
                else getattr(DEFAULTS, name)
                for name, text in texts.items()
            }
        )

    def changed(self, values: Mapping[str, Any]) -> "Settings":
        return replace(self, **values)

    def as_text(self) -> dict[str, str]:
        """What differs from the defaults, as `with_text` reads it."""
        values = {name: getattr(self, name) for name in SETTINGS}
        return {
            name: parsing.as_typed(value)
            for name, value in values.items()
            if value != getattr(DEFAULTS, name)
        }

    def reset(self, names: tuple[str, ...]) -> "Settings":
        return self.changed({name: getattr(DEFAULTS, name) for name in names})


SETTINGS: dict[str, Setting] = {entry.name: entry.metadata["setting"] for entry in fields(Settings)}
DEFAULTS = Settings()

READING = ("separator", "decimal", "header", "encoding", "sheet", "dates")
COLUMNS = ("target", "features")
DESCENT = tuple(name for name in SETTINGS if name not in READING + COLUMNS)


def public_name(name: str) -> str:
    """A setting's name in a flag or a link."""
    return name.replace("_", "-")


def choice_label(name: str, value: str) -> str:
    return str(SETTINGS[name].choices[value])
