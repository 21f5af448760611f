"""Keep the address bar and the session in step."""

import streamlit as st

from descent_lab import limits, links
from descent_lab.links.blob import pack
from descent_lab.messages import LANGUAGES, Message, Refusal
from descent_lab.reading import Table
from descent_lab.settings import COLUMNS, DESCENT, READING, public_name
from descent_lab.teaching.samples import SAMPLES
from descent_lab.ui.browser.arrival import replace_query, tell_a_host
from descent_lab.ui.session import Session, edited_from


def _language(tag: str | None) -> str | None:
    code = (tag or "").lower().replace("_", "-").partition("-")[0]
    return code if code in LANGUAGES else None


def language_of(session: Session) -> str:
    return session.language or _language(st.context.locale) or "en"


def open_address(session: Session) -> None:
    """Take up the address at the start of a session, and after the browser's Back or Forward."""
    # A newer rerun can cut in at this line, so the flag is cleared after it.
    parameters = st.query_params.to_dict()
    is_new, session.address_is_new = session.address_is_new, False
    if not (is_new and parameters):
        return
    session.opened_with, session.notice = dict(parameters), None
    session.language = _language(parameters.get("lang")) or session.language
    try:
        link = links.open_link(parameters)
    except Refusal as refusal:
        session.notice = Message("{cause} A sample is shown instead.", cause=refusal)
        return
    _turn_to(session, link, parameters.get("source", ""))
    if "shape" in parameters:
        session.page_values["shape"] = parameters["shape"]
    # What the address leaves out stays as it was.
    private = READING if link.table or link.sample in SAMPLES else READING + COLUMNS
    session.settings = link.settings.changed(session.settings.part(private))
    session.stated = {name for name in DESCENT if public_name(name) in parameters}


def _turn_to(session: Session, link: links.Link, source: str) -> None:
    source = source or "upload"
    if link.table:
        session.use(source if _is_public(source) and edited_from(source) else "link", link.table)
    elif link.sample in SAMPLES:
        session.use(link.sample)
    elif source in session.own or source == "generated":
        session.use(source)
    else:
        session.awaited = source
        session.notice = Message(
            "Your own data is never kept in the address. Add it again: the settings are as you left them."
        )


def _is_public(source: str) -> bool:
    """Whether a source's points can be in the address, as none of them came from the visitor's files."""
    return source == "link" or edited_from(source) in (*SAMPLES, "link", "generated")


def query_of(session: Session) -> dict[str, str]:
    """The query that opens this page as it is."""
    source, data, blob = session.source, session.data, None
    page = {"lang": session.language or "", **session.page_state}
    if source not in (*SAMPLES, "upload", "link"):
        page["source"] = source
    if source == "generated":
        page["shape"] = session.page_values.get("shape", "")
    if _is_public(source) and isinstance(data, Table):
        packed = session.pipeline.keep(f"blob of {source}", data, lambda: pack(data.columns))
        blob = packed if packed and len(packed.text) <= limits.MAX_LINK_LENGTH else None
    return links.query(session.settings, source if source in SAMPLES else links.OWN_DATA, blob, page)


def carry_over(session: Session) -> None:
    """Streamlit empties the query on a new page. Put the run back before the page does any work."""
    with st.container(key="unseen-carried"):
        if session.turned_page and session.opened_with is None:
            session.page_state = {}
            replace_query(query_of(session), session.reruns)


def follow(session: Session, **page_state: str) -> None:
    """Put the session, and what this page adds to it, in the address bar."""
    session.page_state, session.opened_with = page_state, None
    wanted = query_of(session)
    with st.container(key="unseen-address"):
        if session.turned_page and st.context.url:
            replace_query(wanted, session.reruns)
            tell_a_host()
        elif st.query_params.to_dict() != wanted:
            st.query_params.from_dict(wanted)
