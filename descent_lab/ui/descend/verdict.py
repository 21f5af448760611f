"""The verdict, and under it the diagnosis with its one-click fixes."""

from collections.abc import Mapping

import streamlit as st

import gd_core as gd
from descent_lab.experiment import Experiment
from descent_lab.messages import ngettext
from descent_lab.ui import text
from descent_lab.ui.questions import offer_text_columns
from descent_lab.ui.session import Session
from descent_lab.ui.widgets import remembered
from descent_lab.wording.findings import explain, remedies
from descent_lab.wording.verdict import data_notes, mood, verdict

# A fix takes its own button away. The number makes each script a new one, which the browser runs.
_FOCUS_VERDICT = (
    "<script>document.querySelector('h1.gd-verdict')?.focus({{preventScroll: true}}) // {}</script>"
)
# A popover stands at the end of the page, and Streamlit leaves the focus behind.
_FOCUS_REMARKS = "<script>document.querySelector('[data-testid=stPopoverBody] button')?.focus()</script>"


def show_verdict(session: Session, experiment: Experiment) -> None:
    converged = experiment.run.status is gd.Status.CONVERGED
    remarks = [finding for finding in experiment.findings if converged and not finding.doubts_the_fit]
    troubles = [finding for finding in experiment.findings if finding not in remarks]
    # Beside the verdict, remarks come and go without moving the picture.
    with st.container(horizontal=True, vertical_alignment="center", key="finding-verdict"):
        text.headline(verdict(experiment), mood(experiment))
        if remarks:
            title = ngettext("{count} remark", "{count} remarks", len(remarks))
            with st.popover(title, type="tertiary", key="remarks"):
                for finding in remarks:
                    _show_finding(session, experiment, finding)
                with st.container(key="unseen-remarks"):
                    st.html(_FOCUS_REMARKS, unsafe_allow_javascript=True)
    text.aside(*data_notes(experiment))
    offer_text_columns(session, experiment)
    # Left out, the last run's troubles would stay until the script ends, and the picture be drawn twice.
    with st.container() if troubles else st.empty():
        for finding in troubles:
            _show_finding(session, experiment, finding)
    _keep_focus(session)


def _show_finding(session: Session, experiment: Experiment, finding: gd.Finding) -> None:
    def apply(changes: Mapping[str, object]) -> None:
        session.change(changes)
        remembered("just fixed", False)[1](True)

    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", key=f"finding-{finding.cause}"
    ):
        text.say(explain(finding, experiment))
        for index, (label, changes) in enumerate(remedies(finding, experiment)):
            key = f"fix-{finding.cause}-{index}"
            st.button(label, key=key, icon=":material/build:", size="medium", on_click=apply, args=(changes,))


def _keep_focus(session: Session) -> None:
    """After a fix, the keyboard goes on from the new verdict and not from the top of the page."""
    just_fixed, remember = remembered("just fixed", False)
    if just_fixed:
        remember(False)
        with st.container(key="unseen-focus"):
            st.html(_FOCUS_VERDICT.format(session.reruns), unsafe_allow_javascript=True)
