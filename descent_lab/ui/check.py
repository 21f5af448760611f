"""The Check page's form, and its answer."""

import streamlit as st

from descent_lab.messages import Refusal, _, language
from descent_lab.settings import Settings
from descent_lab.teaching.homework import ASSUMED, Checked, check_work
from descent_lab.teaching.homework_scene import check_scene
from descent_lab.ui import sidebar, text
from descent_lab.ui.player import play
from descent_lab.ui.progress import progress_bar
from descent_lab.ui.session import Session
from descent_lab.ui.sources import titles_of
from descent_lab.ui.widgets import Form, remembered, type_in
from descent_lab.wording import checks

_EXAMPLE = "epoch 1: cost 0.5351, theta [0.0745 0.3800]\nepoch 2: cost 0.4992, theta [0.0129 -0.0101]"
# The number makes each script a new one, which the browser runs.
_SCROLL = """<script>
document.querySelector(".st-key-answer :is(h1, .gd-alert)")?.scrollIntoView({{block: "nearest"}}) // {}
</script>"""


def ask(session: Session, settings: Settings, rows: int) -> tuple[str, bool]:
    """What the visitor's code printed, and whether they have just pressed Check."""
    # Once the form is in use, what it assumes holds on the other pages too, so that they play the same run.
    form = Form(settings, lambda values: session.change({**settings.part(ASSUMED), **values}))
    exercise, output = st.columns([2, 3], gap="large")
    with exercise:
        text.heading(_("Your exercise"))
        text.aside(_("Data chosen in the sidebar: {source}", source=titles_of(session)[session.source]))
        sidebar.choose_batch(form, rows)
        sidebar.choose_pace(form, None, blank=_("from your log"))
        form.field("scale")
        sidebar.more_settings(form)
    with output:
        text.heading(_("What your code printed"))
        printed, set_printed = remembered("printed", "")
        label = _("All of it: a final θ, or a log of θ or of costs, with its labels and other lines.")
        type_in(label, "printed", printed, set_printed, lines=True, placeholder=_EXAMPLE, height=200)
        # The box reports when it loses focus, which a click here brings about.
        pressed = st.button(_("Check"), key="check", icon=":material/fact_check:", type="primary")
    return str(printed), pressed


def scroll_to_answer(session: Session) -> None:
    """On a phone, or with more settings open, it is out of sight."""
    with st.container(key="unseen-scroll"):
        st.html(_SCROLL.format(session.reruns), unsafe_allow_javascript=True)


def answer(session: Session, settings: Settings, printed: str) -> None:
    st.space()
    if not printed.strip():
        text.heading(_("Is your gradient descent right?"))
        text.say(
            _(
                "Give your exercise's settings and paste what your code printed. If the numbers are wrong, "
                "this page looks for the slip that makes exactly those numbers, and shows how to mend it."
            )
        )
        return
    outdated, _set = remembered("outdated", None)
    if outdated and (printed, settings.epochs) == (outdated[0], 1):
        _ask_again(session, outdated[1])
        return
    try:
        with progress_bar(_("Trying each slip…")) as progress:
            checked = session.pipeline.keep(
                "check",
                (session.data, settings, printed),
                lambda: check_work(session.pipeline, session.data, settings, printed, progress),
            )
    except Refusal as refusal:
        text.alert(refusal)
        return
    text.headline(checks.headline(checked), checks.MOODS[checked.check.verdict])
    st.html(checks.verdict_html(checked))
    _offer_next_steps(session, checked, printed)
    play(
        session.pipeline.keep("check scene", (checked, language.get()), lambda: check_scene(checked)),
        "check_player",
    )
    st.html(checks.working_html(checked))


def _offer_next_steps(session: Session, checked: Checked, printed: str) -> None:
    epochs, set_outdated = checked.asked.epochs, remembered("outdated", None)[1]

    def one_epoch() -> None:
        set_outdated((printed, epochs))
        session.change({"epochs": 1})

    if checked.excuse:
        st.button(
            _("My exercise asks for this"), key="excuse", on_click=session.change, args=(checked.excuse,)
        )
    if checks.undecided(checked.check) and not checked.check.is_log and epochs and epochs > 1:
        st.button(_("Set epochs to 1"), key="one_epoch", on_click=one_epoch)


def _ask_again(session: Session, epochs: int) -> None:
    """The text in the box is from the longer run, and says nothing about one epoch."""
    text.headline(_("Now run your code for one epoch, and paste what it prints."), "unfinished")
    text.say(_("Print θ to six digits or more. The box still holds the output of the longer run."))
    st.button(
        _("Back to {epochs:,} epochs", epochs=epochs),
        key="back",
        on_click=session.change,
        args=({"epochs": epochs},),
    )
