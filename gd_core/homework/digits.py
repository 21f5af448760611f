"""Numbers as someone typed them, each as precise as its last digit."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

import numpy as np

from gd_core.arrays import HUGE, Floats
from gd_core.errors import Fault, InputError

_ARITHMETIC = 1e-9  # two right programs may differ by this share, however many digits they print


@dataclass(frozen=True, eq=False)
class Typed:
    """A table of typed numbers: one row for each line."""

    values: Floats
    units: Floats  # of each one's last digit

    @classmethod
    def parse(cls, lines: Sequence[Sequence[str]]) -> "Typed":
        parsed = np.array([[_parse(token) for token in line] for line in lines])
        return cls(parsed[..., 0], parsed[..., 1])

    @property
    def _short(self) -> Any:
        """Which numbers have under three significant digits."""
        return np.abs(self.values) < 99.5 * self.units

    @property
    def few_digits(self) -> bool:
        """Whether a number other than 0 has under three significant digits, or all are 0."""
        return bool((self._short & (self.values != 0)).any() or not self.values.any())

    def like(self, values: Floats) -> "Typed":
        """These values, had they been typed to the same digits."""
        return Typed(np.round(values / self.units) * self.units, self.units)

    def matches(self, values: Floats, truncated: bool = False) -> Any:
        """For each line, whether `values` would print as it. Any overflow may print as nan or inf."""
        # A short number is never taken as cut off, or 0 would stand for 0.9.
        centres = self.values + np.copysign(self.units / 2, self.values) * (truncated & ~self._short)
        sizes = np.abs(values)
        slack = _ARITHMETIC * (sizes + 1e-4 * sizes.max(axis=-1, keepdims=True))
        close = np.abs(values - centres) <= self.units / 2 + slack
        overflowed = ~(np.abs(self.values) < HUGE * 1e-50).all(axis=-1)
        return np.where((sizes < HUGE).all(axis=-1), close.all(axis=-1), overflowed)


def _parse(token: str) -> tuple[float, float]:
    try:
        number = Decimal(str(token).strip().replace("−", "-"))
        value = float(number)
    except (InvalidOperation, ValueError):
        raise InputError(Fault.NOT_A_NUMBER, token=token) from None
    exponent = number.as_tuple().exponent
    return value, 10.0 ** min(max(exponent, -300), 300) if isinstance(exponent, int) else 1.0
