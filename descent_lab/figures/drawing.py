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

    views = [fit.fit_view(fitted, labels, terrain, interactive), curves.cost_view(tracks, clock, until)]
    paths = {}
    if terrain:
        landscape = terrain.landscape
        paths = {
            track.index: landscape.packed(path) for track, path in zip(fitted, terrain.paths, strict=True)
        }
        if len(landscape.pair) == 1:
            views.append(contours.parabola_view(terrain, interactive))
        else:
            views.insert(1, surface.surface_view(terrain, window))
            if len(tracks) == 1 and lead.problem.size > 2:
                views.append(curves.coefficient_view(lead, labels, landscape.pair, until))
            views.append(contours.contour_view(terrain, interactive))

    flags, shown_notice = timing.converged_flags(tracks), None
    if notice and notice.step is not None:
        flags.append(timing.flag(lead, notice.step, notice.text, style.INK))
        shown_notice = flags[-1] | {"rests": True}
    elif notice and until is not None:
        text = _("Out of the picture from step {step:,} on. {reason}", step=int(until), reason=notice.text)
        shown_notice = {
            "clock": until,
            "text": text if until < lead.clock[-1] else notice.text,
            "rests": False,
        }
    return pack(
        {
            "id": fingerprint([track.costs for track in tracks], clock),
            "words": words(),
            "caption": caption,
            "interactive": interactive,
            "views": views,
            "tracks": [track.as_json(paths.get(track.index)) for track in tracks],
            "landscape": terrain and terrain.landscape.as_json(terrain.spans),
            "dial": previews and terrain and dial(previews, terrain.landscape),
            "timeline": timing.timeline([track.clock for track in tracks], clock, until),
            "flags": flags,
            "notice": shown_notice,
        }
    )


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
