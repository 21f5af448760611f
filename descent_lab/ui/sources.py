"""The sidebar's choice of data: a sample, files, pasted text or generated points."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from descent_lab import limits
from descent_lab.messages import Message, _
from descent_lab.reading import Source, order_pair, place_file
from descent_lab.teaching.samples import SAMPLES, generated_line
from descent_lab.ui import text
from descent_lab.ui.session import Session, edited_from
from descent_lab.ui.widgets import bound, choose, remembered

_ALWAYS_OFFERED = {"pasted": Message("Paste a table…"), "generated": Message("Generate points…")}
_OWN_TITLES = {
    "upload": Message("Your file"),
    "pasted": Message("Pasted text"),
    "generated": Message("Generated points"),
    "link": Message("Data from the link"),
}
_GENERATOR = {
    "slope": (Message("Slope"), -5.0, 5.0, 2.0, 0.1),
    "noise": (Message("Noise"), 0.0, 10.0, 2.0, 0.1),
    "rows": (Message("Rows"), 5, 500, 40, 5),
    "outliers": (Message("Outliers"), 0, 5, 0, 1),
}

Files = tuple[Source, ...]


def files_of(session: Session) -> Files:
    files = session.own.get("upload", ())
    return files if isinstance(files, tuple) else ()


def choose_source(session: Session) -> None:
    choose(_("Data"), "source", titles_of(session), session.source, session.use)
    # One container for whatever the source needs, so that the uploader below keeps its place.
    with st.container():
        if session.source == "pasted":
            _paste(session)
        elif session.source == "generated":
            _generate(session)
    _uploader(_("Or drop in a table, or an x and a y file"), "uploader", partial(_add, session), several=True)
    with st.container():
        if session.source == "upload":
            _files_in_use(session, files_of(session))


def titles_of(session: Session) -> dict[str, object]:
    titles: dict[str, object] = {}
    if files := files_of(session):
        titles["upload"] = " + ".join(file.name for file in files)
    if "link" in session.own:
        titles["link"] = _OWN_TITLES["link"]
    for key in session.own:
        if origin := edited_from(key):
            name = SAMPLES[origin].title if origin in SAMPLES else _OWN_TITLES.get(origin, origin)
            number = key.rpartition("-edit")[2]
            titles[key] = _("{source}, edited", source=name) + ("" if number == "1" else f" ({number})")
    return titles | {key: sample.title for key, sample in SAMPLES.items()} | _ALWAYS_OFFERED


def _uploader(label: str, name: str, take: Callable[[Files], None], *, several: bool = False) -> None:
    count, set_count = remembered("uploads", 0)
    # A new key empties the uploader, so that it never lists files that are no longer in use.
    key = f"{name}{count}"

    def changed() -> None:
        uploads = st.session_state[key] if several else [st.session_state[key]]
        # A browser that is a rerun behind still lists files that were taken and deleted.
        files = tuple(
            Source(file.name, file.getvalue()) for file in uploads if isinstance(file, UploadedFile)
        )
        if not files:
            return
        set_count(count + 1)
        # Streamlit would hold every upload until the session ends.
        if (context := get_script_run_ctx()) and context.uploaded_file_mgr:
            context.uploaded_file_mgr.remove_session_files(context.session_id)
        take(files)

    st.file_uploader(
        label, accept_multiple_files=several, max_upload_size=limits.MAX_FILE_MB, key=key, on_change=changed
    )


def _add(session: Session, files: Files) -> None:
    if len(files) > 2:
        session.notice = Message("That is more than two files. Add one table, or an x file and a y file.")
    else:
        session.use("upload", order_pair(files) if len(files) == 2 else place_file(files_of(session), *files))


def _files_in_use(session: Session, files: Files) -> None:
    def put(place: int, added: Files) -> None:
        session.use("upload", (*files[:place], *added, *files[place + 1 :]))

    # Each upload gives the popovers new keys, which closes them.
    uploads = remembered("uploads", 0)[0]
    paired = len(files) == 2
    for place, role in enumerate("xy" if paired else ""):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.aside(f"{role}: {files[place].label}")
            with st.popover(_("Replace {role}", role=role), type="tertiary", key=f"replace-{role}-{uploads}"):
                _uploader(_("The new {role} file", role=role), f"{role}-file", partial(put, place))
    with st.container(horizontal=True):
        if paired:
            swap = partial(session.use, "upload", files[::-1])
            st.button(_("Swap"), key="swap", icon=":material/swap_horiz:", size="medium", on_click=swap)
        st.button(
            _("Remove"), key="remove", icon=":material/close:", size="medium", on_click=session.forget_upload
        )
        if not paired:
            with st.popover(_("Pair it"), type="tertiary", key=f"pair-{uploads}"):
                _uploader(
                    _("The other file of the pair"), "other-file", lambda added: _add(session, files + added)
                )


def _paste(session: Session) -> None:
    def take(pasted: str) -> None:
        files = (Source(_("Pasted text"), pasted.encode()),) if pasted.strip() else ()
        before, after = (lines.strip().partition("\n")[0] for lines in (shown, pasted))
        if files and before == after:
            # The same table, corrected: its columns stay chosen, but its rows may have moved.
            session.own["pasted"] = files
            if pasted.count("\n") != shown.count("\n") and not pasted.startswith(shown):
                session.change({"leave_out": None, "put_back": None})
        else:
            session.use("pasted", files)

    data = session.data
    shown = data[0].data.decode() if isinstance(data, tuple) and data else ""
    st.text_area(
        _("Cells from a spreadsheet, or typed rows"),
        placeholder="x, y\n1, 1\n2, 3",
        **bound("pasted", shown, take),
    )


def _generate(session: Session) -> None:
    written, remember = remembered("shape", "")
    shape = _read_shape(written)

    def take(name: str, value: float) -> None:
        changed = _read_shape(session.page_values.get("shape", "")) | {name: value}
        remember(",".join(f"{value:g}" for value in changed.values()))

    columns = st.columns(2) + st.columns(2)
    for column, (name, (label, low, high, _default, step)) in zip(columns, _GENERATOR.items(), strict=True):
        column.slider(
            str(label), low, high, step=step, format="%g", **bound(name, shape[name], partial(take, name))
        )
    session.own["generated"] = session.pipeline.keep("generated", shape, lambda: generated_line(**shape))


def _read_shape(written: str) -> dict[str, Any]:
    """The generator's values from a text like "2,2,40,0". An address may put anything there."""
    parts = dict(zip(_GENERATOR, written.split(","), strict=False))
    shape = {}
    for name, (_label, low, high, default, _step) in _GENERATOR.items():
        try:
            value = float(parts[name])
        except (KeyError, ValueError):
            value = default
        shape[name] = default if math.isnan(value) else type(default)(min(max(value, low), high))
    return shape
