"""Each feature, through the page, the command line and Python, on small and large data.

Name `page`, `command-line` or `python` to time only that.
"""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from playwright.sync_api import Browser, sync_playwright

import descent_lab as lab
import gd_core as gd
from benchmarks.inputs import write_table
from benchmarks.page import Tab, seconds
from benchmarks.timing import duration, print_table
from descent_lab.experiment import Pipeline
from descent_lab.reading import table_from_columns
from descent_lab.settings import DEFAULTS, SETTINGS, choice_label, public_name
from descent_lab.teaching.races import RACES
from descent_lab.teaching.sweeps import SWEEPS
from tests.driving import COMMAND, launch, serving

SIZES = ((50, 1), (100_000, 30), (1_000_000, 2))
RULES = [rule for rule in gd.RULES if rule != DEFAULTS.rule]
MODELS = {"ridge": "10", "holdout": "0.2", "degree": "3"}
VARIANTS: dict[str, dict[str, Any]] = {
    "fit": {},
    "Mini-batch": {"batch_size": 32},
    "SGD": {"batch_size": 1},
    **{rule: {"rule": rule} for rule in RULES},
    **{name: {name: value} for name, value in MODELS.items()},
}
EXERCISE: dict[str, Any] = {"learning_rate": 1e-9, "epochs": 1500}

Times = Iterator[tuple[str, float]]
Way = Callable[[Path], Times]


def homework(path: Path) -> dict[str, str]:
    """A log with a slip in it, and numbers that nothing explains, which make the longest search."""
    table = pd.read_csv(path).to_numpy()
    problem = gd.LeastSquares(table[:, :-1], table[:, -1], scale="none", cost="mean")
    run = gd.fit(problem, gd.Plain(EXERCISE["learning_rate"]), epochs=EXERCISE["epochs"])
    epochs = range(100, EXERCISE["epochs"] + 1, 100)
    return {
        "check a log": "\n".join(
            f"epoch {epoch}: theta = {run.step(epoch).after.tolist()}" for epoch in epochs
        ),
        "check stray numbers": ", ".join(f"{1.2345 + index:.4f}" for index in range(problem.size)),
    }


def through_the_page(browser: Browser, url: str, path: Path) -> Times:
    tab = Tab(browser, url)
    yield "upload", tab.upload(path)
    yield from _descend_page(tab)
    yield "first race", tab.click("link", "Compare")
    for race in list(RACES.values())[1:]:
        yield f"race: {race.title}", tab.click("radio", str(race.title))
    yield "rate sweep", tab.click("tab", "Rate sweep")
    first, *others = SWEEPS.values()
    yield f"sweep: {first.title}", tab.click("tab", "Held-out sweep")
    for swept in others:
        yield f"sweep: {swept.title}", tab.click("radio", str(swept.title))
    tab.click("link", "Check")
    for name, value in EXERCISE.items():
        tab.type(str(SETTINGS[name].label), str(value))
    for task, printed in homework(path).items():
        yield task, tab.paste(printed)
    yield "open the lessons", tab.click("link", "Learn")
    yield "play a lesson", tab.click("radio", "Exactly 0")
    tab.page.context.close()


def _descend_page(tab: Tab) -> Times:
    yield "changed rate", tab.type("Learning rate", "0.05")
    tab.type("Learning rate", "")
    for method in ("Mini-batch", "SGD"):
        yield method, tab.click("radio", method)
    yield "step arithmetic (SGD)", tab.type("Step", "45", role="spinbutton")
    tab.click("radio", "Batch")
    tab.unfold_settings()
    for rule in RULES:
        yield rule, tab.pick("Rule", choice_label("rule", rule))
    tab.pick("Rule", choice_label("rule", DEFAULTS.rule))
    for name, value in MODELS.items():
        yield name, tab.type(str(SETTINGS[name].label), value)
        tab.type(str(SETTINGS[name].label), "")
    for name in ("Result", "History", "Data", "Share"):
        yield f"{name} tab", tab.click("tab", name)
    for export in ("Offline page", "History (CSV)", "numpy script"):
        yield export, tab.download(export)


def through_the_command_line(path: Path) -> Times:
    def command(verb: str, **settings: object) -> float:
        flags = [f"--{public_name(name)}={value}" for name, value in settings.items()]
        # A link to large data is refused, and that should be quick too.
        run = partial(subprocess.run, capture_output=True, check="link" not in settings)
        return seconds(partial(run, [COMMAND, verb, str(path), *flags]))

    for task, settings in VARIANTS.items():
        yield task, command("fit", **settings)
    yield "link", command("fit", link="http://localhost:8501")
    for kind in ("html", "csv", "py"):
        yield f"export .{kind}", command("fit", export=f"{path.with_suffix('')}-run.{kind}")
    for task, printed in homework(path).items():
        yield task, command("check", got=printed, **EXERCISE)


def through_python(path: Path) -> Times:
    frame = pd.read_csv(path)
    X, y = frame.drop(columns="y").to_numpy(), frame["y"].to_numpy()
    yield "gd.LeastSquares", seconds(partial(gd.LeastSquares, X, y))
    for task, settings in VARIANTS.items():
        yield f"show: {task}", seconds(partial(lab.show, X, y, **settings))
    shown = lab.show(frame)
    yield "its cell", seconds(shown._repr_html_)
    yield "its report", seconds(partial(str, shown))
    yield "rate sweep", seconds(partial(gd.sweep, shown.run.problem, shown.run.plan))
    experiment = Pipeline().run(table_from_columns(frame), DEFAULTS)
    for swept in SWEEPS.values():
        yield f"sweep: {swept.title}", seconds(partial(swept.curve, experiment))
    for task, printed in homework(path).items():
        yield task, seconds(partial(lab.check, X, y, printed, **EXERCISE))


@contextmanager
def way_named(name: str) -> Iterator[Way]:
    if name == "page":
        with serving() as server, sync_playwright() as playwright:
            yield partial(through_the_page, launch(playwright), server.url)
    else:
        # The first cell pays for Plotly's imports.
        lab.show([1, 2, 3], [1, 3, 4])._repr_html_()
        yield {"command-line": through_the_command_line, "python": through_python}[name]


def main(names: list[str]) -> None:
    with TemporaryDirectory() as folder:
        tables = [write_table(Path(folder), rows, features) for rows, features in SIZES]
        for name in names or ["page", "command-line", "python"]:
            with way_named(name) as way:
                columns = [dict(way(table)) for table in tables]
            rows = ([task, *(duration(times[task]) for times in columns)] for task in columns[0])
            print_table([name, *(f"{rows:,} × {features}" for rows, features in SIZES)], rows)


if __name__ == "__main__":
    main(sys.argv[1:])
