"""The cost seen from above: its contours, or with one parameter its parabola."""

import numpy as np

from descent_lab.figures import style
from descent_lab.figures.batches import Batches
from descent_lab.figures.packing import Json, Near
from descent_lab.figures.style import Array
from descent_lab.figures.terrain import Spot, Terrain
from descent_lab.figures.tracks import Track
from descent_lab.messages import _

# Past this, equal scales would press the path into a sliver.
MOST_UNEQUAL = 6
# Contours run this many frames out, since equal scales can show more than the frame.
_OVERHANG = 6
_CEILING = 2.0
_RIDGE_COLOR = style.SERIES[3]


def _hint(picks: bool) -> str:
    return _("Each point is a fit. Click one to start there.") if picks else _("Each point is a fit.")


def _spot(spot: Spot, x: float, y: float) -> Json:
    marker = {"color": spot.color, "size": 10, "symbol": "diamond-open" if spot.hollow else "diamond"}
    return style.dots([x], [y], marker, "") | {"name": spot.name, "hoverinfo": "skip"}


def contour_view(terrain: Terrain, picks: bool) -> Json:
    landscape, lead = terrain.landscape, terrain.tracks[0]
    points = terrain.framed
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    half = np.maximum(0.62 * np.ptp(points, axis=0), 0.42 * terrain.spans)
    x_axis, y_axis = map(style.axis, terrain.titles, zip(centre - half, centre + half, strict=True))
    equal_scales = half.max() <= MOST_UNEQUAL * half.min()
    if equal_scales:
        y_axis["scaleanchor"] = "x"

    in_view = [spot for spot in terrain.minima if (np.abs(spot.point - centre) <= half).all()]
    keys = [spot.key() for spot in reversed(in_view) if spot.color == style.INK]
    notes = [landscape.scaling_note(), _("The axes' scales differ.") * (not equal_scales)]
    if any(spot.hollow and spot not in in_view for spot in terrain.minima):
        notes.append(_("The minimum without the penalty is out of view."))
    traces, marks = [], []
    if landscape.problem.ridge or len(terrain.minima) > 1:
        traces.append(_ridge_path(terrain))
        keys.append(style.key(_("minima as λ grows"), _RIDGE_COLOR, "dashed"))
    if lead.batches:
        for name, mark in _gradient_arrows(lead, lead.batches, landscape.pair).items():
            marks.append(mark)
            keys.append(style.key(name, mark["color"]))
    return style.view(
        "contours",
        _("Contours"),
        traces + [_spot(spot, *spot.point) for spot in terrain.minima],
        style.layout(xaxis=x_axis, yaxis=y_axis, hovermode=False),
        marks=marks + terrain.path_marks(landscape.cost_at(_CEILING * terrain.rim)),
        rings=_rings(terrain, centre + half * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])),
        keys=keys,
        options=["downhill"],
        note=" ".join(filter(None, notes)),
        hint=_hint(picks) * (len(keys) == 1 and landscape.problem.size == 2),
        picks=picks,
        probes=True,
    )


def _rings(terrain: Terrain, corners: Array) -> list[list[Near]]:
    """Outermost first, and spaced so that a narrow valley's floor has some."""
    landscape, valley = terrain.landscape, terrain.valley
    gentle, steep = valley.slopes
    if not steep:
        return []
    longest = _OVERHANG * np.abs(valley.places(corners)).max()
    count = 12 if 4 * gentle > steep else 16
    radii = terrain.rim * np.geomspace(2.8, max(0.09 * gentle / steep, 0.004), count)
    return [landscape.packed(valley.contour(radius, longest, 97)) for radius in radii]


def _ridge_path(terrain: Terrain) -> Json:
    """The minimum for every λ, from none to so much that only the intercept is left."""
    problem = terrain.landscape.problem
    scales = problem.unpenalised.curvatures / problem.weight
    ridges = np.geomspace(max(scales[-1], scales[0] * 1e-14) / 1e3, scales[0] * 1e3, 60)
    thetas = problem.ridge_path(np.union1d(ridges, [0, problem.ridge]))
    x, y = thetas[:, terrain.landscape.pair].T
    return style.line(x, y, style.DASHED | {"color": _RIDGE_COLOR, "width": 2}, name="ridge path")


def _gradient_arrows(track: Track, batches: Batches, pair: tuple[int, ...]) -> dict[str, Json]:
    """Where each step's own rows point downhill, beside where all rows do."""
    own, full = -batches.own_gradients[:, pair], -batches.full_gradients[:, pair]
    longer = np.abs(own).max(axis=1) > np.abs(full).max(axis=1)
    unit = [Near(part) for part in np.where(longer[:, None], own, full).T]
    start = list(batches.before[:, pair].T)
    arrows = {_("downhill for all rows"): (full, 1), _("for this step's rows"): (own, 2)}
    return {
        name: track.mark(
            "arrow", own=True, start=start, move=[*map(Near, move.T)], unit=unit, color=style.SERIES[series]
        )
        for name, (move, series) in arrows.items()
    }


def parabola_view(terrain: Terrain, picks: bool) -> Json:
    """With a single parameter, the whole surface is one curve."""
    landscape = terrain.landscape
    across = np.linspace(landscape.minimum - terrain.spans, landscape.minimum + terrain.spans, 101)
    costs = landscape.heights(across)
    spots = [_spot(spot, spot.point[0], float(landscape.heights(spot.point))) for spot in terrain.minima]
    return style.view(
        "contours",
        _("Cost of the one parameter"),
        [style.line(across[:, 0], costs, {"color": style.POINTS, "width": 2}), *spots],
        style.layout(
            xaxis=style.axis(terrain.titles[0], across[[0, -1], 0].tolist()),
            yaxis=style.axis(_("cost"), style.padded(costs)),
            hovermode=False,
        ),
        marks=terrain.path_marks(costs.max()),
        keys=[spot.key() for spot in reversed(terrain.minima)],
        note=terrain.note(),
        hint=_hint(picks),
        picks=picks,
        probes=True,
    )
