"""Values over time: the cost, and each coefficient."""

import numpy as np

from descent_lab.figures import style
from descent_lab.figures.packing import Json, Near
from descent_lab.figures.style import Array
from descent_lab.figures.tracks import CLOCKS, Labels, Track
from descent_lab.messages import _
from descent_lab.wording.numbers import brief, readable

# A diverging cost leaves the top of the plot at this many times its start.
_MOST_RISE = 1e4
_MOST_TAIL = 40
# Room above the start, in which a rate on the dial can be seen to diverge.
_HEADROOM = 2
_HELD_OUT = style.SERIES[1]


def _horizon(until: float | None) -> float:
    """Time runs on a little past the moment at which a diverging path leaves the frame."""
    return np.inf if until is None else 1.5 * until + 3


def _settling_time(track: Track) -> float:
    """When three quarters of the fall that a log axis shows is over, or the held-out cost turns up."""
    costs = track.costs.clip(min=0)
    frame = int(np.argmax(costs <= costs[0] ** 0.25 * costs.min() ** 0.75))
    if track.early_stop_step:
        frame = min(frame, track.frame_of(track.early_stop_step))
    return float(track.clock[frame] - track.clock[0])


def _time_axis(tracks: list[Track], clock: str, until: float | None, rest: float = 0) -> Json:
    """Logarithmic where a linear axis would press the action against its left edge."""
    title = str(CLOCKS[clock].title)
    end = min(max(track.clock[-1] for track in tracks), _horizon(until))
    if 0 < _MOST_TAIL * min(filter(None, [rest, *map(_settling_time, tracks)]), default=0) < end:
        first = min(track.clock[track.clock > 0].min(initial=end) for track in tracks)
        return style.log_axis(title, first / 1.5, end)
    return style.axis(title, style.padded([0, end or 1], 0.02))


def _on_axis(clock: Array, time_axis: Json) -> Array:
    """The moments as far as the first past the axis's end. On a log axis, step 0 is at the left edge."""
    first, last = np.power(10, time_axis["range"]) if time_axis["type"] == "log" else time_axis["range"]
    return np.asarray(clock[: np.searchsorted(clock, last) + 1].clip(min=first))


def _faint(
    track: Track, y: Array, look: Json, time_axis: Json, label: str, told: Array | None = None
) -> Json:
    """The whole of a line that the player traces, to hover over. The tooltip gives `told`, or else `y`."""
    x = _on_axis(track.clock, time_axis)
    tooltip = style.hover(
        (time_axis["title"]["text"], "customdata"), (label, "y" if told is None else "text")
    )
    line = {"color": track.color, "width": 1} | look
    trace = style.line(x, Near(y[: len(x)]), line, opacity=0.3, hovertemplate=tooltip, customdata=track.clock)
    return trace if told is None else trace | {"text": told}


def cost_view(tracks: list[Track], clock: str, until: float | None, rest: float) -> Json:
    """`until` is when a diverging path leaves the bowl, and `rest` when play rests, or 0."""
    time_axis = _time_axis(tracks, clock, until, rest)
    traces, marks, shown = [], [], []
    for track in tracks:
        watched = track.clock <= _horizon(until)
        traces.append(_faint(track, track.costs, {}, time_axis, _("cost")))
        shown.append(track.costs[watched])
        if (held_out := track.held_out_costs) is not None:
            color = track.color if len(tracks) > 1 else _HELD_OUT
            traces.append(_faint(track, held_out, {"color": color, "dash": "dot"}, time_axis, _("held out")))
            traces += _marked(track, track.early_stop_step, held_out, time_axis, "star", color)
            marks.append(track.mark("series", own=True, y=Near(held_out), color=color, hollow=True))
            shown.append(held_out[watched])
        traces += _marked(track, track.converged_step, track.costs, time_axis, "arrow-down", track.color)
        marks.append(track.mark("series"))

    lowest = {readable(track.problem.best_cost): track for track in tracks}
    values = np.concatenate(shown)
    start = max(track.costs[0] for track in tracks if track.clock[0] <= tracks[0].clock[0]) or 1.0
    high = min(values.max(), start * _MOST_RISE) or 1.0
    best = min(track.problem.best_cost for track in tracks)
    low = max(min(best or high, values.min(), high / 2), high * 1e-16)
    floors = [
        style.level(track.problem.best_cost, track.color if len(lowest) > 1 else style.MUTED)
        for track in lowest.values()
        if track.problem.best_cost >= low
    ]
    linear = style.layout(
        xaxis=time_axis, yaxis=style.axis(_("cost"), style.padded([0, min(high, start * 20)])), shapes=floors
    )
    log = linear | {"yaxis": style.log_axis(_("cost"), low, _HEADROOM * high)}
    return style.view(
        "cost",
        _("Cost"),
        traces,
        linear,
        marks=marks,
        keys=[
            *_held_out_keys(tracks),
            style.key(_floor_name(tracks[0], list(lowest)), style.MUTED, "dashed"),
            *_converged_key(tracks),
        ],
        options=["log"],
        variants={"log": {"figure": {"data": traces, "layout": log}}},
    )


def _marked(
    track: Track, step: int | None, costs: Array, time_axis: Json, symbol: str, color: str
) -> list[Json]:
    """A marker on a curve, if it has that step."""
    if step is None:
        return []
    frame = [track.frame_of(step)]
    marker = {"color": color, "size": 12, "symbol": symbol}
    return [
        style.dots(_on_axis(track.clock[frame], time_axis), costs[frame], marker, "") | {"hoverinfo": "skip"}
    ]


def _floor_name(lead: Track, costs: list[str]) -> str:
    name = _("lowest training cost") if lead.problem.held_out else _("lowest possible")
    return name if len(costs) > 1 else _("{name}: {cost}", name=name, cost=costs[0])


def _converged_key(tracks: list[Track]) -> list[Json]:
    if all(track.converged_step is None for track in tracks):
        return []
    if len(tracks) > 1:
        return [style.key(_("converged"), style.MUTED, "pointer")]
    name = _("converged: step {step:,}", step=tracks[0].converged_step)
    return [style.key(name, tracks[0].color, "pointer")]


def _held_out_keys(tracks: list[Track]) -> list[Json]:
    if all(track.held_out_costs is None for track in tracks):
        return []
    lead, alone = tracks[0], len(tracks) == 1
    penalised = any(track.problem.ridge for track in tracks)
    training = _("training, with the penalty") if penalised else _("training")
    color, step = _HELD_OUT if alone else style.MUTED, lead.early_stop_step
    lowest = _("its lowest: step {step:,}", step=step) if alone and step is not None else _("its lowest")
    return [
        style.key(training, lead.color if alone else style.MUTED),
        style.key(_("held out"), color, "dotted"),
        style.key(lowest, color, "star"),
    ]


def coefficient_view(track: Track, labels: Labels, pair: tuple[int, ...], until: float | None) -> Json:
    """Coefficients in the user's units. Of many, the two on the surface are coloured."""
    problem = track.problem
    values = track.coefficients[:, -problem.size :]
    exact = problem.unscale(problem.exact_theta)[-problem.size :]
    framed = np.vstack([values[track.clock <= _horizon(until)], exact])
    heights, y_axis = _on_one_axis(values, framed, exact)
    named = range(problem.size) if problem.size <= len(style.SERIES) else pair
    colors = dict(zip(named, style.SERIES, strict=False))
    time_axis = _time_axis([track], "steps", until)
    traces, keys = [], []
    for index, color in colors.items():
        name = labels.parameters[index]
        traces.append(_faint(track, heights[:, index], {"color": color}, time_axis, name, values[:, index]))
        keys.append(style.key(name, color))
    marks = [
        track.mark("series", own=True, y=Near(heights[:, index]), color=colors.get(index, style.BORDER))
        for index in sorted(range(problem.size), key=colors.__contains__)
    ]
    figure_layout = style.layout(xaxis=time_axis, yaxis=y_axis)
    return style.view("coefficients", _("Coefficients"), traces, figure_layout, marks=marks, keys=keys)


def _on_one_axis(values: Array, framed: Array, exact: Array) -> tuple[Array, Json]:
    """Coefficients of very unlike size share a signed log axis."""
    largest = np.abs(exact).max()
    smallest = np.abs(exact[np.abs(exact) >= largest * 1e-12]).min()
    if largest <= 12 * smallest:
        return values, style.axis(_("value"), style.padded(framed))
    low, high = np.floor(np.log10([smallest, max(largest, np.abs(framed).max())]))
    unit = 10**low
    least_gap = np.ptp(np.arcsinh(framed / unit)) / 8
    powers = 10 ** np.arange(high, low - 1, -(least_gap // np.log(10) + 1))
    powers = powers[np.arcsinh(powers / unit) > least_gap]
    ticks = np.concatenate([-powers, [0], powers])
    marked = {
        "tickvals": np.arcsinh(ticks / unit),
        "ticktext": [style.with_minus(brief(tick)) for tick in ticks],
    }
    span = style.padded(np.arcsinh(framed / unit))
    return np.arcsinh(values / unit), style.axis(_("value (signed log)"), span) | marked
