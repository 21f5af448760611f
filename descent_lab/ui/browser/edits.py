"""Keep edited points in the visitor's own tab, so that they outlast a reload."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import streamlit as st

from descent_lab.links.blob import pack, unpack
from descent_lab.messages import Refusal
from descent_lab.reading import Table
from descent_lab.ui.session import Session, edited_from

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
_KEY = "edits"


def keep_edits(session: Session) -> None:
    def take_back() -> None:
        for source, text in st.session_state[_KEY]["kept"].items():
            if edited_from(source) and source not in session.own:
                with suppress(Refusal):
                    session.restore_edit(source, unpack(text))

    edits = {}
    for source, table in session.own.items():
        if edited_from(source) and isinstance(table, Table):
            blob = session.pipeline.keep(f"blob of {source}", table, partial(pack, table.columns))
            edits[source] = blob.text if blob else ""
    component = st.components.v2.component("descent_edits", js=_SCRIPT, isolate_styles=False)
    component(key=_KEY, data={"edits": edits}, on_kept_change=take_back)
