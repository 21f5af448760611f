"""Buttons that copy a link or download a file, with whatever was typed just before the click."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from descent_lab.messages import _, language, speaking

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


def _mount(key: str, **data: object) -> None:
    component = st.components.v2.component("descent_sharing", js=_SCRIPT, isolate_styles=False)
    answered = st.session_state.get(key, {}).get("asked")
    component(key=key, data={"answered": answered, **data}, on_asked_change=lambda: None)


def copy_button(label: str, link: str) -> None:
    words = {"label": label, "copied": _("Copied"), "by_hand": _("Copy it from here")}
    _mount(label, copying={"link": link, **words})


@contextmanager
def download_row(name: str) -> Iterator[None]:
    """A row for `download_button`s."""
    with st.container(horizontal=True, key=f"downloads-{name}"):
        yield
        # Last, so that the buttons are up to date when it answers.
        _mount(f"held-{name}")


def download_button(label: str, file_name: str, mime: str, write: Callable[[], bytes]) -> None:
    code = language.get()

    def build() -> bytes:
        # Streamlit calls this on a click, in a thread that does not know the visitor's language.
        with speaking(code):
            return write()

    st.download_button(
        label,
        build,
        file_name=file_name,
        # Streamlit files a large download under its type, its length and three excerpts, for all
        # visitors alike. The token keeps two that differ elsewhere from being taken for one.
        mime=f"{mime}; token={secrets.token_hex()}",
        icon=":material/download:",
        on_click="ignore",
        key=f"download-{label}",
    )
