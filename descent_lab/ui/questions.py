"""What the reader leaves to the user: which reading is meant, and whether to use the text columns."""

import streamlit as st

from descent_lab.experiment import Experiment
from descent_lab.messages import _, ngettext
from descent_lab.reading import Question
from descent_lab.ui import text
from descent_lab.ui.session import Session
from descent_lab.wording.receipt import not_in_the_fit

_CARD_WIDTH = 340


def show_question(session: Session, question: Question) -> None:
    text.headline(question.prompt, "caution")
    text.aside(_("The readings give different fits. Choose the one that you mean."))
    with st.container(horizontal=True):
        for index, reading in enumerate(question.readings):
            with st.container(border=True, width=_CARD_WIDTH):
                text.heading(f"{index + 1}. {reading.label}")
                text.table([list(row) for row in reading.rows], str(reading.label))
                st.button(
                    _("Use reading {number}", number=index + 1),
                    key=f"reading-{index}",
                    type="primary",
                    on_click=session.change,
                    args=(reading.changes,),
                )


def offer_text_columns(session: Session, experiment: Experiment) -> None:
    dataset = experiment.dataset
    if not dataset.offered:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="finding-text-columns"):
        text.aside(not_in_the_fit(experiment))
        st.button(
            ngettext("Add it", "Add them", len(dataset.offered)),
            key="add-text-columns",
            icon=":material/add:",
            type="tertiary",
            on_click=session.change,
            args=({"features": (*dataset.columns, *dataset.offered)},),
        )
