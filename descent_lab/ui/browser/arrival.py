"""Complete the address of a page that was just turned to, without a second entry in the history.

Streamlit adds one entry for a new page and another for a new query, in either order. Back would then lead
to one page with the other's query.
"""

from collections.abc import Mapping
from pathlib import Path

import streamlit as st

from descent_lab import links

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


def complete_address(query: Mapping[str, str]) -> None:
    component = st.components.v2.component("descent_arrival", js=_SCRIPT, isolate_styles=False)
    component(key="arrival", data={"query": links.address("", query)}, on_framed_change=lambda: None)
