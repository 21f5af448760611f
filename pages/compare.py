"""Compare: race runs on the same data, and sweep the learning rate."""

import streamlit as st

from gd_app.messages import _
from gd_app.ui import race, shell
from gd_app.ui.sweep import show_sweep
from gd_app.ui.widgets import open_tab
from gd_app.ui.workbench import open_experiment

session = shell.enter()
with st.container():
    experiment = open_experiment(session, **race.address_state())
open_tab(
    "comparison",
    {
        _("Race"): lambda: race.show_race(session, experiment),
        _("Rate sweep"): lambda: show_sweep(session, experiment),
    },
)
