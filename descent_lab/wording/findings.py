"""The diagnosis in words, with the user's own numbers, and each fix as a change of settings."""

import math
from typing import Any

import gd_core as gd
from descent_lab.experiment import Experiment
from descent_lab.messages import _, ngettext
from descent_lab.settings import Settings
from descent_lab.wording.numbers import brief, percent, readable
from gd_core.advice.diagnosis import NARROW

MOST_NAMES_LISTED = 6
_EXACT = ("rate", "rows", "parameters")  # numbers that stand elsewhere on the page too
_ALL_IN_THEIR_NAME = (gd.Remedy.AUTOMATIC, gd.Remedy.MORE_EPOCHS, gd.Remedy.NEWTON)


def _still_needed(numbers: dict[str, Any]) -> str:
    if (steps := numbers["steps_needed"]) is None:
        return ""
    return " " + ngettext("It needs {count:,} more step.", "It needs {count:,} more steps.", steps)


def _too_large(rate: float, limit: float | None) -> str:
    if limit is None:
        return _(
            "The rate {rate} is too large for this data: the steps overshoot by more and more.",
            rate=brief(rate, 6),
        )
    if math.isclose(rate, limit):
        return _(
            "The rate {rate} is exactly this data's limit: the path jumps across the minimum for ever, and "
            "gets no closer.",
            rate=brief(rate, 6),
        )
    # Enough digits to tell the two apart.
    digits = next((digits for digits in range(3, 12) if brief(limit, digits) != brief(rate, digits)), 3)
    return _(
        "The rate {rate} is too large. It has to stay below {limit} for this data, or each step overshoots "
        "the minimum by more than the last.",
        rate=brief(rate, max(digits, 6)),
        limit=brief(limit, digits),
    )


def _overfitting(numbers: dict[str, Any]) -> str:
    training, unseen = readable(numbers["training_rmse"]), readable(numbers["unseen_rmse"])
    if numbers["held_out"]:
        return _(
            "The best fit follows the noise: its RMSE is {training} on the training rows, but {unseen} on "
            "the held-out rows.",
            training=training,
            unseen=unseen,
        )
    if math.isinf(numbers["unseen_rmse"]):
        return _("The best fit follows the noise: it bends to meet some rows, wherever they lie.")
    return _(
        "The best fit follows the noise: its RMSE is {training} on the rows that it has seen, but {unseen} "
        "when each row is predicted from the others.",
        training=training,
        unseen=unseen,
    )


def explain(finding: gd.Finding, experiment: Experiment) -> str:
    numbers = finding.numbers
    shown = {
        name: brief(value, 6 if name in _EXACT else 3)
        for name, value in numbers.items()
        if isinstance(value, int | float)
    }
    match finding.cause:
        case gd.Cause.RATE_TOO_LARGE:
            return _too_large(numbers["rate"], numbers["limit"])
        case gd.Cause.ZIG_ZAG:
            return _(
                "The path zig-zags: the rate {rate} is at {share} of this data's limit, {limit}.",
                **shown | {"share": percent(numbers["share"])},
            )
        case gd.Cause.RATE_TOO_SMALL:
            return _("The rate {rate} is small for this data.", **shown) + _still_needed(numbers)
        case gd.Cause.TOO_FEW_EPOCHS:
            return _("The epochs ran out on the way down.") + _still_needed(numbers)
        case gd.Cause.NEAR_ENOUGH:
            return _(
                "Small batches take very long to converge, so the automatic run stops {share} above the "
                "lowest cost.",
                share=percent(numbers["above_best"]),
            )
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
                share=percent(numbers["above_best"]),
            )
        case gd.Cause.NOISE_FLOOR | gd.Cause.CIRCLING:
            return _("At this rate the run circles the minimum without settling.")
        case gd.Cause.OUT_OF_REACH if numbers["condition"] >= NARROW:
            return _(
                "With a condition number of {condition}, this method would take too long to get there. "
                "The exact solution stands beside the result.",
                **shown,
            )
        case gd.Cause.OUT_OF_REACH:
            return _(
                "This method would take too long to get there. The exact solution stands beside the result."
            )
        case gd.Cause.OVERFITTING:
            return _overfitting(numbers)
        case gd.Cause.TOO_FEW_ROWS:
            return _(
                "There are as many parameters as rows ({rows}), so the best fit passes through every row, "
                "wherever they lie. That says nothing about new data.",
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


def _label(fix: gd.Fix, settings: Settings) -> str:
    """It says so when the fix also takes away a rate or epochs that the visitor typed."""
    remedy = _remedy(fix)
    if fix.kind in _ALL_IN_THEIR_NAME:
        return remedy
    if "rule" in fix.changes:
        return _("{remedy}, with Newton's method", remedy=remedy)
    cleared = {name for name, value in fix.changes.items() if value is None} & settings.as_text().keys()
    if cleared >= {"learning_rate", "epochs"}:
        return _("{remedy}, with automatic rate and epochs", remedy=remedy)
    if "learning_rate" in cleared:
        return _("{remedy}, with an automatic rate", remedy=remedy)
    return _("{remedy}, with automatic epochs", remedy=remedy) if "epochs" in cleared else remedy


def _remedy(fix: gd.Fix) -> str:
    changes = fix.changes
    match fix.kind:
        case gd.Remedy.LOWER_RATE:
            return _("Lower the rate to {rate}", rate=brief(changes["learning_rate"], 6))
        case gd.Remedy.RAISE_RATE:
            return _("Raise the rate to {rate}", rate=brief(changes["learning_rate"], 6))
        case gd.Remedy.CONSTANT_RATE:
            return _("Keep the rate constant")
        case gd.Remedy.AUTOMATIC:
            return _("Choose the rate and epochs for me")
        case gd.Remedy.MORE_EPOCHS if changes["epochs"] is None:
            return _("Run as many epochs as it takes")
        case gd.Remedy.MORE_EPOCHS:
            return ngettext("Run {count:,} epoch", "Run {count:,} epochs", changes["epochs"])
        case gd.Remedy.SCALE:
            return _("Scale the features")
        case gd.Remedy.DECAY:
            return _("Let the rate decay")
        case gd.Remedy.LARGER_BATCH if changes["batch_size"] is None:
            return _("Use all the rows in each step")
        case gd.Remedy.LARGER_BATCH:
            return _("Use a larger batch")
        case gd.Remedy.NEWTON:
            return _("Use Newton's method")
        case gd.Remedy.DROP_FEATURES:
            return _("Leave them out")
        case gd.Remedy.LOWER_DEGREE:
            return _("Lower the degree to {degree}", degree=changes["degree"])
        case gd.Remedy.RIDGE:
            return _("Set ridge λ to {ridge}", ridge=brief(changes["ridge"], 6))


def remedies(finding: gd.Finding, experiment: Experiment) -> list[tuple[str, dict[str, Any]]]:
    """Each fix's label, and the settings that it changes."""
    offered, dataset = [], experiment.dataset
    for fix in finding.fixes:
        changes = dict(fix.changes)
        if dropped := changes.pop("drop_features", None):
            # A text column goes only with all of its levels. Anything else is not the fix that was tried.
            needed = {column for index, column in enumerate(dataset.feature_columns) if index not in dropped}
            if any(dataset.feature_columns[index] in needed for index in dropped):
                continue
            changes["features"] = tuple(column for column in dataset.columns if column in needed)
        offered.append((_label(fix, experiment.settings), changes))
    return offered
