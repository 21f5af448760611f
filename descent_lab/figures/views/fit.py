"""The data with the moving fit: a curve over one column, a plane over two, else predicted against actual."""

import numpy as np

import gd_core as gd
from descent_lab.figures import style
from descent_lab.figures.packing import Json, Near
from descent_lab.figures.style import Array
from descent_lab.figures.terrain import MOST_GROWTH, Terrain
from descent_lab.figures.tracks import Labels, Track
from descent_lab.figures.views.rows import CROWD, MOST_POINTS, Rows
from descent_lab.figures.views.solid import Space, solid_layout, solid_spec
from descent_lab.messages import _
from descent_lab.wording.numbers import brief

MOST_EDITABLE_POINTS = 500
# The player draws each of these again for every frame.
_MOST_MOVING_POINTS = 600
# The axis takes in a far-off line if that makes it at most this many times as tall as the data.
_MOST_STRETCH = 1.4
# Otherwise the line is drawn in a band that is not to scale, and has this share of the height.
_BAND = 0.17
_SHEET_SIDE = 9
_BENEATH = "var(--gd-beneath)"


def fit_view(tracks: list[Track], labels: Labels, terrain: Terrain | None, interactive: bool) -> Json:
    lead, columns = tracks[0], tracks[0].problem.X.shape[1]
    most = MOST_POINTS if columns == 1 else _MOST_MOVING_POINTS // len(tracks)
    rows = Rows.of(lead.problem, most, lead.batches.rows if lead.batches else None)
    spec = style.view("fit", "", [], {}, note=rows.note(), options=["residuals"] * (len(tracks) == 1))
    if columns > 2:
        return spec | _against_actual(tracks, labels, rows)
    if columns == 2:
        flat = _against_actual(tracks, labels, rows) | {"solid": None}
        spec["options"].append("predicted")
        return spec | _plane(tracks, labels, rows) | {"variants": {"predicted": flat}}
    spec |= _over_feature(tracks, labels, rows)
    if terrain and len(tracks) == 1:
        spec["handles"] = _handles(terrain, rows)
        if spec["handles"] and interactive and len(spec["keys"]) < 3:
            spec["hint"] = _("Drag the line by its handles.")
    if interactive and len(rows.y) == rows.total <= MOST_EDITABLE_POINTS:
        spec["options"].append("edit")
        spec["editable"] = _editable(lead.problem)
    return spec


def _outer_fits(tracks: list[Track], X: Array) -> Array:
    """The starting fit at these rows, then each diverging fit's last two swings before it is far gone."""
    fits = [tracks[0].problem.predict(tracks[0].thetas[0], X)]
    for track in tracks:
        if track.diverges and track.has_thetas:
            near = np.logical_and.accumulate(track.costs / MOST_GROWTH**2 <= track.costs[0])
            fits += [track.problem.predict(theta, X) for theta in track.thetas[near][-2:]]
    return np.array(fits)


def _row_marks(tracks: list[Track], rows: Rows, **where: object) -> list[Json]:
    """The first track's residuals, and a ring about each row of its step."""
    lead = tracks[0]
    parts = rows.fitted(lead) | where
    marks = [lead.mark("residuals", **parts)]
    if lead.batches:
        marks.append(lead.mark("batch", own=True, color=style.INK, **parts, **rows.among(lead.batches.rows)))
    return marks


def _keys(tracks: list[Track], shape: str, *others: Json) -> list[Json]:
    lead = tracks[0]
    descent = [style.key(_("descent"), lead.color, shape)] * (len(tracks) == 1)
    return [*descent, *others] + [style.key(_("this step's rows"), style.INK, "ring")] * bool(lead.batches)


def _span_with(values: Array, fits: Array) -> tuple[tuple[float, float], list[float]]:
    """A span for these values, and where the fits are that it cannot take in: at most one to each side."""
    both = np.append(values, fits)
    if np.ptp(both) <= _MOST_STRETCH * np.ptp(values):
        return style.padded(both), []
    low, high = style.padded(values)
    # Of the start, its middle will do.
    heights, reach = np.append(np.median(fits[0]), fits[1:]), _BAND * (high - low)
    ends = heights.min(), heights.max()
    far = [end for end, beyond in zip(ends, (low - ends[0], ends[1] - high), strict=True) if beyond >= reach]
    near = [end for end in ends if low - reach < end < high + reach and not low <= end <= high]
    return style.padded(np.append(values, near)), far


def _band(value: float, y_span: tuple[float, float]) -> Json:
    below = value < y_span[0]
    distance = y_span[0] - value if below else value - y_span[1]
    value = round(float(value), 1 - int(np.floor(np.log10(distance)))) + 0.0
    level = 0.3 * _BAND if below else 1 - 0.3 * _BAND
    return {"value": value, "level": level, "text": style.with_minus(brief(value))}


def _flat_frame(
    titles: tuple[str, str], x_span: tuple[float, float], values: Array, fits: Array
) -> tuple[Json, list[Json]]:
    """A layout that gives the values most of its height, and the bands in which far-off fits are shown."""
    y_span, far = _span_with(values, fits)
    x_axis, y_axis = style.axis(titles[0], x_span), style.axis(titles[1], y_span)
    if far:
        x_axis |= {"anchor": "free", "position": 0}
        y_axis["domain"] = [_BAND * (far[0] < y_span[0]), 1 - _BAND * (far[-1] > y_span[1])]
    return style.layout(xaxis=x_axis, yaxis=y_axis), [_band(value, y_span) for value in far]


def _over_feature(tracks: list[Track], labels: Labels, rows: Rows) -> Json:
    titles = labels.features[0], labels.target
    x, y = rows.X[:, 0], rows.y
    x_span = style.padded(x)
    across = np.linspace(*x_span, 320 if max(track.problem.degree for track in tracks) > 1 else 60)
    figure_layout, bands = _flat_frame(titles, x_span, y, _outer_fits(tracks, across[:, None]))
    tooltip = style.hover((titles[0], "x"), (titles[1], "y"))
    traces = [
        style.dots(x[part], y[part], rows.marker(hollow), tooltip) | {"name": "rows"}
        for part, hollow in rows.parts
    ]
    exact = [track.problem.exact.predict(across[:, None]) for track in tracks]
    if all(np.allclose(heights, exact[0], rtol=0, atol=1e-6 * np.ptp(y)) for heights in exact):
        traces.append(style.line(across, exact[0], style.DASHED))
    else:
        for track, heights in zip(tracks, exact, strict=True):
            traces.append(style.line(across, heights, style.DASHED | {"color": track.color}, opacity=0.5))
    curves = [
        track.mark("curve", x=across, basis=[*map(Near, track.problem.basis(across[:, None]).T)])
        for track in tracks
    ]
    return {
        "title": _("Data and fit"),
        "figure": {"data": traces, "layout": figure_layout},
        "bands": bands,
        "marks": _row_marks(tracks, rows, x=x) + curves,
        "keys": _keys(tracks, "line", style.key(_("exact"), style.MUTED, "dashed"), *rows.keys()),
    }


def _against_actual(tracks: list[Track], labels: Labels, rows: Rows) -> Json:
    lead, actual = tracks[0], rows.y
    titles = _("actual {name}", name=labels.target), _("predicted {name}", name=labels.target)
    x_span = style.padded(actual)
    values = np.append(actual, lead.problem.exact.predict(lead.problem.X[rows.training]))
    figure_layout, bands = _flat_frame(titles, x_span, values, _outer_fits(tracks, rows.X))
    dots = [
        track.mark("predictions", x=actual, filled=len(rows.training), **rows.fitted(track))
        for track in tracks
    ]
    residuals, *batch = _row_marks(tracks, rows, x=actual, moving=True)
    return {
        "title": _("Predicted against actual"),
        "figure": {"data": [style.line(x_span, x_span, style.DASHED)], "layout": figure_layout},
        "bands": bands,
        "marks": [residuals, *dots, *batch],
        "keys": _keys(tracks, "dot", style.key(_("no error"), style.MUTED, "dashed"), *rows.keys(lead.color)),
    }


def _plane(tracks: list[Track], labels: Labels, rows: Rows) -> Json:
    lead = tracks[0]
    low, high = np.array([style.padded(column) for column in rows.X.T]).T
    grid = np.stack(np.meshgrid(*np.linspace(low, high, _SHEET_SIDE).T), axis=-1).reshape(-1, 2)
    # A solid has no bands, so it takes in the swings.
    at_start, swings = _outer_fits(tracks, grid)[:1], _outer_fits(tracks, rows.X)[1:]
    space = Space.box(low, high, *_span_with(np.append(rows.y, swings), at_start)[0])
    places, heights = space.places(rows.X), space.heights(rows.y)
    traces = [
        {
            "type": "scatter3d",
            "mode": "markers",
            "x": Near(places[part, 0]),
            "y": Near(places[part, 1]),
            "z": Near(heights[part]),
            "marker": {
                "color": _BENEATH,
                "size": 2 if len(rows.y) > CROWD else 3.4,
                "symbol": "circle-open" if hollow else "circle",
            },
            "hoverinfo": "skip",
        }
        for part, hollow in rows.parts
    ]
    # The plane is seen from its lowest corner, and a little to one side, so that it rises away.
    rises = np.linalg.lstsq(np.insert(places, 2, 1, axis=1), heights, rcond=None)[0][:2]
    azimuth = np.degrees(np.arctan2(*np.where(rises[::-1] < 0, 1, -1))) + 18
    corners = np.array([[u, v, height] for u in (-1, 1) for v in (-1, 1) for height in (0, 1)], dtype=float)
    solid = solid_spec(
        space,
        [*labels.features, labels.target],
        (high - low) / 2,
        size=[1, 1, 1.05],
        camera={"azimuth": azimuth, "elevation": 15.0},
        outline=corners,
    )
    where = {"x": rows.X[:, 0], "y": rows.X[:, 1]}
    sheets = [
        track.mark(
            "sheet",
            x=grid[:, 0],
            y=grid[:, 1],
            basis=list(track.problem.basis(grid).T),
            span=[space.bottom, space.top],
        )
        for track in tracks
    ]
    above = lead.mark("above", color=style.POINTS, filled=len(rows.training), **where, **rows.fitted(lead))
    residuals, *batch = _row_marks(tracks, rows, **where)
    return {
        "title": _("Data and fit"),
        "figure": {"data": traces, "layout": solid_layout()},
        "solid": solid,
        "marks": [*sheets, residuals, above, *batch],
        "keys": _keys(tracks, "line", style.key(_("below the plane"), _BENEATH, "dot"), *rows.keys()),
    }


def _handles(terrain: Terrain, rows: Rows) -> Json | None:
    """As many places on the line as it has parameters. Their heights settle θ."""
    problem = terrain.landscape.problem
    low, high = rows.X.min(), rows.X.max()
    if problem.size > 2 or problem.dependent or low == high:
        return None
    x = low + np.array([0.1, 0.9]) * (high - low)
    x = x if problem.size == 2 else x[[np.abs(x).argmax()]]
    basis = problem.basis(x[:, None])
    rises = terrain.landscape.weight_slopes(terrain.spans) @ basis.T
    if not np.linalg.det(rises):
        return None
    exact = problem.exact.predict(x[:, None])
    return {"x": x, "basis": list(basis.T), "exact": exact, "moves": np.linalg.inv(rises)}


def _editable(problem: gd.LeastSquares) -> Json:
    """Every row, in the data's own order."""
    x, y = problem.X[:, 0], problem.y
    if held_out := problem.held_out:
        order = np.argsort(np.append(problem.training_rows, held_out.rows))
        x, y = np.append(x, held_out.X)[order], np.append(y, held_out.y)[order]
    return {"x": x, "y": y, "most": MOST_EDITABLE_POINTS}
