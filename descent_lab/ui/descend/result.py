"""Result: descent beside the exact solution, predictions, residuals and the normal equation."""

import numpy as np
import streamlit as st

import gd_core as gd
from descent_lab import parsing
from descent_lab.experiment import Experiment
from descent_lab.figures.residuals import residual_scene
from descent_lab.messages import Message, Refusal, _, language
from descent_lab.ui import text
from descent_lab.ui.descend import predictions
from descent_lab.ui.player import play
from descent_lab.ui.session import Session
from descent_lab.ui.widgets import remembered, type_in
from descent_lab.wording import formula, verdict
from descent_lab.wording.numbers import brief

MOST_PARAMETERS_WRITTEN_OUT = 5
_ROUNDING = 1e-14
_WITH_RIDGE = r"(X^\top X + \lambda D)\,\theta = X^\top y"
_TYPED_COEFFICIENTS = Message("Try your own coefficients")


def show(session: Session, experiment: Experiment) -> None:
    text.heading(title := _("Coefficients and scores"))
    table_slot = st.container()
    typed = _typed_model(session, experiment)
    with table_slot:
        text.table(verdict.result_table(experiment, typed), title)
        text.aside(verdict.settings_summary(experiment))
        if experiment.problem.standard_errors is not None:
            text.aside(_("The standard errors and intervals are those of the exact solution."))
    model = typed or experiment.run.model
    text.heading(_("Predictions"))
    text.aside(verdict.equation(experiment, model, 12))
    predictions.for_typed_rows(session, experiment, model)
    left, right = st.columns(2, gap="medium")
    with left:
        scene = session.pipeline.keep(
            "residuals", (experiment, language.get()), lambda: residual_scene(experiment)
        )
        play(scene, "residuals")
    with right:
        text.heading(_("The fit, row by row"))
        predictions.for_the_data(experiment, model)
    _normal_equation(experiment)


def _typed_model(session: Session, experiment: Experiment) -> gd.Model | None:
    """Typed coefficients belong to one fit of one table, and do not follow the visitor to another."""
    dataset, settings, size = experiment.dataset, experiment.settings, experiment.problem.size
    places = [dataset.table.columns.index(column) for column in dataset.in_use]
    about = (session.data_key, places, settings.degree, settings.intercept)
    typed, remember = remembered(f"coefficients {about}", "")
    placeholder = ", ".join(experiment.parameters[:8])
    type_in(str(_TYPED_COEFFICIENTS), "coefficients", typed, remember, placeholder=placeholder, width=480)
    try:
        values = parsing.numbers(typed, _TYPED_COEFFICIENTS)
        if len(values) not in (0, size):
            raise Refusal(
                "Type {size} numbers, in the order of the table, with a point for decimals.", size=size
            )
    except Refusal as refusal:
        text.field_error(refusal)
        return None
    if not values:
        return None
    intercept, *coefficients = values if settings.intercept else (0, *values)
    return gd.Model(intercept, coefficients, settings.degree)


def _normal_equation(experiment: Experiment) -> None:
    problem = experiment.problem
    text.heading(_("Solved in one go: the normal equation"))
    st.latex(_WITH_RIDGE if problem.ridge else formula.NORMAL_EQUATION)
    if problem.size <= MOST_PARAMETERS_WRITTEN_OUT:
        gram, moment = problem.normal_equation()
        # Sums that cancel to nothing leave rounding errors behind.
        lengths = np.sqrt(np.diag(gram))
        gram[np.abs(gram) < _ROUNDING * np.outer(lengths, lengths)] = 0
        moment[np.abs(moment) < _ROUNDING * lengths * np.linalg.norm(problem.y)] = 0
        # The penalty is on the scaled θ, which is the coefficient times its feature's spread.
        spreads = np.append(0.0, problem.scaling.spread)[-problem.size :]
        gram = gram + problem.ridge * np.diag(spreads**2)
        solution = np.append(problem.exact.intercept, problem.exact.coefficients)[-problem.size :]
        st.latex(
            formula.matrix(gram) + formula.matrix(solution[:, None]) + "=" + formula.matrix(moment[:, None])
        )
    if problem.ridge:
        text.aside(
            _("D is diagonal: 0 for the intercept, and for each feature the square of its scaling divisor.")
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
