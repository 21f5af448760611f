"""Descend: one run, played."""

import streamlit as st

from descent_lab.ui import shell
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
with st.sidebar:
    playback.choose_pair(experiment)
show_tabs(session, experiment)
