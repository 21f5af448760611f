"""Data: the rows as they were read, what was left aside, and the controls to read them another way."""

import re

import streamlit as st

from descent_lab.experiment import Experiment
from descent_lab.messages import Refusal, _
from descent_lab.reading import Dataset, Kind, Question, Table
from descent_lab.reading.quoting import listed
from descent_lab.reading.source.text import respelled
from descent_lab.settings import READING
from descent_lab.teaching.samples import SAMPLES
from descent_lab.ui import text
from descent_lab.ui.descend.rows import show_first_rows, show_rows
from descent_lab.ui.questions import show_question
from descent_lab.ui.session import Session
from descent_lab.ui.widgets import Form
from descent_lab.wording import receipt

_FIELD_WIDTH = 160
# What Chinese characters turn into when their GBK bytes happen to be valid UTF-8.
_GBK_AS_UTF8 = re.compile("[\\u0100-\\u07ff]")


def show(session: Session, experiment: Experiment) -> None:
    table = experiment.dataset.table
    credit = [SAMPLES[session.source].credit] if session.source in SAMPLES else []
    for line in (*credit, receipt.usage(experiment), *receipt.left_out(experiment), *table.remarks):
        text.say(line)
    _offer_other_spellings(session, table)
    show_rows(session, experiment.dataset)
    _row_fields(session, table)
    if not isinstance(session.data, Table):
        with st.expander(_("How it was read, and other ways"), key="reading"):
            text.aside(*table.routine)
            _reading_fields(session, table)


def show_refusal(session: Session, refusal: Refusal, table: Table | None, dataset: Dataset | None) -> None:
    """With the controls that a message about the file may point to."""
    if isinstance(refusal, Question):
        show_question(session, refusal)
        with st.expander(_("Read it another way"), key="reading-otherwise"):
            _reading_fields(session, table)
        return
    text.alert(refusal)
    if dataset:
        return
    if session.data and not isinstance(session.data, Table):
        text.heading(_("Read it another way"))
        _reading_fields(session, table)
    if table:
        show_first_rows(table)
        _row_fields(session, table)


def _reading_fields(session: Session, table: Table | None) -> None:
    """Only those that can matter to these files, or that are set."""
    files = () if isinstance(session.data, Table) else session.data
    has_text = not all(file.is_workbook for file in files)
    has_dates = bool(table and any(column.kind is Kind.DATE for column in table.columns))
    sheets = _sheet_names(session)
    matters = {
        "sheet": bool(sheets),
        "separator": has_text,
        "header": len(files) == 1,
        "x_header": len(files) == 2,
        "y_header": len(files) == 2,
        "century": has_dates,
        "encoding": has_text,
    }
    form = Form(session.settings, session.change)
    with st.container(horizontal=True):
        for name, value in session.settings.part(READING).items():
            if matters.get(name, True) or value:
                choices = dict(zip(sheets, sheets, strict=True)) if name == "sheet" else None
                form.field(name, choices, width=_FIELD_WIDTH)


def _sheet_names(session: Session) -> list[str]:
    from descent_lab.reading.source.sheets import sheet_names

    files = () if isinstance(session.data, Table) else session.data
    return session.pipeline.keep(
        "sheets", files, lambda: [name for file in files for name in sheet_names(file)]
    )


def _row_fields(session: Session, table: Table) -> None:
    form = Form(session.settings, session.change)
    with st.container(horizontal=True):
        form.field("leave_out", blank=_("no lines"), width=_FIELD_WIDTH)
        if table.summaries or session.settings.put_back:
            form.field("put_back", blank=_("no lines"), width=_FIELD_WIDTH)


def _offer_other_spellings(session: Session, table: Table) -> None:
    """No detector can tell every short GBK text from UTF-8, but whoever wrote the names can."""
    names = listed([column.name for column in table.columns if not column.name.isascii()][:3])
    looks_right = table.encoding == "utf-8" and not _GBK_AS_UTF8.search(names)
    if not names or not table.encoding or looks_right:
        return
    for encoding, spelling in respelled(names, table.encoding).items():
        with st.container(horizontal=True, vertical_alignment="center", key=f"finding-encoding-{encoding}"):
            text.aside(_("Should “{names}” read “{spelling}”?", names=names, spelling=spelling))
            st.button(
                _("Read it as {encoding}", encoding=encoding),
                key=f"encoding-{encoding}",
                on_click=session.change,
                args=({"encoding": encoding},),
            )
