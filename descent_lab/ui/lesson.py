"""One lesson: a prediction, then the answer in the player."""

from functools import cache

import streamlit as st

from descent_lab.experiment import Experiment
from descent_lab.figures.packing import Json
from descent_lab.figures.scene import opening_scene
from descent_lab.messages import _, language, speaking
from descent_lab.teaching.lessons import LESSONS
from descent_lab.ui import shell, text
from descent_lab.ui.player import play
from descent_lab.ui.session import Session
from descent_lab.ui.widgets import bound, linked, remembered, switch
from descent_lab.wording.race import named

_KEYS = list(LESSONS)


@cache
def _experiments(key: str, code: str) -> list[Experiment]:
    """Lessons use only the samples, so all visitors who speak one language can share their runs."""
    with speaking(code):
        return LESSONS[key].experiments()


def _title(key: str) -> str:
    return f"{_KEYS.index(key) + 1}. {LESSONS[key].title}"


def choose_lesson() -> str:
    key, remember = linked("lesson", LESSONS)
    titles = {key: _title(key).replace(".", r"\.") for key in _KEYS}
    binding = bound("lesson", key, remember, default={"index": _KEYS.index(key)})
    st.radio(_("Lessons"), _KEYS, format_func=titles.__getitem__, **binding)
    return str(key)


def show_lesson(session: Session, key: str) -> None:
    lesson, experiments = LESSONS[key], _experiments(key, language.get())
    quiz = lesson.quiz(*experiments)
    guess, remember = remembered(f"guess {key}", None)
    with st.container():
        with st.container(horizontal=True, vertical_alignment="center"):
            text.headline(_title(key), "lesson")
            if following := _KEYS[_KEYS.index(key) + 1 :]:
                go_to = remembered("lesson", key)[1]
                st.button(_("Next lesson"), key="next", size="medium", on_click=go_to, args=(following[0],))
        text.say(quiz.setting)
        with st.container(horizontal=True, vertical_alignment="center", key="question"):
            text.say(quiz.question)
            options = dict(enumerate(quiz.options))
            switch(
                _("Your prediction"), f"guess-{key}", options, guess, remember, label_visibility="collapsed"
            )
        if guess is None:
            text.aside(_("Make a prediction, and the answer plays here."))
        else:
            wrong = _("Not quite: the answer is “{answer}”.", answer=quiz.options[quiz.right])
            mark = _("Right.") if guess == quiz.right else wrong
            text.say(f"{mark} {quiz.answer}")
    if guess is None:
        # The first run alone, so that the others' curves do not give the answer away.
        play(opening_scene(_scene(session, key, experiments[:1])), "lesson_setting")
        return
    shown = _choose_runs(key, experiments)
    play(_scene(session, key, shown), "lesson_player")
    if len(shown) == 1 and st.button(_("Open it in Descend"), key="open", icon=":material/open_in_new:"):
        session.use(lesson.sample)
        session.settings = shown[0].settings
        shell.go_home()


def _scene(session: Session, key: str, shown: list[Experiment]) -> Json:
    return session.pipeline.keep("scene", (key, shown), lambda: LESSONS[key].scene(shown))


def _choose_runs(key: str, experiments: list[Experiment]) -> list[Experiment]:
    """Together, runs share the first one's surface. Alone, each has its own."""
    if len(experiments) == 1:
        return experiments
    chosen, remember = remembered(f"run {key}", 0)
    names = dict(enumerate([_("All runs"), *(name.replace(".", r"\.", 1) for name in named(experiments))]))
    switch(_("Runs to play"), f"run-{key}", names, chosen, remember, label_visibility="collapsed")
    return [experiments[chosen - 1]] if chosen else experiments
