"""Array types, and two helpers that every part of the core uses."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

# Past this a sum of squares counts as overflowed. The margin keeps what is derived from it finite too.
HUGE = 1e300

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def quietly(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Let `function` overflow without a warning: divergence is a result here, not an accident."""

    @wraps(function)
    def quiet(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        with np.errstate(all="ignore"):
            return function(*args, **kwargs)

    return quiet


def column_norms(matrix: Floats) -> Floats:
    """The length of each column, without squaring, so that very small and very large ones survive."""
    norms: Floats = np.hypot.reduce(matrix, axis=0, initial=0.0)
    return norms
