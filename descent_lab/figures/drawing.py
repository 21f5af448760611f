"""Trajectories → a scene: their views, frames and timing, packed for the player."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

import gd_core as gd
from descent_lab.figures import style, timing
from descent_lab.figures.dial import dial
from descent_lab.figures.landscape import Landscape
from descent_lab.figures.packing import Json, pack
from descent_lab.figures.style import Array
from descent_lab.figures.terrain import Terrain
from descent_lab.figures.tracks import Labels, Track
from descent_lab.figures.views import contours, curves, fit, surface
from descent_lab.figures.views.surface import Window
from descent_lab.figures.words import words
from descent_lab.messages import _
from gd_core.advice.ladder import Previews


@dataclass(frozen=True)
class Notice:
    """A sentence that appears below the views during play."""

    text: str
    step: int | None = None
    """Play rests at this step of the first track. Left out, it is where that track leaves the bowl."""


# A diverging run's last frames overflow on the way to the screen, where they are out of sight.
@np.errstate(over="ignore", invalid="ignore")
def draw(
    tracks: Sequence[Track],
    labels: Labels,
    *,
    caption: str = "",
    notice: Notice | None = None,
    clock: str = "steps",
    pair: tuple[int, ...] | None = None,
    window: Window | None = None,
    previews: Previews | None = None,
    interactive: bool = False,
) -> Json:
    """The first track needs θ, and the cost surface is its problem's. `previews` are for the rate dial."""
    tracks = [
        replace(track, index=index, color=track.color or style.SERIES[index])
        for index, track in enumerate(tracks)
    ]
    lead, fitted = tracks[0], [track for track in tracks if track.has_thetas]
    terrain = _terrain(fitted, labels, pair or default_pair(lead.problem))
    until = terrain.leaving_time() if terrain and len(tracks) == 1 and lead.diverges else None

    shown_notice = notice and _timed(notice, lead, until)
    rests = [shown_notice] if shown_notice and shown_notice["rests"] else []
    views = [
        fit.fit_view(fitted, labels, terrain, interactive),
        curves.cost_view(tracks, clock, until, rests[0]["clock"] if rests else 0),
    ]
    if terrain and len(terrain.landscape.pair) == 1:
        views.append(contours.parabola_view(terrain, interactive))
    elif terrain:
        views.insert(1, surface.surface_view(terrain, window))
        if len(tracks) == 1 and lead.problem.size > 2:
            views.append(curves.coefficient_view(lead, labels, terrain.landscape.pair, until))
        views.append(contours.contour_view(terrain, interactive))
    return pack(
        {
            "id": fingerprint([track.costs for track in tracks], clock),
            "words": words(),
            "caption": caption,
            "interactive": interactive,
            "views": views,
            "tracks": [
                track.as_json() | {"path": terrain and terrain.packed_path(track)} for track in tracks
            ],
            "landscape": terrain and terrain.landscape.as_json(terrain.spans),
            "dial": previews and terrain and dial(previews, terrain.landscape),
            "timeline": timing.timeline([track.clock for track in tracks], clock, until),
            "flags": timing.converged_flags(tracks) + rests,
            "notice": shown_notice,
        }
    )


def _timed(notice: Notice, lead: Track, until: float | None) -> Json | None:
    if notice.step is not None:
        return timing.flag(lead, notice.step, notice.text, style.INK) | {"rests": True}
    if until is None:
        return None
    gone = _("Out of the picture from step {step:,} on. {reason}", step=int(until), reason=notice.text)
    return {"clock": until, "text": gone if until < lead.clock[-1] else notice.text, "rests": False}


def fingerprint(arrays: list[Array], clock: str) -> str:
    content = b"".join(array.tobytes() for array in arrays)
    return hashlib.blake2b(content + clock.encode(), digest_size=6).hexdigest()


def default_pair(problem: gd.LeastSquares) -> tuple[int, ...]:
    """The first two features say more about each other than either does about the intercept."""
    return (1, 2) if problem.size > 2 and problem.intercept else (0, 1)[: problem.size]


def _terrain(tracks: list[Track], labels: Labels, pair: tuple[int, ...]) -> Terrain | None:
    """Models with different parameters have no surface in common."""
    if len({(track.problem.size, track.problem.intercept) for track in tracks}) > 1:
        return None
    return Terrain(Landscape(tracks[0].problem, pair), tracks, labels)
