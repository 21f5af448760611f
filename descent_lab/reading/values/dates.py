"""Dates and times in their usual spellings, as seconds since 1970."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from descent_lab.reading.arrays import Cells, Floats, distinct, matches, take, to_numpy
from descent_lab.reading.values.numbers import parse_numbers

SECONDS_A_DAY = 86_400
_EPOCH = datetime(1970, 1, 1)
_MONTH = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
)
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th|\.)?", r"(?:\d{4}|\d\d)"
_SPELLINGS = [
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",
    r"[12]\d{3}[-/](?:0[1-9]|1[0-2])",
    r"(?:0?[1-9]|1[0-2])/[12]\d{3}",
    r"\d{4} ?年 ?\d\d? ?月(?: ?\d\d? ?日)?",
    rf"\d\d?[-/.]\d\d?[-/.]{_YEAR}",
    r"\d\d?\. \d\d?\. \d{4}",
    rf"{_DAY}[-/ ]?{_MONTH}[-/, ]*{_YEAR}",
    rf"{_MONTH}[-/ ]{_DAY}[-/, ]+{_YEAR}",
    rf"{_MONTH}(?:[-/, ]+\d{{4}}|-\d\d)",
    rf"\d{{4}}[-/ ]{_MONTH}[-/ ]\d\d?",
]
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_CLOCK = (
    r"(?P<hour>[01]?\d|2[0-4]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?\pZ?(?P<half>[ap]m)?"
)
_ZONE = r"(?:z|utc|gmt)?(?:(?P<side>[-+])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?"
ANY_DATE = rf"(?i)^{_WEEKDAY}(?P<day>{'|'.join(_SPELLINGS)})(?:(?:t|,? +){_CLOCK} ?{_ZONE})?$"

_YEAR_LAST = re.compile(rf"\d\d?([-/.]) ?\d\d?[-/.] ?{_YEAR}")
_CERTAIN = ("%Y %m %d", "%d %b %Y", "%b %d %Y", "%d %b %y", "%b %d %y", "%Y %b %d")
_CERTAIN_MONTHS = ("%Y %m", "%m %Y", "%b %Y", "%b %y")
_BY_ORDER = {"day-first": ("%d %m %Y", "%d %m %y"), "month-first": ("%m %d %Y", "%m %d %y")}


@dataclass(frozen=True)
class Dates:
    seconds: Floats  # NaN where a cell is not a date
    order: str | None = None  # of day and month, where it matters
    doubt: str | None = None  # a cell like 01/02/2024, when nothing settles the order


def parse_dates(cells: Cells, order: str | None) -> Dates:
    with suppress(pa.ArrowInvalid):
        _parse_iso(cells[:32])  # Failing takes long, so fail early.
        return Dates(_parse_iso(cells))
    texts, text_of_cell = distinct(cells)
    seconds = np.full(len(texts), np.nan)
    found = np.flatnonzero(matches(texts, ANY_DATE))
    parts = pc.extract_regex(take(texts, found), ANY_DATE)
    # Even a long file has few different days, so Python can afford to read each one.
    days, day_of_text = distinct(pc.struct_field(parts, "day"))
    midnights = _parse_days(days.to_pylist(), order)
    seconds[found] = midnights.seconds[day_of_text] + _time_of_day(parts)
    return Dates(seconds[text_of_cell], midnights.order, midnights.doubt)


def format_date(seconds: float) -> str:
    moment = min(max(timedelta(seconds=seconds), datetime.min - _EPOCH), datetime.max - _EPOCH)
    return str(_EPOCH + moment).removesuffix(" 00:00:00")


def _parse_iso(cells: Cells) -> Floats:
    microseconds = to_numpy(pc.cast(pc.cast(cells, pa.timestamp("us")), pa.int64()))
    return np.asarray(microseconds / 1e6)


def _parse_days(days: list[str], order: str | None) -> Dates:
    def read(order: str) -> Floats:
        return np.array([_midnight(day, order) for day in days])

    marks = {found[1] for day in days if (found := _YEAR_LAST.fullmatch(day))}
    if order or not marks:
        return Dates(read(order or "day-first"), order if marks else None)
    day_first, month_first = read("day-first"), read("month-first")
    lead = np.isfinite(day_first).sum() - np.isfinite(month_first).sum()
    if lead < 0:
        return Dates(month_first, "month-first")
    differ = np.abs(day_first - month_first) > 0
    # Nobody writes the month first with points between.
    if lead > 0 or marks == {"."} or not differ.any():
        return Dates(day_first, "day-first")
    return Dates(day_first, doubt=days[differ.argmax()])


def _midnight(day: str, order: str) -> float:
    words = " ".join(number or month[:3] for number, month in re.findall(r"(\d+)|([A-Za-z]{3,})", day))
    for spelling in _BY_ORDER[order] if _YEAR_LAST.fullmatch(day) else _CERTAIN + _CERTAIN_MONTHS:
        with suppress(ValueError):
            return (datetime.strptime(words, spelling) - _EPOCH).total_seconds()
    return np.nan


def _time_of_day(parts: pa.ChunkedArray) -> Floats:
    def number(name: str) -> Floats:
        return parse_numbers(pc.ascii_lpad(pc.struct_field(parts, name), 1, "0"), "point")

    half = pc.struct_field(parts, "half")
    hour = np.where(matches(half, "."), number("hour") % 12 + 12 * matches(half, "[pP]"), number("hour"))
    side = np.where(matches(pc.struct_field(parts, "side"), "-"), -1, 1)
    zone = side * (60 * number("zone_hour") + number("zone_minute"))
    return np.asarray(60 * (60 * hour + number("minute") - zone) + number("second"))
