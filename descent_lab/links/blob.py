"""Columns as the BLOB of a link: unpadded base64url of zlib of the JSON `[[name, [value, …]], …]`.

In version 1 every value is a number. From version 2 a column may hold texts, or be
`[name, [seconds since 1970, …], "date", order]`. The order of day and month, which may be null or absent, is
for dates that are typed later.
"""

import base64
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from descent_lab import limits
from descent_lab.messages import Refusal
from descent_lab.reading import Column, Dataset, Kind, Table, table_from_columns

_MOST_UNPACKED_BYTES = 50 * limits.MAX_LINK_LENGTH
_LEAST_BYTES_A_VALUE = 2
_DATE = "date"
_LATEST_SECOND = 253_402_300_799  # the end of the year 9999
_EARLIEST_SECOND = -62_135_596_800


@dataclass(frozen=True)
class Blob:
    text: str
    all_numbers: bool


def damaged() -> Refusal:
    return Refusal("This link is cut short or was changed. Ask for it again, and copy all of it.")


def pack_dataset(dataset: Dataset) -> Blob | None:
    """The rows and columns in use, with the target last."""
    return pack(dataset.in_use, dataset.dropped_rows)


def pack(columns: Sequence[Column], dropped_rows: Any = ()) -> Blob | None:
    """None if they are more than a link may unpack to."""
    values = (len(columns[0].values) - len(dropped_rows)) * len(columns)
    if values * _LEAST_BYTES_A_VALUE > _MOST_UNPACKED_BYTES:
        return None
    entries = [_entry(column, np.asarray(dropped_rows, dtype=int)) for column in columns]
    written = json.dumps(entries, ensure_ascii=False, separators=(",", ":")).encode()
    if len(written) > _MOST_UNPACKED_BYTES:
        return None
    text = base64.urlsafe_b64encode(zlib.compress(written, 9)).decode().rstrip("=")
    return Blob(text, all(column.kind is Kind.NUMBER for column in columns))


def _entry(column: Column, dropped_rows: Any) -> list[object]:
    values = np.delete(column.values, dropped_rows).tolist()
    if column.levels is not None:
        return [column.name, [column.levels[int(place)].as_py() for place in values]]
    return (
        [column.name, values, _DATE, column.spelling] if column.kind is Kind.DATE else [column.name, values]
    )


def unpack(text: str) -> Table:
    inflater = zlib.decompressobj()
    try:
        written = inflater.decompress(base64.urlsafe_b64decode(text + "==="), _MOST_UNPACKED_BYTES)
        columns = [_column(*entry) for entry in json.loads(written)]
    except (Refusal, ValueError, TypeError, OverflowError, RecursionError, zlib.error):
        raise damaged() from None
    names, lengths = {column.name for column in columns}, {len(column.values) for column in columns}
    whole = inflater.eof and len(lengths) == 1
    if not whole or not 2 <= len(names) == len(columns) <= limits.MAX_FEATURES + 1:
        raise damaged()
    return Table(tuple(columns))


def _column(name: Any, values: Any, kind: object = None, order: Any = None) -> Column:
    texts = all(isinstance(value, str) for value in values)
    # Fails on a name or a level that is not text, or not whole characters.
    "".join([name, *(values if texts else [])]).encode()
    (column,) = table_from_columns({name: np.array(values, dtype=object if texts else float)}).columns
    if np.isnan(column.values).any():
        raise damaged()
    if kind is None:
        return column
    if kind != _DATE or texts or not _EARLIEST_SECOND <= min(values) <= max(values) <= _LATEST_SECOND:
        raise damaged()
    if order not in (None, "day-first", "month-first", "year-first"):
        raise damaged()
    return replace(column, kind=Kind.DATE, spelling=order)
