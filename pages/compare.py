"""Compare: race runs on the same data, and sweep the learning rate."""

import streamlit as st

from descent_lab.messages import _
from descent_lab.ui import shell
from descent_lab.ui.compare import race
from descent_lab.ui.compare.sweep import show_sweep
from descent_lab.ui.preparation import prepare_or_stop
from descent_lab.ui.widgets import linked, open_tab

session = shell.enter()
views = {"race": _("Race"), "sweep": _("Rate sweep")}
view, remember = linked("view", views)
with st.container():
    prepare_or_stop(session, {"view": view, **race.address_state()}, racing=view == "race")
with open_tab("view", views, view, remember):
    (race.show_race if view == "race" else show_sweep)(session)
