"""Descend: one run, played."""

import streamlit as st

from gd_app.messages import _
from gd_app.ui import shell, stage
from gd_app.ui.tabs import data, history, result, share, step
from gd_app.ui.verdict import show_verdict
from gd_app.ui.widgets import open_tab
from gd_app.ui.workbench import open_experiment

session = shell.enter()
with st.container():
    experiment = open_experiment(session)
    show_verdict(session, experiment)
stage.show_player(session, experiment)
with st.sidebar:
    stage.choose_pair(experiment)
open_tab(
    "tab",
    {
        _("This step"): lambda: step.show(experiment),
        _("Result"): lambda: result.show(experiment),
        _("History"): lambda: history.show(experiment),
        _("Data"): lambda: data.show(session, experiment),
        _("Share"): lambda: share.show(session, experiment),
    },
)
