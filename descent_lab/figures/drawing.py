"""Trajectories → a scene: their views, frames and timing, packed for the player."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

import gd_core as gd
from descent_lab.figures import curves, fit, surface
from descent_lab.figures.landscape import Landscape
from descent_lab.figures.packing import Json, pack
from descent_lab.figures.style import Array
from descent_lab.figures.tracks import Labels, Track, timeline
from descent_lab.figures.words import words

Window = tuple[tuple[float, float], tuple[float, float]]

# A diverging path is framed until it is this many times as far out as it began.
_MOST_GROWTH = 2.5


# A diverging run's last frames overflow on the way to the screen, where they are out of sight.
@np.errstate(over="ignore", invalid="ignore")
def draw(
    tracks: Sequence[Track],
    labels: Labels,
    *,
    caption: str = "",
    notice: str = "",
    clock: str = "steps",
    pair: tuple[int, ...] | None = None,
    window: Window | None = None,
    interactive: bool = False,
) -> Json:
    """The cost surface is the first track's. `notice` shows once a diverging path has left the frame."""
    tracks = [replace(track, index=index) for index, track in enumerate(tracks)]
    lead, alone = tracks[0], len(tracks) == 1
    problem = lead.problem
    pair = pair or default_pair(problem)
    thetas = [_in_space_of(problem, track) for track in tracks]
    framed = np.vstack(
        [_worth_framing(track, path, problem) for track, path in zip(tracks, thetas, strict=True)]
    )
    landscape = Landscape.around(problem, pair, framed)
    paths = [path[: _frames_in_sight(path, landscape), pair] for path in thetas]
    until = lead.clock[len(paths[0]) - 1] if alone and lead.diverges else None

    views = [fit.fit_view(tracks, labels, interactive), curves.cost_view(tracks, clock, until)]
    if len(pair) == 1:
        views.append(surface.parabola_view(tracks, labels, paths, landscape, interactive))
    else:
        views.insert(
            1, surface.surface_view(tracks, labels, paths, _surface_frame(landscape, framed, window))
        )
        if alone and problem.size > 2:
            views.append(curves.coefficient_view(lead, labels, pair, until))
        close_up = landscape.close_up(framed)
        views.append(surface.contour_view(tracks, labels, paths, landscape, close_up, interactive))
        if lead.batches:
            surface.add_gradient_arrows(views[-1], lead, lead.batches, pair)
    return pack(
        {
            "id": fingerprint([track.costs for track in tracks], clock),
            "words": words(),
            "caption": caption,
            "views": views,
            "tracks": [track.as_json() for track in tracks],
            "timeline": timeline(tracks, clock, until),
            "ending": None if until is None else {"clock": until, "text": notice},
            "seek": None,
        }
    )


def fingerprint(arrays: list[Array], clock: str) -> str:
    content = b"".join(array.tobytes() for array in arrays)
    return hashlib.blake2b(content + clock.encode(), digest_size=6).hexdigest()


def default_pair(problem: gd.LeastSquares) -> tuple[int, ...]:
    """The first two features say more about each other than either does about the intercept."""
    return (1, 2) if problem.size > 2 and problem.intercept else (0, 1)[: problem.size]


def _surface_frame(bowl: Landscape, thetas: Array, window: Window | None) -> Landscape:
    """A sample's own window, if the run fits in it."""
    problem = bowl.problem
    if window and problem.scale == "none" and problem.intercept and problem.size == 2:
        chosen = Landscape(problem, bowl.pair, *np.array(window, dtype=float).T)
        if chosen.holds(np.vstack([thetas, problem.exact_theta])).all():
            return chosen
    return bowl


def _in_space_of(problem: gd.LeastSquares, track: Track) -> Array:
    if track.problem.scale == problem.scale:
        return track.thetas
    scaling, coefficients = problem.scaling, track.coefficients
    intercepts = coefficients[:, 0] + coefficients[:, 1:] @ scaling.centre
    return np.column_stack([intercepts, coefficients[:, 1:] * scaling.spread])[:, -problem.size :]


def _worth_framing(track: Track, thetas: Array, problem: gd.LeastSquares) -> Array:
    """All of a path, or the first part of a diverging one."""
    if not track.diverges:
        return thetas
    distances = np.abs((thetas - problem.exact_theta) * np.sqrt(np.diag(problem.hessian))).max(axis=1)
    return thetas[np.logical_and.accumulate(distances <= _MOST_GROWTH * distances[0])]


def _frames_in_sight(thetas: Array, landscape: Landscape) -> int:
    """A path ends with its first point well outside the frame. Drawn on, it would scribble over all."""
    return min(len(thetas), 1 + int(np.logical_and.accumulate(landscape.holds(thetas, margin=1)).sum()))
