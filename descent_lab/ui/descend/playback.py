"""The home page's player, and what its clicks do."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import numpy as np
import streamlit as st

from descent_lab.experiment import Experiment
from descent_lab.figures.drawing import default_pair
from descent_lab.figures.landscape import Landscape
from descent_lab.figures.packing import Json
from descent_lab.figures.scene import labels_of, run_scene, scene_id, shows_every_step
from descent_lab.messages import _, language
from descent_lab.reading import table_from_columns
from descent_lab.teaching.samples import SAMPLES
from descent_lab.ui.player import play
from descent_lab.ui.session import Session
from descent_lab.ui.widgets import Listener, choose, remembered

_SHARED_SCENES = 32


@dataclass
class Focus:
    """The step of a run that the player last rested on, or that was typed."""

    run: str
    step: int | None = None
    seek: dict[str, float] | None = None
    """The last typed step. The player jumps to it once for each token."""

    def type_in(self, step: int) -> None:
        self.step, self.seek = step, {"clock": step, "token": time.time()}


def focus_on(experiment: Experiment) -> Focus:
    run = scene_id([experiment])
    focus, remember = remembered("focus", None)
    if focus is None or focus.run != run:
        remember(focus := Focus(run))
    return cast(Focus, focus)


def _pair(experiment: Experiment) -> tuple[tuple[int, ...], Listener]:
    return remembered(f"pair {experiment.symbols} {experiment.terms}", default_pair(experiment.problem))


def choose_pair(experiment: Experiment) -> None:
    """Which two of many parameters the surface is drawn over."""
    if experiment.problem.size <= 2:
        return
    (first, second), remember = _pair(experiment)
    titles = dict(enumerate(labels_of(experiment).titles(experiment.problem)))
    with st.container():
        # Choosing the other axis's parameter swaps the two.
        choose(
            _("Surface across"),
            "across",
            titles,
            first,
            lambda i: remember((i, first if i == second else second)),
        )
        choose(
            _("Surface along"),
            "along",
            titles,
            second,
            lambda i: remember((second if i == first else first, i)),
        )


@st.cache_resource(max_entries=_SHARED_SCENES, show_spinner=False)
def _drawn_once(key: str, _draw: Callable[[], Json]) -> Json:
    return _draw()


def _scene(session: Session, experiment: Experiment, pair: tuple[int, ...], focus: int | None) -> Json:
    """A class opens one link together, so a sample's scene is shared. A visitor's own data never is."""
    view = (pair, focus, language.get())
    draw = partial(run_scene, experiment, pair=pair, focus=focus, interactive=True)
    if sample := SAMPLES.get(session.source):
        key = repr((session.source, experiment.settings, view))
        return _drawn_once(key, partial(draw, window=sample.window))
    return session.pipeline.keep("scene", (experiment, view), draw)


def show_player(session: Session, experiment: Experiment) -> None:
    pair, focus = _pair(experiment)[0], focus_on(experiment)
    scene = _scene(session, experiment, pair, None if shows_every_step(experiment.run) else focus.step)

    def rest(report: dict[str, Any]) -> None:
        if report["id"] == focus.run:
            focus.step = int(np.clip(report["step"], 0, experiment.run.last_step))

    def start_at(point: list[float]) -> None:
        start = np.array(experiment.run.plan.start)
        start[list(pair)] = Landscape(experiment.problem, pair).rounded(np.array(point[: len(pair)]))
        session.change({"start": tuple(start.tolist())})

    def take_points(points: list[list[float]]) -> None:
        dataset = experiment.dataset
        x, y = np.array(points, dtype=float).T
        names = dataset.features[0], dataset.target
        session.edit(table_from_columns(dict(zip(names, (x, y), strict=True))))

    def take_rate(rate: float) -> None:
        session.change({"learning_rate": rate})

    play(scene | {"seek": focus.seek}, "player", step=rest, pick=start_at, points=take_points, rate=take_rate)
