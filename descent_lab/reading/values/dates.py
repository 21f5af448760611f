"""Dates and times in their usual spellings, as seconds since 1970."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from descent_lab.messages import Message
from descent_lab.reading.arrays import Cells, Floats, distinct, matches, take, to_numpy
from descent_lab.reading.doubts import Doubt, Reading
from descent_lab.reading.values.numbers import parse_numbers
from descent_lab.settings import SETTINGS

SECONDS_A_DAY = 86_400
_EPOCH = datetime(1970, 1, 1)
_MONTH = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
)
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th|\.)?", r"(?:\d{4}|\d\d)"
_UNPARTED = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])?"
_SPELLINGS = [
    _UNPARTED,
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",
    r"[12]\d{3}[-/.](?:0?[1-9]|1[0-2])",
    r"(?:0?[1-9]|1[0-2])[-/.][12]\d{3}",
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
DATE_OR_NUMBER = rf"^(?:(?:0?[1-9]|1[0-2])\.(?:19|20)\d\d|(?:19|20)\d\d\.(?:0?[1-9]|1[0-2])|{_UNPARTED})$"

_YEAR_LAST = re.compile(rf"\d\d?([-/.]) ?\d\d?[-/.] ?{_YEAR}")
_CERTAIN = (
    *("%Y %m %d", "%d %b %Y", "%b %d %Y", "%d %b %y", "%b %d %y", "%Y %b %d"),
    *("%Y %m", "%m %Y", "%b %Y", "%b %y", "%Y%m", "%Y%m%d"),
)
_BY_ORDER = {
    "day-first": ("%d %m %Y", "%d %m %y"),
    "month-first": ("%m %d %Y", "%m %d %y"),
    "year-first": ("%y %m %d",),
}
# Where the hundred years start that two digits can mean: as POSIX has it, and as a record of the past would.
_USUAL_CENTURY, _PAST_CENTURY = 1969, 1940


@dataclass(frozen=True)
class Dates:
    seconds: Floats  # NaN where a cell is not a date
    order: str | None = None  # of day, month and year, where it matters and is known
    doubt: Doubt | None = None


def parse_dates(cells: Cells, order: str | None, century: int | None = None) -> Dates:
    with suppress(pa.ArrowInvalid):
        _parse_iso(cells[:32])  # Failing takes long, so fail early.
        return Dates(_parse_iso(cells))
    texts, text_of_cell = distinct(cells)
    seconds = np.full(len(texts), np.nan)
    found = np.flatnonzero(matches(texts, ANY_DATE))
    parts = pc.extract_regex(take(texts, found), ANY_DATE)
    # Even a long file has few different days, so Python can afford to read each one.
    days, day_of_text = distinct(pc.struct_field(parts, "day"))
    midnights = _parse_days(days.to_pylist(), order, century)
    seconds[found] = midnights.seconds[day_of_text] + _time_of_day(parts)
    return Dates(seconds[text_of_cell], midnights.order, midnights.doubt)


def parse_typed_dates(cells: Cells, order: str | None, century: int) -> Floats:
    """Each on its own. With no order to follow, one that reads two ways is NaN."""
    if order:
        return parse_dates(cells, order, century).seconds
    day_first, month_first = (
        parse_dates(cells, way, century).seconds for way in ("day-first", "month-first")
    )
    return np.where(np.abs(day_first - month_first) > 0, np.nan, np.fmax(day_first, month_first))


def format_date(seconds: float) -> str:
    moment = min(max(timedelta(seconds=seconds), datetime.min - _EPOCH), datetime.max - _EPOCH)
    return str(_EPOCH + moment).removesuffix(" 00:00:00")


def _parse_iso(cells: Cells) -> Floats:
    microseconds = to_numpy(pc.cast(pc.cast(cells, pa.timestamp("us")), pa.int64()))
    return np.asarray(microseconds / 1e6)


def _parse_days(days: list[str], order: str | None, century: int | None) -> Dates:
    marks = {found[1] for day in days if (found := _YEAR_LAST.fullmatch(day))}
    orders = [order or "day-first"] if order or not marks else _likely_orders(days, marks)
    if len(orders) > 1:
        readings = {way: _midnights(days, way, century) for way in orders}
        labels = SETTINGS["dates"].choices
        first, second, *_others = readings.values()
        cell = days[np.argmax(np.abs(first - second) > 0)]
        prompt = Message("What comes first in the date “{cell}”?", cell=cell)
        return Dates(
            first, doubt=Doubt(prompt, tuple(Reading(labels[way], {"dates": way}) for way in orders))
        )
    order = orders[0]
    centuries = {century: _midnights(days, order, century)} if century else _likely_centuries(days, order)
    doubt = None
    if len(centuries) > 1:
        choices = tuple(Reading(_years(seconds), {"century": start}) for start, seconds in centuries.items())
        doubt = Doubt(Message("Which years are meant by dates such as “{cell}”?", cell=days[0]), choices)
    return Dates(next(iter(centuries.values())), order if marks else None, doubt)


def _likely_orders(days: list[str], marks: set[str]) -> list[str]:
    """The orders that read the most days, less those that only repeat another or that nobody writes."""
    read = {order: _midnights(days, order, None) for order in _BY_ORDER}
    most = max(np.isfinite(seconds).sum() for seconds in read.values())
    orders = [order for order, seconds in read.items() if np.isfinite(seconds).sum() == most]
    if "day-first" in orders and "month-first" in orders:
        agree = np.array_equal(read["day-first"], read["month-first"], equal_nan=True)
        if agree or marks == {"."}:  # Nobody writes the month first with points between.
            orders.remove("month-first")
    if "year-first" in orders[1:]:
        # Nearly any 31/01/24 can be read year first too. That scatters the dates, unless it is meant.
        padded = all(day[:2].isdigit() for day in days)
        if not (most and padded and _span(read["year-first"]) < min(_span(read[way]) for way in orders[:-1])):
            orders.remove("year-first")
    return orders


def _likely_centuries(days: list[str], order: str) -> dict[int, Floats]:
    """The first years of the centuries that put the dates in different orders, and what each gives."""
    usual = _midnights(days, order, _USUAL_CENTURY)
    if any(re.search(r"\d{4}", day) for day in days) or not np.isfinite(usual).any():
        return {_USUAL_CENTURY: usual}
    years = np.unique(
        usual[np.isfinite(usual)].astype("datetime64[s]").astype("datetime64[Y]").astype(int) + 1970
    )
    after_longest_gap = 1900 + years[np.diff(years, prepend=years[-1] - 100).argmax()] % 100
    found = {_USUAL_CENTURY: usual}
    for start in (int(after_longest_gap), _PAST_CENTURY):
        seconds = _midnights(days, order, start)
        if not any(np.array_equal(seconds.argsort(), other.argsort()) for other in found.values()):
            found[start] = seconds
    # Rows in order of time settle it.
    in_order = {start: seconds for start, seconds in found.items() if len(days) > 3 and _is_ordered(seconds)}
    return in_order or found


def _is_ordered(seconds: Floats) -> bool:
    steps = np.diff(seconds[np.isfinite(seconds)])
    return bool((steps > 0).all() or (steps < 0).all())


def _span(seconds: Floats) -> float:
    return float(np.nanmax(seconds) - np.nanmin(seconds))


def _years(seconds: Floats) -> Message:
    first, last = (format_date(end(seconds))[:4] for end in (np.nanmin, np.nanmax))
    return Message("{first} to {last}", first=first, last=last)


def _midnights(days: list[str], order: str, century: int | None) -> Floats:
    return np.array([_midnight(day, order, century or _USUAL_CENTURY) for day in days])


def _midnight(day: str, order: str, century: int) -> float:
    words = " ".join(number or month[:3] for number, month in re.findall(r"(\d+)|([A-Za-z]{3,})", day))
    for spelling in _BY_ORDER[order] if _YEAR_LAST.fullmatch(day) else _CERTAIN:
        with suppress(ValueError):
            moment = datetime.strptime(words, spelling)
            if "%y" in spelling:
                moment = moment.replace(year=century + (moment.year - century) % 100)
            return (moment - _EPOCH).total_seconds()
    return np.nan


def _time_of_day(parts: pa.ChunkedArray) -> Floats:
    def number(name: str) -> Floats:
        return parse_numbers(pc.ascii_lpad(pc.struct_field(parts, name), 1, "0"), "point")

    half = pc.struct_field(parts, "half")
    hour = np.where(matches(half, "."), number("hour") % 12 + 12 * matches(half, "[pP]"), number("hour"))
    side = np.where(matches(pc.struct_field(parts, "side"), "-"), -1, 1)
    zone = side * (60 * number("zone_hour") + number("zone_minute"))
    return np.asarray(60 * (60 * hour + number("minute") - zone) + number("second"))
