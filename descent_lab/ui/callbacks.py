"""Make Streamlit carry out every click and edit, however soon the next rerun is asked for.

It lets a newer rerun cut in just before the callbacks, and wherever one reads the session state. The browser
sends a click only once, so it would be lost. The player asks for a rerun whenever it comes to rest.
"""

from typing import Any

from streamlit.runtime.state import SafeSessionState

_call_back = SafeSessionState.on_script_will_rerun


def _call_back_undisturbed(state: SafeSessionState, *args: Any, **options: Any) -> None:
    fields = vars(state)
    make_way, fields["_yield_callback"] = fields["_yield_callback"], lambda: None
    try:
        _call_back(state, *args, **options)
    finally:
        fields["_yield_callback"] = make_way


def let_callbacks_finish() -> None:
    SafeSessionState.on_script_will_rerun = _call_back_undisturbed  # type: ignore[assignment,method-assign]
