"""One lesson: a prediction, then the answer in the player."""

from functools import cache

import streamlit as st

from descent_lab.experiment import Experiment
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
    st.radio(_("Lessons"), _KEYS, format_func=titles.__getitem__, **bound("lesson", key, remember))
    return str(key)


def show_lesson(session: Session, key: str) -> None:
    lesson, experiments = LESSONS[key], _experiments(key, language.get())
    quiz = lesson.quiz(*experiments)
    guess, remember = remembered(f"guess {key}", None)
    scene = session.pipeline.keep("scene", (key, language.get()), lambda: lesson.scene(experiments))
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
            mark = _("Right.") if guess == quiz.right else _("Not quite.")
            text.say(f"{mark} {quiz.answer}")
    if guess is None:
        play(opening_scene(scene), "lesson_setting")
        return
    play(scene, "lesson_player")
    with st.container(horizontal=True):
        for index, (name, experiment) in enumerate(named(experiments).items()):
            label = (
                _("Open it in Descend")
                if len(experiments) == 1
                else _("Open run {name} in Descend", name=name)
            )
            if st.button(label, key=f"open-{index}", icon=":material/open_in_new:"):
                session.use(lesson.sample)
                session.settings = experiment.settings
                st.switch_page(shell.HOME)
