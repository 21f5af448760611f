"""Race up to six runs in one player."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from descent_lab.experiment import Experiment
from descent_lab.figures.scene import race_scene
from descent_lab.figures.tracks import CLOCKS
from descent_lab.messages import Refusal, _, language
from descent_lab.settings import Settings
from descent_lab.teaching.races import AUTOMATIC, MOST_RACERS, RACES, Racer
from descent_lab.ui import text
from descent_lab.ui.descend.share import downloads
from descent_lab.ui.player import play
from descent_lab.ui.progress import progress_bar
from descent_lab.ui.session import Session
from descent_lab.ui.widgets import Form, Listener, linked, remembered, switch
from descent_lab.wording.race import named, race_table

_EDITABLE = ("rule", "batch_size", "learning_rate", "epochs", "scale")


def address_state() -> dict[str, str]:
    """The line-up is a key of RACES, or else a list of the visitor's own racers."""
    lineup = linked("race", RACES)[0]
    return {"race": lineup} if isinstance(lineup, str) else {}


def show_race(session: Session) -> None:
    lineup, set_lineup = linked("race", RACES)
    usual = isinstance(lineup, str)
    racers: list[Racer] = (
        RACES[lineup].racers(session.pipeline.problem(session.data, session.settings)) if usual else lineup
    )
    entries = [session.settings.changed(AUTOMATIC | racer) for racer in racers]
    clock, set_clock = (
        remembered(f"clock {lineup}", RACES[lineup].clock) if usual else remembered("clock", "steps")
    )
    with st.container():
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            titles = {key: race.title for key, race in RACES.items()}
            switch(
                _("Race"),
                "race",
                titles,
                lineup if usual else None,
                set_lineup,
                label_visibility="collapsed",
                wrap=True,
            )
            titles = {key: entry.title for key, entry in CLOCKS.items()}
            switch(_("Clock"), "clock", titles, clock, set_clock, label_visibility="collapsed")
        runs = _run_all(session, entries)
    if runs:
        inputs = (list(runs.values()), clock, language.get())
        play(session.pipeline.keep("scene", inputs, lambda: race_scene(runs, clock)), "race_player")
        text.table(race_table(runs), _("Race"))
        text.aside(
            _("With its epochs left empty, a run goes on a little after it converges, to settle five digits.")
        )
    _edit(racers, entries, set_lineup)
    if runs:
        downloads(runs, clock)


def _run_all(session: Session, entries: list[Settings]) -> dict[str, Experiment]:
    experiments = []
    with progress_bar(_("Racing…")) as progress:
        for index, settings in enumerate(entries):
            try:
                share = partial(lambda done, part: progress((done + part) / len(entries)), index)
                experiments.append(
                    session.pipeline.run(session.data, settings, share, stage=f"racer {index}")
                )
            except Refusal as refusal:
                text.alert(_("Run {number}: {cause}", number=index + 1, cause=refusal))
                return {}
    return named(experiments)


def _edit(racers: list[Racer], entries: list[Settings], set_lineup: Listener) -> None:
    def change(index: int, values: Mapping[str, Any]) -> None:
        racers[index] = racers[index] | dict(values)
        set_lineup(racers)

    text.heading(_("Change the runs"))
    text.aside(_("Every other setting comes from the sidebar."))
    for index, settings in enumerate(entries):
        form = Form(settings, partial(change, index), prefix=f"racer{index}-")
        with st.container(horizontal=True, vertical_alignment="bottom", border=True):
            for name in _EDITABLE:
                form.field(name, blank=_("all rows") if name == "batch_size" else "", help=None, width=165)
            st.button(
                _("Remove run {number}", number=index + 1),
                key=f"remove{index}",
                type="tertiary",
                disabled=len(racers) <= 2,
                on_click=set_lineup,
                args=(racers[:index] + racers[index + 1 :],),
            )
    full = len(racers) >= MOST_RACERS
    st.button(
        _("Add a run"),
        key="add",
        icon=":material/add:",
        disabled=full,
        on_click=set_lineup,
        args=([*racers, racers[-1]],),
    )
