"""What all figures share. Colours are CSS variables, which the player fills in from the page's theme."""

import html
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from descent_lab.figures.packing import Json, Near

Array = NDArray[np.float64]

INK, MUTED, PAPER, POINTS = (f"var(--gd-{name})" for name in ("ink", "muted", "paper", "points"))
GRID, BORDER = "var(--gd-grid)", "var(--gd-border)"
CLEAR = "rgba(0,0,0,0)"
SERIES = tuple(f"var(--gd-series-{index})" for index in range(6))
DASHED = {"color": MUTED, "width": 1.5, "dash": "5px,4px"}
# Keeps an axis range, its padding and its pixel scale finite.
LARGEST = 1e300


def as_text(name: str) -> str:
    """Plotly reads tags, entities and %{fields} in its labels. This leaves it none."""
    return html.escape(name, quote=False).replace("%", "&#37;")


def with_minus(numbers: str) -> str:
    """A true minus sign for each hyphen, as Plotly's own ticks have."""
    return numbers.replace("-", "−")


def hover(*fields: tuple[str, str]) -> str:
    """A hover template with one line for each (label, Plotly variable)."""
    return "<br>".join(f"{as_text(label)}: %{{{field}:.6~g}}" for label, field in fields) + "<extra></extra>"


def padded(values: ArrayLike, share: float = 0.06) -> tuple[float, float]:
    low, high = np.clip([np.min(values), np.max(values)], -LARGEST, LARGEST)
    margin = share * (high - low) or share * abs(high) or 1.0
    return low - margin, high + margin


def axis(title: str, span: Sequence[float]) -> Json:
    """An axis with a fixed range, so that nothing jumps during play."""
    return {
        "title": {"text": as_text(title), "standoff": 6},
        "type": "linear",
        "range": list(span),
        "gridcolor": GRID,
        "ticklabelstandoff": 4,
        "zeroline": False,
        "exponentformat": "e",
        "minexponent": 5,
        "automargin": "left+bottom",
    }


def log_axis(title: str, low: float, high: float) -> Json:
    span = padded(np.log10([low, high]), 0.04)
    decades = span[1] - span[0]
    # Powers of ten over a wide span, and 1, 2, 5 over a narrow one.
    ticks = (
        {"dtick": -(-decades // 6)} if decades > 2.5 else {"dtick": "D2"} if decades > 0.8 else {"nticks": 5}
    )
    plain = decades <= 2.5 or -5 < span[0] < span[1] < 6
    numbers = {"tickformat": ",~g"} if plain else {"exponentformat": "power"}
    return axis(title, span) | {"type": "log", "minorloglabels": "complete"} | ticks | numbers


def layout(**parts: object) -> Json:
    return {
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "font": {"color": MUTED},
        # Enough for most labels. When one needs more, Plotly draws the whole figure a second time.
        "margin": {"l": 60, "r": 12, "t": 6, "b": 43},
        "showlegend": False,
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": PAPER, "bordercolor": BORDER, "font": {"color": INK}},
        **parts,
    }


def line(x: ArrayLike | Near, y: ArrayLike | Near, style: Json, **more: object) -> Json:
    hover_info = {} if "hovertemplate" in more else {"hoverinfo": "skip"}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style, **hover_info, **more}


def dots(x: ArrayLike, y: ArrayLike, marker: Json, hovertemplate: str) -> Json:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "marker": marker,
        "hovertemplate": hovertemplate,
    }


def level(y: float, color: str = MUTED) -> Json:
    """A dashed line right across a figure."""
    return {
        "type": "line",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "y0": y,
        "y1": y,
        "line": DASHED | {"color": color},
    }


def key(name: str, color: str, shape: str = "line") -> Json:
    return {"name": name, "color": color, "shape": shape}


def view(name: str, title: str, traces: list[Json], figure_layout: Json, **more: object) -> Json:
    """A ViewSpec, as player/types.d.ts describes it."""
    figure = {"data": traces, "layout": figure_layout}
    blank = {"note": "", "hint": "", "marks": [], "keys": [], "options": [], "variants": {}, "picks": False}
    return {"name": name, "title": title, "figure": figure, **blank, **more}
