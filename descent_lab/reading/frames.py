"""Tables of values that are in memory already. Nothing is guessed from them, and no row is a summary."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from descent_lab.messages import Refusal
from descent_lab.reading.arrays import Floats, Indices, cells_of
from descent_lab.reading.table import Table, named
from descent_lab.reading.values.columns import Column, Kind, text_column

_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "boolean")
_DATES = ("datetime", "datetime64", "date")


def table_from_columns(columns: Mapping[Any, ArrayLike] | Any) -> Table:
    """From a mapping or a DataFrame. Numbers stay numbers, dates stay dates and text stays text.

    A duration is a number of days.
    """
    given = list(columns.items())
    shapes = {np.shape(values) for _, values in given}
    if len(shapes) != 1 or len(shape := shapes.pop()) != 1 or not shape[0]:
        raise Refusal("The columns are empty or differ in length. Give each one a value for every row.")
    lines = np.arange(1, shape[0] + 1)
    return Table(named([_column(values, lines) for _, values in given], [str(name) for name, _ in given]))


def _column(values: Any, lines: Indices) -> Column:
    is_categorical = str(getattr(values, "dtype", "")) == "category"
    if not is_categorical and (array := np.asarray(values)).dtype.kind in "biuf":
        return _numbers(array.astype(float), lines)

    import pandas as pd  # Plain numbers do not wait for it.

    series = pd.Series(values)
    held = pd.api.types.infer_dtype(series.dropna())
    if held in _NUMBERS:
        return _numbers(series.to_numpy(float, na_value=np.nan), lines)
    if held == "period":
        series, held = pd.Series(series.dt.to_timestamp()), "datetime"
    if held.startswith("timedelta"):
        return _numbers(np.asarray(pd.to_timedelta(series) / pd.Timedelta(days=1), float), lines)
    if held in _DATES:
        since_1970 = pd.to_datetime(series, utc=True) - pd.Timestamp(0, unit="s", tz="UTC")
        return Column("", Kind.DATE, np.asarray(since_1970.dt.total_seconds(), float), lines)
    texts = ["" if missing else str(value) for value, missing in zip(series, series.isna(), strict=True)]
    return text_column("", cells_of(texts), lines, gaps="^$")


def _numbers(values: Floats, lines: Indices) -> Column:
    return Column("", Kind.NUMBER, np.where(np.isfinite(values), values, np.nan), lines)
