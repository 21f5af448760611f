"""Predictions: for rows that the visitor types or pastes, and for the rows of the data."""

from functools import partial
from itertools import islice

import numpy as np
import pandas as pd
import streamlit as st

import gd_core as gd
from descent_lab.experiment import Experiment
from descent_lab.exports.predictions import predict_typed, predictions_csv
from descent_lab.messages import Refusal, _, ngettext
from descent_lab.reading import Dataset
from descent_lab.ui import text
from descent_lab.ui.browser.sharing import download_button, download_row
from descent_lab.ui.session import Session
from descent_lab.ui.sheet import Heading, Rows, sheet
from descent_lab.ui.widgets import bound, remembered

MOST_ROWS_LISTED = 10_000
MOST_FEATURES_LISTED = 3
MOST_PROBLEMS_LISTED = 3


def for_typed_rows(session: Session, experiment: Experiment, model: gd.Model) -> None:
    dataset = experiment.dataset
    # By place, since a sample's names change with the language.
    keys = [f"column {dataset.table.columns.index(column)}" for column in dataset.in_use[:-1]]
    example: Rows = [dict(zip(keys, dataset.examples(1)[0], strict=True)), {}, {}]
    rows, remember = remembered(f"rows to predict {session.data_key}", example)
    text.aside(_("Type rows here, or paste them from a spreadsheet."))
    # Streamlit's lists drop a pasted value that is spelled in any other way, so they are off at first.
    listing, set_listing = remembered("lists", False)
    if any(encoder.level_names for encoder in dataset.encoders):
        st.toggle(_("Choose text values from lists"), **bound("lists", listing, set_listing))
    columns = {
        key: Heading(encoder.name, encoder.level_names if listing else ())
        for key, encoder in zip(keys, dataset.encoders, strict=True)
    }
    entry, answer = st.columns(2, gap="medium")
    with entry:
        sheet(_("Rows to predict"), "predict", columns, rows, remember, about=session.data_key)
    with answer:
        _show_answers(dataset, model, [[row.get(key) or "" for key in keys] for row in rows])


def _show_answers(dataset: Dataset, model: gd.Model, rows: list[list[str]]) -> None:
    places = [place for place, row in enumerate(rows, 1) if any(map(str.strip, row))]
    if not places:
        return
    try:
        predictions = predict_typed(dataset, model, [rows[place - 1] for place in places])
    except Refusal as refusal:
        text.alert(refusal)
        return
    # The prediction comes first, where a narrow screen shows it.
    *typed, predicted = (pd.Series(cells, name=name) for name, cells in predictions.columns)
    shown = [predicted.astype(float), *(column.map(_as_read) for column in typed)]
    text.frame(pd.concat(shown, axis=1).set_axis(pd.Index(places, name=_("row"))), digits=7)
    for row, problem in islice(predictions.problems.items(), MOST_PROBLEMS_LISTED):
        text.field_error(_("Row {number}: {cause}", number=places[row], cause=problem))
    if (more := len(predictions.problems) - MOST_PROBLEMS_LISTED) > 0:
        text.aside(
            ngettext("{count:,} more row has no prediction.", "{count:,} more rows have no prediction.", more)
        )
    with download_row("predictions"):
        download_button(
            _("Predictions (CSV)"), "predictions.csv", "text/csv", partial(predictions_csv, predictions)
        )


def _as_read(cell: object) -> object:
    return f"{cell:.15g}" if isinstance(cell, float) else cell


def for_the_data(experiment: Experiment, model: gd.Model) -> None:
    dataset, shown = experiment.dataset, slice(MOST_ROWS_LISTED)
    X, y = dataset.X[shown], dataset.y[shown]
    predicted = model.predict(X)
    with np.errstate(over="ignore", invalid="ignore"):
        values = np.column_stack([X[:, :MOST_FEATURES_LISTED], y, predicted, predicted - y])
    names = [
        *dataset.features[:MOST_FEATURES_LISTED],
        dataset.target,
        _("prediction"),
        _("error") + " (ŷ − y)",
    ]
    rows = pd.DataFrame(values, pd.Index(dataset.lines[shown], name=_("line")), names)
    if held_out := experiment.problem.held_out:
        rows.insert(
            len(names), _("held out"), np.isin(np.arange(len(y)), held_out.rows), allow_duplicates=True
        )
    text.frame(rows, most_rows=7, digits=7)
    if len(dataset.y) > MOST_ROWS_LISTED:
        text.aside(_("The first {count:,} rows.", count=MOST_ROWS_LISTED))
