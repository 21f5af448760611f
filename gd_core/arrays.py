"""Array types, and two helpers that every part of the core uses."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

# Past this a sum of squares counts as overflowed. The margin keeps what is derived from it finite too.
HUGE = 1e300

# A decorator. Divergence is a result here, and not an accident to warn of.
allow_overflow = np.errstate(all="ignore")


def column_norms(matrix: Floats) -> Floats:
    """The length of each column, without squaring, so that very small and very large ones survive."""
    norms: Floats = np.hypot.reduce(matrix, axis=0, initial=0.0)
    return norms
