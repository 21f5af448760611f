"""The sidebar's choice of data: a sample, files, pasted text or generated points."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from descent_lab import limits
from descent_lab.messages import Message, Refusal, _
from descent_lab.reading import Source, order_pair, read_table
from descent_lab.teaching.samples import SAMPLES, generated_line
from descent_lab.ui import text
from descent_lab.ui.session import Session
from descent_lab.ui.widgets import bound, choose, remembered

_ALWAYS_OFFERED = {"pasted": Message("Paste a table…"), "generated": Message("Generate points…")}
_OFFERED_ONCE_MADE = {"edited": Message("Your edited points"), "link": Message("Data from the link")}
_GENERATOR = {
    "slope": (Message("Slope"), -5.0, 5.0, 2.0, 0.1),
    "noise": (Message("Noise"), 0.0, 10.0, 2.0, 0.1),
    "rows": (Message("Rows"), 5, 500, 40, 5),
    "outliers": (Message("Outliers"), 0, 5, 0, 1),
}
_PEEK_BYTES = 20_000


def files_of(session: Session) -> tuple[Source, ...]:
    files = session.own.get("upload", ())
    return files if isinstance(files, tuple) else ()


def choose_source(session: Session) -> None:
    titles: dict[str, object] = {}
    if files := files_of(session):
        titles["upload"] = " + ".join(file.name for file in files)
    titles |= {key: title for key, title in _OFFERED_ONCE_MADE.items() if key in session.own}
    titles |= {key: sample.title for key, sample in SAMPLES.items()} | _ALWAYS_OFFERED
    choose(_("Data"), "source", titles, session.source, session.use)
    # One container for whatever the source needs, so that the uploader below keeps its place.
    with st.container():
        if session.source == "pasted":
            _paste(session)
        elif session.source == "generated":
            _generate(session)
        elif session.source == "upload":
            _uploaded(session, files)
    # A new key empties the uploader, so that it never lists files that are no longer in use.
    key = f"uploader{remembered('uploads', 0)[0]}"
    st.file_uploader(
        _("Or drop in a table, or an x and a y file"),
        accept_multiple_files=True,
        max_upload_size=limits.MAX_FILE_MB,
        key=key,
        on_change=_take_uploads,
        args=(session, key),
    )


def _uploaded(session: Session, files: tuple[Source, ...]) -> None:
    paired = len(files) == 2
    if paired:
        text.aside(_("x: {x}, y: {y}", x=files[0].name, y=files[1].name))
    with st.container(horizontal=True):
        if paired:
            swap = partial(session.use, "upload", files[::-1])
            st.button(_("Swap"), key="swap", icon=":material/swap_horiz:", size="medium", on_click=swap)
        st.button(
            _("Remove"), key="remove", icon=":material/close:", size="medium", on_click=session.forget_upload
        )


def _take_uploads(session: Session, key: str) -> None:
    """New files replace the old, unless one completes a pair that is being added one by one."""
    # A browser that is a rerun behind still lists files that were taken and deleted.
    uploads = [upload for upload in st.session_state[key] if isinstance(upload, UploadedFile)]
    files = [Source(upload.name, upload.getvalue()) for upload in uploads]
    if not files:
        return
    count, set_count = remembered("uploads", 0)
    set_count(count + 1)
    # Streamlit would hold every upload until the session ends.
    if (context := get_script_run_ctx()) and context.uploaded_file_mgr:
        context.uploaded_file_mgr.remove_session_files(context.session_id)
    if len(files) > 2:
        session.notice = Message("That is more than two files. Add one table, or an x file and a y file.")
        return
    both = [*files_of(session), *files]
    if len(both) == 2 and both[0].name != both[1].name and any(map(_is_one_column, both)):
        files = both
    session.use("upload", tuple(order_pair(files) if len(files) == 2 else files))


def _is_one_column(source: Source) -> bool:
    first_lines = source.data[:_PEEK_BYTES].splitlines(keepends=True)[:200]
    try:
        return len(read_table([Source(source.name, b"".join(first_lines))]).columns) == 1
    except Refusal:
        return False


def _paste(session: Session) -> None:
    def take(pasted: str) -> None:
        session.use("pasted", (Source(_("Pasted text"), pasted.encode()),) if pasted.strip() else ())

    data = session.data
    pasted = data[0].data.decode() if isinstance(data, tuple) and data else ""
    st.text_area(
        _("Cells from a spreadsheet, or typed rows"),
        placeholder="x, y\n1, 1\n2, 3",
        **bound("pasted", pasted, take),
    )


def _generate(session: Session) -> None:
    shape: dict[str, Any] = {}
    columns = st.columns(2) + st.columns(2)
    for column, (name, (label, low, high, default, step)) in zip(columns, _GENERATOR.items(), strict=True):
        shape[name], remember = remembered(name, default)
        column.slider(str(label), low, high, step=step, format="%g", **bound(name, shape[name], remember))
    session.own["generated"] = session.pipeline.keep("generated", shape, lambda: generated_line(**shape))
