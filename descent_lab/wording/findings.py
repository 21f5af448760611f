"""The diagnosis in words, with the user's own numbers, and each fix as a change of settings."""

from typing import Any

import gd_core as gd
from descent_lab.experiment import Experiment
from descent_lab.messages import _, ngettext
from descent_lab.wording.numbers import brief

MOST_NAMES_LISTED = 6


def _percent(share: float) -> str:
    return f"{brief(100 * share, 2 if share < 0.985 else 3)}%"


def _still_needed(numbers: dict[str, Any]) -> str:
    if (steps := numbers["steps_needed"]) is None:
        return ""
    return " " + ngettext(
        "It needs about {steps} more step.", "It needs about {steps} more steps.", steps, steps=brief(steps)
    )


def _too_large(rate: float, limit: float | None) -> str:
    if limit is None:
        return _(
            "The rate {rate} is too large for this data: the steps overshoot by more and more.",
            rate=brief(rate, 6),
        )
    # Enough digits to tell the two apart.
    digits = next((digits for digits in range(3, 7) if brief(limit, digits) != brief(rate, digits)), 3)
    return _(
        "The rate {rate} is too large. It has to stay below {limit} for this data, or each step overshoots "
        "the minimum by more than the last.",
        rate=brief(rate, 6),
        limit=brief(limit, digits),
    )


def explain(finding: gd.Finding, experiment: Experiment) -> str:
    numbers = finding.numbers
    shown = {name: brief(value) for name, value in numbers.items() if isinstance(value, int | float)}
    match finding.cause:
        case gd.Cause.RATE_TOO_LARGE:
            return _too_large(numbers["rate"], numbers["limit"])
        case gd.Cause.ZIG_ZAG:
            return _(
                "The path zig-zags: the rate {rate} is at {share} of this data's limit, {limit}.",
                **shown | {"share": _percent(numbers["share"])},
            )
        case gd.Cause.RATE_TOO_SMALL:
            return _("The rate {rate} is small for this data.", **shown) + _still_needed(numbers)
        case gd.Cause.TOO_FEW_EPOCHS:
            return _("The epochs ran out on the way down.") + _still_needed(numbers)
        case gd.Cause.DECAYED_TOO_SOON:
            return _(
                "The schedule cut the rate from {rate} to {last_rate} before the run got there.", **shown
            )
        case gd.Cause.NARROW_VALLEY if numbers["scaled_condition"]:
            return _(
                "The valley is narrow: its condition number is {condition}. Scaling the features makes it "
                "{scaled_condition}.",
                **shown,
            )
        case gd.Cause.NARROW_VALLEY:
            return _(
                "The valley is narrow: its condition number is {condition}, because some features move "
                "almost together.",
                **shown,
            )
        case gd.Cause.NOISE_FLOOR if numbers["above_best"] is not None:
            return _(
                "Small batches disagree, so the run jitters on a noise floor, now {share} above the lowest "
                "cost.",
                share=_percent(numbers["above_best"]),
            )
        case gd.Cause.NOISE_FLOOR | gd.Cause.CIRCLING:
            return _("At this rate the run circles the minimum without settling.")
        case gd.Cause.OUT_OF_REACH:
            return _(
                "With a condition number of {condition}, this method cannot get there within the work limit. "
                "The exact solution stands beside the result.",
                **shown,
            )
        case gd.Cause.DEPENDENT_COLUMNS:
            names = [experiment.terms[index] for index in numbers["features"]]
            return _(
                "Dependent columns: {names}. The others already say all that these do, so many lines fit "
                "equally well. The exact solution is the one with the smallest θ.",
                names=", ".join(names[:MOST_NAMES_LISTED] + ["…"] * (len(names) > MOST_NAMES_LISTED)),
            )
        case gd.Cause.MORE_FEATURES_THAN_ROWS:
            return _(
                "There are more parameters ({parameters}) than rows ({rows}), so many solutions fit equally "
                "well, and say little about new data. The exact one shown has the smallest θ.",
                **shown,
            )


def _label(fix: gd.Fix) -> str:
    match fix.kind:
        case gd.Remedy.LOWER_RATE:
            return _("Lower the rate to {rate}", rate=brief(fix.changes["learning_rate"], 6))
        case gd.Remedy.RAISE_RATE:
            return _("Raise the rate to {rate}", rate=brief(fix.changes["learning_rate"], 6))
        case gd.Remedy.AUTOMATIC:
            return _("Choose the rate and epochs for me")
        case gd.Remedy.MORE_EPOCHS:
            return _("Run {epochs:,} epochs", epochs=fix.changes["epochs"])
        case gd.Remedy.SCALE:
            return _("Scale the features")
        case gd.Remedy.DECAY:
            return _("Let the rate decay")
        case gd.Remedy.LARGER_BATCH:
            return _("Use a larger batch")
        case gd.Remedy.NEWTON:
            return _("Use Newton's method")
        case gd.Remedy.DROP_FEATURES:
            return _("Leave them out")


def remedies(finding: gd.Finding, experiment: Experiment) -> list[tuple[str, dict[str, Any]]]:
    """Each fix's label, and the settings that it changes."""
    offered, dataset = [], experiment.dataset
    for fix in finding.fixes:
        changes = dict(fix.changes)
        if dropped := changes.pop("drop_features", None):
            # A text column goes only if all of its levels do.
            needed = {column for index, column in enumerate(dataset.feature_columns) if index not in dropped}
            if len(needed) == len(dataset.columns):
                continue
            changes["features"] = tuple(column for column in dataset.columns if column in needed)
        offered.append((_label(fix), changes))
    return offered
