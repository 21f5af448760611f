"""Data: how the file was read, what was left aside, and the controls to read it another way."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from descent_lab.experiment import Experiment
from descent_lab.messages import Message, _
from descent_lab.reading import Table, sheet_names
from descent_lab.reading.source.sheets import is_workbook
from descent_lab.teaching.samples import SAMPLES
from descent_lab.ui import text
from descent_lab.ui.session import Session
from descent_lab.ui.widgets import Form
from descent_lab.wording import receipt

PREVIEW_ROWS = 100
DROPPED_ROWS_A_PAGE = 1000

_CHOICES: dict[str, dict[str, object]] = {
    "separator": {
        "comma": Message("Comma"),
        "semicolon": Message("Semicolon"),
        "tab": Message("Tab"),
        "pipe": Message("Pipe"),
        "fullwidth-comma": Message("Full-width comma"),
        "spaces": Message("Spaces"),
    },
    "decimal": {"point": Message("Point (1.5)"), "comma": Message("Comma (1,5)")},
    "header": {},
    "encoding": {},
    "dates": {"day-first": Message("Day first"), "month-first": Message("Month first")},
}
_TEXT_ONLY = ("separator", "encoding")


def reading_controls(session: Session) -> None:
    files = session.data
    if isinstance(files, Table) or not files:
        return
    sheets = session.pipeline.keep(
        "sheets", files, lambda: [name for file in files for name in sheet_names(file)]
    )
    text_files = not all(map(is_workbook, files))
    choices: dict[str, Mapping[str, object]] = (
        {"sheet": dict(zip(sheets, sheets, strict=True))} if sheets else {}
    )
    choices |= {name: options for name, options in _CHOICES.items() if text_files or name not in _TEXT_ONLY}
    text.heading(_("Read it another way"))
    form = Form(session.settings, session.change)
    with st.container(horizontal=True):
        for name, options in choices.items():
            form.field(name, options, width=160)


def show_preview(table: Table) -> None:
    text.heading(_("As it was read"))
    text.frame(
        pd.DataFrame(table.preview(PREVIEW_ROWS), pd.Index(table.lines[:PREVIEW_ROWS], name=_("line"))),
        most_rows=7,
        digits=15,
    )
    if table.rows > PREVIEW_ROWS:
        text.aside(_("The first {count:,} rows.", count=PREVIEW_ROWS))


def show(session: Session, experiment: Experiment) -> None:
    credit = [SAMPLES[session.source].credit] if session.source in SAMPLES else []
    for line in (
        *credit,
        *experiment.table.receipt,
        receipt.usage(experiment),
        *receipt.left_out(experiment),
    ):
        text.say(line)
    reading_controls(session)
    show_preview(experiment.table)
    if count := experiment.dataset.rows_dropped:
        text.heading(_("Dropped rows"))
        pages = -(-count // DROPPED_ROWS_A_PAGE)
        page = st.number_input(_("Page, of {pages:,}", pages=pages), 1, pages, width=150) if pages > 1 else 1
        dropped = experiment.dataset.dropped(page * DROPPED_ROWS_A_PAGE)[(page - 1) * DROPPED_ROWS_A_PAGE :]
        rows = [[str(line), str(reason)] for line, reason in dropped]
        text.table([[_("line"), _("reason")], *rows], _("Dropped rows"))
