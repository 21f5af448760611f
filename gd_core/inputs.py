"""Turn what a caller passes into checked numbers, arrays and options."""

import math
from enum import StrEnum
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from gd_core.arrays import Floats
from gd_core.errors import Fault, InputError

_Option = TypeVar("_Option", bound=StrEnum)
_MOST_RIDGE = 1e100  # leaves room to square what it multiplies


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


def share(value: Any, name: str) -> float:
    if not (isinstance(value, Real) and 0 <= float(value) < 1):
        raise InputError(Fault.NOT_A_SHARE, name=name, value=value)
    return float(value)


def ridge(value: Any) -> float:
    if not (isinstance(value, Real) and 0 <= float(value) <= _MOST_RIDGE):
        raise InputError(Fault.BAD_RIDGE, value=value, most=_MOST_RIDGE)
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


def rows_of(values: Any, width: int) -> Floats:
    """Rows of this many columns. Flat values are one column, or else one row."""
    columns = numbers(values, "X")
    if columns.ndim < 2:
        columns = columns.reshape((-1, 1) if width == 1 else (1, -1))
    if columns.shape[1:] != (width,):
        raise InputError(Fault.WRONG_COLUMNS, expected=width, got=columns.shape[-1])
    return columns


def thetas(values: Any, size: int) -> Floats:
    """One θ, or any array of them along the last axis. A column is one θ."""
    theta = numbers(values, "theta")
    if theta.shape[-1:] == (size,):
        return theta
    if theta.shape == (size, 1) or (size == 1 and theta.ndim == 0):
        return theta.reshape(size)
    raise InputError(Fault.BAD_SHAPE, name="theta", shape=theta.shape)


def require_finite(values: Floats, name: str) -> None:
    finite = np.isfinite(values)
    if not finite.all():
        raise InputError(Fault.NOT_FINITE, name=name, row=int(np.argwhere(~finite)[0, 0]))
