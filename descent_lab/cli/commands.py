"""What `descent-lab fit`, `check` and `gallery` do."""

import json
import sys
import time
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from descent_lab import limits, links
from descent_lab.cli import report
from descent_lab.experiment import Experiment, Pipeline, Progress
from descent_lab.messages import Refusal
from descent_lab.reading import Source
from descent_lab.settings import DEFAULTS, SETTINGS, Settings
from descent_lab.teaching import homework
from descent_lab.teaching.presets import PRESETS
from descent_lab.wording.markup import printable


def _settings(arguments: Namespace, base: Settings) -> Settings:
    if arguments.preset:
        base = PRESETS[arguments.preset].apply(base)
    return base.with_text({name: text for name in SETTINGS if (text := getattr(arguments, name)) is not None})


def _paths(arguments: Namespace) -> list[Path]:
    return [Path(name) for name in (arguments.file, arguments.y_file) if name is not None]


def _read(path: Path) -> Source:
    with path.open("rb") as file:
        # One byte past the limit is enough for the reader to refuse the file.
        return Source(path.name, file.read(limits.MAX_FILE_MB * 2**20 + 1))


def _terminal_progress() -> Progress | None:
    """After a second, a percentage that the report then writes over."""
    due = time.monotonic() + 1

    def show(fraction: float) -> None:
        if time.monotonic() > due:
            print(f"{fraction:4.0%}", end="\r", file=sys.stderr, flush=True)

    return show if sys.stderr.isatty() else None


def _run(arguments: Namespace, settings: Settings) -> Experiment:
    return Pipeline().run(tuple(map(_read, _paths(arguments))), settings, _terminal_progress())


def _print(lines: Iterable[str]) -> None:
    print("\n".join(map(printable, lines)))


def fit(arguments: Namespace) -> None:
    from descent_lab.exports import export_for

    exports = {path: export_for(path) for path in map(Path, arguments.export)}
    for path in exports:
        if path.exists() and any(map(path.samefile, _paths(arguments))):
            raise Refusal("{path} is the data file itself. Export under another name.", path=path)
    if arguments.link and not arguments.link.startswith(("http://", "https://")):
        raise Refusal("--link takes the app's address, such as http://localhost:8501.")
    experiment = _run(arguments, _settings(arguments, DEFAULTS))
    link = {"link": links.link_with_data(arguments.link, experiment)} if arguments.link else {}
    for path, export in exports.items():
        path.write_bytes(export.write({"": experiment}, "steps"))
    if arguments.json:
        print(json.dumps(report.as_json(experiment) | link, allow_nan=False))
    else:
        _print([*report.fit_report(experiment), *link.values()])


def check(arguments: Namespace) -> None:
    settings = _settings(arguments, homework.as_homework(DEFAULTS))
    homework.require_pace(settings)
    experiment = _run(arguments, settings)
    result = homework.check_answer(experiment, arguments.got, _terminal_progress())
    if arguments.json:
        print(json.dumps(report.as_json(experiment) | report.check_json(result), allow_nan=False))
    else:
        _print(report.check_report(result, experiment))


def gallery(arguments: Namespace) -> None:
    from descent_lab.exports.gallery import write_gallery

    print(write_gallery(Path(arguments.folder)))
