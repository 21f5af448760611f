"""Whether the exact solution has learnt the noise, judged by its error on rows that it did not see.

Those are the held-out rows, or else each training row in turn, as if it had been left out.
"""

from dataclasses import dataclass

import numpy as np

from gd_core.advice.validation import ridge_ladder
from gd_core.arrays import Floats, allow_overflow
from gd_core.problem.closeness import converged_excess
from gd_core.problem.least_squares import LeastSquares
from gd_core.problem.model import powers

# Each of these is a ratio of mean squared errors.
_SUSPECT = 3  # unseen rows over training rows
_LUCK_OF_ONE_ROW = 10  # added to that, divided by the number of held-out rows
_WORTH_CHANGING = 2  # this model over a simpler one, on unseen rows
_AS_GOOD = 1.1
_SPARE_ROWS = 200  # past twice the parameters: with more, there is too much data to learn by heart


@dataclass(frozen=True)
class Overfit:
    training_error: float  # both are mean squared errors
    unseen_error: float  # inf where the other rows leave a row's prediction open
    held_out: bool
    degrees: list[int]  # lower ones that do much better on unseen rows, the best first
    ridges: list[float]  # larger ones that do


def meets_every_row(problem: LeastSquares) -> bool:
    """Whether the fit would pass through the training rows, whatever their y."""
    return not problem.ridge and problem.size - len(problem.dependent) >= problem.rows


@allow_overflow
def find_overfit(problem: LeastSquares) -> Overfit | None:
    """None unless unseen rows fare far worse than training rows, and a simpler model does far better."""
    if problem.size <= 2 or not 2 < problem.rows <= 2 * problem.size + _SPARE_ROWS:
        return None
    training = problem.score(problem.exact).rmse ** 2
    noticeable = max(training, converged_excess(problem) / problem.rows)
    if problem.held_out is not None:
        luck = _LUCK_OF_ONE_ROW / len(problem.held_out.y)
        if overfit := _against_simpler(problem, training, (_SUSPECT + luck) * noticeable, held_out=True):
            return overfit
        if problem.held_out.score(problem.exact).rmse ** 2 < _SUSPECT * noticeable:
            return None
    return _against_simpler(problem, training, _SUSPECT * noticeable, held_out=False)


def _against_simpler(
    problem: LeastSquares, training: float, suspect: float, held_out: bool
) -> Overfit | None:
    def errors(degree: int, ridges: Floats) -> Floats:
        return _unseen_errors(problem, degree, ridges, held_out)

    own_ridge = np.array([problem.ridge])
    unseen = float(errors(problem.degree, own_ridge)[0])
    if unseen <= suspect:
        return None
    degrees, ridges = np.arange(1, problem.degree), ridge_ladder(problem)[::-1]
    ridges = ridges[ridges > problem.ridge]
    by_degree = np.array([errors(degree, own_ridge)[0] for degree in degrees.tolist()])
    as_good = 1 if held_out else _AS_GOOD  # on held-out rows, agree with a sweep about the best
    better_degrees = degrees[_best_first(by_degree, unseen, as_good)].tolist()
    better_ridges = ridges[_best_first(errors(problem.degree, ridges), unseen, as_good)].tolist()
    # A penalty that is as good as a penalty gets has done its job, even if fewer powers would do better.
    if better_ridges or (better_degrees and not problem.ridge):
        return Overfit(training, unseen, held_out, better_degrees, better_ridges)
    return None


def _best_first(errors: Floats, own: float, as_good: float) -> list[int]:
    """The models, given simplest first, that are worth changing to. Among the best, the simplest leads."""
    better = np.flatnonzero(errors < own / _WORTH_CHANGING).tolist()
    return sorted(better, key=lambda index: max(errors[index], as_good * errors.min()))


def _unseen_errors(problem: LeastSquares, degree: int, ridges: Floats, held_out: bool) -> Floats:
    """The mean squared error on unseen rows for each penalty, all from one SVD."""
    features, others = _features(problem, degree, penalised=bool(ridges.any()))
    centre, level = (features.mean(axis=0), problem.y.mean()) if problem.intercept else (0.0, 0.0)
    left, lengths, right = np.linalg.svd(features - centre, full_matrices=False)
    lengths = np.where(lengths > lengths[0] * 1e-13, lengths, 0.0)
    gains = np.nan_to_num(lengths / (lengths**2 + ridges[:, None]))
    weights = gains * (left.T @ (problem.y - level))
    if held_out:
        assert problem.held_out is not None
        errors = level + weights @ right @ (others - centre).T - problem.held_out.y
    else:
        # Leaving a row out divides its error by 1 − its leverage.
        slack = 1 - problem.intercept / problem.rows - (gains * lengths) @ left.T**2
        errors = np.where(slack > 1e-12, (level + (weights * lengths) @ left.T - problem.y) / slack, np.inf)
    return np.asarray(np.mean(errors**2, axis=1))


def _features(problem: LeastSquares, degree: int, penalised: bool) -> tuple[Floats, Floats]:
    """The powers up to `degree`, of the training rows and of the held-out rows."""
    columns = problem.X if problem.held_out is None else np.vstack([problem.X, problem.held_out.X])
    if penalised:  # the penalty depends on the scaling
        scaled = (powers(columns, problem.degree) - problem.scaling.centre) / problem.scaling.spread
        features = scaled.reshape(len(columns), -1, problem.degree)[:, :, :degree].reshape(len(columns), -1)
    else:  # any basis gives the same fit, so take one that keeps its digits
        columns = columns - problem.X.mean(axis=0) * problem.intercept
        features = powers(columns / np.fmax(np.abs(columns).max(axis=0), np.finfo(float).tiny), degree)
    return features[: problem.rows], features[problem.rows :]
