"""The core against a textbook loop, SGDRegressor and lstsq: one thread, set-up included.

Run it as `python -m benchmarks.descent`. It exits with 1 if a ratio is under its floor.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import SGDRegressor
from threadpoolctl import threadpool_limits

import gd_core as gd
from benchmarks.timing import best_times, duration, print_table
from gd_core.arrays import Floats

Data = tuple[Floats, Floats]
SGD_RATE = 0.001


@dataclass(frozen=True)
class Race:
    name: str
    data: Data
    ours: Callable[[Data], Floats]
    rival: Callable[[Data], Floats]
    floor: float | None = None
    same_numbers: bool = True


def generated(rows: int, features: int) -> Data:
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, features))
    return X, 1 + X @ random.normal(size=features) + random.normal(size=rows)


def fitted(data: Data, **settings: Any) -> Floats:
    return gd.fit(gd.LeastSquares(data[0], data[1], scale="none"), **settings).theta


def textbook_loop(data: Data) -> Floats:
    X, y = data
    design = np.column_stack([np.ones(len(y)), X])
    theta = np.zeros(design.shape[1])
    for _ in range(1500):
        theta = theta - 0.01 / len(y) * (design.T @ (design @ theta - y))
    return theta


def sgd_regressor(data: Data, shuffle: bool) -> Floats:
    model = SGDRegressor(
        penalty=None, learning_rate="constant", eta0=SGD_RATE, max_iter=50, tol=None, shuffle=shuffle
    ).fit(*data)
    return np.append(model.intercept_, model.coef_)


def exact(data: Data) -> Floats:
    return gd.LeastSquares(data[0], data[1], scale="none").exact_theta


def lstsq(data: Data) -> Floats:
    X, y = data
    return np.asarray(np.linalg.lstsq(np.column_stack([np.ones(len(y)), X]), y)[0])


def races() -> Iterator[Race]:
    batch = partial(fitted, rule=gd.Plain(0.01), epochs=1500)
    for rows, features, floor in ((50, 1, 5), (50, 10, 5), (100_000, 1, 30), (100_000, 10, 30)):
        yield Race("batch, 1500 steps; textbook loop", generated(rows, features), batch, textbook_loop, floor)
    for order, floors in (("file", (10, 3, None)), ("shuffle", (0.5, 0.25, None))):
        ours = partial(fitted, rule=gd.Plain(SGD_RATE), epochs=50, batch_size=1, order=order)
        rival = partial(sgd_regressor, shuffle=order == "shuffle")
        for features, least in zip((1, 10, 50), floors, strict=True):
            name = f"SGD, {order} order, 50 epochs; SGDRegressor"
            yield Race(name, generated(100_000, features), ours, rival, least, same_numbers=order == "file")
    yield Race("exact solution; lstsq", generated(1_000_000, 5), exact, lstsq, 1)


def race_row(race: Race, missed: list[str]) -> list[str]:
    results: dict[Callable[[Data], Floats], Floats] = {}

    def run(task: Callable[[Data], Floats]) -> None:
        results[task] = task(race.data)

    rows, features = race.data[0].shape
    ours, rival = best_times(
        partial(run, race.ours), partial(run, race.rival), rounds=30 if rows < 1000 else 3
    )
    if race.same_numbers:
        np.testing.assert_allclose(results[race.ours], results[race.rival], rtol=1e-9)
    if race.floor and rival / ours < race.floor:
        missed.append(f"{race.name}, {rows:,} × {features}")
    floor = f"{race.floor}×" if race.floor else ""
    return [
        race.name,
        f"{rows:,} × {features}",
        duration(ours),
        duration(rival),
        f"{rival / ours:.3g}×",
        floor,
    ]


# Shuffled, on 100,000 rows, unless they say otherwise.
COMBINATIONS: dict[str, dict[str, Any]] = {
    "batch, 10 million steps": {"rule": gd.Plain(1e-7), "epochs": 10_000_000},
    "batch, momentum, 1500 steps": {"rule": gd.Momentum(0.001), "epochs": 1500},
    "batch, Adam, 1500 steps": {"rule": gd.Adam(0.001), "epochs": 1500},
    "batch, inverse time, 1500 steps": {"rule": gd.Plain(0.01), "epochs": 1500, "schedule": "inverse-time"},
    "batch, sequential, 1500 steps": {"rule": gd.Plain(0.01), "epochs": 1500, "update": "sequential"},
    "Newton": {"rule": gd.Newton()},
    "batches of 32, 1 epoch": {"rule": gd.Plain(0.01), "epochs": 1, "batch_size": 32},
    "batches of 32, Adam, 1 epoch": {"rule": gd.Adam(0.001), "epochs": 1, "batch_size": 32},
    "SGD, 1 epoch": {"rule": gd.Plain(SGD_RATE), "epochs": 1, "batch_size": 1},
    "SGD, momentum, 1 epoch": {"rule": gd.Momentum(1e-4), "epochs": 1, "batch_size": 1},
    "SGD, Adam, 1 epoch": {"rule": gd.Adam(0.001), "epochs": 1, "batch_size": 1},
    "SGD, sequential, 1 epoch": {
        "rule": gd.Plain(SGD_RATE),
        "epochs": 1,
        "batch_size": 1,
        "update": "sequential",
    },
    "SGD, step decay, 2 epochs": {
        "rule": gd.Plain(SGD_RATE),
        "epochs": 2,
        "batch_size": 1,
        "schedule": "step-decay",
        "half_life": 1,
    },
    "SGD, automatic": {"batch_size": 1},
}


def main() -> None:
    missed: list[str] = []
    with threadpool_limits(1):
        header = ["Run; against", "Rows × features", "Ours", "Theirs", "Ratio", "Floor"]
        print_table(header, (race_row(race, missed) for race in races()))
        tables = [generated(100_000, features) for features in (1, 10, 50)]
        print_table(
            ["100,000 rows, shuffled", "1 feature", "10 features", "50 features"],
            (
                [
                    name,
                    *map(
                        duration,
                        best_times(*(partial(fitted, data, **settings) for data in tables), rounds=2),
                    ),
                ]
                for name, settings in COMBINATIONS.items()
            ),
        )
    if missed:
        sys.exit("Under the floor: " + "; ".join(missed))


if __name__ == "__main__":
    main()
