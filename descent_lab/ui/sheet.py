"""A table that one types or pastes into. Like the widgets, it shows rows that are held elsewhere."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from descent_lab.messages import language
from descent_lab.ui.session import current
from descent_lab.ui.text import ROW_HEIGHT

Rows = list[list[str]]
# Streamlit replays every edit on each rerun, in quadratic time. After a large paste, the table starts afresh.
_MOST_EDITS_REPLAYED = 50


@dataclass
class _Mounted:
    """The browser reports its edits against the rows that it first got, so those stay while it is on show."""

    rows: Rows
    about: object
    key: str
    rerun: int = 0


def sheet(
    label: str,
    name: str,
    columns: Mapping[str, Sequence[str]],
    rows: Rows,
    on_change: Callable[[Rows], None],
    *,
    about: object,
) -> None:
    """`columns` gives each one's choices, if it has any. When `about` changes, other rows are on show."""
    session, about = current(), (about, dict(columns), language.get())
    mounted = session.widgets.get(name)
    # The browser forgets the edits of a table that a whole rerun has left out.
    if not mounted or mounted.about != about or mounted.rerun < session.last_whole_rerun:
        mounted = session.widgets[name] = _Mounted(rows, about, f"{name}--{session.reruns}")
    mounted.rerun = session.reruns
    # Streamlit gives some column names a meaning, so it gets ours, and the user's are only labels.
    ids = [f"column {place}" for place in range(len(columns))]
    config = [
        st.column_config.SelectboxColumn(title, options=choices)
        if choices
        else st.column_config.TextColumn(title)
        for title, choices in columns.items()
    ]

    def changed() -> None:
        edits = st.session_state[mounted.key]
        on_change(_edited(mounted.rows, ids, edits))
        if sum(map(len, edits.values())) > _MOST_EDITS_REPLAYED:
            session.widgets.pop(name, None)

    st.data_editor(
        pd.DataFrame([[cell or None for cell in row] for row in mounted.rows], columns=ids, dtype="string"),
        column_config=dict(zip(ids, config, strict=True)),
        num_rows="dynamic",
        hide_index=True,
        row_height=ROW_HEIGHT,
        placeholder="",
        alt=label,
        key=mounted.key,
        on_change=changed,
    )


def _edited(first_rows: Rows, ids: list[str], edits: Mapping[str, Any]) -> Rows:
    deleted = set(edits["deleted_rows"])
    rows = [
        dict(zip(ids, row, strict=True)) | edits["edited_rows"].get(place, {})
        for place, row in enumerate(first_rows)
        if place not in deleted
    ]
    return [[str(row.get(column) or "") for column in ids] for row in rows + edits["added_rows"]]
