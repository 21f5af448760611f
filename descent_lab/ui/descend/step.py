"""This step: the arithmetic of the step on show."""

import streamlit as st

from descent_lab.experiment import Experiment
from descent_lab.messages import _
from descent_lab.ui import text
from descent_lab.ui.descend.playback import focus_on
from descent_lab.ui.widgets import bound
from descent_lab.wording import arithmetic
from descent_lab.wording.formula import formulas


def show(experiment: Experiment) -> None:
    run, focus = experiment.run, focus_on(experiment)
    if not run.last_step:
        text.say(_("This run takes no step."))
        return
    number = focus.step or 0
    step = run.step(max(number, 1))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input(_("Step"), 0, run.last_step, width=150, **bound("step", number, focus.type_in))
        text.say(arithmetic.summary(experiment, step) if number else arithmetic.start_summary(experiment))
    text.aside(_("Pause, step or scrub the player and this follows it, or type any step."))
    with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
        for formula in formulas(experiment):
            st.latex(formula, width="content")
    rows_title = _("First, each row's error")
    update_title = _("Then the update") if number else _("The update that step 1 will make")
    tables = {
        rows_title: arithmetic.rows_table(experiment, step),
        update_title: arithmetic.update_table(experiment, step, ahead=not number),
    }
    text.aside(*arithmetic.legend(experiment, step))
    text.tables_side_by_side(tables)
