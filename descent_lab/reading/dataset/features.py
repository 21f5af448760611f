"""A picked column as one or more numeric features."""

from dataclasses import dataclass

import numpy as np

from descent_lab import limits
from descent_lab.messages import Refusal
from descent_lab.reading.arrays import Floats, Mask, cells_of, take
from descent_lab.reading.quoting import brief, listed
from descent_lab.reading.values.columns import Column, Kind
from descent_lab.reading.values.dates import SECONDS_A_DAY, parse_dates
from descent_lab.reading.values.numbers import parse_numbers


@dataclass(frozen=True)
class Encoder:
    """Turns a column's values into features, the same way for the table's rows and for typed ones."""

    name: str
    kind: Kind
    spelling: str | None
    origin: float = 0.0  # the earliest date
    levels: tuple[tuple[str, int], ...] = ()  # sorted, each with its value in the column

    @classmethod
    def fit(cls, column: Column, used: Mask) -> "Encoder":
        if column.levels is None:
            origin = float(column.values[used].min()) if column.kind is Kind.DATE else 0.0
            return cls(column.name, column.kind, column.spelling, origin)
        codes = np.flatnonzero(np.bincount(column.values[used].astype(np.int64)))
        if len(codes) - 1 > limits.MAX_FEATURES:
            raise Refusal(
                "“{column}” has {levels:,} different texts, and each would be a feature. The limit is "
                "{limit:,}. Leave it out of “features”.",
                column=brief(column.name),
                levels=len(codes),
                limit=limits.MAX_FEATURES,
            )
        levels = sorted(zip(take(column.levels, codes).to_pylist(), codes.tolist(), strict=True))
        return cls(column.name, column.kind, None, levels=tuple(levels))

    @property
    def features(self) -> list[str]:
        if self.kind is Kind.TEXT:
            return [f"{self.name} = {level}" for level, _ in self.levels[1:]]
        return [self.name]

    def encode(self, values: Floats) -> list[Floats | Mask]:
        if self.kind is Kind.TEXT:
            return [values == code for _, code in self.levels[1:]]
        return [(values - self.origin) / SECONDS_A_DAY if self.kind is Kind.DATE else values]

    def read(self, typed: str) -> float:
        """A typed value as the column would hold it."""
        typed, name = typed.strip(), brief(self.name)
        if self.kind is Kind.TEXT:
            loose = {level.casefold(): code for level, code in self.levels}
            if (code := dict(self.levels).get(typed, loose.get(typed.casefold()))) is not None:
                return code
            raise Refusal(
                "“{column}” has no level “{value}”. Type one of: {levels}.",
                column=name,
                value=brief(typed),
                levels=listed([level for level, _ in self.levels]),
            )
        cell = cells_of([typed])
        if self.kind is Kind.DATE:
            date = parse_dates(cell, self.spelling)
            if date.doubt or np.isnan(date.seconds[0]):
                raise Refusal(
                    "“{value}” is not a clear date. Type “{column}” like 2024-01-31.",
                    value=brief(typed),
                    column=name,
                )
            return float(date.seconds[0])
        # A typed point is a decimal point, whatever the file uses.
        for decimal in ("comma",) if self.spelling == "comma" and "," in typed else ("point", "comma"):
            if not np.isnan(number := parse_numbers(cell, decimal)[0]):
                return float(number)
        raise Refusal(
            "“{value}” is not a number. Type a number for “{column}”.", value=brief(typed), column=name
        )
