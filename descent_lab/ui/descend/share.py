"""Share: links and downloads."""

from collections.abc import Mapping

import streamlit as st

from descent_lab import links
from descent_lab.experiment import Experiment
from descent_lab.exports import EXPORTS
from descent_lab.messages import Refusal, _
from descent_lab.teaching.samples import SAMPLES
from descent_lab.ui import text
from descent_lab.ui.browser.sharing import copy_button, download_button, download_row
from descent_lab.ui.session import Session


def show(session: Session, experiment: Experiment) -> None:
    copy_links(session)
    downloads({"": experiment})


def copy_links(session: Session) -> None:
    """Links to the page on show, with all that it gave to `address.follow`."""
    text.heading(_("Link"))
    base = st.context.url or ""
    if session.source in SAMPLES:
        text.aside(_("The address bar follows the sample and the settings, so it is a link to this run."))
        query = links.query(session.settings, session.source, page=session.page_state)
        copy_button(_("Copy link"), links.address(base, query))
    text.aside(
        _(
            "A link with data carries the columns in use inside it. Nothing is stored, and anyone who has "
            "it can read them."
        )
    )
    dataset = session.pipeline.dataset(session.data, session.settings)
    try:
        link = links.link_to(base, dataset, session.settings, session.page_state)
        copy_button(_("Copy link with data"), link)
    except Refusal as refusal:
        text.say(refusal)


def downloads(runs: Mapping[str, Experiment], clock: str = "steps") -> None:
    text.heading(_("Download"))
    with download_row("run"):
        for suffix, export in EXPORTS.items():
            download_button(str(export.label), *export.download(f"descent{suffix}", runs, clock))
    text.aside(_("For a picture or a video clip, use the two camera buttons under the plots."))
