"""Learn: short lessons, each a prediction and its answer."""

import streamlit as st

from descent_lab.ui import address, shell
from descent_lab.ui.lesson import choose_lesson, show_lesson
from descent_lab.ui.preparation import show_notice

session = shell.enter()
with st.sidebar:
    shell.language_switch(session)
    lesson = choose_lesson()
with st.container():
    show_notice(session)
address.follow(session, lesson=lesson)
show_lesson(session, lesson)
