"""Keep a new rerun from undoing what the visitor has just done.

Streamlit has two such races. They matter here because the player asks for a rerun whenever it comes to rest.
"""

from typing import Any

from streamlit.runtime import forward_msg_queue
from streamlit.runtime.state import SafeSessionState

_call_back = SafeSessionState.on_script_will_rerun


def _call_back_undisturbed(state: SafeSessionState, *args: Any, **options: Any) -> None:
    fields = vars(state)
    make_way, fields["_yield_callback"] = fields["_yield_callback"], lambda: None
    try:
        _call_back(state, *args, **options)
    finally:
        fields["_yield_callback"] = make_way


def lose_nothing_to_reruns() -> None:
    # A newer rerun could cut in before the callbacks, or inside one, and the browser sends a click only once.
    SafeSessionState.on_script_will_rerun = _call_back_undisturbed  # type: ignore[assignment,method-assign]
    # A rerun drops the messages not yet sent, and an upload or a download would wait for its answer for ever.
    forward_msg_queue._LIFECYCLE_MSG_TYPES |= {"file_urls_response", "backend_operation_response"}
