"""Files on this machine, for the command line and for notebooks. The app never touches them."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from descent_lab import limits
from descent_lab.experiment import Experiment
from descent_lab.messages import Refusal
from descent_lab.reading import Source
from descent_lab.reading.source.text import decode

# The colours and backspaces of a progress bar. In UTF-16 a lone 8 may be half of a letter.
_TERMINAL_CODES = re.compile(rb"\x1b\[[\d;]*[A-Za-z]|\x08{2,}")


def read_file(path: Path) -> Source:
    with path.open("rb") as file:
        # One byte past the limit is enough for the reader to refuse the file.
        return Source(path.name, file.read(limits.MAX_FILE_MB * 2**20 + 1))


def read_files(paths: Sequence[Path]) -> tuple[Source, ...]:
    with ThreadPoolExecutor(1) as pool:
        sources = pool.map(read_file, paths)
        # The first text to be decoded waits for the detector's tables, as long as 100 MB take to read.
        decode(Source("", b"x"), None)
        return tuple(sources)


def text_of(log: Source) -> str:
    """A saved log, in whatever encoding its shell wrote."""
    plain = Source(log.name, _TERMINAL_CODES.sub(b"", log.data))
    try:
        return decode(plain, None).data.decode() if plain.data else ""
    except Refusal:
        raise Refusal("“{file}” is not a log in plain text.", file=log.label) from None


def writer(path: Path, data_files: Sequence[Path]) -> Callable[[Experiment], None]:
    """Exports a run to `path`. A bad name is refused now, before there is a run to lose."""
    # Plotly is slow to import, and most commands export nothing.
    from descent_lab.exports import export_for

    export = export_for(path)
    refuse_to_overwrite(path, data_files)

    def write(experiment: Experiment) -> None:
        for name, content in export.files(path.name, {"": experiment}, "steps").items():
            path.with_name(name).write_bytes(content)

    return write


def refuse_to_overwrite(path: Path, data_files: Sequence[Path]) -> None:
    if path.exists() and any(file.exists() and path.samefile(file) for file in data_files):
        raise Refusal("{path} is the data file itself. Export under another name.", path=path)
