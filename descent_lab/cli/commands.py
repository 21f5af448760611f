"""What `descent-lab fit`, `check` and `gallery` do."""

import json
import sys
import time
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from descent_lab.cli import report
from descent_lab.disk import read_files, writer
from descent_lab.experiment import Experiment, Pipeline, Progress
from descent_lab.messages import Refusal
from descent_lab.settings import DEFAULTS, SETTINGS, Settings
from descent_lab.teaching.presets import PRESETS
from descent_lab.wording.markup import printable
from descent_lab.wording.report import run_report


def _settings(arguments: Namespace, base: Settings) -> Settings:
    if arguments.preset:
        base = PRESETS[arguments.preset].apply(base)
    return base.changed({name: text for name in SETTINGS if (text := getattr(arguments, name)) is not None})


def _paths(arguments: Namespace) -> list[Path]:
    return [Path(name) for name in (arguments.file, arguments.y_file) if name is not None]


def _terminal_progress() -> Progress | None:
    """After a second, a percentage that the report then writes over."""
    due = time.monotonic() + 1

    def show(fraction: float) -> None:
        if time.monotonic() > due:
            print(f"{fraction:4.0%}", end="\r", file=sys.stderr, flush=True)

    return show if sys.stderr.isatty() else None


def _run(arguments: Namespace, settings: Settings) -> Experiment:
    return Pipeline().run(read_files(_paths(arguments)), settings, _terminal_progress())


def _print(lines: Iterable[str]) -> None:
    print("\n".join(map(printable, lines)))


def fit(arguments: Namespace) -> None:
    writers = [writer(Path(name), _paths(arguments)) for name in arguments.export]
    if arguments.link and not arguments.link.startswith(("http://", "https://")):
        raise Refusal("--link takes the app's address, such as http://localhost:8501.")
    experiment = _run(arguments, _settings(arguments, DEFAULTS))
    link = {}
    if arguments.link:
        from descent_lab.links import link_with_data

        link["link"] = link_with_data(arguments.link, experiment)
    for write in writers:
        write(experiment)
    if arguments.json:
        print(json.dumps(report.as_json(experiment) | link, allow_nan=False))
    else:
        _print([*run_report(experiment, report.as_flags), *link.values()])


def check(arguments: Namespace) -> None:
    from descent_lab.cli.checking import check_lines
    from descent_lab.teaching.homework import as_homework

    data, settings = read_files(_paths(arguments)), _settings(arguments, as_homework(DEFAULTS))
    _print(check_lines(arguments, data, settings, _terminal_progress()))


def gallery(arguments: Namespace) -> None:
    from descent_lab.exports.gallery import write_gallery

    print(write_gallery(Path(arguments.folder)))
