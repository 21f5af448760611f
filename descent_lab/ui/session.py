"""All that the app remembers about one visitor. It lives in their session and nowhere else."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, cast

import streamlit as st

from descent_lab.experiment import Data, Experiment, Pipeline
from descent_lab.messages import Message, _
from descent_lab.settings import COLUMNS, DEFAULTS, DESCENT, READING, Settings
from descent_lab.teaching.samples import FIRST_SAMPLE, SAMPLES
from descent_lab.ui.progress import progress_bar


@dataclass
class Session:
    settings: Settings = DEFAULTS
    source: str = FIRST_SAMPLE
    """A key of SAMPLES or of `own`."""
    own: dict[str, Data] = field(default_factory=dict)
    stated: set[str] = field(default_factory=set)
    """The settings that the visitor has set, even if to their defaults."""
    language: str | None = None
    """None follows the browser."""
    link_blob: str = ""
    notice: object = None
    """Shown at the top of the page until the data or a setting changes."""
    page_values: dict[str, Any] = field(default_factory=dict)
    opened_with: dict[str, str] = field(default_factory=dict)
    """The query of the address that was last opened, for its page to take what is its own."""
    reruns: int = 0
    widgets: dict[str, Any] = field(default_factory=dict)
    """See `widgets.bound`."""
    pipeline: Pipeline = field(default_factory=Pipeline)

    @property
    def data(self) -> Data:
        return SAMPLES[self.source].load() if self.source in SAMPLES else self.own.get(self.source, ())

    def change(self, values: Mapping[str, Any]) -> None:
        if values.keys() & READING:
            # Read another way, the file may have other columns.
            self.settings = self.settings.reset(COLUMNS)
        self.settings = self.settings.changed(values)
        self.stated |= values.keys()
        self.notice = None

    def reset_descent(self) -> None:
        self.settings, self.stated, self.notice = self.settings.reset(DESCENT), set(), None

    def use(self, source: str, data: Data | None = None) -> None:
        """Turn to other data. A sample brings its settings, and the visitor's own data keeps the method."""
        if data is not None:
            self.own[source] = data
        if source in SAMPLES:
            self.settings, self.stated = SAMPLES[source].settings, set()
        else:
            self.settings = self.settings.reset(
                READING + COLUMNS + ("degree",) * ("degree" not in self.stated)
            )
        self.source, self.notice = source, None

    def forget_upload(self) -> None:
        self.own.pop("upload", None)
        self.source, self.settings = FIRST_SAMPLE, self.settings.reset(READING + COLUMNS)
        self.pipeline, self.notice = Pipeline(), None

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
