"""The Check page's form, and its answer."""

import streamlit as st

import gd_core as gd
from descent_lab.experiment import Experiment
from descent_lab.figures.charts import log_scene
from descent_lab.messages import Refusal, _
from descent_lab.settings import Settings
from descent_lab.teaching import homework
from descent_lab.ui import sidebar, text
from descent_lab.ui.player import play
from descent_lab.ui.progress import progress_bar
from descent_lab.ui.session import Session
from descent_lab.ui.widgets import Form, bound, remembered, switch
from descent_lab.wording import checks
from descent_lab.wording.slips import SLIPS
from descent_lab.wording.verdict import data_notes, settings_summary

_MOODS = {
    gd.Verdict.CORRECT: gd.Status.CONVERGED,
    gd.Verdict.EXPLAINED: gd.Status.HOVERING,
    gd.Verdict.UNEXPLAINED: gd.Status.DIVERGED,
}


def ask(session: Session, settings: Settings, rows: int) -> tuple[str, bool]:
    """What the visitor's code printed, and whether it is a log."""
    form = Form(settings, session.change)
    text.heading(_("Your exercise"))
    text.aside(_("Choose its data in the sidebar."))
    sidebar.choose_batch(form, rows)
    sidebar.choose_pace(form, None, blank=_("needed"))
    form.field("scale")
    sidebar.more_settings(form)
    text.heading(_("What your code printed"))
    is_log, set_is_log = remembered("is_log", False)
    kinds = {False: _("The final θ"), True: _("A log, by epoch")}
    switch(_("Kind of output"), "kind", kinds, is_log, set_is_log, label_visibility="collapsed")
    printed, set_printed = remembered("printed", "")
    st.text_area(
        _("One θ or one cost for each epoch") if is_log else _("The intercept first. Brackets are fine."),
        placeholder="epoch 1: cost 0.5351\nepoch 2: cost 0.4992" if is_log else "[[0.0745]\n [0.3543]]",
        **bound("printed", printed, set_printed),
    )
    # The box reports when it loses focus, which a click here brings about.
    st.button(_("Check"), key="check", icon=":material/fact_check:")
    return printed, is_log


def answer(session: Session, settings: Settings, printed: str, is_log: bool) -> None:
    if not printed.strip():
        text.heading(_("Is your gradient descent right?"))
        text.say(
            _(
                "Give your exercise's settings and paste what your code printed. If the numbers are wrong, "
                "this page looks for the slip that makes exactly those numbers, and shows how to mend it."
            )
        )
        return
    try:
        homework.require_pace(settings)
        experiment = session.run(settings)
        judge = homework.check_log if is_log else homework.check_answer
        with progress_bar(_("Trying each slip…")) as progress:
            check = session.pipeline.keep(
                "check", (experiment, printed, is_log), lambda: judge(experiment, printed, progress)
            )
    except Refusal as refusal:
        text.alert(refusal)
        return
    text.headline(checks.headline(check), _MOODS[check.verdict])
    text.aside(settings_summary(experiment) + ".", *data_notes(experiment))
    if isinstance(check, gd.LogCheck):
        _show_log(check, experiment)
    else:
        for note in checks.answer_notes(check, experiment):
            text.say(note)
        if checks.worth_checking_one_step(check, experiment):
            st.button(_("Set epochs to 1"), key="one_epoch", on_click=session.change, args=({"epochs": 1},))
    for rank, slips in enumerate(check.explanations[: checks.MOST_EXPLANATIONS]):
        text.heading(checks.explanation_title(rank, slips))
        for slip in map(SLIPS.__getitem__, slips):
            text.say(slip.meaning)
            st.code("\n".join(slip.code), wrap_lines=True)


def _show_log(check: gd.LogCheck, experiment: Experiment) -> None:
    for note in checks.log_notes(check, experiment):
        text.say(note)
    play(log_scene(checks.log_names(check, experiment), check), "log")
