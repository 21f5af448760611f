"""What the dial's previews and the tried fixes add to a change: `python -m benchmarks.advice`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import gd_core as gd
from benchmarks.timing import best_times, duration, print_table
from gd_core.advice.ladder import preview_rates

SHAPES = ((50, 1), (100_000, 1), (100_000, 30))
RUNS: dict[str, dict[str, Any]] = {
    "automatic": {},
    "diverging": {"rule": gd.Plain(5), "epochs": 1500},
    "too few epochs": {"rule": gd.Plain(0.01), "epochs": 10},
    "Adam, too slow": {"rule": gd.Adam(1e-4), "epochs": 100},
    "SGD, noisy": {"rule": gd.Plain(0.03), "epochs": 3, "batch_size": 1},
    "mini-batch, diverging": {"rule": gd.Momentum(5), "epochs": 3, "batch_size": 32},
}


def rows() -> Iterator[list[str]]:
    rng = np.random.default_rng()
    for height, width in SHAPES:
        X = rng.normal(size=(height, width))
        problem = gd.LeastSquares(X, 3 + X @ rng.normal(size=width) + rng.normal(size=height))
        for name, settings in RUNS.items():
            run = gd.fit(problem, **settings)
            times = best_times(partial(preview_rates, problem, run.plan), partial(gd.diagnose, run))
            fixes = sum(len(finding.fixes) for finding in gd.diagnose(run))
            yield [name, f"{height:,} × {width}", *map(duration, times), str(fixes)]


if __name__ == "__main__":
    print_table(["Run", "Rows × features", "Previews", "Diagnosis", "Fixes"], rows())
