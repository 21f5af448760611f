"""Complete the address of a page that was just turned to, without a second entry in the history.

Streamlit adds one entry for a new page and another for a new query, in either order. Back would then lead
to one page with the other's query.
"""

from collections.abc import Mapping
from pathlib import Path

import streamlit as st

from descent_lab import links

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


def replace_query(query: Mapping[str, str], rerun: int) -> None:
    """A plain script runs as soon as it is drawn. The rerun's number makes it a new one each time."""
    # The query is percent-encoded, so it cannot end the string.
    script = f'if (parent === window) history.replaceState(null, "", "{links.address("", query)}") // {rerun}'
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def tell_a_host() -> None:
    component = st.components.v2.component("descent_arrival", js=_SCRIPT, isolate_styles=False)
    component(key="arrival", on_framed_change=lambda: None)
