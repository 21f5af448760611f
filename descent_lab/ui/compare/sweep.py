"""Try many learning rates at once, and load one."""

from dataclasses import replace

import numpy as np
import streamlit as st

import gd_core as gd
from descent_lab.experiment import Experiment, Progress
from descent_lab.faults import refusing
from descent_lab.figures.charts import sweep_scene
from descent_lab.messages import Refusal, _, ngettext
from descent_lab.ui import text
from descent_lab.ui.compare.loaded import show_loaded
from descent_lab.ui.player import play
from descent_lab.ui.progress import progress_bar
from descent_lab.ui.session import Session
from gd_core.advice.ladder import as_if_rate_given

# Few enough that good rates have not all reached the bottom yet.
USUAL_EPOCHS = 20


def show_sweep(session: Session) -> None:
    experiment = session.run(session.settings)
    try:
        with st.container(), progress_bar(_("Trying each rate…")) as progress, refusing():
            inputs = (experiment.problem, session.settings.reset(["learning_rate"]))
            sweep = session.pipeline.keep("sweep", inputs, lambda: _sweep(session, experiment, progress))
            text.say(
                ngettext(
                    "The sidebar's method, run for {count:,} epoch at each of {rates} rates.",
                    "The sidebar's method, run for {count:,} epochs at each of {rates} rates.",
                    sweep.epochs,
                    rates=len(sweep.rates),
                )
            )
    except Refusal as refusal:
        text.alert(refusal)
        return

    def load(rate: float) -> None:
        session.change({"learning_rate": rate})

    def load_nearest(point: list[float]) -> None:
        load(sweep.rates[np.argmin(np.abs(np.log(sweep.rates / point[0])))])

    play(sweep_scene(sweep, experiment.run), "sweep", pick=load_nearest)
    show_loaded(session, experiment, _("Load the best rate"), sweep.best_rate, load)


def _sweep(session: Session, experiment: Experiment, progress: Progress) -> gd.Sweep:
    settings = experiment.settings
    epochs = settings.epochs or USUAL_EPOCHS
    if experiment.stochastic and not settings.epochs:
        # A short race is won by a rate whose jitter, once it is loaded and runs on, never dies down.
        automatic = settings.reset(["learning_rate"])
        if automatic != settings:
            experiment = session.pipeline.run(session.data, automatic, stage="automatic rate")
        epochs = experiment.run.plan.epochs
    plan = replace(as_if_rate_given(experiment.run), epochs=epochs)
    return gd.sweep(experiment.problem, plan, progress=progress)
