"""Widgets that show a value held elsewhere, and hand changes back.

The session is the only state, so presets, fixes, links and clicks need not know about widgets.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gd_app import parsing
from gd_app.messages import Refusal, _, language
from gd_app.settings import DEFAULTS, SETTINGS, Settings
from gd_app.ui.session import current

Listener = Callable[[Any], None]


def bound(name: str, value: object, on_change: Listener, options: object = None) -> dict[str, Any]:
    """The keyword arguments that make a widget show `value`, and report a new one."""
    key = name if language.get() == "en" else f"{name}-{language.get()}"
    session, now = current(), current().reruns
    # The browser forgets a widget that was away for a rerun, and knows a choice only by its label. Either way
    # it would send back another value, unless told this one again. Telling it always would disturb typing.
    undisturbed = session.widgets_shown.get(key) == (now - 1, options)
    session.widgets_shown[key] = now, options
    if not undisturbed or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def changed() -> None:
        nonlocal value
        # Streamlit also calls this when a browser that is a rerun behind repeats a removed widget's value.
        if st.session_state[key] == value:
            return
        try:
            on_change(value := st.session_state[key])
        except Refusal as refusal:
            session.notice = refusal

    return {"key": key, "on_change": changed}


def _among(name: str, options: Mapping[Any, object], value: object, on_change: Listener) -> dict[str, Any]:
    labels = {key: str(text) for key, text in options.items()}

    def chosen(key: object) -> None:
        # Streamlit passes on a label that it no longer knows.
        if key in labels:
            on_change(key)

    return {"options": list(labels), "format_func": labels.__getitem__, **bound(name, value, chosen, labels)}


def choose(
    label: str, name: str, options: Mapping[Any, object], value: object, on_change: Listener, **more: Any
) -> None:
    """A select box over keys, showing their labels."""
    st.selectbox(label, **_among(name, options, value, on_change), **more)


def switch(
    label: str, name: str, options: Mapping[Any, object], value: object, on_change: Listener, **more: Any
) -> None:
    """Like `choose`, with every option in view."""
    st.segmented_control(label, required=True, **_among(name, options, value, on_change), **more)


def open_tab(name: str, options: Mapping[str, object], value: str, on_change: Listener) -> DeltaGenerator:
    """Like `choose`, as tabs. Returns the open one, so that only it need be computed."""
    keys = {str(label): key for key, label in options.items()}
    tabs = st.tabs(list(keys), **bound(name, str(options[value]), lambda label: on_change(keys[label])))
    return tabs[list(options).index(value)]


def remembered(name: str, default: Any) -> tuple[Any, Listener]:
    """A page's own value and its setter. Unlike a widget's, it outlasts a change of page or language."""
    values = current().page_values
    return values.get(name, default), partial(values.__setitem__, name)


def linked(name: str, choices: Collection[str]) -> tuple[Any, Listener]:
    """A remembered value that an opened address may set. The first choice is the default."""
    if (given := current().opened_with.pop(name, None)) in choices:
        current().page_values[name] = given
    return remembered(name, next(iter(choices)))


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
