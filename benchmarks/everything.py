"""Each feature, through the page, the command line and Python, at five sizes of data."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from playwright.sync_api import Browser, sync_playwright

import gd_core as gd
from benchmarks.inputs import write_table
from benchmarks.page import Tab, seconds
from benchmarks.timing import duration, print_table
from tests.driving import COMMAND, launch, serving

SIZES = ((50, 1), (100_000, 1), (100_000, 30), (1_000_000, 1), (1_000_000, 10))
Times = dict[str, float]


def some_answer(features: int) -> list[str]:
    return [f"{1.2345 + index:.4f}" for index in range(features + 1)]


def through_the_page(browser: Browser, url: str, path: Path, features: int) -> Times:
    tab = Tab(browser, url)
    times = {
        "open": tab.opening,
        "upload": tab.upload(path),
        "changed rate": tab.type("Learning rate", "0.05"),
    }
    tab.type("Learning rate", "")
    for method in ("Mini-batch", "SGD"):
        times[method] = tab.click("radio", method)
    times["step arithmetic (SGD)"] = tab.type("Step", "45", role="spinbutton")
    tab.click("radio", "Batch")
    tab.page.get_by_text("More settings").click()
    tab.page.wait_for_timeout(800)
    for rule in ("Momentum", "Adam", "Newton"):
        times[rule] = tab.pick("Rule", rule)
    tab.pick("Rule", "Plain")
    times["result and predictions"] = tab.click("tab", "Result")
    times["link"] = tab.click("tab", "Share")
    for export in ("Offline page", "History (CSV)", "numpy script"):
        times[export] = tab.download(export)
    times["race of batch sizes"] = tab.click("link", "Compare")
    times["race of four rules"] = tab.click("radio", "Four rules")
    times["sweep"] = tab.click("tab", "Rate sweep")
    tab.click("link", "Check")
    tab.type("Learning rate", "1e-8")
    tab.type("Epochs", "1500")
    tab.page.locator("textarea").fill(" ".join(some_answer(features)))
    tab.page.locator("textarea").press("Control+Enter")
    times["check"] = tab.settle()
    tab.click("link", "Learn")
    times["lesson"] = tab.click("radio", "Exactly 0")
    tab.page.context.close()
    return times


def through_the_command_line(path: Path, features: int) -> Times:
    def command(*words: str) -> float:
        # A link to large data is refused, and that should be quick too.
        check = "--link" not in words
        return seconds(
            lambda: subprocess.run([COMMAND, words[0], path, *words[1:]], capture_output=True, check=check)
        )

    got = ",".join(some_answer(features))
    return {
        "fit": command("fit"),
        "Mini-batch": command("fit", "--batch-size=32"),
        "SGD": command("fit", "--batch-size=1"),
        **{rule: command("fit", f"--rule={rule}") for rule in ("Momentum", "Adam", "Newton")},
        "link": command("fit", "--link", "http://localhost:8501"),
        **{f"export .{kind}": command("fit", f"--export={path}.{kind}") for kind in ("html", "csv", "py")},
        "check": command("check", "--learning-rate=1e-8", "--epochs=1500", f"--got={got}"),
    }


def through_python(path: Path, features: int) -> Times:
    table = pd.read_csv(path).to_numpy()
    X, y = table[:, :-1], table[:, -1]
    problem, raw = gd.LeastSquares(X, y), gd.LeastSquares(X, y, scale="none")
    batch, sgd, homework = (
        gd.fit(problem),
        gd.fit(problem, batch_size=1),
        gd.fit(raw, gd.Plain(1e-8), epochs=1500),
    )
    tasks: dict[str, Callable[[], object]] = {
        "LeastSquares": lambda: gd.LeastSquares(X, y),
        "fit": lambda: gd.fit(problem),
        "Mini-batch": lambda: gd.fit(problem, batch_size=32),
        "SGD": lambda: gd.fit(problem, batch_size=1),
        "Momentum": lambda: gd.fit(problem, gd.Momentum()),
        "Adam": lambda: gd.fit(problem, gd.Adam()),
        "Newton": lambda: gd.fit(problem, gd.Newton()),
        "step arithmetic (SGD)": lambda: sgd.step(sgd.last_step - 7),
        "sweep": lambda: gd.sweep(problem, batch.plan),
        "check": lambda: gd.check(raw, homework.plan, some_answer(features)),
    }
    return {name: seconds(task) for name, task in tasks.items()}


def better_of_two(measure: Callable[[], Times]) -> Times:
    """A virtual machine can take seconds over memory that it has not touched before."""
    first, second = measure(), measure()
    return {task: min(first[task], second[task]) for task in first}


def main(interfaces: list[str]) -> None:
    with TemporaryDirectory() as folder, serving() as server, sync_playwright() as playwright:
        browser = launch(playwright)
        ways: dict[str, Callable[[Path, int], Times]] = {
            "page": lambda path, features: through_the_page(browser, server.url, path, features),
            "command-line": through_the_command_line,
            "python": through_python,
        }
        # The server's first visitor pays for its imports.
        Tab(browser, server.url).page.context.close()
        tables = [(write_table(Path(folder), rows, features), features) for rows, features in SIZES]
        for name in interfaces or ways:
            columns = [better_of_two(partial(ways[name], *table)) for table in tables]
            rows = ([task, *(duration(times[task]) for times in columns)] for task in columns[0])
            print_table([name, *(f"{rows:,} × {features}" for rows, features in SIZES)], rows)


if __name__ == "__main__":
    main(sys.argv[1:])
