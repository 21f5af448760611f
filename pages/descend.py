"""Descend: one run, played."""

import streamlit as st

from gd_app.ui import shell, stage
from gd_app.ui.tabs import show_tabs
from gd_app.ui.verdict import show_verdict
from gd_app.ui.workbench import open_bench

session = shell.enter()
with st.container():
    open_bench(session, {})
    experiment = session.run(session.settings)
    show_verdict(session, experiment)
stage.show_player(session, experiment)
with st.sidebar:
    stage.choose_pair(experiment)
show_tabs(session, experiment)
