"""Runs as files to keep. Each writer takes one run, or the named runs of a race."""

import io
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath

from descent_lab.experiment import Experiment
from descent_lab.exports.history import history_csv
from descent_lab.exports.page import offline_page
from descent_lab.exports.script import data_file, needs_data_file, numpy_script
from descent_lab.messages import Message, Refusal

Runs = Mapping[str, Experiment]


@dataclass(frozen=True)
class Export:
    label: Message
    mime: str
    write: Callable[[Runs, str], bytes]
    """Takes the runs, and the clock of a race. The file stands alone."""

    def files(self, name: str, runs: Runs, clock: str) -> dict[str, bytes]:
        """The file of this name, and any that belong in the same folder."""
        return {name: self.write(runs, clock)}

    def download(self, name: str, runs: Runs, clock: str) -> tuple[str, str, Callable[[], bytes]]:
        """One file for a browser: its name, its type, and a way to make it when it is asked for."""
        return name, self.mime, partial(self.write, runs, clock)


class _Script(Export):
    """Large data goes in a file of its own."""

    def files(self, name: str, runs: Runs, clock: str) -> dict[str, bytes]:
        if not needs_data_file(runs):
            return super().files(name, runs, clock)
        data_name = f"{name}.npy"
        return {name: numpy_script(runs, data_name), data_name: data_file(runs)}

    def download(self, name: str, runs: Runs, clock: str) -> tuple[str, str, Callable[[], bytes]]:
        if not needs_data_file(runs):
            return super().download(name, runs, clock)
        return f"{PurePath(name).stem}.zip", "application/zip", lambda: _zipped(self.files(name, runs, clock))


def _zipped(files: Mapping[str, bytes]) -> bytes:
    written = io.BytesIO()
    with zipfile.ZipFile(written, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return written.getvalue()


EXPORTS = {
    ".html": Export(Message("Offline page (HTML)"), "text/html", offline_page),
    ".csv": Export(Message("History (CSV)"), "text/csv", lambda runs, _clock: history_csv(runs)),
    ".py": _Script(Message("numpy script"), "text/x-python", lambda runs, _clock: numpy_script(runs)),
}


def export_for(path: PurePath) -> Export:
    if path.suffix.lower() not in EXPORTS:
        raise Refusal(
            "Cannot export to {name}. End the name in one of {kinds}.",
            name=path.name,
            kinds=", ".join(EXPORTS),
        )
    return EXPORTS[path.suffix.lower()]
