"""Still charts: the sweeps."""

import numpy as np

import gd_core as gd
from descent_lab.figures import style
from descent_lab.figures.packing import Json
from descent_lab.figures.scene import still_scene
from descent_lab.messages import _
from descent_lab.wording.numbers import brief
from gd_core.advice.validation import ValidationCurve

_SPAN_BELOW, _SPAN_ABOVE = 100, 1000  # times the lowest held-out cost


def _upright(x: float, color: str, dash: str) -> Json:
    look = {"color": color, "width": 1.5, "dash": dash}
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": look}


def sweep_scene(sweep: gd.Sweep, run: gd.Run) -> Json:
    """Final cost against rate. Runs that end far above their start are crosses along the top."""
    rate, top = run.plan.rate, 30 * float(run.costs[0]) or 1.0
    low = np.clip(sweep.typical_costs.min(), top * 1e-18, top / 100)
    shown = sweep.typical_costs <= top
    costs = np.clip(sweep.typical_costs, low, top)
    cost_name = _("mean cost in the last quarter") if run.steps_per_epoch > 1 else _("final cost")
    best = sweep.rates == sweep.best_rate
    tooltip = style.hover((_("learning rate"), "x"), (cost_name, "y"))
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
    keys = [style.key(_("in use: {rate}", rate=brief(rate, 6)), style.INK)]
    if sweep.best_rate is not None:
        keys.append(style.key(_("best: {rate}", rate=brief(sweep.best_rate)), style.SERIES[1], "diamond"))
    if sweep.limit is not None:
        lines.append(_upright(sweep.limit, style.SERIES[0], "5px,4px"))
        keys.append(style.key(_("limit: {rate}", rate=brief(sweep.limit)), style.SERIES[0], "dashed"))
    figure_layout = style.layout(
        xaxis=style.log_axis(_("learning rate"), min(sweep.rates[0], rate), max(sweep.rates[-1], rate)),
        yaxis=style.log_axis(cost_name, low, top),
        shapes=lines,
    )
    note = _("Crosses diverged. Click to load a rate.")
    return still_scene(
        style.view("sweep", _("Rate sweep"), traces, figure_layout, keys=keys, note=note, picks=True)
    )


def validation_scene(
    curve: ValidationCurve, name: str, in_use: float, *, logarithmic: bool, has_best: bool
) -> Json:
    """Training and held-out cost of the exact solution. A cost that is off the scale stands at its edge."""
    values = curve.values
    typical = float(curve.held_out_costs.min()) or 1.0
    costs = np.concatenate([curve.training_costs, curve.held_out_costs])
    low, top = np.clip([costs.min(), costs.max()], typical / _SPAN_BELOW, typical * _SPAN_ABOVE)

    def series(label: str, costs: style.Array, color: str, symbol: str) -> Json:
        symbols = np.select([costs > top, costs < low], ["triangle-up", "triangle-down"], symbol).tolist()
        marker = {"color": color, "size": 7, "symbol": symbols}
        dots = style.dots(
            values, np.clip(costs, low, top), marker, style.hover((name, "x"), (label, "customdata"))
        )
        return dots | {"mode": "lines+markers", "line": {"color": color}, "customdata": costs}

    training, held_out = _("training cost"), _("held-out cost")
    traces = [
        series(training, curve.training_costs, style.SERIES[0], "circle"),
        series(held_out, curve.held_out_costs, style.SERIES[1], "circle-open"),
    ]
    keys = [style.key(training, style.SERIES[0]), style.key(held_out, style.SERIES[1])]
    keys.append(style.key(_("in use: {rate}", rate=brief(in_use, 9)), style.INK))
    if has_best:
        marker = {"color": style.INK, "size": 12, "symbol": "diamond"}
        traces.append(style.dots([curve.best], [typical], marker, style.hover((name, "x"), (held_out, "y"))))
        keys.append(style.key(_("best: {rate}", rate=brief(curve.best, 6)), style.INK, "diamond"))
    ends = [*values, in_use] if in_use else values  # λ = 0 has no place on a log scale
    if logarithmic:
        across = style.log_axis(name, min(ends), max(ends))
    else:
        across = style.axis(name, style.padded(ends, 0.04)) | {"dtick": 1}
    figure_layout = style.layout(
        xaxis=across,
        yaxis=style.log_axis(_("cost of the exact solution"), low, top),
        shapes=[_upright(in_use, style.INK, "solid")] if in_use else [],
    )
    note = _("Click to load a value.")
    return still_scene(
        style.view("validation", _("Held-out sweep"), traces, figure_layout, keys=keys, note=note, picks=True)
    )
