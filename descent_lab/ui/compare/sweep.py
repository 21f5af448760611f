"""Try many learning rates at once, and load one."""

from dataclasses import replace

import numpy as np
import streamlit as st

import gd_core as gd
from descent_lab.faults import refusing
from descent_lab.figures.charts import sweep_scene
from descent_lab.messages import Refusal, _, ngettext
from descent_lab.ui import shell, text
from descent_lab.ui.player import play
from descent_lab.ui.progress import progress_bar
from descent_lab.ui.session import Session
from descent_lab.wording.verdict import verdict
from gd_core.plan import DEFAULT_HALF_LIFE

# Few enough that good rates have not all reached the bottom yet.
USUAL_EPOCHS = 20


def show_sweep(session: Session) -> None:
    experiment = session.run(session.settings)
    problem, settings = experiment.problem, session.settings
    epochs = settings.epochs or USUAL_EPOCHS
    # A loaded rate is a given one, so the sweep must not use a schedule that was chosen automatically.
    plan = replace(
        experiment.run.plan,
        epochs=epochs,
        schedule=gd.Schedule(settings.schedule or gd.Schedule.CONSTANT),
        half_life=settings.half_life or DEFAULT_HALF_LIFE,
    )
    try:
        with st.container(), progress_bar(_("Trying each rate…")) as progress, refusing():
            inputs = (problem, settings.reset(("learning_rate",)))
            sweep = session.pipeline.keep("sweep", inputs, lambda: gd.sweep(problem, plan, progress=progress))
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
        session.change({"learning_rate": float(rate)})

    def load_nearest(point: list[float]) -> None:
        load(sweep.rates[np.argmin(np.abs(np.log(sweep.rates / point[0])))])

    play(sweep_scene(sweep, float(experiment.run.costs[0]), plan.rate), "sweep", pick=load_nearest)
    text.headline(verdict(experiment), experiment.run.status)
    with st.container(horizontal=True):
        st.button(
            _("Load the best rate"),
            key="best",
            disabled=sweep.best_rate is None,
            on_click=load,
            args=(sweep.best_rate,),
        )
        if st.button(_("Watch this run"), key="watch", icon=":material/play_arrow:"):
            st.switch_page(shell.HOME)
