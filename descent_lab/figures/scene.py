"""The scenes that the pages and exports show: experiments, turned into tracks and drawn."""

from collections.abc import Mapping

import numpy as np

import gd_core as gd
from descent_lab.experiment import Experiment
from descent_lab.figures.batches import Batches, marks_batches
from descent_lab.figures.drawing import Window, draw, fingerprint
from descent_lab.figures.packing import Json, pack
from descent_lab.figures.tracks import Labels, Track
from descent_lab.figures.words import words
from descent_lab.wording.findings import explain
from descent_lab.wording.verdict import digits_needed, verdict
from gd_core.trajectory import Trajectory

# Together these keep a scene under 400 kB.
_FRAME_NUMBERS = 16_000
_BATCH_ROWS = 24_000


def run_scene(
    experiment: Experiment,
    *,
    pair: tuple[int, ...] | None = None,
    window: Window | None = None,
    focus: int | None = None,
    interactive: bool = False,
) -> Json:
    """One run. `focus` is a step to show in full; `interactive` lets clicks set the start and edit points."""
    track, caption = _track(experiment, focus=focus), verdict(experiment)
    reasons = [explain(finding, experiment) for finding in experiment.findings] if track.diverges else []
    notice = reasons[0] if reasons else caption
    scene = draw(
        [track],
        labels_of(experiment),
        caption=caption,
        notice=notice,
        pair=pair,
        window=window,
        interactive=interactive,
    )
    return scene | {"id": scene_id([experiment])}


def race_scene(racers: Mapping[str, Experiment], clock: str = "steps") -> Json:
    """Named runs on the same data, drawn in the space where the first one descends."""
    tracks = [_track(experiment, name, len(racers), clock) for name, experiment in racers.items()]
    return draw(tracks, labels_of(next(iter(racers.values()))), caption=" · ".join(racers), clock=clock)


def still_scene(view: Json) -> Json:
    return pack({"words": words(), "views": [view], "timeline": None})


def scene_id(experiments: list[Experiment], clock: str = "steps") -> str:
    """The same for the same runs, whatever the language or the frames on show."""
    return fingerprint([experiment.run.thetas for experiment in experiments], clock)


def labels_of(experiment: Experiment) -> Labels:
    return Labels(experiment.dataset.target, experiment.dataset.features, experiment.parameters)


@np.errstate(over="ignore", invalid="ignore")
def _track(
    experiment: Experiment, name: str = "", racers: int = 1, clock: str = "steps", focus: int | None = None
) -> Track:
    run, problem = experiment.run, experiment.problem
    shown = _frames(run, _most_frames(run, racers), focus)
    return Track(
        problem,
        shown,
        name,
        times=experiment.clock_at(shown.steps, clock),
        diverges=run.status == gd.Status.DIVERGED,
        batches=Batches.of(run, shown, focus) if racers == 1 and marks_batches(run) else None,
        digits=digits_needed(experiment, problem.exact),
    )


def _most_frames(run: gd.Run, racers: int) -> int:
    # A frame sends each coefficient up to three times, and about four numbers' worth besides.
    most = _FRAME_NUMBERS // (racers * (3 * run.problem.size + 4))
    if racers == 1 and marks_batches(run):
        most = min(most // 2, _BATCH_ROWS // run.plan.batch_size)
    return max(most, 24)


def _frames(run: gd.Run, most: int, focus: int | None) -> Trajectory:
    """At most about `most` frames, with step `focus` among them."""
    steps, thetas = run.steps, run.thetas
    if len(steps) > most:
        early = most // 3
        later = np.geomspace(early, len(steps) - 1, most - early).round().astype(int)
        kept = np.union1d(np.arange(early), later)
        steps, thetas = steps[kept], thetas[kept]
    if focus and focus not in steps:
        place = np.searchsorted(steps, focus)
        steps, thetas = np.insert(steps, place, focus), np.insert(thetas, place, run.step(focus).after, 0)
    return Trajectory(steps, thetas, run.problem.cost(thetas))
