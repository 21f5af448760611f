"""Race up to six runs in one player."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from descent_lab import links
from descent_lab.experiment import Experiment
from descent_lab.figures.scene import race_scene
from descent_lab.figures.tracks import CLOCKS
from descent_lab.messages import Message, Refusal, _, language
from descent_lab.settings import Settings
from descent_lab.teaching.races import FEWEST_RACERS, MOST_RACERS, OWN_SETTINGS, RACES, Racer, settings_of
from descent_lab.teaching.samples import SAMPLES
from descent_lab.ui import text
from descent_lab.ui.descend.share import copy_links, downloads
from descent_lab.ui.player import play
from descent_lab.ui.progress import progress_bar
from descent_lab.ui.session import Session
from descent_lab.ui.widgets import Form, blame_last_field, linked_text, switch
from descent_lab.wording.race import named, race_notes, race_table

_FIELD_WIDTHS = {"rule": 130, "scale": 180, "degree": 90}
_USUAL_WIDTH = 105


@dataclass(frozen=True)
class LineUp:
    """Who races, and by which clock. All of it lives in the address."""

    race: str
    """A key of RACES."""
    edited: list[Racer]
    """The visitor's own racers, if they have changed those of `race`."""
    clock: str

    @classmethod
    def of(cls, session: Session) -> "LineUp":
        race, clock = linked_text("race")[0], linked_text("clock")[0]
        if race not in RACES:
            race = SAMPLES[session.source].race if session.source in SAMPLES else next(iter(RACES))
        return cls(race, _edited_racers(session), clock if clock in CLOCKS else RACES[race].clock)

    def in_address(self) -> dict[str, str]:
        clock = "" if self.clock == RACES[self.race].clock else self.clock
        return {"race": self.race, "racers": links.write_runs(self.edited), "clock": clock}


def _edited_racers(session: Session) -> list[Racer]:
    written, remember = linked_text("racers")
    try:
        racers = links.read_runs(written, OWN_SETTINGS) if written else []
        if racers and not FEWEST_RACERS <= len(racers) <= MOST_RACERS:
            raise Refusal("A race has {fewest} to {most} runs.", fewest=FEWEST_RACERS, most=MOST_RACERS)
    except Refusal as refusal:
        session.notice = Message("{cause} A usual race is shown instead.", cause=refusal)
        remember("")
        return []
    return racers


def show_race(session: Session, line_up: LineUp) -> None:
    race, pipeline = RACES[line_up.race], session.pipeline
    shared = race.shared(session.settings, len(pipeline.dataset(session.data, session.settings).y))
    try:
        racers = line_up.edited or race.racers(pipeline.problem(session.data, shared, stage="race"))
    except Refusal as refusal:
        _choose(line_up)
        text.alert(refusal)
        return
    entries = [settings_of(racer, shared) for racer in racers]
    with st.container():
        _choose(line_up)
        if runs := _run_all(session, entries):
            text.aside(*race_notes(runs))
    with st.container():
        if runs:
            _show_runs(session, runs, line_up.clock)
    _edit(line_up, racers, entries)
    if runs:
        copy_links(session)
        downloads(runs, line_up.clock)


def _show_runs(session: Session, runs: dict[str, Experiment], clock: str) -> None:
    inputs = (list(runs.values()), clock, language.get())
    play(session.pipeline.keep("scene", inputs, lambda: race_scene(runs, clock)), "race_player")
    text.table(race_table(runs), _("Race"))
    text.aside(
        _("With its epochs left empty, a run goes on a little after it converges, to settle five digits.")
    )


def _choose(line_up: LineUp) -> None:
    set_race, set_racers, set_clock = (linked_text(name)[1] for name in ("race", "racers", "clock"))

    def start(race: str) -> None:
        set_race(race)
        set_racers("")
        set_clock("")

    with st.container(horizontal=True, horizontal_alignment="distribute"):
        titles = {key: race.title for key, race in RACES.items()}
        chosen = None if line_up.edited else line_up.race
        switch(_("Race"), "race", titles, chosen, start, label_visibility="collapsed")
        titles = {key: clock.title for key, clock in CLOCKS.items()}
        switch(_("Clock"), "clock", titles, line_up.clock, set_clock, label_visibility="collapsed")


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
                blame_last_field(refusal)
                return {}
    return named(experiments)


def _edit(line_up: LineUp, racers: list[Racer], entries: list[Settings]) -> None:
    set_race, set_racers = linked_text("race")[1], linked_text("racers")[1]

    def enter(changed: list[Racer]) -> None:
        set_race(line_up.race)  # and so its clock, whichever sample comes next
        set_racers(links.write_runs(changed))

    def change(index: int, values: Mapping[str, Any]) -> None:
        racers[index] = racers[index] | dict(values)
        enter(racers)

    text.heading(_("Change the runs"))
    text.aside(_("Every other setting comes from the sidebar."))
    for index, settings in enumerate(entries):
        form = Form(settings, partial(change, index), prefix=f"racer{index}-")
        with st.container(horizontal=True, vertical_alignment="bottom", border=True):
            for name in OWN_SETTINGS:
                blank = _("all rows") if name == "batch_size" else ""
                form.field(name, blank=blank, help=None, width=_FIELD_WIDTHS.get(name, _USUAL_WIDTH))
            st.button(
                _("Remove run {number}", number=index + 1),
                key=f"remove{index}",
                type="tertiary",
                disabled=len(racers) <= FEWEST_RACERS,
                on_click=enter,
                args=(racers[:index] + racers[index + 1 :],),
            )
    st.button(
        _("Add a run"),
        key="add",
        icon=":material/add:",
        disabled=len(racers) >= MOST_RACERS,
        on_click=enter,
        args=([*racers, racers[-1]],),
    )
