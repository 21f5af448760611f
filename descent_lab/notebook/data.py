"""Arrays, frames and file names, as the pipeline takes them."""

from collections.abc import Mapping, Sized
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from descent_lab.disk import read_file
from descent_lab.experiment import Data
from descent_lab.messages import Refusal
from descent_lab.reading import table_from_columns, with_summaries
from descent_lab.settings import Settings

Columns = dict[str, Any]


@dataclass(frozen=True)
class Given:
    data: Data
    settings: Settings
    files: tuple[Path, ...] = ()


def take_data(X: Any, y: Any, settings: Settings) -> Given:
    if _is_file(X):
        if not (y is None or _is_file(y)):
            raise Refusal("With a file as X, pass a second file as y, or name a column with `target`.")
        files = tuple(Path(name).expanduser() for name in (X, y) if name is not None)
        return Given(tuple(map(read_file, files)), settings, files)
    if y is not None and settings.target is not None:
        raise Refusal("Pass either y or `target`, not both.")
    if _has_names(X) and (label := _label_in(X, y)) is not None:
        y, settings = None, settings.changed({"target": str(label)})
    if isinstance(X, pd.DataFrame):
        X, settings = _with_worded_names(X, settings)
    if y is not None:
        return _pair(X, y, settings)
    if not _has_names(X):
        raise Refusal("Pass X and y, a DataFrame, or the name of a file.")
    # It may be a sheet just as it was read, totals and all.
    return Given(with_summaries(table_from_columns(X)), settings)


def _label_in(frame: Any, y: Any) -> Any:
    """The column of the frame that y names, or that y is."""
    if isinstance(y, pd.Series):
        return y.name if y.name in frame and y.equals(frame[y.name]) else None
    return y if isinstance(y, str) else None


def _with_worded_names(frame: pd.DataFrame, settings: Settings) -> tuple[pd.DataFrame, Settings]:
    """pandas numbers columns that have no names, and "2 = 5 + 3 × 0" is no equation."""
    worded = {label: f"column {label}" for label in frame.columns if isinstance(label, Integral)}
    as_typed = {str(label): name for label, name in worded.items()}
    chosen = {
        "target": settings.target and as_typed.get(settings.target, settings.target),
        "features": settings.features and [as_typed.get(name, name) for name in settings.features],
    }
    return frame.rename(columns=worded), settings.changed(chosen)


def may_be_y(value: Any, X: Any, settings: Settings) -> bool:
    """Whether the argument after X could be y. Where X holds its own target, it is the history."""
    if _is_file(X) or settings.target is not None:
        return False
    return not isinstance(X, pd.DataFrame) or (isinstance(value, Sized) and len(value) == len(X))


def _is_file(value: Any) -> bool:
    return isinstance(value, str | PathLike)


def _has_names(X: Any) -> bool:
    return isinstance(X, pd.DataFrame | Mapping)


def _pair(X: Any, y: Any, settings: Settings) -> Given:
    _refuse_unlike_order(X, y)
    target, values = _target(y)
    columns = _features(X, len(values))
    if target in columns:
        target += " (y)"
    if settings.features is None:
        _refuse_numbers_as_text(columns)
        columns, settings = _without_ones(columns, settings)
        settings = settings.changed({"features": list(columns)})
    table = table_from_columns(columns | {target: values})
    # Bare arrays are taken as they are.
    return Given(with_summaries(table) if _has_names(X) else table, settings.changed({"target": target}))


def _refuse_unlike_order(X: Any, y: Any) -> None:
    if not all(isinstance(each, pd.DataFrame | pd.Series) for each in (X, y)):
        return
    if not X.index.equals(y.index) and set(X.index) == set(y.index):
        raise Refusal(
            "X and y have the same index in different orders. Pass y.loc[X.index] to match rows by label, "
            "or y.to_numpy() to match them by position."
        )


def _refuse_numbers_as_text(columns: Columns) -> None:
    """One "?" in a file makes pandas keep a whole column as text, and each number would become a level."""
    for name, values in columns.items():
        column = pd.Series(values)
        if pd.api.types.infer_dtype(column) in ("string", "mixed", "mixed-integer"):
            numbers = pd.to_numeric(column, errors="coerce")
            if numbers.count() > column.count() / 2:
                raise Refusal(
                    "“{column}” holds numbers as text. Pass it through pd.to_numeric(…, errors='coerce'), "
                    "or through .astype('category') if they are labels.",
                    column=name,
                )


def _target(y: Any) -> tuple[str, Any]:
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    if isinstance(y, pd.Series):
        return (y.name if isinstance(y.name, str) else "y"), y.array
    values = _array(y, "y")
    if values.ndim == 2 and 1 not in values.shape:
        raise Refusal("y has the shape {shape}. Pass one value for each row.", shape=values.shape)
    return "y", values.ravel()


def _features(X: Any, rows: int) -> Columns:
    if isinstance(X, pd.Series):
        X = X.to_frame(X.name if isinstance(X.name, str) else "x")
    if isinstance(X, Mapping):
        return {str(name): values for name, values in X.items()}
    matrix = X if isinstance(X, pd.DataFrame) else _array(X, "X")
    if len(matrix) != rows:
        if matrix.shape[1:] == (rows,):
            raise Refusal(
                "X has the shape {shape}, with one column for each y. Pass X.T.", shape=matrix.shape
            )
        raise Refusal(
            "X has {got:,} rows and y has {rows:,}. Pass one y for each row.", got=len(matrix), rows=rows
        )
    if isinstance(matrix, pd.DataFrame):
        if matrix.columns.has_duplicates:
            raise Refusal("Two columns of X have the same name. Rename one.")
        return {str(name): values.array for name, values in matrix.items()}
    columns = matrix.reshape(rows, -1).T
    first = 0 if len(columns) > 1 and _is_ones(columns[0]) else 1
    named = {f"x{number}": column for number, column in enumerate(columns, first)}
    varied = [name for name, column in named.items() if not _is_ones(column)]
    return {"x" if varied == [name] else name: column for name, column in named.items()}


def _array(value: Any, name: str) -> np.ndarray:
    if hasattr(value, "detach"):
        value = value.detach().cpu()  # a PyTorch tensor
    with suppress(TypeError, ValueError):
        if np.ma.isMaskedArray(value):
            value = np.ma.filled(value.astype(float), np.nan)
        array = np.asarray(value)
        if array.dtype.kind != "c" and array.ndim in (1, 2) and array.size:
            return array if array.dtype.kind in "mM" else array.astype(float, copy=False)
    raise Refusal(
        "Pass {name} as numbers in one column, or in rows of equal length. For text, pass a DataFrame.",
        name=name,
    )


def _is_ones(column: Any) -> bool:
    return bool(pd.Series(column).eq(1).all(skipna=False))


def _without_ones(columns: Columns, settings: Settings) -> tuple[Columns, Settings]:
    """X's own column of ones is the intercept."""
    names = list(columns)
    ones = next((name for name in names if _is_ones(columns[name])), None)
    if ones is None or not settings.intercept or len(names) == 1:
        return columns, settings
    if ones not in (names[0], names[-1]):
        # Only as a feature does it keep its place in θ.
        return columns, settings.changed({"intercept": False})
    if ones == names[-1] and settings.start:
        settings = settings.changed({"start": np.roll(settings.start, 1)})
    return {name: values for name, values in columns.items() if name != ones}, settings
