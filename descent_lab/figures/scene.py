"""Put runs on stage: their views, frames and timing, packed for the player."""

import hashlib
from collections.abc import Mapping

import numpy as np

import gd_core as gd
from descent_lab.experiment import Experiment
from descent_lab.figures import curves, fit, surface
from descent_lab.figures.landscape import Landscape
from descent_lab.figures.packing import Json, pack
from descent_lab.figures.style import Array
from descent_lab.figures.tracks import Track, timeline
from descent_lab.messages import _
from descent_lab.teaching.samples import Window
from descent_lab.wording.findings import explain
from descent_lab.wording.verdict import verdict

# Together these keep a scene under 400 kB.
_FRAME_NUMBERS = 16_000
_BATCH_ROWS = 24_000
# A diverging path is framed until it is this many times as far out as it began.
_MOST_GROWTH = 2.5


def run_scene(
    experiment: Experiment,
    *,
    pair: tuple[int, ...] | None = None,
    window: Window | None = None,
    focus: int | None = None,
    interactive: bool = False,
) -> Json:
    """One run. `focus` is a step to show in full; `interactive` lets clicks set the start and edit points."""
    return _scene({"": experiment}, verdict(experiment), "steps", pair, window, focus, interactive)


def race_scene(racers: Mapping[str, Experiment], clock: str = "steps") -> Json:
    """Named runs on the same data, drawn in the space where the first one descends."""
    return _scene(racers, " · ".join(racers), clock)


def still_scene(view: Json) -> Json:
    return pack({"words": _words(), "views": [view], "timeline": None})


def default_pair(experiment: Experiment) -> tuple[int, ...]:
    """The first two features say more about each other than either does about the intercept."""
    size = experiment.problem.size
    return (1, 2) if size > 2 and experiment.settings.intercept else (0, 1)[:size]


# A diverging run's last frames overflow on the way to the screen, where they are out of sight.
@np.errstate(over="ignore", invalid="ignore")
def _scene(
    runs: Mapping[str, Experiment],
    caption: str,
    clock: str,
    pair: tuple[int, ...] | None = None,
    window: Window | None = None,
    focus: int | None = None,
    interactive: bool = False,
) -> Json:
    tracks = [
        Track.of(index, name, experiment, _most_frames(experiment, len(runs)), clock, focus)
        for index, (name, experiment) in enumerate(runs.items())
    ]
    lead, alone = tracks[0].experiment, len(tracks) == 1
    pair = pair or default_pair(lead)
    thetas = [_in_space_of(lead, track) for track in tracks]
    framed = np.vstack(
        [_worth_framing(track, path, lead) for track, path in zip(tracks, thetas, strict=True)]
    )
    landscape = Landscape.around(lead.problem, pair, framed)
    paths = [path[: _frames_in_sight(path, landscape), pair] for path in thetas]
    ending = _ending(tracks[0], len(paths[0])) if alone else None
    until = ending["clock"] if ending else None

    views = [fit.fit_view(tracks, interactive), curves.cost_view(tracks, clock, until)]
    if len(pair) == 1:
        views.append(surface.parabola_view(tracks, paths, landscape, interactive))
    else:
        views.insert(1, surface.surface_view(tracks, paths, _surface_frame(lead, landscape, framed, window)))
        if alone and lead.problem.size > 2:
            views.append(curves.coefficient_view(tracks[0], pair, until))
        views.append(surface.contour_view(tracks, paths, landscape, landscape.close_up(framed), interactive))
        if alone and fit.marks_batches(lead):
            surface.add_gradient_arrows(views[-1], tracks[0], pair, focus)
    return pack(
        {
            "id": scene_id(list(runs.values()), clock),
            "words": _words(),
            "caption": caption,
            "views": views,
            "tracks": [track.as_json() for track in tracks],
            "timeline": timeline(tracks, clock, until),
            "ending": ending,
            "seek": None,
        }
    )


def scene_id(experiments: list[Experiment], clock: str = "steps") -> str:
    """The same for the same runs, whatever the language or the frames on show."""
    paths = b"".join(experiment.run.thetas.tobytes() for experiment in experiments)
    return hashlib.blake2b(paths + clock.encode(), digest_size=6).hexdigest()


def _surface_frame(lead: Experiment, bowl: Landscape, thetas: Array, window: Window | None) -> Landscape:
    """A sample's own window, if the run fits in it."""
    if window and not lead.scaled and lead.symbols == ["θ0", "θ1"]:
        chosen = Landscape(lead.problem, bowl.pair, *np.array(window, dtype=float).T)
        if chosen.holds(np.vstack([thetas, lead.problem.exact_theta])).all():
            return chosen
    return bowl


def _most_frames(experiment: Experiment, racers: int) -> int:
    size = experiment.problem.size
    # A frame sends each coefficient up to three times, and about four numbers' worth besides.
    most = _FRAME_NUMBERS // (racers * (3 * size + 4))
    if racers == 1 and fit.marks_batches(experiment):
        most = min(most // 2, _BATCH_ROWS // experiment.run.plan.batch_size)
    return max(most, 24)


def _in_space_of(lead: Experiment, track: Track) -> Array:
    if track.experiment.settings.scale == lead.settings.scale:
        return track.thetas
    scaling, coefficients = lead.problem.scaling, track.coefficients
    intercepts = coefficients[:, 0] + coefficients[:, 1:] @ scaling.centre
    return np.column_stack([intercepts, coefficients[:, 1:] * scaling.spread])[:, -lead.problem.size :]


def _worth_framing(track: Track, thetas: Array, lead: Experiment) -> Array:
    """All of a path, or the first part of a diverging one."""
    if track.experiment.run.status != gd.Status.DIVERGED:
        return thetas
    distances = np.abs((thetas - lead.problem.exact_theta) * np.sqrt(np.diag(lead.problem.hessian))).max(
        axis=1
    )
    return thetas[np.logical_and.accumulate(distances <= _MOST_GROWTH * distances[0])]


def _frames_in_sight(thetas: Array, landscape: Landscape) -> int:
    """A path ends with its first point well outside the frame. Drawn on, it would scribble over all."""
    return min(len(thetas), 1 + int(np.logical_and.accumulate(landscape.holds(thetas, margin=1)).sum()))


def _ending(track: Track, frames_in_sight: int) -> Json | None:
    """Why a run diverges, and the moment it leaves the frame."""
    experiment = track.experiment
    if experiment.run.status != gd.Status.DIVERGED:
        return None
    reasons = [explain(finding, experiment) for finding in experiment.findings] or [verdict(experiment)]
    return {"clock": track.clock[frames_in_sight - 1], "text": reasons[0]}


def _words() -> dict[str, str]:
    return {
        "first": _("To the start (Home)"),
        "back": _("Step back (←)"),
        "play": _("Play (Space)"),
        "pause": _("Pause (Space)"),
        "forward": _("Step forward (→)"),
        "last": _("To the end (End)"),
        "position": _("Position in the run"),
        "speed": _("Speed"),
        "picture": _("Save a picture of this step"),
        "video": _("Record a video clip"),
        "fullscreen": _("Full screen"),
        "reset": _("Reset view"),
        "log": _("Log scale"),
        "residuals": _("Residuals"),
        "edit": _("Edit points"),
        "editing": _("Click to add a point, drag one to move it, click one to delete it."),
        "no_webgl": _(
            "The 3D view needs WebGL, which this browser has turned off. The contours show the same path."
        ),
    }
