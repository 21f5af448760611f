"""The usual races. A racer is a few settings laid over the visitor's own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import gd_core as gd
from descent_lab.messages import Message
from descent_lab.settings import Settings
from descent_lab.teaching.sweeps import USUAL_HOLDOUT
from gd_core.advice.validation import ridge_curve, ridge_ladder
from gd_core.problem.holdout import FEWEST_TRAINING_ROWS

FEWEST_RACERS, MOST_RACERS = 2, 6
USUAL_MINI_BATCH = 32
Racer = dict[str, Any]

OWN_SETTINGS = ("rule", "batch_size", "learning_rate", "epochs", "scale", "degree", "ridge")
AUTOMATIC: Racer = {"rule": "plain", "batch_size": None, "learning_rate": None, "epochs": None}
"""Every racer starts from this, so that only the thing being compared differs."""

GLIDE: Racer = {"rule": "newton", "learning_rate": 0.2}
"""Goes straight to the best fit, however narrow the valley, and slowly enough to watch."""


def settings_of(racer: Racer, shared: Settings) -> Settings:
    """The racer's settings over the shared ones, less those that cannot apply to it."""
    settings = shared.changed(AUTOMATIC | racer)
    if settings.degree != shared.degree:
        settings = settings.reset(["start"])
    return settings.reset(["update"]) if gd.RULES[settings.rule].uses_curvature else settings


def mini_batch_size(rows: int) -> int:
    """The usual size, or less if that would leave only a few batches."""
    return max(2, min(USUAL_MINI_BATCH, rows // 5))


def share_of_limit(problem: gd.LeastSquares, share: float) -> float:
    """A round rate near this share of the largest at which plain batch descent converges."""
    limit = gd.rate_limit(problem, gd.fit(problem, epochs=0).plan)
    assert limit is not None
    return float(f"{share * limit:.2g}")


def _penalties(problem: gd.LeastSquares) -> list[Racer]:
    """None, one that tames the gentle directions of the bowl, and one that rivals its steepest."""
    ridges = ridge_ladder(problem)
    mild, heavy = ridges[len(ridges) // 2], ridges[-len(ridges) // 8]
    if problem.held_out:
        mild = ridge_curve(problem, ridges[ridges < heavy]).best
    return [GLIDE | {"ridge": float(ridge)} for ridge in (0, mild, heavy)]


@dataclass(frozen=True)
class Race:
    title: Message
    racers: Callable[[gd.LeastSquares], list[Racer]]
    clock: str = "steps"
    needs_held_out_rows: bool = False

    def shared(self, settings: Settings, rows: int) -> Settings:
        """The visitor's settings. On training rows alone the richest model always wins, so hold some out."""
        if self.needs_held_out_rows and not settings.holdout and rows > FEWEST_TRAINING_ROWS:
            return settings.changed({"holdout": USUAL_HOLDOUT})
        return settings


# The keys appear in links, so they never change.
RACES = {
    "batches": Race(
        Message("Batch, mini-batch, SGD"),
        lambda problem: [{"batch_size": size} for size in (None, mini_batch_size(problem.rows), 1)],
        clock="epochs",
    ),
    "rates": Race(
        Message("Three rates"),
        lambda problem: [{"learning_rate": share_of_limit(problem, share)} for share in (0.02, 0.25, 0.9)],
    ),
    "scaling": Race(Message("Raw and scaled"), lambda _problem: [{"scale": "none"}, {"scale": "standard"}]),
    "rules": Race(
        Message("Four rules"),
        lambda _problem: [{"rule": rule} for rule in ("plain", "momentum", "adam", "newton")],
    ),
    "adaptive": Race(
        Message("Adaptive rules"),
        lambda _problem: [{"rule": name} for name, rule in gd.RULES.items() if rule.adaptive],
    ),
    "degrees": Race(
        Message("Three degrees"),
        lambda _problem: [GLIDE | {"degree": d} for d in (1, 3, 9)],
        needs_held_out_rows=True,
    ),
    "penalties": Race(Message("Three penalties"), _penalties, needs_held_out_rows=True),
}
