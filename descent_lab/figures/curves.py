"""Values over time: the cost, and each coefficient."""

import numpy as np

from descent_lab.figures import style
from descent_lab.figures.packing import Json
from descent_lab.figures.style import Array
from descent_lab.figures.tracks import CLOCKS, Labels, Track
from descent_lab.messages import _
from descent_lab.wording.numbers import brief, readable

# A diverging cost leaves the top of the plot at this many times its start.
_MOST_RISE = 1e4
_MOST_TAIL = 20


def _horizon(until: float | None) -> float:
    """Time runs on a little past the moment at which a diverging path leaves the frame."""
    return np.inf if until is None else 1.5 * until + 3


def _settling_time(track: Track) -> float:
    """When nine tenths of the fall that a log axis shows is over."""
    costs = track.costs
    return float(track.clock[np.argmax(costs <= costs[0] ** 0.1 * costs.min() ** 0.9)])


def _time_axis(tracks: list[Track], clock: str, until: float | None) -> Json:
    """Logarithmic where a linear axis would press the action against its left edge."""
    title = str(CLOCKS[clock].title)
    end = min(max(track.clock[-1] for track in tracks), _horizon(until))
    if 0 < _MOST_TAIL * min(filter(None, map(_settling_time, tracks)), default=0) < end:
        return style.log_axis(
            title, min(track.clock[1] for track in tracks if len(track.clock) > 1) / 1.5, end
        )
    return style.axis(title, style.padded([0, end or 1], 0.02))


def _faint(x: Array, y: Array, color: str, tooltip: str, **more: object) -> Json:
    """The whole of a line that the player traces, to hover over."""
    return style.line(x, y, {"color": color, "width": 1}, opacity=0.25, hovertemplate=tooltip, **more)


def cost_view(tracks: list[Track], clock: str, until: float | None) -> Json:
    best = tracks[0].problem.best_cost
    costs = np.concatenate([track.costs[track.clock <= _horizon(until)] for track in tracks])
    start = max(track.costs[0] for track in tracks) or 1.0
    high = min(costs.max(), start * _MOST_RISE) or 1.0
    low = max(min(best or costs.min(), high / 2), high * 1e-16)
    tooltip = style.hover((str(CLOCKS[clock].title), "x"), (_("cost"), "y"))
    floor = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": best, "y1": best, "line": style.DASHED}
    return style.view(
        "cost",
        _("Cost"),
        [_faint(track.clock, track.costs, track.color, tooltip) for track in tracks],
        style.layout(
            xaxis=_time_axis(tracks, clock, until),
            yaxis=style.log_axis(_("cost"), low, high),
            shapes=[floor] * int(best >= low),
        ),
        linear_axis=style.axis(_("cost"), style.padded([0, min(high, start * 10)])),
        marks=[track.mark("path", x=track.clock, y=track.costs, beads=False) for track in tracks],
        keys=[style.key(_("lowest possible: {cost}", cost=readable(best)), style.MUTED, "dashed")],
        options=["log"],
    )


def coefficient_view(track: Track, labels: Labels, pair: tuple[int, ...], until: float | None) -> Json:
    """Coefficients in the user's units. Of many, the two on the surface are coloured."""
    problem = track.problem
    values = track.coefficients[:, -problem.size :]
    exact = problem.unscale(problem.exact_theta)[-problem.size :]
    framed = np.vstack([values[track.clock <= _horizon(until)], exact])
    heights, y_axis = _on_one_axis(values, framed, exact)
    named = range(problem.size) if problem.size <= len(style.SERIES) else pair
    colors = dict(zip(named, style.SERIES, strict=False))
    traces, keys = [], []
    for index, color in colors.items():
        name = labels.parameters[index]
        tooltip = style.hover((str(CLOCKS["steps"].title), "x"), (name, "customdata"))
        traces.append(_faint(track.clock, heights[:, index], color, tooltip, customdata=values[:, index]))
        keys.append(style.key(name, color))
    marks = [
        track.mark(
            "path", x=track.clock, y=heights[:, index], color=colors.get(index, style.BORDER), beads=False
        )
        for index in sorted(range(problem.size), key=colors.__contains__)
    ]
    figure_layout = style.layout(xaxis=_time_axis([track], "steps", until), yaxis=y_axis)
    return style.view("coefficients", _("Coefficients"), traces, figure_layout, marks=marks, keys=keys)


def _on_one_axis(values: Array, framed: Array, exact: Array) -> tuple[Array, Json]:
    """Coefficients of very unlike size share a signed log axis."""
    largest = np.abs(exact).max()
    smallest = np.abs(exact[np.abs(exact) >= largest * 1e-12]).min()
    if largest <= 12 * smallest:
        return values, style.axis(_("value"), style.padded(framed))
    low, high = np.floor(np.log10([smallest, 10 * np.abs(framed).max()]))
    powers = 10 ** np.arange(high, low, -np.ceil((high - low) / 3))
    ticks = np.concatenate([-powers, [0], powers])
    unit = 10**low
    marked = {"tickvals": np.arcsinh(ticks / unit), "ticktext": [brief(tick) for tick in ticks]}
    span = style.padded(np.arcsinh(framed / unit))
    return np.arcsinh(values / unit), style.axis(_("value (signed log)"), span) | marked
