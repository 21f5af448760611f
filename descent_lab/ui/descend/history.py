"""History: the run, epoch by epoch."""

import pandas as pd
import streamlit as st

from descent_lab.experiment import Experiment
from descent_lab.exports.history import history_columns
from descent_lab.messages import _
from descent_lab.ui import text


def show(experiment: Experiment) -> None:
    run = experiment.run
    with st.spinner(_("Adding up the errors…")):
        columns = history_columns(experiment)
    history = pd.DataFrame(columns, pd.Index(run.history.epochs + 1, name=_("epoch")))
    notes = [_("Each row is the end of an epoch, in your own units.")]
    if experiment.stochastic:
        notes.append(
            _(
                "The running error sum adds up each e² just before its own update. Tutorials print it; it is "
                "not the cost."
            )
        )
    if experiment.problem.ridge and experiment.problem.held_out:
        notes.append(_("The cost includes the penalty, and the held-out cost does not."))
    if len(history) < run.last_step // run.steps_per_epoch:
        notes.append(_("This run is long, so only some of the later epochs are listed."))
    text.aside(*notes)
    text.frame(history)
