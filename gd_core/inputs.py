"""Turn what a caller passes into checked numbers, arrays and options."""

import math
from enum import StrEnum
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from gd_core.arrays import Floats
from gd_core.errors import Fault, InputError

_Option = TypeVar("_Option", bound=StrEnum)


def option(kind: type[_Option], value: str, name: str) -> _Option:
    try:
        return kind(value)
    except ValueError:
        choices = [choice.value for choice in kind]
        raise InputError(Fault.UNKNOWN_OPTION, name=name, value=value, choices=choices) from None


def positive(value: Any, name: str) -> float:
    if not (isinstance(value, Real) and 0 < float(value) < math.inf):
        raise InputError(Fault.NOT_POSITIVE, name=name, value=value)
    return float(value)


def count(value: Any, name: str, least: int) -> int:
    """A whole number. A float such as 1e6 will do."""
    number: Any = value
    if not (isinstance(value, Real) and least <= number < math.inf and number == int(number)):
        raise InputError(Fault.NOT_A_COUNT, name=name, value=value, least=least)
    return int(number)


def numbers(values: Any, name: str) -> Floats:
    """`values` as float64, not copied if they already are."""
    try:
        if not np.iscomplexobj(values):
            return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(Fault.NOT_NUMERIC, name=name)


def table(X: Any, y: Any) -> tuple[Floats, Floats]:
    """X as (rows, columns) and y as (rows,): a y of shape (rows, 1) would broadcast to a square."""
    columns, target = numbers(X, "X"), numbers(y, "y")
    if columns.ndim not in (1, 2):
        raise InputError(Fault.BAD_SHAPE, name="X", shape=columns.shape)
    if target.ndim == 0 or target.shape[1:] not in ((), (1,)):
        raise InputError(Fault.BAD_SHAPE, name="y", shape=target.shape)
    if len(columns) != len(target):
        raise InputError(Fault.UNEQUAL_ROWS, x_rows=len(columns), y_rows=len(target))
    if not len(target):
        raise InputError(Fault.NO_ROWS)
    return columns if columns.ndim == 2 else columns[:, None], target.reshape(-1)


def require_finite(values: Floats, name: str) -> None:
    bad = np.argwhere(~np.isfinite(values))
    if len(bad):
        raise InputError(Fault.NOT_FINITE, name=name, row=int(bad[0, 0]))
