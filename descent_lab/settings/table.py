"""The settings of the problem and of descent, joined with those of reading."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from descent_lab import limits, parsing
from descent_lab.messages import Message, Refusal
from descent_lab.settings.declaring import chosen, typed
from descent_lab.settings.reading import ReadOptions, Selection

# Whole numbers stay exact in a float, and so in a browser, up to here. The work limit comes far sooner.
_HUGE = 10**15


@dataclass(frozen=True, kw_only=True)
class Settings(ReadOptions, Selection):
    """None means that the value is chosen from the data."""

    learning_rate: float | None = typed(
        None,
        Message("Learning rate"),
        Message("α: how far each step goes. Left out, a safe one is chosen from the data."),
        parsing.positive,
    )
    epochs: int | None = typed(
        None,
        Message("Epochs"),
        Message("Passes over the rows. Left out, as many as it takes."),
        parsing.whole(0, _HUGE),
    )
    batch_size: int | None = typed(
        None,
        Message("Batch size"),
        Message("Rows that each step sees: 1 is SGD. Left out, all of them."),
        parsing.whole(1, _HUGE),
    )
    scale: str = chosen(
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
    rule: str = chosen(
        "plain",
        Message("Rule"),
        Message("How a step uses the gradient."),
        {
            "plain": Message("Plain"),
            "momentum": Message("Momentum"),
            "adam": Message("Adam"),
            "adagrad": Message("AdaGrad"),
            "rmsprop": Message("RMSProp"),
            "newton": Message("Newton"),
        },
    )
    beta: float = typed(
        0.9,
        Message("β (memory)"),
        Message("The share of its memory that momentum, Adam or RMSProp keeps at each step."),
        parsing.below_one,
    )
    start: tuple[float, ...] | None = typed(
        None,
        Message("Start"),
        Message("The first θ, as the contours show it: θ0, θ1, … Left out, zeros."),
        parsing.numbers,
    )
    schedule: str | None = chosen(
        None,
        Message("Schedule"),
        Message("How the learning rate falls. A rate that you give stays constant unless you choose one."),
        {
            "constant": Message("Constant"),
            "inverse-time": Message("Inverse time"),
            "step-decay": Message("Step decay"),
        },
    )
    half_life: float | None = typed(
        None,
        Message("Half-life"),
        Message("Epochs until the schedule has halved the rate."),
        parsing.positive,
    )
    order: str | None = chosen(
        None,
        Message("Row order"),
        Message(
            "The order in which SGD and mini-batches meet the rows. Left out, they are shuffled, unless an "
            "automatic run would then take too long."
        ),
        {"shuffle": Message("Shuffled each epoch"), "file": Message("As in the file")},
    )
    seed: int = typed(
        0,
        Message("Seed"),
        Message("The same seed gives the same shuffle, and the same held-out rows."),
        parsing.whole(0, _HUGE),
    )
    cost: str = chosen(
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
    update: str = chosen(
        "simultaneous",
        Message("Update"),
        Message("Sequential lets each θ see the ones just changed, as much tutorial code does by accident."),
        {"simultaneous": Message("Simultaneous"), "sequential": Message("Sequential")},
    )
    degree: int = typed(
        1,
        Message("Degree"),
        Message("Adds the powers of each feature up to this one, to fit a curve."),
        parsing.whole(1, limits.MAX_DEGREE),
    )
    ridge: float = typed(
        0.0,
        Message("Ridge λ"),
        Message("Adds λ·Σθ² to the squared errors, which keeps the coefficients small. θ0 goes free."),
        parsing.not_negative,
    )
    holdout: float | None = typed(
        None,
        Message("Held-out rows"),
        Message("Rows kept out of the fit, to test it on: a count, or a share such as 0.2."),
        parsing.count_or_share,
    )
    holdout_from: str = chosen(
        "random",
        Message("Which rows to hold out"),
        Message("Take the last rows when the order means something, as in a time series."),
        {"random": Message("At random"), "end": Message("The last ones")},
    )
    intercept: bool = typed(
        True,
        Message("Intercept"),
        Message("Without θ0, the fit passes through the origin."),
        parsing.yes_or_no,
    )

    def changed(self, values: Mapping[str, object]) -> "Settings":
        """These settings with other values, as text or as Python's. None or a blank is the default."""
        if unknown := [name for name in values if name not in SETTINGS]:
            raise Refusal(
                "There is no setting “{name}”. Choose from {choices}.",
                name=unknown[0],
                choices=", ".join(SETTINGS),
            )
        given: dict[str, Any] = dict(values)
        return replace(self, **given)

    def reset(self, names: Iterable[str]) -> "Settings":
        return self.changed(dict.fromkeys(names))

    def part(self, names: Iterable[str]) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names}

    def as_text(self) -> dict[str, str]:
        """What differs from the defaults, as `changed` reads it back."""
        return {
            name: parsing.as_typed(value)
            for name, value in self.part(SETTINGS).items()
            if value != SETTINGS[name].default
        }


DEFAULTS = Settings()
READING = tuple(ReadOptions.settings())
COLUMNS = tuple(Selection.settings())
DESCENT = tuple(name for name in Settings.settings() if name not in READING + COLUMNS)
SETTINGS = {name: Settings.settings()[name] for name in COLUMNS + DESCENT + READING}


def public_name(name: str) -> str:
    """A setting's name in a flag or a link."""
    return name.replace("_", "-")


def choice_label(name: str, value: str) -> str:
    return str(SETTINGS[name].choices[value])
