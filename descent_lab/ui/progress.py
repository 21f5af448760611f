"""Show long work, and let a changed setting abandon it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from descent_lab.experiment import Progress

QUIET_SECONDS = 0.4
SECONDS_BETWEEN_UPDATES = 0.15


@contextmanager
def progress_bar(text: str) -> Iterator[Progress]:
    """Streamlit stops an outdated script when it next draws, so each update is also a way out."""
    slot = st.empty()
    due = first_due = time.monotonic() + QUIET_SECONDS

    def report(fraction: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            slot.progress(min(max(float(fraction), 0.0), 1.0), text)
            due = time.monotonic() + SECONDS_BETWEEN_UPDATES

    try:
        yield report
    finally:
        if due > first_due:
            slot.empty()
