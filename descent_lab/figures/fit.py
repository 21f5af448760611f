"""The data with the moving fit: a line or curve over one feature, else predicted against actual."""

import numpy as np
from numpy.typing import NDArray

import gd_core as gd
from descent_lab.figures import style
from descent_lab.figures.packing import Json
from descent_lab.figures.style import Array
from descent_lab.figures.tracks import Labels, Track
from descent_lab.messages import _
from gd_core.problem.model import powers

MOST_POINTS = 1500
MOST_EDITABLE_POINTS = 500
# Each drawn point sends one number for each parameter.
_POINT_NUMBERS = 8000
# The axis takes in the starting line if that makes it at most this many times as tall as the data.
_MOST_STRETCH = 3.5

Rows = NDArray[np.intp]


def fit_view(tracks: list[Track], labels: Labels, editable: bool) -> Json:
    lead = tracks[0]
    problem = lead.problem
    racing = len(tracks) > 1
    batches = lead.batches.rows if lead.batches else []
    rows = _drawn_rows(problem, batches, len(tracks))
    moving = problem.X.shape[1] > 1
    x, y = problem.y[rows] if moving else problem.X[rows, 0], problem.y[rows]
    basis = _basis(problem, problem.X[rows])
    points = [
        track.mark("points", x=x, actual=y, basis=basis, weights=list(track.coefficients.T), moving=moving)
        for track in tracks[: len(tracks) if moving else 1]
    ]
    view = _against_actual(lead, labels, rows) if moving else _over_feature(tracks, labels, rows)
    view["marks"] = points + view["marks"]
    if not racing:
        view["keys"].insert(0, style.key(_("descent"), lead.color, "dot" if moving else "line"))
        view["options"] = ["residuals"] + ["edit"] * (
            editable and not moving and len(rows) <= MOST_EDITABLE_POINTS
        )
    if batches:
        points[0]["batches"] = _among(rows, batches)
        view["keys"].append(style.key(_("this step's rows"), style.INK, "ring"))
    if len(rows) < problem.rows:
        view["note"] = _("{drawn:,} of {rows:,} rows drawn, all fitted.", drawn=len(rows), rows=problem.rows)
    return view


def _among(drawn: Rows, batches: list[Rows]) -> Json:
    """The batches, end to end, as positions among the drawn rows."""
    rows = np.concatenate(batches)
    visible = np.isin(rows, drawn)
    starts = np.append(0, visible.cumsum())[np.cumsum([0, *map(len, batches)])]
    return {"starts": starts, "rows": np.searchsorted(drawn, rows[visible]).astype(np.uint16)}


def _drawn_rows(problem: gd.LeastSquares, batches: list[Rows], copies: int) -> Rows:
    """All rows, or a fixed random sample with the extremes and the rows of the early steps."""
    most = int(np.clip(_POINT_NUMBERS // problem.size, 40, MOST_POINTS // copies))
    if problem.rows <= most:
        return np.arange(problem.rows)
    extremes = [find(values) for values in (problem.X[:, 0], problem.y) for find in (np.argmin, np.argmax)]
    early = np.concatenate([extremes, *batches])[: most // 4]
    sample = np.random.default_rng(0).choice(problem.rows, most, replace=False)
    return np.union1d(early, np.setdiff1d(sample, early, assume_unique=True)[: most - len(set(early))])


def _basis(problem: gd.LeastSquares, columns: Array) -> list[Array]:
    """What the intercept and each coefficient multiply."""
    return [np.ones(len(columns)), *powers(columns, problem.degree).T]


def _height(values: Array, at_start: Array) -> tuple[float, float]:
    with_start = np.append(values, at_start)
    return style.padded(with_start if np.ptp(with_start) <= _MOST_STRETCH * np.ptp(values) else values, 0.08)


def _point_style(count: int) -> Json:
    crowded = count > 300
    return {"color": style.POINTS, "size": 4 if crowded else 7.5, "opacity": 0.45 if crowded else 0.75}


def _over_feature(tracks: list[Track], labels: Labels, rows: Rows) -> Json:
    problem, feature, target = tracks[0].problem, labels.features[0], labels.target
    x, y = problem.X[rows, 0], problem.y[rows]
    x_span = style.padded(x)
    across = np.linspace(*x_span, 2 if problem.degree == 1 else 120)
    basis = _basis(problem, across[:, None])
    y_span = _height(y, tracks[0].coefficients[0] @ basis)
    return style.view(
        "fit",
        _("Data and fit"),
        [
            style.dots(x, y, _point_style(len(rows)), style.hover((feature, "x"), (target, "y"))),
            style.line(across, problem.exact.predict(across[:, None]), style.DASHED),
        ],
        style.layout(xaxis=style.axis(feature, x_span), yaxis=style.axis(target, y_span)),
        marks=[
            track.mark("curve", x=across, basis=basis, weights=list(track.coefficients.T)) for track in tracks
        ],
        keys=[style.key(_("exact"), style.MUTED, "dashed")],
    )


def _against_actual(lead: Track, labels: Labels, rows: Rows) -> Json:
    problem, target = lead.problem, labels.target
    actual, exact = problem.y[rows], problem.exact.predict(problem.X[rows])
    titles = _("actual {name}", name=target), _("predicted {name}", name=target)
    x_span = style.padded(actual)
    y_span = _height(np.append(actual, exact), lead.coefficients[0] @ _basis(problem, problem.X[rows]))
    return style.view(
        "fit",
        _("Predicted against actual"),
        [
            style.dots(
                actual, exact, _point_style(len(rows)), style.hover((titles[0], "x"), (_("exact"), "y"))
            ),
            style.line(x_span, x_span, style.DASHED),
        ],
        style.layout(xaxis=style.axis(titles[0], x_span), yaxis=style.axis(titles[1], y_span)),
        keys=[style.key(_("exact"), style.POINTS, "dot"), style.key(_("no error"), style.MUTED, "dashed")],
    )
