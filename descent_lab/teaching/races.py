"""The usual races. A racer is a few settings laid over the visitor's own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import gd_core as gd
from descent_lab.messages import Message

MOST_RACERS = 6
USUAL_MINI_BATCH = 32
Racer = dict[str, Any]

AUTOMATIC: Racer = {"rule": "plain", "batch_size": None, "learning_rate": None, "epochs": None}
"""Every racer starts from this, so that only the thing being compared differs."""


def mini_batch_size(rows: int) -> int:
    """The usual size, or less if that would leave only a few batches."""
    return max(2, min(USUAL_MINI_BATCH, rows // 5))


def share_of_limit(problem: gd.LeastSquares, share: float) -> float:
    """A round rate near this share of the largest at which plain batch descent converges."""
    limit = gd.rate_limit(problem, gd.fit(problem, epochs=0).plan)
    assert limit is not None
    return float(f"{share * limit:.2g}")


@dataclass(frozen=True)
class Race:
    title: Message
    racers: Callable[[gd.LeastSquares], list[Racer]]
    clock: str = "steps"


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
    "rules": Race(Message("Four rules"), lambda _problem: [{"rule": rule} for rule in gd.RULES]),
}
