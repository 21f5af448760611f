"""Runs as files to keep. Each writer takes one run, or the named runs of a race."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import PurePath

from descent_lab.experiment import Experiment
from descent_lab.exports.history import history_csv
from descent_lab.exports.page import offline_page
from descent_lab.exports.script import numpy_script
from descent_lab.messages import Message, Refusal


@dataclass(frozen=True)
class Export:
    label: Message
    mime: str
    write: Callable[[Mapping[str, Experiment], str], bytes]
    """Takes the runs, and the clock of a race."""


EXPORTS = {
    ".html": Export(Message("Offline page (HTML)"), "text/html", offline_page),
    ".csv": Export(Message("History (CSV)"), "text/csv", lambda runs, _clock: history_csv(runs)),
    ".py": Export(Message("numpy script"), "text/x-python", lambda runs, _clock: numpy_script(runs)),
}


def export_for(path: PurePath) -> Export:
    if path.suffix.lower() not in EXPORTS:
        raise Refusal(
            "Cannot export to {name}. End the name in one of {kinds}.",
            name=path.name,
            kinds=", ".join(EXPORTS),
        )
    return EXPORTS[path.suffix.lower()]
