"""Sweep the degree, λ or the training rows against held-out rows, and load a value."""

import numpy as np
import streamlit as st

from descent_lab.figures.charts import validation_scene
from descent_lab.messages import Refusal, _
from descent_lab.teaching.sweeps import SWEEPS
from descent_lab.ui import text
from descent_lab.ui.compare.loaded import show_loaded
from descent_lab.ui.player import play
from descent_lab.ui.progress import progress_bar
from descent_lab.ui.session import Session
from descent_lab.ui.widgets import linked, switch


def show_validation(session: Session) -> None:
    key, remember = linked("vary", SWEEPS)
    swept, experiment = SWEEPS[key], session.run(session.settings)
    titles = {key: entry.title for key, entry in SWEEPS.items()}
    switch(_("What to vary"), "vary", titles, key, remember, label_visibility="collapsed")
    try:
        with st.container(), progress_bar(_("Solving for each value…")) as progress:
            # Loading a value leaves these as they were.
            inputs = (key, experiment.table, swept.settings_at(experiment, 1), swept.values(experiment))
            curve = session.pipeline.keep("validation", inputs, lambda: swept.curve(experiment, progress))
            text.say(swept.advice)
            if swept.has_best and not experiment.problem.held_out:
                text.aside(
                    _("A fifth of the rows are held out for this. Loading a value holds them out too.")
                )
    except Refusal as refusal:
        text.alert(refusal)
        return

    def load(value: float) -> None:
        session.change(swept.changes(experiment, value))

    def load_nearest(point: list[float]) -> None:
        gaps = np.log(curve.values / point[0]) if swept.logarithmic else curve.values - point[0]
        load(float(curve.values[np.argmin(np.abs(gaps))]))

    scene = validation_scene(
        curve,
        str(swept.axis),
        swept.in_use(experiment),
        logarithmic=swept.logarithmic,
        has_best=swept.has_best,
    )
    play(scene, "validation", pick=load_nearest)
    show_loaded(session, experiment, _("Load the best value"), curve.best if swept.has_best else None, load)
