"""The settings that Compare can sweep against held-out rows, and what loading a value changes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import gd_core as gd
from descent_lab import limits
from descent_lab.experiment import Experiment, Pipeline, Progress
from descent_lab.messages import Message, Refusal
from descent_lab.settings import Settings
from gd_core.advice.findings import Changes
from gd_core.advice.validation import ValidationCurve, ridge_curve, ridge_ladder, validation_curve
from gd_core.problem.holdout import FEWEST_TRAINING_ROWS

USUAL_HOLDOUT = 0.2
_USUAL_DEGREES = 12
_MOST_FACTORING = 5e9  # rows × parameters², for the highest degree: about a second
_ROW_COUNTS = 25

Solver = Callable[[list[float], Callable[[float], gd.LeastSquares], Progress | None], ValidationCurve]


@dataclass(frozen=True)
class Swept:
    title: Message
    axis: Message
    advice: Message
    values: Callable[[Experiment], list[float]]
    in_use: Callable[[Experiment], float]
    changes: Callable[[Experiment, float], Changes]
    """The settings that give the costs shown for one value."""
    solve: Solver = validation_curve
    logarithmic: bool = True
    has_best: bool = True

    def curve(self, experiment: Experiment, progress: Progress | None = None) -> ValidationCurve:
        if len(experiment.dataset.y) <= FEWEST_TRAINING_ROWS:
            raise Refusal("There are too few rows to hold any out. It takes at least three.")
        pipeline = Pipeline()

        def problem_at(value: float) -> gd.LeastSquares:
            return pipeline.problem(experiment.table, self.settings_at(experiment, value))

        return self.solve(self.values(experiment), problem_at, progress)

    def settings_at(self, experiment: Experiment, value: float) -> Settings:
        return experiment.settings.changed(self.changes(experiment, value))


def _held_out(experiment: Experiment) -> Changes:
    return {} if experiment.problem.held_out else {"holdout": USUAL_HOLDOUT}


def _degrees(experiment: Experiment) -> list[float]:
    rows, columns = experiment.dataset.X.shape
    affordable = max(2, int((_MOST_FACTORING / rows) ** 0.5 / columns))
    allowed = min(limits.MAX_DEGREE, limits.MAX_FEATURES // columns)
    return list(range(1, max(min(_USUAL_DEGREES, affordable, allowed), experiment.settings.degree) + 1))


def _row_counts(experiment: Experiment) -> list[float]:
    rows = len(experiment.dataset.y)
    most = rows - max(1, round(USUAL_HOLDOUT * rows))
    return list(np.unique(np.geomspace(FEWEST_TRAINING_ROWS, most, _ROW_COUNTS).round().astype(int)).tolist())


# The keys appear in links, so they never change.
SWEEPS = {
    "degree": Swept(
        Message("Degree"),
        Message("degree"),
        Message("More powers lower the training cost. Where the held-out cost rises, they fit noise."),
        _degrees,
        lambda experiment: experiment.settings.degree,
        lambda experiment, degree: _held_out(experiment) | {"degree": int(degree), "start": None},
        logarithmic=False,
    ),
    "ridge": Swept(
        Message("Ridge λ"),
        Message("ridge λ"),
        Message(
            "A larger λ can only raise the training cost. It pays for as long as the held-out cost falls."
        ),
        lambda experiment: ridge_ladder(experiment.problem).tolist(),
        lambda experiment: experiment.settings.ridge,
        lambda experiment, ridge: _held_out(experiment) | {"ridge": ridge},
        solve=lambda ridges, problem_at, _progress: ridge_curve(problem_at(0), np.array(ridges)),
    ),
    "rows": Swept(
        Message("Training rows"),
        Message("training rows"),
        Message(
            "The other rows are held out. While a gap remains between the two costs, more data would help."
        ),
        _row_counts,
        lambda experiment: experiment.problem.rows,
        lambda experiment, rows: {"holdout": len(experiment.dataset.y) - int(rows)},
        has_best=False,
    ),
}
