"""The way from the sidebar to a run, shared by the pages that work on the visitor's data."""

from collections.abc import Mapping
from dataclasses import dataclass

import streamlit as st

from descent_lab.experiment import Experiment
from descent_lab.messages import Refusal, _
from descent_lab.reading import Dataset, Question, Table
from descent_lab.ui import address, shell, sidebar, sources, text
from descent_lab.ui.descend import data
from descent_lab.ui.progress import progress_bar
from descent_lab.ui.session import Session
from descent_lab.ui.widgets import blame_last_field


@dataclass
class Prepared:
    """As far as the pipeline got."""

    table: Table | None = None
    dataset: Dataset | None = None
    experiment: Experiment | None = None
    refusal: Refusal | None = None


def prepare(session: Session, *, run: bool) -> Prepared:
    """Fill the sidebar's data section, read the data and, if asked, descend."""
    with st.sidebar:
        shell.language_switch(session)
        sources.choose_source(session)
        about_the_data = st.empty()
    if session.data == ():
        return Prepared(
            refusal=Refusal(
                "Paste your rows into the box in the sidebar, then press Ctrl+Enter or click outside it."
            )
        )
    prepared = _as_far_as_it_goes(session, run=run)
    if (
        prepared.refusal
        and prepared.table
        and session.last_field
        and not isinstance(prepared.refusal, Question)
    ):
        blame_last_field(prepared.refusal)
    elif trouble := prepared.refusal or session.notice:
        with about_the_data:
            text.on_a_phone(trouble.prompt if isinstance(trouble, Question) else trouble)
    with st.sidebar.container():
        if prepared.table:
            sidebar.choose_columns(session, prepared.table, prepared.dataset)
    return prepared


def _as_far_as_it_goes(session: Session, *, run: bool) -> Prepared:
    prepared, pipeline = Prepared(), session.pipeline
    try:
        with progress_bar(_("Reading the data…")) as progress:
            prepared.table = pipeline.table(session.data, session.settings, progress)
        if not isinstance(session.data, Table):
            session.drop_absent_columns(prepared.table)
        prepared.dataset = pipeline.dataset(session.data, session.settings)
        # The columns in use may settle a doubt in favour of another reading.
        prepared.table = prepared.dataset.table
        pipeline.problem(session.data, session.settings)
        session.drop_unfit_start()
        if run:
            prepared.experiment = session.run(session.settings)
    except Refusal as refusal:
        prepared.refusal = refusal
    return prepared


def show_notice(session: Session) -> None:
    # Always one element, so that those below keep their places.
    with st.empty():
        if session.notice:
            text.alert(session.notice)


def show_refusal(session: Session, prepared: Prepared) -> None:
    if prepared.refusal:
        data.show_refusal(session, prepared.refusal, prepared.table, prepared.dataset)


def prepare_or_stop(session: Session, page_state: Mapping[str, str], *, racing: bool = False) -> Prepared:
    """The data, and its run unless racers bring their own. After a refusal, the page ends."""
    prepared = prepare(session, run=not racing)
    address.follow(session, **page_state)
    show_notice(session)
    if prepared.refusal:
        show_refusal(session, prepared)
        sidebar.show_method(session, None, racing=racing)
        session.last_whole_rerun = session.reruns
        st.stop()
    return prepared
