"""A table and a choice of columns to a data set."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from descent_lab import limits
from descent_lab.messages import Message, Refusal
from descent_lab.reading.arrays import Mask, matches, take
from descent_lab.reading.dataset.defaults import (
    default_features,
    default_target,
    is_worth_offering,
    mixed_units,
    refuse_mixed_units,
    refuse_repeated_columns,
    refuse_unsaved_formulas,
    why_left_out,
)
from descent_lab.reading.dataset.features import Encoder
from descent_lab.reading.dataset.numeric import Dataset
from descent_lab.reading.given import find_name
from descent_lab.reading.quoting import brief, listed
from descent_lab.reading.table import Table, Verdicts
from descent_lab.reading.values.columns import Column, Kind
from descent_lab.reading.values.dates import format_date

_SHARE_OF_SLIPS = 0.02


@dataclass(frozen=True)
class Choice:
    target: str | None
    features: Sequence[str] | None
    intercept: bool  # without one, the defaults keep a constant column
    leave_out: tuple[int, ...]
    put_back: tuple[int, ...]


def choose(table: Table, choice: Choice) -> Dataset:
    target, features, intercept = choice.target, choice.features, choice.intercept
    if target is None or features is None:
        refuse_unsaved_formulas(table)
        refuse_repeated_columns(table)
    picked = None if features is None else list(dict.fromkeys(_find(table, name) for name in features))
    y, guessed = default_target(table, picked or []) if target is None else (_find(table, target), False)
    _check_target(table, y, picked or [])
    set_aside = _set_aside(table, choice)
    usable = ~np.isnan(y.values)
    for mask, _ in set_aside:
        usable &= ~mask
    if choice.leave_out and not usable.any():
        raise Refusal("Every row is left out. Take some lines out of “leave out”.")
    if table.rows < 2 and intercept and picked is None:
        raise Refusal(
            "There is only one row. Add more rows, or set “header” to no if the first line is data."
        )
    xs = default_features(table, y, usable, intercept=intercept) if picked is None else picked
    judged = used = _complete_rows(xs, y, usable)
    if picked is None and (used != usable).any():
        # A column may vary only in the rows that are dropped.
        xs = default_features(table, y, judged, intercept=intercept)
        used = _complete_rows(xs, y, usable)
    for column in (*xs, y):
        _check_one_unit(column, set_aside)
    encoders = _encoders(xs, used)

    kept = slice(None) if used.all() else used  # A slice copies nothing.
    X = np.empty((int(used.sum()), sum(len(encoder.features) for encoder in encoders)), order="F")
    place = 0
    for column, encoder in zip(xs, encoders, strict=True):
        for feature in encoder.encode(column.values[kept]):
            X[:, place] = feature
            place += 1
    left_out = tuple(
        (column.name, why_left_out(column, judged) if picked is None else Message("It was not picked."))
        for column in table.columns
        if column is not y and column not in xs
    )
    notes = list(table.notes)
    if guessed:
        notes.append(
            Message(
                "“{column}” was taken as the target, as the last numeric column. Set “target” to change it.",
                column=brief(y.name),
            )
        )
    notes += [
        Message(
            "“{column}” is counted in days since {date}.",
            column=brief(encoder.name),
            date=format_date(encoder.origin),
        )
        for encoder in encoders
        if encoder.kind is Kind.DATE
    ]
    offered = [column.name for column in table.columns if picked is None and is_worth_offering(column, used)]
    return Dataset(
        X,
        y.values[kept],
        y.name,
        table.lines[kept],
        left_out,
        tuple(offered),
        tuple(notes),
        encoders,
        table,
        np.flatnonzero(~used),
        set_aside,
    )


def _set_aside(table: Table, choice: Choice) -> Verdicts:
    """The user has the last word on rows."""
    first, last = int(table.lines[0]), int(table.lines[-1])
    for line in (*choice.leave_out, *choice.put_back):
        if not first <= line <= last:
            raise Refusal(
                "There is no row on line {line}. Leave out or put back lines from {first} to {last}.",
                line=line,
                first=first,
                last=last,
            )
    summaries = tuple((rows & ~np.isin(table.lines, choice.put_back), why) for rows, why in table.summaries)
    if not choice.leave_out:
        return (*summaries, *table.unusable)
    return (
        (np.isin(table.lines, choice.leave_out), Message("You left it out.")),
        *summaries,
        *table.unusable,
    )


def _find(table: Table, wanted: str) -> Column:
    names = [column.name for column in table.columns]
    index = find_name(wanted, names)
    if index is None:
        raise Refusal(
            "There is no column “{name}”. Choose from: {columns}.", name=brief(wanted), columns=listed(names)
        )
    return table.columns[index]


def _check_target(table: Table, target: Column, picked: list[Column]) -> None:
    if target.kind is not Kind.NUMBER:
        refuse_mixed_units(target)
        raise Refusal(
            "The target “{column}” does not hold numbers. Set “target” to a column that does: {columns}.",
            column=brief(target.name),
            columns=listed(table.targets) or "–",
        )
    if target in picked:
        raise Refusal(
            "“{column}” is both the target and a feature. Change “target” or “features”.",
            column=brief(target.name),
        )


def _check_one_unit(column: Column, set_aside: Verdicts) -> None:
    """One cell in another unit is a slip. To drop every 1.2M beside 200K would bias the fit."""
    if not column.unit or column.cells is None:
        return
    unread = np.isnan(column.values)
    for rows, _ in set_aside:
        unread &= ~rows
    cells = take(column.cells, np.flatnonzero(unread))
    others = matches(cells, r"^\D{0,4}\d")
    if others.sum() > max(1, _SHARE_OF_SLIPS * len(unread)):
        raise mixed_units(column, column.unit, cells[int(others.argmax())].as_py())


def _complete_rows(xs: list[Column], y: Column, usable: Mask) -> Mask:
    used = usable.copy()
    for column in (y, *xs):
        used &= ~np.isnan(column.values)
    if not used.any():
        emptiest = max((y, *xs), key=lambda column: np.isnan(column.values).sum())
        raise Refusal(
            "Every row has a gap, and “{column}” has the most gaps. Change “target” or “features”.",
            column=brief(emptiest.name),
        )
    return used


def _encoders(xs: list[Column], used: Mask) -> tuple[Encoder, ...]:
    encoders = tuple(Encoder.fit(column, used) for column in xs)
    count = sum(len(encoder.features) for encoder in encoders)
    if not count:
        raise Refusal("There is no feature to fit. Set “features” to a column whose values vary.")
    if count > limits.MAX_FEATURES:
        raise Refusal(
            "These columns make {features:,} features, and the limit is {limit:,}. Set fewer “features”.",
            features=count,
            limit=limits.MAX_FEATURES,
        )
    # Levels can make a table far larger than its file. Allow as many numbers as the largest file could hold.
    if count * int(used.sum()) > limits.MAX_FILE_MB * 2**20 // 2:
        raise Refusal(
            "{features:,} features on {rows:,} rows need too much memory. Set fewer “features”.",
            features=count,
            rows=int(used.sum()),
        )
    return encoders
