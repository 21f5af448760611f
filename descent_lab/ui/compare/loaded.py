"""Under a sweep: the run at the value in use."""

from collections.abc import Callable

import streamlit as st

from descent_lab.experiment import Experiment
from descent_lab.messages import _
from descent_lab.ui import shell
from descent_lab.ui.descend.verdict import show_verdict
from descent_lab.ui.session import Session


def show_loaded(
    session: Session, experiment: Experiment, label: str, best: float | None, load: Callable[[float], None]
) -> None:
    """`label` is for the button that loads the best value, if there is one."""
    with st.container(horizontal=True):
        if best is not None:
            st.button(label, key="best", on_click=load, args=(best,))
        if st.button(_("Watch this run"), key="watch", icon=":material/play_arrow:"):
            shell.go_home()
    show_verdict(session, experiment)
