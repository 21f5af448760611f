"""Descend: one run, played."""

import streamlit as st

from descent_lab.ui import shell, sidebar
from descent_lab.ui.descend import playback
from descent_lab.ui.descend.tabs import show_tabs
from descent_lab.ui.descend.verdict import show_verdict
from descent_lab.ui.preparation import prepare_or_stop

session = shell.enter()
with st.container():
    prepare_or_stop(session, {})
    experiment = session.run(session.settings)
    show_verdict(session, experiment)
playback.show_player(session, experiment)
# The browser draws in the order sent, and the picture is what the visitor waits for.
sidebar.show_method(session, experiment)
with st.sidebar:
    playback.choose_pair(experiment)
show_tabs(session, experiment)
