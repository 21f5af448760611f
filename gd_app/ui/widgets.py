"""Widgets that show a value held elsewhere, and hand changes back.

The session is the only state, so presets, fixes, links and clicks need not know about widgets.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from gd_app import parsing
from gd_app.messages import Refusal, _, language
from gd_app.settings import DEFAULTS, SETTINGS, Settings
from gd_app.ui.session import current


def bound(name: str, value: object, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """The keyword arguments that make a widget show `value`, and report a new one."""
    # A browser knows a choice by its label, so each language has widgets of its own.
    key = name if language.get() == "en" else f"{name}-{language.get()}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def changed() -> None:
        try:
            on_change(st.session_state[key])
        except Refusal as refusal:
            current().notices.append(refusal)

    return {"key": key, "on_change": changed}


def choose(
    label: str,
    name: str,
    options: Mapping[Any, object],
    value: object,
    on_change: Callable[[Any], None],
    **more: Any,
) -> None:
    """A select box over keys, showing their labels."""
    labels = {key: str(text) for key, text in options.items()}
    st.selectbox(label, list(labels), format_func=labels.__getitem__, **bound(name, value, on_change), **more)


def switch(
    label: str,
    name: str,
    options: Mapping[Any, object],
    value: object,
    on_change: Callable[[Any], None],
    **more: Any,
) -> None:
    """Like `choose`, with every option in view."""
    labels = {key: str(text) for key, text in options.items()}
    arguments = bound(name, value, on_change) | more
    st.segmented_control(label, list(labels), format_func=labels.__getitem__, required=True, **arguments)


def remembered(name: str, default: Any) -> tuple[Any, Callable[[Any], None]]:
    """A page's own value and its setter. Unlike a widget's, it outlasts a change of page or language."""
    key = f"remembered {name}"
    return st.session_state.get(key, default), lambda value: st.session_state.__setitem__(key, value)


def open_tab(name: str, tabs: Mapping[str, Callable[[], None]]) -> None:
    """Tabs, of which only the open one is computed."""
    labels = list(tabs)
    index, remember = remembered(name, 0)
    containers = st.tabs(labels, **bound(name, labels[index], lambda label: remember(labels.index(label))))
    with containers[index]:
        tabs[labels[index]]()


@dataclass(frozen=True)
class Form:
    """Widgets for the rows of the settings table."""

    settings: Settings
    change: Callable[[Mapping[str, Any]], None]
    prefix: str = ""

    def field(
        self, name: str, choices: Mapping[str, object] | None = None, *, blank: str = "", **more: Any
    ) -> None:
        """`blank` says what an empty field stands for."""
        setting, value, key = SETTINGS[name], getattr(self.settings, name), self.prefix + name
        label, blank = str(setting.label), blank or _("automatic")
        more = {"help": str(setting.help)} | more

        def typed(text: str | bool) -> None:
            self.change({name: getattr(DEFAULTS.with_text({name: parsing.spell(text)}), name)})

        if isinstance(value, bool):
            st.toggle(label, **bound(key, value, typed), **more)
        elif choices := choices or setting.choices:
            optional = {"": blank} if getattr(DEFAULTS, name) is None else {}
            choose(label, key, {**optional, **choices}, value or "", typed, **more)
        else:
            st.text_input(label, placeholder=blank, **bound(key, parsing.spell(value), typed), **more)
