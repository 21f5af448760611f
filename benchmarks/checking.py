"""How long a check takes, from a table in memory to its report.

Run with `python -m benchmarks.checking`. Numbers that nothing explains are the slowest, since every slip is
then tried and solved for.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import gd_core as gd
from benchmarks.timing import best_times, duration, print_table
from descent_lab.experiment import Pipeline
from descent_lab.reading import Table, table_from_columns
from descent_lab.settings import Settings
from descent_lab.teaching.homework import as_homework, check_work
from descent_lab.wording.checks import report_lines
from gd_core.arrays import Floats

EXERCISES: dict[str, tuple[int, int, dict[str, Any]]] = {
    "97 × 1, 1,500 epochs": (97, 1, {"epochs": 1500}),
    "97 × 1, Adam, 1,500 epochs": (97, 1, {"epochs": 1500, "rule": "adam", "learning_rate": 0.002}),
    "97 × 1, SGD, 50 epochs": (97, 1, {"epochs": 50, "batch_size": 1, "learning_rate": 0.0005}),
    "200 × 3, scaled, 400 epochs": (200, 3, {"epochs": 400, "scale": "standard", "learning_rate": 0.004}),
    "100,000 × 30, scaled, 1,500 epochs": (100_000, 30, {"epochs": 1500, "scale": "standard"}),
}


def some_table(rows: int, features: int) -> Table:
    random = np.random.default_rng()
    X = random.normal(3, 1, (rows, features)) + random.normal(size=(rows, 1))
    y = 2 + X @ random.uniform(0.5, 2, features) + random.normal(size=rows)
    return table_from_columns({f"x{index}": column for index, column in enumerate(X.T, 1)} | {"y": y})


def path_of(table: Table, settings: Settings, epochs: Any) -> Floats:
    run = Pipeline().run(table, settings).run
    return run.problem.unscale(run.states_at(epochs * run.steps_per_epoch)[:, 0])


def as_log(epochs: Any, thetas: Floats) -> str:
    lines = (" ".join(f"{value:.7g}" for value in theta) for theta in thetas)
    return "\n".join(f"epoch {epoch}: theta = [{line}]" for epoch, line in zip(epochs, lines, strict=True))


def report(table: Table, settings: Settings, printed: str, verdict: gd.Verdict) -> None:
    checked = check_work(Pipeline(), table, settings, printed)
    list(report_lines(checked))
    if checked.check.verdict != verdict:
        print(f"(that was {checked.check.verdict}, and not {verdict})")


def timings(table: Table, settings: Settings, epochs: Any) -> Iterator[str]:
    """Of right code, of code with 0.37 times the right step, and of numbers a few percent off."""
    right = path_of(table, settings, epochs)
    slow = path_of(table, settings.changed({"learning_rate": 0.37 * (settings.learning_rate or 0)}), epochs)
    off = right * np.random.default_rng().uniform(1.02, 1.1, right.shape)
    verdicts = (gd.Verdict.CORRECT, gd.Verdict.EXPLAINED, gd.Verdict.UNEXPLAINED)
    tasks = (
        partial(report, table, settings, as_log(epochs, thetas), verdict)
        for thetas, verdict in zip((right, slow, off), verdicts, strict=True)
    )
    return map(duration, best_times(*tasks, rounds=2))


def rows() -> Iterator[list[str]]:
    for name, (count, features, given) in EXERCISES.items():
        table, settings = (
            some_table(count, features),
            as_homework(Settings(learning_rate=0.003).changed(given), given),
        )
        every = np.arange(1, given["epochs"] + 1)
        for printed, epochs in (("final θ", every[-1:]), ("15 lines", every[:: len(every) // 15])):
            yield [name, printed, *timings(table, settings, epochs)]
    longest = as_homework(Settings(learning_rate=0.0005, epochs=20_000))
    yield [
        "97 × 1, 20,000 epochs",
        "20,000 lines",
        *timings(some_table(97, 1), longest, np.arange(1, 20_001)),
    ]


if __name__ == "__main__":
    print_table(["Exercise", "Printed", "Right", "Explained", "Unexplained"], rows())
