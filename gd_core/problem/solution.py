"""The cost as a few stand-in rows, and its exact minimum, with or without a penalty."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gd_core.arrays import EPS, Floats, column_norms
from gd_core.errors import Fault, InputError
from gd_core.problem.compression import Compression
from gd_core.problem.rank import span_of
from gd_core.problem.scaling import Scaling

_CANCELLING = 1e6  # the size of the terms of a fit, over that of their sum
_ROUNDING = 64 * EPS  # what the steps of a run may have added to each entry of θ


@dataclass(frozen=True, eq=False)
class Minimum:
    """Σe² + penalty = ‖factor·θ − target‖² + error_sum, at every θ."""

    factor: Floats
    target: Floats
    error_sum: float
    theta: Floats
    weights: Floats  # the same fit, on the compression's basis
    flat_directions: Floats  # orthonormal columns along which θ changes nothing

    @cached_property
    def _terms(self) -> Floats:
        """How much each θ adds to the predictions at the minimum."""
        return column_norms(self.factor) * np.abs(self.theta)

    @cached_property
    def cancels(self) -> bool:
        return bool(self._terms.sum() > _CANCELLING * column_norms(self.target))

    def apply(self, matrix: Floats, at_minimum: Floats, thetas: Floats) -> Floats:
        """matrix·θ, given its value at the minimum.

        Where the minimum's terms cancel, or columns are dependent, no θ in float64 may be near enough to
        give that value. So θ is split into a multiple of the minimum, whose product is known, and a rest that
        counts only if it is more than rounding.
        """
        if not (self.cancels or self.flat_directions.size) or not self._terms.any():
            return thetas @ matrix.T
        largest = int(self._terms.argmax())
        share = thetas[..., largest, None] / self.theta[largest]
        rest = thetas - share * self.theta
        rest[np.abs(rest) <= _ROUNDING * np.abs(thetas)] = 0
        return np.asarray(share * at_minimum + rest @ matrix.T)


class Solver:
    """One scaling of compressed rows, solved by orthogonal factors and never through XᵀX."""

    def __init__(self, summary: Compression, scaling: Scaling) -> None:
        self.scaling, self._intercept = scaling, summary.intercept
        used = slice(0 if summary.intercept else 1, None)  # the part of [1 features] that θ covers
        basis = summary.basis[:, used]
        span = span_of(basis, summary.noise[used])
        if not len(span.directions):
            raise InputError(Fault.NOTHING_TO_FIT)
        self.dependent = tuple(index - summary.intercept for index in span.dependent)

        spread = np.append(1.0, scaling.spread)
        to_weights = summary.from_features.copy()
        to_weights[0, 1:] -= scaling.centre
        to_weights /= spread
        to_theta = summary.to_features * spread[:, None]
        to_theta[0, 1:] = -to_weights[0, 1:] @ to_theta[1:, 1:]
        to_theta = to_theta[used, used]
        self.to_weights: Floats = to_weights[:, used]  # from θ to weights on the basis

        # With an intercept, solve for y less its shift: a large offset then costs no digits.
        self._y_shift = summary.y_shift * summary.intercept
        target = summary.target if summary.intercept else summary.unshifted_target
        self._parts = span.directions @ target
        weights = np.column_stack([span.inverse @ self._parts, span.inverse])
        weights[0, 0] += self._y_shift
        flat_directions = span.null
        if span.dependent:
            flat_directions, lengths = np.linalg.qr(to_theta @ span.null)
            along = flat_directions.T @ to_theta @ weights
            weights -= span.null @ np.linalg.solve(lengths, along)  # leaves the θ of least norm

        padded = weights if summary.intercept else np.vstack([np.zeros(weights.shape[1]), weights])
        self.inverse: Floats = padded[:, 1:]  # from the stand-in rows' predictions to weights
        self.unpenalised = Minimum(
            factor=span.directions @ basis @ to_weights[used, used],
            target=span.directions @ summary.unshifted_target,
            error_sum=float(np.sum((target - self._parts @ span.directions) ** 2)),
            theta=to_theta @ weights[:, 0],
            weights=padded[:, 0],
            flat_directions=flat_directions,
        )

    def minimum(self, ridge: float) -> Minimum:
        """A penalty is more rows: one for each θ but the intercept, which predicts √λ·θ and should give 0."""
        plain = self.unpenalised
        if not ridge:
            return plain
        height, size = plain.factor.shape
        penalty_rows = ridge**0.5 * np.eye(size)[int(self._intercept) :]
        rotation, factor = np.linalg.qr(np.vstack([plain.factor, penalty_rows]))
        parts = self._parts @ rotation[:height]
        errors = rotation @ parts
        theta, weights = np.linalg.solve(factor, parts), self.inverse @ errors[:height]
        errors[:height] -= self._parts
        theta[0] += self._y_shift
        weights[0] += self._y_shift
        return Minimum(
            factor=np.asarray(factor),
            target=plain.target @ rotation[:height],
            error_sum=plain.error_sum + float(errors @ errors),
            theta=theta,
            weights=weights,
            flat_directions=np.zeros((size, 0)),
        )
