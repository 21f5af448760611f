"""Predictions for rows that a person typed, as a table and as CSV."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

import gd_core as gd
from descent_lab import limits
from descent_lab.exports.history import spreadsheet_text
from descent_lab.messages import Message, Refusal, _
from descent_lab.reading import Dataset, Kind

Cell = float | str | None


@dataclass(frozen=True)
class Predictions:
    columns: list[tuple[str, list[Cell]]]
    """Each typed column as it was read, then the predictions. A row with a problem has None."""
    problems: dict[int, Message]
    """By row, counted from 0."""


def predict_typed(dataset: Dataset, model: gd.Model, rows: Sequence[Sequence[str]]) -> Predictions:
    """Each row has a text for each column in use, which is read by the rules of the data's own file."""
    if len(rows) > limits.MAX_PREDICTIONS:
        raise Refusal(
            "That is {count:,} rows, and the limit is {limit:,}. Predict them a part at a time.",
            count=len(rows),
            limit=limits.MAX_PREDICTIONS,
        )
    X, problems = dataset.read_typed(rows)
    predicted = model.predict(np.nan_to_num(X))
    too_large = np.flatnonzero(~np.isfinite(predicted)).tolist()
    problems = dict.fromkeys(too_large, Message("The prediction is too large to show.")) | problems

    columns: list[tuple[str, list[Cell]]] = []
    for place, encoder in enumerate(dataset.encoders):
        cells: list[Cell] = [row[place] for row in rows]
        if encoder.kind is Kind.NUMBER:
            numbers = X[:, dataset.feature_columns.index(encoder.name)].tolist()
            cells = [cells[row] if row in problems else number for row, number in enumerate(numbers)]
        columns.append((encoder.name, cells))
    answers: list[Cell] = [None if row in problems else value for row, value in enumerate(predicted.tolist())]
    columns.append((_("predicted {name}", name=dataset.target), answers))
    return Predictions(columns, dict(sorted(problems.items())))


def predictions_csv(predictions: Predictions) -> bytes:
    text = io.StringIO()
    columns, problems = list(predictions.columns), predictions.problems
    if problems:
        count = len(columns[0][1])
        columns.append((_("reason"), [str(problems.get(row, "")) for row in range(count)]))
    rows = zip(*([name, *cells] for name, cells in columns), strict=True)
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    # Excel reads UTF-8 only after a byte order mark.
    return text.getvalue().encode("utf-8-sig")
