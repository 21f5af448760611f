"""Check: are the numbers that your own code printed right?"""

import streamlit as st

from gd_app.homework import ASSUMED, as_homework
from gd_app.ui import address, check, shell
from gd_app.ui.workbench import prepare, show_notice, show_refusal

session = shell.enter()
with st.container():
    bench = prepare(session, run=False)
    # A stated default has to be in the address too, or a reload would assume otherwise.
    address.follow(
        session, **{name: getattr(session.settings, name) for name in ASSUMED if name in session.stated}
    )
    show_notice(session)
    if bench.refusal:
        show_refusal(session, bench)
settings = as_homework(session.settings, session.stated)
question, reply = st.columns([2, 3], gap="large")
with question:
    printed, is_log = check.ask(session, settings, len(bench.dataset.y) if bench.dataset else 0)
if not bench.refusal:
    with reply:
        check.answer(session, settings, printed, is_log)
