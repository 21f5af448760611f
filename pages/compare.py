"""Compare: race runs on the same data, and sweep the learning rate."""

import streamlit as st

from gd_app.messages import _
from gd_app.ui import race, shell
from gd_app.ui.sweep import show_sweep
from gd_app.ui.widgets import linked, open_tab
from gd_app.ui.workbench import open_bench

session = shell.enter()
views = {"race": _("Race"), "sweep": _("Rate sweep")}
view, remember = linked("view", views)
with st.container():
    open_bench(session, {"view": view, **race.address_state()}, racing=view == "race")
with open_tab("view", views, view, remember):
    (race.show_race if view == "race" else show_sweep)(session)
