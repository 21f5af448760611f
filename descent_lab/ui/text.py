"""Put text on the page as HTML. Markdown cannot be escaped fully: it still links and swaps emoji codes."""

from collections.abc import Mapping
from html import escape

import numpy as np
import pandas as pd
import streamlit as st

from descent_lab.wording.markup import Grid, html_table, tag

ROW_HEIGHT = 33


def say(text: object) -> None:
    st.html(tag("p", text, "gd-text"))


def aside(*texts: object) -> None:
    if texts:
        st.html(tag("p", " ".join(map(str, texts)), "gd-aside"))


def heading(text: object) -> None:
    st.html(tag("h2", text, "gd-heading"))


def headline(text: object, mood: str) -> None:
    """A page's one-line answer. `mood` is a run's status, and picks the mark before it."""
    # Focus comes here when the button that had it is gone.
    title = f'<h1 class="gd-verdict gd-{mood}" tabindex="-1">{escape(str(text))}</h1>'
    st.html(f'<div role="status">{title}</div>')


def alert(text: object) -> None:
    st.html(f'<div role="alert">{tag("p", text, "gd-alert")}</div>')


def field_error(text: object) -> None:
    st.html(f'<div role="alert">{tag("p", text, "gd-alert gd-field-error")}</div>')


def on_a_phone(text: object) -> None:
    """Repeat one of the page's messages in the sidebar, where that covers the page."""
    st.html(f'<div role="alert">{tag("p", text, "gd-alert gd-field-error gd-on-a-phone")}</div>')


def table(grid: Grid, label: str) -> None:
    st.html(html_table(grid, label))


def tables_side_by_side(grids: Mapping[str, Grid]) -> None:
    """Each under its title. Streamlit's columns would be seven elements for the browser to update."""
    parts = (tag("h2", title, "gd-heading") + html_table(grid, title) for title, grid in grids.items())
    st.html('<div class="gd-side-by-side">' + "".join(f"<div>{part}</div>" for part in parts) + "</div>")


def frame(values: pd.DataFrame, most_rows: int = 10, digits: int = 10) -> None:
    """A long table. Its numbers keep their digits at any size, and none shows as nan."""
    shown = values.replace([np.inf, -np.inf], np.nan)
    # A user's column may share its name with one of ours, and the grid needs them distinct.
    names = pd.Series(values.columns)
    shown.columns = pd.Index(names + names.groupby(names).cumcount().map(" ".__mul__))
    numbers = dict.fromkeys(
        shown.select_dtypes(float).columns, st.column_config.NumberColumn(format=f"%.{digits}g")
    )
    height = ROW_HEIGHT * (min(len(shown), most_rows) + 1) + 3
    st.dataframe(
        shown, height=height, row_height=ROW_HEIGHT, width="content", column_config=numbers, placeholder="–"
    )
