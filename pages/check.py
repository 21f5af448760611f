"""Check: are the numbers that your own code printed right?"""

import streamlit as st

from descent_lab.teaching.homework import ASSUMED, as_homework
from descent_lab.ui import address, check, shell
from descent_lab.ui.preparation import prepare, show_notice, show_refusal

session = shell.enter()
with st.container():
    prepared = prepare(session, run=False)
    # A stated default has to be in the address too, or a reload would assume otherwise.
    address.follow(
        session, **{name: getattr(session.settings, name) for name in ASSUMED if name in session.stated}
    )
    show_notice(session)
    if prepared.refusal:
        show_refusal(session, prepared)
settings = as_homework(session.settings, session.stated)
printed, pressed = check.ask(session, settings, len(prepared.dataset.y) if prepared.dataset else 0)
if not prepared.refusal:
    with st.container(key="answer"):
        check.answer(session, settings, printed)
    if pressed:
        check.scroll_to_answer(session)
