"""The scenes that the pages and exports show: experiments, turned into tracks and drawn."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

import gd_core as gd
from descent_lab.experiment import Experiment
from descent_lab.figures.batches import Batches, marks_batches
from descent_lab.figures.dial import previews_of
from descent_lab.figures.drawing import Notice, draw, fingerprint
from descent_lab.figures.packing import Json, pack
from descent_lab.figures.style import SERIES
from descent_lab.figures.tracks import Labels, Track
from descent_lab.figures.views.surface import Window
from descent_lab.figures.words import words
from descent_lab.wording.findings import explain
from descent_lab.wording.verdict import digits_needed, settings_summary, verdict
from gd_core.arrays import HUGE, Ints
from gd_core.trajectory import Trajectory

# Together these keep a scene under 400 kB.
_FRAME_NUMBERS = 16_000
_BATCH_ROWS = 20_000
# A page with no server cannot ask for a step that it lacks, so it gets up to this many times the frames.
_OFFLINE_FRAMES = 3.2
# The steps on each side of the one in focus that are sent with it.
_NEIGHBOURS = 20
_OWN_COLOR, _RIGHT_COLOR, _OTHER_COLOR = SERIES[:3]


def run_scene(
    experiment: Experiment,
    *,
    pair: tuple[int, ...] | None = None,
    window: Window | None = None,
    focus: int | None = None,
    interactive: bool = False,
) -> Json:
    """One run. `focus` is a step to show in full. `interactive` says that a server hears the player."""
    run, problem = experiment.run, experiment.problem
    if not interactive and run.last_step < _most_frames(run, 1) * (
        _OFFLINE_FRAMES if marks_batches(run) else 1
    ):
        wanted = range(run.last_step + 1)
    else:
        wanted = range(0) if focus is None else range(focus - _NEIGHBOURS, focus + _NEIGHBOURS + 1)
    track = _track(experiment, wanted=wanted)
    if marks_batches(run):
        track = replace(track, batches=Batches.of(run, track.trajectory, focus))
    caption = verdict(experiment)
    reasons = [explain(finding, experiment) for finding in experiment.findings] if track.diverges else []
    plain_line = problem.scale == "none" and problem.intercept and problem.size == 2
    scene = draw(
        [track],
        labels_of(experiment),
        caption=caption,
        notice=Notice(reasons[0] if reasons else caption),
        pair=pair,
        window=window if plain_line else None,
        previews=previews_of(run),
        interactive=interactive,
    )
    return scene | {"id": scene_id([experiment]), "settings": settings_summary(experiment)}


def race_scene(racers: Mapping[str, Experiment], clock: str = "steps") -> Json:
    """Named runs on the same data, drawn in the space where the first one descends."""
    tracks = [_track(experiment, name, len(racers), clock) for name, experiment in racers.items()]
    return draw(tracks, labels_of(next(iter(racers.values()))), caption=" · ".join(racers), clock=clock)


def beside_scene(
    experiment: Experiment,
    others: Mapping[str, Trajectory],
    *,
    name: str,
    parting: int | None = None,
    note: str = "",
    caption: str = "",
) -> Json:
    """A run, called `name`, beside paths from elsewhere, the user's own last.

    Play rests at step `parting`, and shows `note`.
    """
    run, count = experiment.run, len(others) + 1
    clock = "steps" if run.steps_per_epoch == 1 else "epochs"
    most = _most_frames(run, count)
    shown = {other: _thinned(path, most, parting) for other, path in others.items()}
    shown = {other: path for other, path in shown.items() if len(path.steps)}
    wanted = [step for path in shown.values() for step in path.steps[:: len(path.steps) // 50 + 1].tolist()]
    lead = _track(experiment, name, count, clock, wanted + [parting] * (parting is not None))
    tracks = [
        Track(
            lead.problem,
            path,
            other,
            times=experiment.clock_at(path.steps, clock),
            diverges=bool(path.costs[-1] > lead.costs[0]),
            digits=lead.digits,
            color=_OWN_COLOR if other == list(others)[-1] else _OTHER_COLOR,
        )
        for other, path in shown.items()
    ]
    notice = None if parting is None else Notice(note, parting)
    return draw(
        [replace(lead, color=_RIGHT_COLOR), *tracks],
        labels_of(experiment),
        caption=caption,
        notice=notice,
        clock=clock,
    )


def still_scene(view: Json) -> Json:
    return pack({"words": words(), "views": [view], "tracks": [], "timeline": None})


def opening_scene(scene: Json) -> Json:
    """A scene's first two views, standing at its start."""
    views = [view | {"options": [], "keys": [], "handles": None} for view in scene["views"][:2]]
    return scene | {"views": views, "timeline": None, "dial": None}


def scene_id(experiments: list[Experiment], clock: str = "steps") -> str:
    """The same for the same runs, whatever the language or the frames on show."""
    runs = [experiment.run for experiment in experiments]
    return fingerprint([part for run in runs for part in (run.thetas, np.array(run.plan.rate))], clock)


def labels_of(experiment: Experiment) -> Labels:
    return Labels(experiment.dataset.target, experiment.dataset.features, experiment.parameters)


def shows_every_step(run: gd.Run) -> bool:
    """Whether the run's scene is the same whichever step is in focus."""
    return not marks_batches(run) and run.last_step < min(len(run.steps), _most_frames(run, 1))


def _track(
    experiment: Experiment, name: str = "", racers: int = 1, clock: str = "steps", wanted: Iterable[int] = ()
) -> Track:
    run, problem = experiment.run, experiment.problem
    marked = [step for step in (run.converged_step, run.early_stop_step) if step is not None]
    frames = _spread(len(run.steps), _most_frames(run, racers))
    steps, thetas = run.steps[frames], run.thetas[frames]
    extra = np.setdiff1d(np.clip(np.array([*wanted, *marked], dtype=np.int64), 0, run.last_step), steps)
    for stretch in np.split(extra, np.flatnonzero(np.diff(extra) > _NEIGHBOURS) + 1) if len(extra) else ():
        # Each stretch is replayed from the kept step before it, and not the whole run from the first.
        places = np.searchsorted(steps, stretch)
        steps, thetas = (
            np.insert(steps, places, stretch),
            np.insert(thetas, places, run.states_at(stretch)[:, 0], 0),
        )
    return Track(
        problem,
        Trajectory(steps, thetas, problem.cost(thetas)),
        name,
        times=experiment.clock_at(steps, clock),
        rate=run.plan.rate,
        diverges=run.status == gd.Status.DIVERGED,
        converged_step=run.converged_step,
        early_stop_step=run.early_stop_step,
        digits=digits_needed(experiment, problem.exact),
    )


def _most_frames(run: gd.Run, racers: int) -> int:
    # A frame sends each coefficient up to three times, and about four numbers' worth besides.
    most = _FRAME_NUMBERS // (racers * (3 * run.problem.size + 4 + 3 * bool(run.problem.held_out)))
    if racers == 1 and marks_batches(run):
        most = min(most // 2, _BATCH_ROWS // run.plan.batch_size)
    return max(most, 24)


def _spread(count: int, most: int) -> Ints:
    """At most `most` of this many frames: all at first, then ever fewer."""
    if count <= most:
        return np.arange(count)
    early = most // 3
    return np.union1d(np.arange(early), np.geomspace(early, count - 1, most - early).round().astype(np.int64))


def _thinned(path: Trajectory, most: int, kept_step: int | None) -> Trajectory:
    """As far as its numbers are finite."""
    finite = np.abs(path.costs) < HUGE
    if path.thetas is not None:
        finite &= np.isfinite(path.thetas).all(axis=1)
    count = int(np.logical_and.accumulate(finite).sum())
    frames = np.union1d(_spread(count, most), np.flatnonzero(path.steps[:count] == kept_step))
    return Trajectory(
        path.steps[frames], None if path.thetas is None else path.thetas[frames], path.costs[frames]
    )
