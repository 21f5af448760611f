"""Keep the address bar and the session in step."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from descent_lab import links
from descent_lab.messages import LANGUAGES, Message, Refusal
from descent_lab.settings import COLUMNS, DESCENT, READING, public_name
from descent_lab.teaching.samples import SAMPLES
from descent_lab.ui.session import Session


def _language(tag: str | None) -> str | None:
    code = (tag or "").lower().replace("_", "-").partition("-")[0]
    return code if code in LANGUAGES else None


def language_of(session: Session) -> str:
    return session.language or _language(st.context.locale) or "en"


def open_address(session: Session) -> None:
    """Take up the address at the start of a session, and after the browser's Back or Forward."""
    context = get_script_run_ctx()
    if session.reruns and not (context and context.is_history_navigation):
        return
    if not (parameters := st.query_params.to_dict()):
        return
    session.opened_with, session.notice = dict(parameters), None
    session.language = _language(parameters.get("lang")) or session.language
    try:
        link = links.open_link(parameters)
    except Refusal as refusal:
        session.notice = Message("{cause} A sample is shown instead.", cause=refusal)
        return
    if link.table:
        session.use("link", link.table)
        session.link_blob = parameters["data"]
    elif link.sample in SAMPLES:
        session.use(link.sample)
    elif session.own:
        session.source = session.source if session.source in session.own else next(reversed(session.own))
    else:
        session.notice = Message(
            "Your own data is never kept in the address. Add it again: the settings are as you left them."
        )
    private = () if link.table or link.sample in SAMPLES else READING + COLUMNS
    session.settings = link.settings.changed({name: getattr(session.settings, name) for name in private})
    session.stated = {name for name in DESCENT if public_name(name) in parameters}


def _run_query(session: Session) -> dict[str, str]:
    if session.source in SAMPLES:
        return links.query(session.settings, session.source)
    return links.query(session.settings, blob=session.link_blob if session.source == "link" else "")


def follow(session: Session, **page_state: str) -> None:
    wanted = ({"lang": session.language} if session.language else {}) | page_state | _run_query(session)
    if st.query_params.to_dict() != wanted:
        st.query_params.from_dict(wanted)
