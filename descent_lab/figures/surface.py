"""The cost surface and its contours, with each run's path."""

import numpy as np

from descent_lab.figures import style
from descent_lab.figures.batches import Batches
from descent_lab.figures.landscape import Landscape
from descent_lab.figures.packing import Json
from descent_lab.figures.style import Array
from descent_lab.figures.tracks import Labels, Track, symbols
from descent_lab.messages import _
from descent_lab.wording.numbers import brief

GRID_SIDE = 41
_SHADES = [[0, "var(--gd-low)"], [0.22, "var(--gd-middle)"], [1, "var(--gd-high)"]]
# Along the diagonal, where the valley runs for features that are positive.
_CAMERA = {"eye": {"x": 1.05, "y": -1.6, "z": 0.85}, "center": {"x": 0, "y": 0, "z": -0.36}}


def _space_note(landscape: Landscape) -> str:
    problem = landscape.problem
    notes = [_("θ is for the scaled features.")] * (problem.scale != "none")
    others = [index for index in range(problem.size) if index not in landscape.pair]
    if others:
        held = [f"{symbols(problem)[i]} = {brief(problem.exact_theta[i])}" for i in others[:3]]
        listed = ", ".join(held + ["…"] * (len(others) > 3))
        notes.append(_("The path is a projection. Held at the exact solution: {values}.", values=listed))
    return " ".join(notes)


def _solid_axis(title: str, low: float, high: float) -> Json:
    # 3D labels read tags but not entities. A joiner that shows as nothing breaks the tags up.
    text = title.replace("<", "<\u2060")
    return {
        "title": {"text": text if len(text) <= 28 else text[:27] + "…"},
        "range": [low, high],
        "gridcolor": style.BORDER,
        "zeroline": False,
        "showbackground": False,
        "showspikes": False,
        "nticks": 5,
        "exponentformat": "e",
        "minexponent": 5,
    }


def surface_view(tracks: list[Track], labels: Labels, paths: list[Array], landscape: Landscape) -> Json:
    problem = landscape.problem
    titles = [labels.titles(landscape.problem)[index] for index in landscape.pair]
    x, y = np.linspace(landscape.low, landscape.high, GRID_SIDE).T
    first, second = landscape.pair
    costs = problem.cost_grid((first, second), x, y, problem.exact_theta)
    top = float(costs.max())
    floor = problem.best_cost - 0.3 * (top - problem.best_cost or 1.0)
    gap = np.full((1, 2), np.nan)
    rings = np.vstack([gap, *(part for _cost, ring in landscape.contours for part in (ring[::2], gap))])
    tooltip = style.hover((titles[0], "x"), (titles[1], "y"), (_("cost"), "z"))
    level_lines = {"show": True, "color": style.PAPER, "width": 1, "highlight": False}
    traces = [
        {
            "type": "surface",
            "x": x,
            "y": y,
            "z": costs,
            "colorscale": _SHADES,
            "showscale": False,
            "opacity": 0.88,
            "lighting": {"ambient": 1, "diffuse": 0.06, "specular": 0.02},
            "contours": {"x": {"highlight": False}, "y": {"highlight": False}, "z": level_lines},
            "hovertemplate": tooltip,
        },
        {
            "type": "scatter3d",
            "mode": "lines",
            "x": rings[:, 0],
            "y": rings[:, 1],
            "z": np.full(len(rings), floor),
            "line": {"color": "var(--gd-ring)", "width": 2},
            "hoverinfo": "skip",
        },
        {
            "type": "scatter3d",
            "name": "minimum",
            "mode": "markers",
            "x": landscape.minimum[:1],
            "y": landscape.minimum[1:],
            "z": [problem.best_cost],
            "marker": {"color": style.INK, "size": 4, "symbol": "diamond"},
            "hovertemplate": tooltip,
        },
    ]
    # No ticks beside the floor, where they would read as negative costs.
    ticks = [float(f"{cost:.2g}") for cost in np.linspace(problem.best_cost, top, 4)[1:] * 0.9]
    scene = {
        "xaxis": _solid_axis(titles[0], x[0], x[-1]),
        "yaxis": _solid_axis(titles[1], y[0], y[-1]),
        "zaxis": _solid_axis(_("cost"), floor - 0.01 * (top - floor), top) | {"tickvals": ticks},
        "aspectratio": {"x": 1.3, "y": 1.3, "z": 0.8},
        "camera": _CAMERA,
        "dragmode": "turntable",
    }
    marks = [
        track.mark("path", x=path[:, 0], y=path[:, 1], z=landscape.heights(path), floor=floor, beads=False)
        for track, path in zip(tracks, paths, strict=True)
    ]
    figure_layout = style.layout(scene=scene, margin=dict.fromkeys("lrtb", 0))
    note = _space_note(landscape)
    return style.view(
        "surface",
        _("Cost surface"),
        traces,
        figure_layout,
        marks=marks,
        note=note,
        hint="" if note else _("Drag to turn it."),
    )


def _minimum(x: float, y: float, tooltip: str) -> Json:
    marker = {"color": style.INK, "size": 9, "symbol": "diamond"}
    return style.dots([x], [y], marker, tooltip) | {"name": "minimum"}


def contour_view(
    tracks: list[Track],
    labels: Labels,
    paths: list[Array],
    landscape: Landscape,
    frame: Landscape,
    picks: bool,
) -> Json:
    titles = [labels.titles(landscape.problem)[index] for index in landscape.pair]
    ring_style = {"color": "var(--gd-contour)", "width": 1}
    shading = {"fill": "toself", "fillcolor": "var(--gd-band)", "hoveron": "points"}
    traces = [
        style.line(
            ring[:, 0],
            ring[:, 1],
            ring_style,
            hovertemplate=_("cost") + f": {brief(cost, 4)}<extra></extra>",
            **shading,
        )
        for cost, ring in landscape.contours
    ]
    traces.append(
        _minimum(landscape.minimum[0], landscape.minimum[1], style.hover((titles[0], "x"), (titles[1], "y")))
    )
    x_axis, y_axis = map(style.axis, titles, zip(frame.low, frame.high, strict=True))
    if frame.equal_scales:
        y_axis["scaleanchor"] = "x"
    return style.view(
        "contours",
        _("Contours"),
        traces,
        style.layout(xaxis=x_axis, yaxis=y_axis),
        marks=[
            track.mark("path", x=path[:, 0], y=path[:, 1], beads=True)
            for track, path in zip(tracks, paths, strict=True)
        ],
        keys=[style.key(_("minimum"), style.INK, "diamond")],
        note="" if frame.equal_scales else _("The axes' scales differ."),
        hint=_("Click to choose the start.") * picks,
        picks=picks,
    )


def add_gradient_arrows(view: Json, track: Track, batches: Batches, pair: tuple[int, ...]) -> None:
    """Where each step's own rows point downhill, beside where all rows do."""
    before, own, full = batches.before, batches.own_gradients, batches.full_gradients
    x, y = before[:, pair].T
    longer = np.abs(own[:, pair]).max(axis=1) > np.abs(full[:, pair]).max(axis=1)
    unit = list(-np.where(longer[:, None], own, full)[:, pair].T)
    for name, gradient, color in (
        (_("downhill for all rows"), full, style.SERIES[1]),
        (_("for this step's rows"), own, style.SERIES[2]),
    ):
        dx, dy = -gradient[:, pair].T
        view["marks"].insert(-1, track.mark("arrow", x=x, y=y, dx=dx, dy=dy, unit=unit, color=color))
        view["keys"].append(style.key(name, color))


def parabola_view(
    tracks: list[Track], labels: Labels, paths: list[Array], landscape: Landscape, picks: bool
) -> Json:
    """With a single parameter, the whole surface is one curve."""
    title = labels.titles(landscape.problem)[0]
    across = np.linspace(landscape.low, landscape.high, 101)
    costs, tooltip = landscape.heights(across), style.hover((title, "x"), (_("cost"), "y"))
    return style.view(
        "contours",
        _("Cost of the one parameter"),
        [
            style.line(across[:, 0], costs, {"color": style.POINTS, "width": 2}, hovertemplate=tooltip),
            _minimum(landscape.minimum[0], landscape.problem.best_cost, tooltip),
        ],
        style.layout(
            xaxis=style.axis(title, across[[0, -1], 0].tolist()),
            yaxis=style.axis(_("cost"), style.padded(costs)),
        ),
        marks=[
            track.mark("path", x=path[:, 0], y=landscape.heights(path), beads=True)
            for track, path in zip(tracks, paths, strict=True)
        ],
        note=_space_note(landscape),
        hint=_("Click to choose the start.") * picks,
        picks=picks,
    )
