"""Mount the player on a page."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from gd_app import player
from gd_app.figures.packing import Json

_PLOTLY_VERSION = version("plotly")


def play(scene: Json, key: str, **listeners: Callable[[Any], None]) -> None:
    """Show a scene. Each listener gets the value of the player's event of that name."""
    # Never mounted: declaring it makes Streamlit serve the installed plotly.js, so no CDN is needed.
    files = declare_component("plotly", path=player.PLOTLY_JS.parent)
    # Declared on each run, since the registry belongs to the runtime and not to this module.
    component = st.components.v2.component(
        "descent_player", js=player.script("in_streamlit"), css=player.styles(), isolate_styles=False
    )

    def tell(event: str) -> None:
        if (value := st.session_state[key].get(event)) is not None:
            listeners[event](value)

    callbacks: dict[str, Any] = {f"on_{event}_change": partial(tell, event) for event in listeners}
    plotly = f"component/{files.name}/{player.PLOTLY_JS.name}?v={_PLOTLY_VERSION}"
    component(key=key, data={"scene": scene, "plotly": plotly, "events": list(listeners)}, **callbacks)
