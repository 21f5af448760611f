"""What surrounds every page: navigation, language and style."""

from contextvars import ContextVar
from functools import cache
from pathlib import Path

import streamlit as st

from descent_lab import limits, player
from descent_lab.messages import LANGUAGES, Message, _, language
from descent_lab.teaching.samples import APP_FOLDER
from descent_lab.ui import address
from descent_lab.ui.browser.edits import keep_edits
from descent_lab.ui.reruns import lose_nothing_to_reruns
from descent_lab.ui.session import Session, current
from descent_lab.ui.widgets import switch

_HERE = Path(__file__).parent
HOME = APP_FOLDER / "pages" / "descend.py"
_PAGES = {
    HOME: (Message("Descend"), ":material/trending_down:"),
    HOME.with_name("compare.py"): (Message("Compare"), ":material/stacked_line_chart:"),
    HOME.with_name("check.py"): (Message("Check"), ":material/fact_check:"),
    HOME.with_name("learn.py"): (Message("Learn"), ":material/school:"),
}
_navigating = ContextVar("navigating", default=False)


@cache
def _asset(name: str) -> str:
    return (_HERE / name).read_text("utf-8")


def _streamlit_words() -> str:
    """Streamlit's own words are English only, so page.css writes these over them."""
    words = {
        "skip": _("Skip to main content"),
        "browse": _("Browse"),
        "file-limit": _("Up to {size} MB", size=limits.MAX_FILE_MB),
    }
    return ":root {" + "".join(f'--gd-{name}: "{word}";' for name, word in words.items()) + "}"


def navigate() -> None:
    lose_nothing_to_reruns()
    session = current()
    address.open_address(session)
    session.reruns += 1
    language.set(address.language_of(session))
    session.follow_language()
    st.set_page_config("Descent Lab", _asset("icon.svg"), layout="wide")
    st.logo(_asset("logo.svg"), icon_image=_asset("icon.svg"))
    # One unchanging element, which the browser is then sent only once.
    st.html(
        f"<style>{player.styles()}{_asset('../wording/markup.css')}{_asset('page.css')}{_streamlit_words()}</style>"
    )
    with st.container(key="unseen"):
        keep_edits(session)
        # So that screen readers and font choice follow.
        speak = f'document.documentElement.lang = "{language.get()}"'
        st.html(f"<script>{_asset('browser/history.js')}{speak}</script>", unsafe_allow_javascript=True)
    pages = [
        st.Page(path, title=str(title), icon=icon, default=path == HOME)
        for path, (title, icon) in _PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    session.turned_page = session.page not in (None, page.url_path)
    session.page = page.url_path
    address.carry_over(session)
    token = _navigating.set(True)
    try:
        page.run()
    finally:
        _navigating.reset(token)
    session.last_whole_rerun = session.reruns


def enter() -> Session:
    """Call this first on each page. On a fresh server, a deep link runs the page without app.py."""
    if not _navigating.get():
        navigate()
        st.stop()
    return current()


def go_home() -> None:
    # Streamlit would clear the query first, and leave this page in the history without it.
    st.switch_page(HOME, query_params=st.query_params.to_dict())


def language_switch(session: Session) -> None:
    def speak(code: str) -> None:
        session.language = code

    switch(
        _("Language"),
        "language",
        LANGUAGES,
        language.get(),
        speak,
        label_visibility="collapsed",
        size="small",
    )
