"""Keep a new rerun from undoing what the visitor has just done.

Streamlit's races matter here because the player asks for a rerun whenever it comes to rest.
"""

from dataclasses import replace
from typing import Any

from streamlit.runtime import forward_msg_queue
from streamlit.runtime.scriptrunner_utils.script_requests import RerunData, ScriptRequests, ScriptRequestType
from streamlit.runtime.state import SafeSessionState

from descent_lab.ui.session import current

_call_back = SafeSessionState.on_script_will_rerun
_request = ScriptRequests._request_rerun_locked


def _call_back_undisturbed(state: SafeSessionState, *args: Any, **options: Any) -> None:
    fields = vars(state)
    make_way, fields["_yield_callback"] = fields["_yield_callback"], lambda: None
    try:
        _call_back(state, *args, **options)
        if options.get("is_history_navigation"):
            current().address_is_new = True
    finally:
        fields["_yield_callback"] = make_way


def _request_keeping_back(requests: ScriptRequests, newer: RerunData) -> bool:
    if requests._state is ScriptRequestType.RERUN and requests._rerun_data.is_history_navigation:
        newer = replace(newer, is_history_navigation=True)
    return _request(requests, newer)


def lose_nothing_to_reruns() -> None:
    # A newer rerun could cut in before the callbacks, or inside one, and the browser sends a click only once.
    SafeSessionState.on_script_will_rerun = _call_back_undisturbed  # type: ignore[assignment,method-assign]
    # Merged with a newer rerun, a press of Back or Forward would be forgotten.
    ScriptRequests._request_rerun_locked = _request_keeping_back  # type: ignore[assignment,method-assign]
    # A rerun drops the messages not yet sent, and an upload or a download would wait for its answer for ever.
    forward_msg_queue._LIFECYCLE_MSG_TYPES |= {"file_urls_response", "backend_operation_response"}
