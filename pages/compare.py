"""Compare: race runs on the same data, and sweep the learning rate or the model."""

import streamlit as st

from descent_lab.messages import _
from descent_lab.teaching.sweeps import SWEEPS
from descent_lab.ui import shell, sidebar
from descent_lab.ui.compare.race import LineUp, show_race
from descent_lab.ui.compare.sweep import show_sweep
from descent_lab.ui.compare.validation import show_validation
from descent_lab.ui.preparation import prepare_or_stop
from descent_lab.ui.widgets import linked, open_tab

session = shell.enter()
views = {"race": _("Race"), "sweep": _("Rate sweep"), "validation": _("Held-out sweep")}
view, remember = linked("view", views)
line_up, varied = LineUp.of(session), linked("vary", SWEEPS)[0]
with st.container():
    page_state = {"view": view, **line_up.in_address(), "vary": varied if view == "validation" else ""}
    prepared = prepare_or_stop(session, page_state, racing=view == "race")
sidebar.show_method(session, prepared.experiment, racing=view == "race")
with open_tab("view", views, view, remember):
    if view == "race":
        show_race(session, line_up)
    elif view == "sweep":
        show_sweep(session)
    else:
        show_validation(session)
