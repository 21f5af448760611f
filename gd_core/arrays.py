"""Array types, and the helpers that every part of the core uses."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

# Past this a sum of squares counts as overflowed. The margin keeps what is derived from it finite too.
HUGE = 1e300
EPS = float(np.finfo(np.float64).eps)
_BLOCK_CELLS = 32_768  # a block of this many numbers stays in cache

# A decorator. Divergence is a result here, and not an accident to warn of.
allow_overflow = np.errstate(all="ignore")


def row_blocks(rows: int, width: int) -> Iterator[slice]:
    height = max(_BLOCK_CELLS // max(width, 1), 8 * width)
    return (slice(first, first + height) for first in range(0, rows, height))


def column_norms(matrix: Floats) -> Floats:
    """The length of each column, without squaring, so that very small and very large ones survive."""
    norms: Floats = np.hypot.reduce(matrix, axis=0, initial=0.0)
    return norms
