"""Still charts: the rate sweep, and a pasted log over the right run."""

import numpy as np

import gd_core as gd
from descent_lab.figures import style
from descent_lab.figures.packing import Json
from descent_lab.figures.scene import still_scene
from descent_lab.messages import _
from descent_lab.wording.numbers import brief

MOST_LOG_POINTS = 500


def _upright(x: float, color: str, dash: str) -> Json:
    look = {"color": color, "width": 1.5, "dash": dash}
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": look}


def sweep_scene(sweep: gd.Sweep, start_cost: float, rate: float) -> Json:
    """Final cost against rate. Runs that end far above their start are crosses along the top."""
    top = 30 * start_cost or 1.0
    low = np.clip(sweep.costs.min(), top * 1e-18, top / 100)
    shown = sweep.costs <= top
    costs = np.clip(sweep.costs, low, top)
    best = sweep.rates == sweep.best_rate
    tooltip = style.hover((_("learning rate"), "x"), (_("final cost"), "y"))
    lost_tooltip = style.hover((_("learning rate"), "x"))
    traces = [
        style.dots(sweep.rates[shown], costs[shown], {"color": style.POINTS, "size": 6}, tooltip)
        | {"mode": "lines+markers"},
        style.dots(
            sweep.rates[~shown],
            costs[~shown],
            {"color": style.SERIES[0], "size": 7, "symbol": "x"},
            lost_tooltip,
        ),
        style.dots(
            sweep.rates[best],
            costs[best],
            {"color": style.SERIES[1], "size": 12, "symbol": "diamond"},
            tooltip,
        ),
    ]
    lines = [_upright(rate, style.INK, "solid")]
    keys = [style.key(_("in use: {rate}", rate=brief(rate)), style.INK)]
    if sweep.best_rate is not None:
        keys.append(style.key(_("best: {rate}", rate=brief(sweep.best_rate)), style.SERIES[1], "diamond"))
    if sweep.limit is not None:
        lines.append(_upright(sweep.limit, style.SERIES[0], "5px,4px"))
        keys.append(style.key(_("limit: {rate}", rate=brief(sweep.limit)), style.SERIES[0], "dashed"))
    figure_layout = style.layout(
        xaxis=style.log_axis(_("learning rate"), sweep.rates[0], sweep.rates[-1]),
        yaxis=style.log_axis(_("final cost"), low, top),
        shapes=lines,
    )
    note = _("Crosses diverged. Click to load a rate.")
    return still_scene(
        style.view("sweep", _("Rate sweep"), traces, figure_layout, keys=keys, note=note, picks=True)
    )


def log_scene(names: list[str], check: gd.LogCheck) -> Json:
    """Each column of a pasted log as rings, over its right values as a line."""
    shown = slice(None, None, -(-len(check.epochs) // MOST_LOG_POINTS))
    epochs, pasted, right = check.epochs[shown], check.got[shown], check.expected[shown]
    first_wrong = check.first_difference
    traces, keys = [], []
    for index, name in enumerate(names[: len(style.SERIES)]):
        color, tooltip = style.SERIES[index], style.hover((_("epoch"), "x"), (name, "y"))
        traces.append(
            style.line(epochs, right[:, index], {"color": color, "width": 2}, hovertemplate=tooltip)
        )
        traces.append(
            style.dots(
                epochs, pasted[:, index], {"color": color, "size": 7, "symbol": "circle-open"}, tooltip
            )
        )
        keys.append(style.key(name, color))
    # A log that blows up should leave the frame, and not flatten the right run.
    finite = right[np.isfinite(right)]
    framed = np.append(finite, pasted[np.abs(pasted) <= 10 * np.abs(finite).max(initial=0)])
    figure_layout = style.layout(
        xaxis=style.axis(_("epochs"), style.padded(epochs, 0.02)),
        yaxis=style.axis(names[0] if len(names) == 1 else "θ", style.padded(framed if len(framed) else [0])),
        shapes=[] if first_wrong is None else [_upright(first_wrong, style.MUTED, "5px,4px")],
    )
    note = _("Lines are the right run, and rings are your log.")
    return still_scene(
        style.view("log", _("Your log over the right run"), traces, figure_layout, keys=keys, note=note)
    )
