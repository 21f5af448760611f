"""All that the app remembers about one visitor. It lives in their session and nowhere else."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any, cast

import streamlit as st

from descent_lab.experiment import Data, Experiment, Pipeline
from descent_lab.messages import Message, _
from descent_lab.reading import Table
from descent_lab.settings import COLUMNS, DEFAULTS, DESCENT, READING, Settings
from descent_lab.teaching.samples import FIRST_SAMPLE, SAMPLES
from descent_lab.ui.progress import progress_bar

_LINES = ("leave_out", "put_back")


def edited_from(source: str) -> str | None:
    """The source whose points were edited to make this one, if they were."""
    match = re.fullmatch(r"([a-z-]+)-edit\d{1,4}", source)
    return match[1] if match else None


@dataclass
class Session:
    settings: Settings = DEFAULTS
    source: str = FIRST_SAMPLE
    """A key of SAMPLES or of `own`."""
    own: dict[str, Data] = field(default_factory=dict)
    editions: Counter[str] = field(default_factory=Counter)
    """How often each source has been given new data."""
    stated: set[str] = field(default_factory=set)
    """The settings that the visitor has set, even if to their defaults."""
    left_with: dict[str, tuple[Settings, set[str]]] = field(default_factory=dict)
    """Each source's `settings` and `stated` when it was last in use."""
    awaited: str | None = None
    """A source that the address names but does not hold. The browser may yet hand it back."""
    language: str | None = None
    """None follows the browser."""
    notice: object = None
    """Shown at the top of the page until the data or a setting changes."""
    page_values: dict[str, Any] = field(default_factory=dict)
    address_is_new: bool = True
    """At the start, and after Back or Forward, until the address is taken up."""
    opened_with: dict[str, str] | None = None
    """The query of an address that is being opened, for its page to take what is its own."""
    page_state: dict[str, str] = field(default_factory=dict)
    """What the page on show adds to the address."""
    page: str | None = None
    turned_page: bool = False
    """Whether the last rerun was of another page."""
    reruns: int = 0
    last_whole_rerun: int = 0
    """The last one that was not cut short by a newer one."""
    widgets: dict[str, Any] = field(default_factory=dict)
    """See `widgets.bound`."""
    last_field: str | None = None
    """The field that made the last change, if a field did."""
    field_error: object = None
    """Shown beside that field."""
    pipeline: Pipeline = field(default_factory=Pipeline)

    @property
    def data(self) -> Data:
        return SAMPLES[self.source].load() if self.source in SAMPLES else self.own.get(self.source, ())

    @property
    def data_key(self) -> tuple[object, ...]:
        """Names the data in use, for what is typed about it."""
        return (self.source, self.editions[self.source], self.settings.sheet, self.settings.orientation)

    def _clear_messages(self) -> None:
        self.notice = self.field_error = self.last_field = None

    def change(self, values: Mapping[str, object]) -> None:
        last_lines, last_key = self.settings.part(_LINES), self.data_key
        self.settings = self.settings.changed(values)
        if self.data_key != last_key:
            # Another sheet, or the same one turned, has lines of its own.
            self.page_values[f"lines of {last_key}"] = last_lines
            lines = self.page_values.get(f"lines of {self.data_key}", dict.fromkeys(_LINES))
            self.settings = self.settings.changed({**lines, **values})
        self.stated = self.stated | values.keys()
        self._clear_messages()

    def reset_descent(self) -> None:
        self.settings, self.stated = self.settings.reset(DESCENT), set()
        self._clear_messages()

    def use(self, source: str, data: Data | None = None) -> None:
        """Turn to a source, or give it new data.

        A sample brings its method, and keeps its columns. The visitor's own data comes back as it was
        left. New data takes the method in use.
        """
        if data is not None:
            self.own[source] = data
            self.editions[source] += 1
            self.left_with.pop(source, None)
        if data is not None or source != self.source or source in SAMPLES:
            self._turn_to(source)

    def _turn_to(self, source: str) -> None:
        if source != self.source:
            self.left_with[self.source] = (self.settings, self.stated)
        left = self.left_with.pop(source, None)
        if source in SAMPLES:
            preset = SAMPLES[source].settings
            self.settings, self.stated = preset.changed(left[0].part(COLUMNS)) if left else preset, set()
        elif left:
            self.settings, self.stated = left
        else:
            unstated = {"degree", "ridge", "holdout", "holdout_from"} - self.stated
            self.settings = self.settings.reset([*READING, *COLUMNS, *unstated])
        self.source, self.awaited = source, None
        self._clear_messages()

    def edit(self, points: Table) -> None:
        """Use edited points, x then y. The first edit makes a new source, so that the original stays."""
        source = self.source
        if not edited_from(source):
            keys = (f"{self.source}-edit{number}" for number in count(1))
            source = next(key for key in keys if key not in self.own)
        self._file_edit(source, points)
        self._turn_to(source)

    def restore_edit(self, source: str, points: Table) -> None:
        self._file_edit(source, points)
        if source == self.awaited:
            self._turn_to(source)

    def _file_edit(self, source: str, points: Table) -> None:
        *features, target = (column.name for column in points.columns)
        settings = self.settings.reset(READING + COLUMNS).changed({"target": target, "features": features})
        self.own[source], self.left_with[source] = points, (settings, self.stated)

    def forget_upload(self) -> None:
        self.own.pop("upload", None)
        self.left_with.pop("upload", None)
        self.source, self.settings = FIRST_SAMPLE, self.settings.reset(READING + COLUMNS)
        self.pipeline = Pipeline()
        self._clear_messages()

    def follow_language(self) -> None:
        """A sample's columns are named in the language on show."""
        if self.source in SAMPLES:
            self.settings = SAMPLES[self.source].localised(self.settings)

    def drop_absent_columns(self, table: Table) -> None:
        """Read another way, a file may have other columns. A chosen one is used while its name exists."""
        names = {column.name for column in table.columns}
        key = f"columns of {self.source} {self.editions[self.source]}"
        in_use = (self.settings.target, self.settings.features)
        chosen, last_in_use = self.page_values.get(key, (in_use, in_use))
        if in_use != last_in_use:
            chosen = in_use
        target, features = chosen
        if features:
            features = [name for name in features if name in names] or None
        self.settings = self.settings.changed(
            {"target": target if target in names else None, "features": features}
        )
        self.page_values[key] = (chosen, (self.settings.target, self.settings.features))

    def drop_unfit_start(self) -> None:
        """A start belongs to one set of parameters, and those change with the columns."""
        start = self.settings.start
        if start is not None and len(start) != (size := self.pipeline.problem(self.data, self.settings).size):
            self.settings = self.settings.reset(("start",))
            self.notice = Message(
                "The start went back to zeros: it needs one number for each θ, {size} in all.", size=size
            )

    def run(self, settings: Settings) -> Experiment:
        with progress_bar(_("Descending…")) as progress:
            return self.pipeline.run(self.data, settings, progress)


def current() -> Session:
    if "session" not in st.session_state:
        st.session_state.session = Session()
    return cast(Session, st.session_state.session)
