"""Result: descent beside the exact solution, predictions, and the normal equation."""

import re

import numpy as np
import pandas as pd
import streamlit as st

import gd_core as gd
from descent_lab import parsing
from descent_lab.experiment import Experiment
from descent_lab.messages import Message, Refusal, _
from descent_lab.ui import text
from descent_lab.ui.widgets import bound, remembered
from descent_lab.wording import formula, verdict
from descent_lab.wording.numbers import brief, readable

MOST_ROWS_LISTED = 10_000
MOST_TYPED_ROWS = 200
MOST_PARAMETERS_WRITTEN_OUT = 5
_WITH_RIDGE = r"(X^\top X + \lambda D)\,\theta = X^\top y"
_TYPED_COEFFICIENTS = Message("Try your own coefficients")


def show(experiment: Experiment) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        text.heading(title := _("In your own units"))
        table_slot = st.container()
        typed = _typed_model(experiment)
        with table_slot:
            text.table(verdict.result_table(experiment, typed), title)
            text.aside(verdict.settings_summary(experiment))
    model = typed or experiment.run.model
    with right:
        text.heading(_("Predictions"))
        text.aside(verdict.equation(experiment, model, 12))
        _predict_typed(experiment, model)
        _predict_rows(experiment, model)
    with left:
        _normal_equation(experiment)


def _typed_text(
    experiment: Experiment, label: str, name: str, placeholder: str, *, lines: bool = False
) -> str:
    """What was typed belongs to these columns, and does not follow the visitor to other data."""
    value, remember = remembered(f"{name} for {experiment.terms}", "")
    (st.text_area if lines else st.text_input)(label, placeholder=placeholder, **bound(name, value, remember))
    return str(value)


def _typed_model(experiment: Experiment) -> gd.Model | None:
    size = experiment.problem.size
    typed = _typed_text(
        experiment, str(_TYPED_COEFFICIENTS), "coefficients", ", ".join(experiment.parameters[:8])
    )
    try:
        values = parsing.numbers(typed, _TYPED_COEFFICIENTS)
        if len(values) not in (0, size):
            raise Refusal("Type {size} numbers, in the order of the table.", size=size)
    except Refusal as refusal:
        text.alert(refusal)
        return None
    if not values:
        return None
    intercept, *coefficients = values if experiment.settings.intercept else (0, *values)
    return gd.Model(intercept, coefficients, experiment.settings.degree)


def _examples(experiment: Experiment) -> str:
    values = experiment.table.preview()[experiment.dataset.columns[0]]
    first = [value for value in dict.fromkeys(values) if value is not None][:2]
    return ", ".join(f"{value:.10g}" if isinstance(value, float) else value for value in first)


def _predict_typed(experiment: Experiment, model: gd.Model) -> None:
    dataset = experiment.dataset
    if len(dataset.columns) == 1:
        typed = _typed_text(experiment, _("Predict at these x values"), "x_values", _examples(experiment))
        spaced = dataset.columns == dataset.features and not re.search("[^\\d\\s,;.eE+-]|\\d-", typed)
        rows = [[value] for value in re.split(r"[,;，\s]" if spaced else "[,;，]", typed) if value.strip()]
    else:
        label = _("Predict at these x values, one row a line")
        typed = _typed_text(experiment, label, "x_rows", ", ".join(dataset.columns), lines=True)
        rows = [re.split("[,;，\t]", line) for line in typed.splitlines() if line.strip()]
    rows = [[value.strip() for value in row] for row in rows[:MOST_TYPED_ROWS]]
    if not rows:
        return
    try:
        predictions = model.predict(np.array([dataset.encode(row) for row in rows]))
    except Refusal as refusal:
        text.alert(refusal)
        return
    body = [[", ".join(row), readable(value)] for row, value in zip(rows, predictions, strict=True)]
    head = [", ".join(dataset.columns), _("predicted {name}", name=dataset.target)]
    text.table([head, *body], _("Predictions"))


def _predict_rows(experiment: Experiment, model: gd.Model) -> None:
    dataset, shown = experiment.dataset, slice(MOST_ROWS_LISTED)
    predicted = model.predict(dataset.X[shown])
    values = np.column_stack(
        [dataset.X[shown, :3], dataset.y[shown], predicted, predicted - dataset.y[shown]]
    )
    names = [*dataset.features[:3], dataset.target, _("prediction"), _("error")]
    text.frame(pd.DataFrame(values, pd.Index(dataset.lines[shown], name=_("line")), names), most_rows=7)
    if len(dataset.y) > MOST_ROWS_LISTED:
        text.aside(_("The first {count:,} rows.", count=MOST_ROWS_LISTED))


def _normal_equation(experiment: Experiment) -> None:
    problem = experiment.problem
    text.heading(_("Solved in one go: the normal equation"))
    st.latex(_WITH_RIDGE if problem.ridge else formula.NORMAL_EQUATION)
    if problem.size <= MOST_PARAMETERS_WRITTEN_OUT:
        gram, moment = problem.normal_equation()
        # The penalty is on the scaled θ, which is the coefficient times its feature's spread.
        spreads = np.append(0.0, problem.scaling.spread)[-problem.size :]
        gram = gram + problem.ridge * np.diag(spreads**2)
        solution = np.append(problem.exact.intercept, problem.exact.coefficients)[-problem.size :]
        st.latex(
            formula.matrix(gram) + formula.matrix(solution[:, None]) + "=" + formula.matrix(moment[:, None])
        )
    if problem.ridge:
        text.aside(
            _(
                "D is diagonal: 0 for the intercept, and the square of what each feature is divided by in scaling."
            )
            if experiment.scaled
            else _("D is diagonal: 0 for the intercept, and 1 for each feature.")
        )
    if problem.held_out:
        text.aside(_("X and y are the {count:,} training rows only.", count=problem.rows))
    newton = gd.fit(problem, gd.Newton(), epochs=1)
    text.aside(
        _(
            "One step of Newton's method solves it too, and lands on {equation}, at a cost of {cost}.",
            equation=verdict.equation(experiment, newton.model, verdict.MOST_TERMS_IN_VERDICT),
            cost=brief(newton.cost, 5),
        )
    )
