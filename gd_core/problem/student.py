"""Student's t distribution, for the 95% intervals of the exact solution."""

import math
from functools import lru_cache

import numpy as np

_NODES = 60
_DEVIATIONS = 12  # the density of the angle is below rounding past this many standard deviations
_NEWTON_STEPS = 12


@lru_cache(maxsize=64)
def t_quantile(coverage: float, freedom: int) -> float:
    """The t within ± which this share of the distribution lies.

    With t = √ν·tan φ, the angle φ has a density in proportion to cos(φ)^(ν − 1). That is smooth on a finite
    range for every ν, so Gauss–Legendre quadrature integrates it to rounding, and Newton's method inverts it.
    """
    nodes, weights = np.polynomial.legendre.leggauss(_NODES)

    def density(angles: np.ndarray) -> np.ndarray:
        return np.asarray(np.exp((1 - freedom) / 2 * np.log1p(np.tan(angles) ** 2)))

    def area(angle: float) -> float:
        return angle / 2 * float(weights @ density(angle / 2 * (nodes + 1)))

    goal = coverage * area(min(math.pi / 2, _DEVIATIONS / math.sqrt(freedom)))
    angle = 0.0
    for _ in range(_NEWTON_STEPS):
        angle += (goal - area(angle)) / float(density(np.array(angle)))
    return math.sqrt(freedom) * math.tan(angle)
