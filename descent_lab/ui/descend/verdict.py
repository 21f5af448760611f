"""The verdict, and under it the diagnosis with its one-click fixes."""

import streamlit as st

from descent_lab.experiment import Experiment
from descent_lab.ui import text
from descent_lab.ui.session import Session
from descent_lab.wording.findings import explain, remedies
from descent_lab.wording.verdict import data_notes, verdict


def show_verdict(session: Session, experiment: Experiment) -> None:
    text.headline(verdict(experiment), experiment.run.status)
    text.aside(*data_notes(experiment))
    for finding in experiment.findings:
        with st.container(
            horizontal=True, vertical_alignment="center", gap="xsmall", key=f"finding-{finding.cause}"
        ):
            text.say(explain(finding, experiment))
            for index, (label, changes) in enumerate(remedies(finding, experiment)):
                key = f"fix-{finding.cause}-{index}"
                st.button(
                    label,
                    key=key,
                    icon=":material/build:",
                    size="medium",
                    on_click=session.change,
                    args=(changes,),
                )
