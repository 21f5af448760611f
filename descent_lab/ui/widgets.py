"""Widgets that show a value held elsewhere, and hand changes back.

The session is the only state, so presets, fixes, links and clicks need not know about widgets.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from descent_lab import parsing
from descent_lab.messages import Refusal, _, language
from descent_lab.settings import SETTINGS, Settings
from descent_lab.ui import text
from descent_lab.ui.session import current

Listener = Callable[[Any], None]


@dataclass
class _Shown:
    """What the browser was last told about one widget, or has said since."""

    value: object
    page: str | None
    options: object = None
    rerun: int = -1
    edition: int = 0
    edited: bool = False


def bound(
    name: str,
    value: object,
    on_change: Listener,
    options: object = None,
    *,
    default: Mapping[str, object] | None = None,
    keeps_error: bool = False,
) -> dict[str, Any]:
    """The keyword arguments that make a widget show `value`, and report a new one.

    The browser sends every widget's value with each rerun, and Streamlit takes any difference for an edit.
    But a browser can be a rerun behind, forgets a widget that was away, and knows a choice only by its label.
    It can also miss being told a value, and then falls back on the default, so the value is the default too.
    `default` gives it for a widget that does not take it as `value`.
    """
    session, field = current(), name
    name += "" if language.get() == "en" else f"-{language.get()}"
    last = session.widgets.get(name) or _Shown(value, session.page)
    # A value set from elsewhere gets a new widget, so that a late echo of the old one cannot undo it.
    set_from_elsewhere = value != last.value and not last.edited
    # So does another page: a tap on its link is sent before the edit of the field that the tap leaves.
    edition = last.edition + (set_from_elsewhere or last.page != session.page)
    shown = session.widgets[name] = _Shown(value, session.page, options, session.reruns, edition)
    key = f"{name}--{edition}" if edition else name
    stayed = key in st.session_state and last.rerun + 1 == shown.rerun
    # Told its value on every rerun, a field would lose what is being typed in it.
    if not stayed or (last.value, last.options) != (value, options):
        st.session_state[key] = value

    def changed() -> None:
        if (new := st.session_state[key]) == shown.value:
            return
        shown.value, shown.edited = new, True
        # An edit that comes after the turn to another page is part of it, and no new entry in the history.
        session.page = shown.page
        if keeps_error:
            on_change(new)
            return
        session.field_error = None
        try:
            on_change(new)
        except Refusal as refusal:
            session.field_error = refusal
        session.last_field = field

    return {"key": key, "on_change": changed, **({"value": value} if default is None else default)}


def blame_last_field(refusal: Refusal) -> None:
    """Also show a refusal beside the field whose change led to it. Call this before that field is drawn."""
    session = current()
    session.field_error = session.field_error or refusal


def show_error(name: str) -> None:
    """Call this after a `bound` widget whose listener may refuse. The helpers below do."""
    session = current()
    if session.field_error and session.last_field == name:
        text.field_error(session.field_error)


def type_in(
    label: str, name: str, value: str, on_change: Listener, *, lines: bool = False, **more: Any
) -> None:
    """A text field of one line, or of several."""
    (st.text_area if lines else st.text_input)(label, **bound(name, value, on_change), **more)
    show_error(name)


def _among(
    name: str,
    options: Mapping[Any, object],
    value: object,
    on_change: Listener,
    default: Mapping[str, object],
) -> dict[str, Any]:
    labels = {key: str(label) for key, label in options.items()}

    def chosen(key: object) -> None:
        # Streamlit passes on a label that it no longer knows.
        if key in labels:
            on_change(key)

    shown = value if value in labels else None
    binding = bound(name, shown, chosen, labels, default=default if value in labels else {})
    return {"options": list(labels), "format_func": labels.__getitem__, **binding}


def choose(
    label: str, name: str, options: Mapping[Any, object], value: object, on_change: Listener, **more: Any
) -> None:
    """A select box over keys, showing their labels."""
    index = next((index for index, key in enumerate(options) if key == value), None)
    st.selectbox(label, **_among(name, options, value, on_change, {"index": index}), **more)
    show_error(name)


def switch(
    label: str, name: str, options: Mapping[Any, object], value: object, on_change: Listener, **more: Any
) -> None:
    """Like `choose`, with every option in view."""
    more.setdefault("wrap", True)
    st.segmented_control(
        label, required=True, **_among(name, options, value, on_change, {"default": value}), **more
    )
    show_error(name)


def open_tab(name: str, options: Mapping[str, object], value: str, on_change: Listener) -> DeltaGenerator:
    """Like `choose`, as tabs. Returns the open one, so that only it need be computed."""
    keys = {str(label): key for key, label in options.items()}
    # Tabs with another default would be another widget.
    binding = bound(name, str(options[value]), lambda label: on_change(keys[label]), default={})
    tabs = st.tabs(list(keys), **binding)
    return tabs[list(options).index(value)]


def remembered(name: str, default: Any) -> tuple[Any, Listener]:
    """A page's own value and its setter. Unlike a widget's, it outlasts a change of page or language."""
    values = current().page_values
    return values.get(name, default), partial(values.__setitem__, name)


def linked_text(name: str) -> tuple[str, Listener]:
    """Remembered text that an opened address sets. Take it before `address.follow`, and pass it on there."""
    session = current()
    if session.opened_with is not None:
        session.page_values[name] = session.opened_with.get(name, "")
    return remembered(name, "")


def linked(name: str, choices: Collection[str]) -> tuple[str, Listener]:
    """Like `linked_text`, among choices. The first is the default."""
    value, remember = linked_text(name)
    return value if value in choices else next(iter(choices)), remember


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

        def take(given: str | bool) -> None:
            self.change({name: setting.read(given)})

        if isinstance(value, bool):
            st.toggle(label, **bound(key, value, take), **more)
            show_error(key)
        elif choices := choices or setting.choices:
            optional = {"": blank} if setting.default is None else {}
            choose(label, key, {**optional, **choices}, value or "", take, **more)
        else:
            type_in(label, key, parsing.as_typed(value), take, placeholder=blank, **more)
