"""Numbers as someone's code printed them, each as precise as its last digit."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.errors import Fault, InputError

ELIDED = "..."  # stands for a number that was not printed
_EXACT = 1e-8


class Precision(IntEnum):
    """How a program's numbers may differ from ours, the strictest first."""

    ROUNDED = 0
    CUT_OFF = 1
    LAST_DIGIT = 2  # for a loop whose own settings had to be solved for, from rounded numbers
    FLOAT32 = 3

    @property
    def overflow(self) -> float:
        """From this size on, a program may print nan or inf."""
        return 1e30 if self is Precision.FLOAT32 else 1e250


@dataclass(frozen=True, eq=False)
class Typed:
    """A table of printed numbers: one row for each line."""

    values: Floats
    units: Floats  # of each one's last digit; inf where it was elided

    @classmethod
    def parse(cls, lines: Sequence[Sequence[str]]) -> "Typed":
        tokens = [str(token) for line in lines for token in line]
        values, units = np.array(list(map(_parse, tokens))).T.reshape(2, len(lines), -1)
        # "0", and numpy's "2.", are as precise as their neighbours: the 0 of "0, 0.19" cannot be 0.4.
        stripped = np.reshape([token.endswith(".") for token in tokens], values.shape)
        borrows = (stripped | (values == 0)) & np.isfinite(units)
        neighbours = np.where(borrows | np.isinf(units), 0, units).max(axis=1, keepdims=True)
        units = np.where(borrows & (neighbours > 0), np.minimum(units, neighbours), units)
        if len(lines) == 1 < len(tokens) and all("e" in token for token in tokens):
            # numpy pads θ.round(2) with zeros to print it as [1.402e+01 3.930e+00 -1.000e-02].
            unpadded = [_parse(re.sub(r"(\d\.\d*?)0*e", r"\1e", token))[1] for token in tokens]
            units = np.maximum(units, np.reshape(unpadded, values.shape).min(axis=1, keepdims=True))
        bare_zeros = ((values == 0) & (units == 1)).all(axis=1, keepdims=True)
        return cls(values, np.where(bare_zeros, _EXACT, units))

    def __getitem__(self, lines: Any) -> "Typed":
        return Typed(self.values[lines], self.units[lines])

    def __len__(self) -> int:
        return len(self.values)

    @property
    def digits(self) -> Floats:
        """How many significant digits each number has: none for 0, nan and inf."""
        counts = np.where(np.isfinite(self.values), np.abs(self.values) / self.units, 0)
        return np.ceil(np.log10(np.round(counts) + 1))

    @property
    def finite(self) -> Any:
        """For each line, whether it is free of nan and inf."""
        return np.isfinite(self.values).all(axis=-1)

    @property
    def modest_lines(self) -> Ints:
        """Those that are far from an overflow."""
        return np.flatnonzero((np.abs(self.values) < Precision.ROUNDED.overflow).all(axis=1))

    def tolerance(self, slack: Any, precision: Precision) -> Any:
        return self.units * (1 if precision is Precision.LAST_DIGIT else 0.5) + slack

    def agree(self, values: Floats, slack: Any, precision: Precision) -> Any:
        """For each number, whether `values` would print as it. Among `values`, inf is any overflow."""
        centres = self.values
        if precision is Precision.CUT_OFF:  # never a short number, or 0 would stand for 0.9
            centres = centres + np.copysign(self.units / 2, centres) * (self.digits >= 3)
        close = np.abs(values - centres) <= self.tolerance(slack, precision)
        theirs_over = ~(np.abs(self.values) < Precision.ROUNDED.overflow).all(axis=-1, keepdims=True)
        if not theirs_over.any():
            return close & np.isfinite(values)
        ours = np.abs(values).max(axis=-1, keepdims=True)
        # Once one entry has overflowed, what the others hold depends on the order of the arithmetic.
        either_ended = np.isinf(ours) | ~self.finite[:, None]
        return np.where(either_ended, theirs_over & (ours >= precision.overflow), close)


def _parse(token: str) -> tuple[float, float]:
    """The value, and the unit of its last digit."""
    if token == ELIDED:
        return 0.0, math.inf
    text = token.strip().replace("−", "-").lower()
    try:
        value = float(text)
    except ValueError:
        raise InputError(Fault.NOT_A_NUMBER, token=token) from None
    if not math.isfinite(value):
        return value, 1.0
    mantissa, _, exponent = text.partition("e")
    decimals = len(mantissa.partition(".")[2])
    return value, 10.0 ** min(max(float(exponent or 0) - decimals, -300), 300)
