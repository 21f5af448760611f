"""A table to a data set, once each doubt is settled: by the cells if they can, else by the user."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from descent_lab.messages import Refusal, _
from descent_lab.reading.arrays import Floats
from descent_lab.reading.dataset.numeric import Dataset
from descent_lab.reading.dataset.selection import Choice, choose
from descent_lab.reading.doubts import Doubt, Question, Reading
from descent_lab.reading.quoting import brief
from descent_lab.reading.table import Table
from descent_lab.reading.values.columns import Kind

_ROWS_SHOWN = 4
_FEATURES_SHOWN = 3


@dataclass(frozen=True)
class _Attempt:
    reading: Reading
    choice: Choice
    dataset: Dataset


def select(
    table: Table,
    target: str | None = None,
    features: Sequence[str] | None = None,
    *,
    intercept: bool = True,
    leave_out: Sequence[int] | None = None,
    put_back: Sequence[int] | None = None,
) -> Dataset:
    """Columns go by name or by position from 1, and rows by line. Raises a `Question` if there is one."""
    return _settled(table, Choice(target, features, intercept, tuple(leave_out or ()), tuple(put_back or ())))


def _settled(table: Table, choice: Choice) -> Dataset:
    doubt = next((doubt for doubt in table.doubts if _is_open(doubt, choice)), None)
    if doubt is None:
        dataset = choose(table, choice)
        doubt = next((column.doubt for column in dataset.in_use if column.doubt), None)
        if doubt is None:
            return dataset
    attempts = list(_attempts(table, choice, doubt))
    if not attempts:
        return choose(table, choice)  # It says what is wrong.
    first, *others = attempts
    if all(_same_fit(first.dataset, other.dataset, choice.intercept) for other in others):
        return _settled(first.dataset.table, first.choice)
    shown = [replace(attempt.reading, rows=_rows_near(attempt.dataset, doubt)) for attempt in attempts]
    raise Question(doubt.prompt, shown)


def _is_open(doubt: Doubt, choice: Choice) -> bool:
    """A reading option ends its doubt when the file is read. A doubt about rows ends here."""
    return not doubt.lines or not {*doubt.lines} <= {*choice.leave_out, *choice.put_back}


def _attempts(table: Table, choice: Choice, doubt: Doubt) -> Iterator[_Attempt]:
    """The readings that give something to fit."""
    for reading in doubt.readings:
        with suppress(Refusal):
            if doubt.lines:
                rows = _with_earlier_rows(reading.changes, choice)
                changed = replace(choice, **rows)
                yield _Attempt(replace(reading, changes=rows), changed, choose(table, changed))
            elif table.reread:
                yield _Attempt(reading, choice, choose(table.reread(reading.changes), choice))


def _with_earlier_rows(changes: Mapping[str, Any], choice: Choice) -> dict[str, Any]:
    decided = {*choice.leave_out, *choice.put_back}
    return {
        name: tuple(sorted({*getattr(choice, name), *set(lines) - decided}))
        for name, lines in changes.items()
    }


def _same_fit(one: Dataset, other: Dataset, intercept: bool) -> bool:
    if one.X.shape[1] != other.X.shape[1]:
        return False
    if np.array_equal(one.X, other.X) and np.array_equal(one.y, other.y):
        return True
    # Each reading's exact fit must predict the same at the rows of both.
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
        X = np.vstack([one.X, other.X])
        X = X - intercept * X.mean(axis=0)
        design = np.c_[np.full(len(X), intercept), X / np.abs(X).max(axis=0).clip(np.finfo(float).tiny)]
        if not np.isfinite(design).all():
            return False
        gap = _exact(design[: len(one.y)], one.y) - _exact(design[len(one.y) :], other.y)
        return bool(np.abs(design @ gap).max() <= 1e-9 * np.abs(one.y).max())
    return False


def _exact(design: Floats, y: Floats) -> Floats:
    return np.asarray(np.linalg.lstsq(design, y)[0], float)


def _rows_near(dataset: Dataset, doubt: Doubt) -> list[list[str]]:
    """The first rows in use, or those that lead up to the line in doubt."""
    table = dataset.table
    start = max(int(np.count_nonzero(dataset.lines <= doubt.line)) - _ROWS_SHOWN, 0)
    rows = dataset.used_rows[start : start + _ROWS_SHOWN].tolist()
    *features, target = dataset.in_use
    # A row is judged by its label too.
    labels = [column for column in table.columns if column.kind is Kind.TEXT and doubt.lines][:1]
    columns = list(dict.fromkeys([*labels, *features[:_FEATURES_SHOWN], target]))
    body = [[str(table.lines[row]), *table.texts(row, columns)] for row in rows]
    return [[_("line"), *(brief(column.name) for column in columns)], *body]
