"""The rows as they were read, each with a tick that leaves it out or puts it back."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from descent_lab.messages import _
from descent_lab.reading import Dataset, Kind, Table
from descent_lab.reading.arrays import Indices
from descent_lab.ui import text
from descent_lab.ui.session import Session
from descent_lab.ui.widgets import bound, remembered, switch

ROWS_A_PAGE = 500
_ROWS_IN_VIEW = 10
_ROW_HEIGHT = 33


@dataclass
class _Editor:
    """Streamlit keeps every tick of an editor for as long as its key, and a new key scrolls to the top."""

    edition: int = 0
    showing: object = None


def show_first_rows(table: Table) -> None:
    text.heading(_("As it was read"))
    lines = pd.Index(table.lines[:ROWS_A_PAGE], name=_("line"))
    text.frame(pd.DataFrame(table.preview(ROWS_A_PAGE), lines), most_rows=7, digits=15)
    if table.rows > ROWS_A_PAGE:
        text.aside(_("The first {count:,} rows.", count=ROWS_A_PAGE))


def show_rows(session: Session, dataset: Dataset) -> None:
    table, rows = dataset.table, _choose_rows(dataset)
    dropped = np.isin(rows, dataset.dropped_rows)
    reasons = np.full(len(rows), "", object)
    reasons[dropped] = [str(why) for _line, why in dataset.explain(rows[dropped])]
    # The columns go by number here, since a user's may have any name.
    cells = {str(place): values for place, values in enumerate(table.preview(rows).values())}
    frame = pd.DataFrame({"use": ~dropped, "line": table.lines[rows], **cells, "reason": reasons})
    columns = {
        str(place): st.column_config.NumberColumn(column.name, format="%.15g")
        if column.kind is Kind.NUMBER
        else st.column_config.TextColumn(column.name)
        for place, column in enumerate(table.columns)
    }
    columns["use"] = st.column_config.CheckboxColumn(_("use"), pinned=True)
    columns["line"] = st.column_config.NumberColumn(_("line"), pinned=True)
    columns["reason"] = st.column_config.TextColumn(_("why it was dropped"), width="large")

    editor = session.page_values.setdefault("rows editor", _Editor())

    def showing() -> object:
        return (
            id(table),
            rows.tobytes(),
            session.settings.part(("leave_out", "put_back", "target", "features")),
        )

    def take_ticks() -> None:
        ticks = {rows[place]: edit["use"] for place, edit in st.session_state[key]["edited_rows"].items()}
        session.change(_row_settings(session, table, ticks))
        # A row with a gap stays out, and a new editor takes its tick away.
        complete = not any(np.isnan(column.values[list(ticks)]).any() for column in dataset.in_use)
        editor.showing = showing() if complete else None

    editor.edition += editor.showing != showing()
    editor.showing = showing()
    key = f"rows-{editor.edition}"
    st.data_editor(
        frame if dropped.any() else frame.drop(columns="reason"),
        key=key,
        on_change=take_ticks,
        column_config=columns,
        disabled=["line", *cells, "reason"],
        hide_index=True,
        height=_ROW_HEIGHT * (min(len(rows), _ROWS_IN_VIEW) + 1) + 3,
        row_height=_ROW_HEIGHT,
        width="content",
        placeholder="–",
    )


def _choose_rows(dataset: Dataset) -> Indices:
    """One page of all the rows, or of the dropped ones."""
    view, set_view = remembered("rows view", "all")
    page, set_page = remembered("rows page", 1)
    only_dropped = view == "dropped" and dataset.rows_dropped
    rows = dataset.dropped_rows if only_dropped else np.arange(dataset.table.rows)
    pages = -(-len(rows) // ROWS_A_PAGE)
    page = min(page, pages)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if dataset.rows_dropped:
            views = {"all": _("All rows"), "dropped": _("Dropped rows")}
            switch(_("Rows"), "rows_view", views, view, set_view, label_visibility="collapsed")
        if pages > 1:
            label = _("Page, of {pages:,}", pages=pages)
            st.number_input(label, 1, pages, width=150, **bound("rows_page", page, set_page, pages))
    return rows[(page - 1) * ROWS_A_PAGE : page * ROWS_A_PAGE]


def _row_settings(session: Session, table: Table, ticks: Mapping[int, bool]) -> dict[str, object]:
    leave_out, put_back = set(session.settings.leave_out or ()), set(session.settings.put_back or ())
    for row, use in ticks.items():
        line = int(table.lines[row])
        is_summary = any(mask[row] for mask, _reason in table.summaries)
        was_asked_about = any(line in doubt.lines for doubt in table.doubts)
        leave_out.discard(line)
        put_back.discard(line)
        if use and (is_summary or was_asked_about):
            put_back.add(line)
        elif not use and not is_summary:
            leave_out.add(line)
    return {"leave_out": sorted(leave_out) or None, "put_back": sorted(put_back) or None}
