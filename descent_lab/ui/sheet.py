"""A table that one types or pastes into. Like the widgets, it shows rows that are held elsewhere."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from descent_lab.messages import language
from descent_lab.ui.session import current
from descent_lab.ui.text import ROW_HEIGHT

Rows = list[dict[str, str | None]]
"""Each row's cells by column key. Those of columns that are not on show are carried along."""
# Streamlit replays every edit on each rerun, in quadratic time. After a large paste, the table starts afresh.
_MOST_EDITS_REPLAYED = 50


@dataclass(frozen=True)
class Heading:
    title: str
    choices: Sequence[str] = ()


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
    columns: Mapping[str, Heading],
    rows: Rows,
    on_change: Callable[[Rows], None],
    *,
    about: object,
) -> None:
    """When `about` changes, other rows are on show."""
    session, about = current(), (about, dict(columns), language.get())
    mounted = session.widgets.get(name)
    # The browser forgets the edits of a table that a whole rerun has left out.
    if not mounted or mounted.about != about or mounted.rerun < session.last_whole_rerun:
        mounted = session.widgets[name] = _Mounted(rows, about, f"{name}--{session.reruns}")
    mounted.rerun = session.reruns
    config = {
        key: st.column_config.SelectboxColumn(heading.title, options=heading.choices)
        if heading.choices
        else st.column_config.TextColumn(heading.title)
        for key, heading in columns.items()
    }

    def changed() -> None:
        edits = st.session_state[mounted.key]
        edited = _edited(mounted.rows, edits)
        spread = _spread_out(edited, list(columns))
        on_change(spread)
        if spread != edited or sum(map(len, edits.values())) > _MOST_EDITS_REPLAYED:
            session.widgets.pop(name, None)

    st.data_editor(
        pd.DataFrame(mounted.rows, columns=list(columns), dtype="string"),
        column_config=config,
        num_rows="dynamic",
        hide_index=True,
        row_height=ROW_HEIGHT,
        placeholder="",
        alt=label,
        key=mounted.key,
        on_change=changed,
    )


def _edited(first_rows: Rows, edits: Mapping[str, Any]) -> Rows:
    deleted = set(edits["deleted_rows"])
    kept = [
        row | edits["edited_rows"].get(place, {})
        for place, row in enumerate(first_rows)
        if place not in deleted
    ]
    return [*kept, *edits["added_rows"]]


def _spread_out(rows: Rows, keys: list[str]) -> Rows:
    """Rows that were pasted into an open cell all land in it. Give each a row of its own."""
    spread = []
    for row in rows:
        full = next((key for key in keys if re.search("[\t\n]", row.get(key) or "")), None)
        if full is None:
            spread.append(row)
            continue
        lines = (row[full] or "").splitlines()
        pasted: Rows = [dict(zip(keys[keys.index(full) :], line.split("\t"), strict=False)) for line in lines]
        spread += [row | pasted[0], *pasted[1:]]
    return spread
