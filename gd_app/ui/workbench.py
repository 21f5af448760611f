"""The way from the sidebar to a run, shared by the pages that work on the visitor's data."""

from dataclasses import dataclass

import streamlit as st

from gd_app.experiment import Experiment
from gd_app.messages import Refusal, _
from gd_app.reading import Dataset, Table
from gd_app.ui import address, shell, sidebar, sources, text
from gd_app.ui.session import Session
from gd_app.ui.tabs.data import reading_controls, show_preview


@dataclass
class Bench:
    """As far as the pipeline got."""

    table: Table | None = None
    dataset: Dataset | None = None
    experiment: Experiment | None = None
    refusal: Refusal | None = None


def prepare(session: Session, *, run: bool) -> Bench:
    """Fill the sidebar's data section, read the data and, if asked, descend."""
    bench = Bench()
    with st.sidebar:
        shell.language_switch(session)
        sources.choose_source(session)
    try:
        if session.data == ():
            raise Refusal(
                "Paste your rows into the box in the sidebar, then press Ctrl+Enter or click outside it."
            )
        with st.spinner(_("Reading the data…")):
            bench.table = session.lab.table(session.data, session.settings)
            bench.dataset = session.lab.dataset(session.data, session.settings)
            session.drop_unfit_start()
        if run:
            bench.experiment = session.run(session.settings)
    except Refusal as refusal:
        bench.refusal = refusal
    with st.sidebar.container():
        if bench.table:
            sidebar.choose_columns(session, bench.table, bench.dataset)
    return bench


def show_notices(session: Session) -> None:
    while session.notices:
        text.alert(session.notices.pop(0))


def show_refusal(session: Session, bench: Bench) -> None:
    """With the controls that a message about the file may point to."""
    text.alert(bench.refusal)
    if not bench.dataset:
        reading_controls(session)
        if bench.table:
            show_preview(bench.table)


def open_experiment(session: Session, **page_state: str) -> Experiment:
    """The whole sidebar and its run. If there is none, say why and end the page."""
    bench = prepare(session, run=True)
    with st.sidebar:
        sidebar.method_panel(session, bench.experiment)
    address.follow(session, **page_state)
    show_notices(session)
    if not bench.experiment:
        show_refusal(session, bench)
        st.stop()
    return bench.experiment
