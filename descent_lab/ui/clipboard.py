"""A button that copies a link. Browsers allow that only from inside a click, so it is a component."""

from pathlib import Path

import streamlit as st

from descent_lab.messages import _

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


def copy_button(label: str, link: str) -> None:
    component = st.components.v2.component("descent_copy", js=_SCRIPT, isolate_styles=False)
    component(
        key=label,
        data={"label": label, "link": link, "copied": _("Copied"), "by_hand": _("Copy it from here")},
    )
