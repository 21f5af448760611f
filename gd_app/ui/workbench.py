"""The way from the sidebar to a run, shared by the pages that work on the visitor's data."""

from collections.abc import Mapping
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
            session.lab.problem(session.data, session.settings)
        session.drop_unfit_start()
        if run:
            bench.experiment = session.run(session.settings)
    except Refusal as refusal:
        bench.refusal = refusal
    with st.sidebar.container():
        if bench.table:
            sidebar.choose_columns(session, bench.table, bench.dataset)
    return bench


def show_notice(session: Session) -> None:
    if session.notice:
        text.alert(session.notice)


def show_refusal(session: Session, bench: Bench) -> None:
    """With the controls that a message about the file may point to."""
    text.alert(bench.refusal)
    if not bench.dataset:
        reading_controls(session)
        if bench.table:
            show_preview(bench.table)


def open_bench(session: Session, page_state: Mapping[str, str], *, racing: bool = False) -> None:
    """The whole sidebar, and its run unless racers bring their own. After a refusal, the page ends."""
    bench = prepare(session, run=not racing)
    with st.sidebar:
        if racing:
            sidebar.shared_by_racers(session)
        else:
            sidebar.method_panel(session, bench.experiment)
    address.follow(session, **page_state)
    show_notice(session)
    if bench.refusal:
        show_refusal(session, bench)
        st.stop()
