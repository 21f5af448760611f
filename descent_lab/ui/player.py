"""Mount the player on a page."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from descent_lab import player
from descent_lab.figures.packing import Json
from descent_lab.messages import _

_PLOTLY_VERSION = version("plotly")
_LOADER = player.source("loader.js")


def _served(file: Path) -> str:
    """A file's address. Declaring a component, even one never mounted, makes Streamlit serve its folder."""
    return f"component/{declare_component(file.parent.name, path=file.parent).name}/{file.name}"


def play(scene: Json, key: str, **listeners: Callable[[Any], None]) -> None:
    """Show a scene. Each listener gets the value of the player's event of that name."""
    # Declared on each run, since the registries belong to the runtime and not to this module.
    component = st.components.v2.component("descent_player", js=_LOADER, isolate_styles=False)
    files = {"player": _served(player.FOLDER / "in_streamlit.js"), "plotly": _served(player.PLOTLY_JS)}
    files["plotly"] += f"?v={_PLOTLY_VERSION}"

    def tell(event: str) -> None:
        # An event can arrive after the player's page has been left.
        if (value := st.session_state.get(key, {}).get(event)) is not None:
            listeners[event](value)

    callbacks: dict[str, Any] = {f"on_{event}_change": partial(tell, event) for event in listeners}
    waiting = _("The figures have not arrived yet. Trying again…")
    data = {"scene": scene, "events": list(listeners), "waiting": waiting, **files}
    component(key=key, data=data, **callbacks)
