"""A picked column as one or more numeric features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from descent_lab import limits
from descent_lab.messages import Message, Refusal
from descent_lab.reading.arrays import Floats, Mask, cells_of, take
from descent_lab.reading.quoting import brief, listed
from descent_lab.reading.values.columns import Column, Kind
from descent_lab.reading.values.dates import SECONDS_A_DAY, format_date, parse_typed_dates
from descent_lab.reading.values.numbers import parse_numbers
from descent_lab.reading.values.units import without_unit

# A typed two-digit year is taken to be near the data: at most this long before it starts.
_YEARS_BEFORE = 20


@dataclass(frozen=True)
class Encoder:
    """Turns a column's values into features, the same way for the table's rows and for typed ones."""

    name: str
    kind: Kind
    spelling: str | None
    unit: str = ""
    origin: float = 0.0  # the earliest date
    levels: tuple[tuple[str, int], ...] = ()  # sorted, each with its value in the column

    @classmethod
    def fit(cls, column: Column, used: Mask) -> "Encoder":
        if column.levels is None:
            origin = float(column.values[used].min()) if column.kind is Kind.DATE else 0.0
            return cls(column.name, column.kind, column.spelling, column.unit, origin)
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
    def level_names(self) -> list[str]:
        return [level for level, _ in self.levels]

    @property
    def features(self) -> list[str]:
        if self.kind is Kind.TEXT:
            return [f"{self.name} = {level}" for level in self.level_names[1:]]
        return [self.name]

    def encode(self, values: Floats) -> list[Floats | Mask]:
        if self.kind is Kind.TEXT:
            return [values == code for _, code in self.levels[1:]]
        return [(values - self.origin) / SECONDS_A_DAY if self.kind is Kind.DATE else values]

    def read(self, typed: Sequence[str]) -> Floats:
        """Typed values as the column would hold them, by the file's own rules. NaN where one is unfit."""
        texts = [text.strip() for text in typed]
        if self.kind is Kind.TEXT:
            exact, loose = dict(self.levels), {level.casefold(): code for level, code in self.levels}
            return np.array([exact.get(text, loose.get(text.casefold(), np.nan)) for text in texts], float)
        cells = cells_of(texts)
        if self.kind is Kind.DATE:
            return parse_typed_dates(cells, self.spelling, int(format_date(self.origin)[:4]) - _YEARS_BEFORE)
        if self.unit:
            cells = without_unit(cells, self.unit)
        values = parse_numbers(cells, self.spelling or "point")
        return np.where(np.isnan(values), parse_numbers(cells, "comma"), values)

    def problem_with(self, typed: str) -> Message:
        """Why a typed value is unfit, and what to type."""
        value, name = brief(typed), brief(self.name)
        if not value:
            return Message("“{column}” is empty.", column=name)
        if self.kind is Kind.TEXT:
            return Message(
                "“{column}” has no level “{value}”. Type one of: {levels}.",
                column=name,
                value=value,
                levels=listed(self.level_names),
            )
        if self.kind is Kind.DATE:
            return Message(
                "“{value}” is not a clear date. Type “{column}” like 2024-01-31.", value=value, column=name
            )
        return Message("“{value}” is not a number. Type a number for “{column}”.", value=value, column=name)

    def as_typed(self, value: object) -> str:
        """A value of the table's preview, as `read` reads it back."""
        if not isinstance(value, float):
            return str(value)
        text = f"{value:.15g}"
        return text.replace(".", ",") if self.spelling == "comma" else text
