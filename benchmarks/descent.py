"""The core against its peers, each fast path against the core without it, and what ridge and a hold-out add.

Run it as `python -m benchmarks.descent`. Set-up is included, and BLAS has one thread. It exits with 1 if a
ratio is under its floor.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
from sklearn.linear_model import Ridge, SGDRegressor
from sklearn.model_selection import validation_curve
from threadpoolctl import threadpool_limits

import gd_core as gd
from benchmarks.timing import best_times, duration, print_table
from gd_core.arrays import Floats

Data = tuple[Floats, Floats]
Task = Callable[[Data], Floats]

ROWS = 100_000
SGD_RATE = 0.001
RIDGES = np.geomspace(1e-3, 1e5, 50)
MOST_ADDED = 0.3  # by ridge and a hold-out, as a share of a run's time


@dataclass(frozen=True)
class Race:
    name: str
    data: Data
    ours: Task
    rival: Task
    floor: float | None = None
    same_numbers: bool = True
    rounds: int = 3


def generated(rows: int, features: int) -> Data:
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, features))
    return X, 1 + X @ random.normal(size=features) + random.normal(size=rows)


def fitted(data: Data, ridge: float = 0, holdout: float | None = None, **settings: Any) -> Floats:
    run = gd.fit(gd.LeastSquares(*data, scale="none", ridge=ridge, holdout=holdout), **settings)
    return run.theta if run.held_out_costs is None else run.held_out_costs


def scored(data: Data, ridge: float = 0, holdout: float | None = None) -> Floats:
    """What `descent-lab fit` works out after reading. A penalty spares it the extended precision."""
    problem = gd.LeastSquares(*data, ridge=ridge, holdout=holdout)
    models = gd.fit(problem).model, problem.exact
    scorers = [problem.score] if problem.held_out is None else [problem.score, problem.held_out.score]
    return np.array([score(model).cost for score in scorers for model in models])


batch = partial(fitted, rule=gd.Plain(0.01), epochs=1500)
sgd = partial(fitted, rule=gd.Plain(SGD_RATE), epochs=50, batch_size=1)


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
    return gd.LeastSquares(*data, scale="none").exact_theta


def lstsq(data: Data) -> Floats:
    X, y = data
    return np.asarray(np.linalg.lstsq(np.column_stack([np.ones(len(y)), X]), y)[0])


def ridge_sweep(data: Data) -> Floats:
    """The training and the held-out mean squared error at each λ."""
    problem = gd.LeastSquares(*data, scale="none", cost="mean", holdout=0.2, holdout_from="end")
    assert problem.held_out is not None
    thetas = problem.ridge_path(RIDGES)
    return np.array([problem.cost(thetas), problem.held_out.cost(thetas)])


def ridge_validation_curve(data: Data) -> Floats:
    rows = np.arange(len(data[1]))
    split = np.split(rows, [len(rows) * 4 // 5])
    scores = validation_curve(
        Ridge(), *data, param_name="alpha", param_range=RIDGES, cv=[split], scoring="neg_mean_squared_error"
    )
    return -np.array(scores)[:, :, 0]


def against_peers() -> Iterator[Race]:
    for rows, features, floor in ((50, 1, 5), (50, 10, 5), (ROWS, 1, 30), (ROWS, 10, 30)):
        rounds = 3 if rows == ROWS else 30
        data = generated(rows, features)
        yield Race("batch, 1500 steps; textbook loop", data, batch, textbook_loop, floor, rounds=rounds)
    for order, floors in (("file", (10, 3, None)), ("shuffle", (0.8, 0.4, None))):
        ours, rival = partial(sgd, order=order), partial(sgd_regressor, shuffle=order == "shuffle")
        for features, least in zip((1, 10, 50), floors, strict=True):
            name, data = f"SGD, {order} order, 50 epochs; SGDRegressor", generated(ROWS, features)
            yield Race(name, data, ours, rival, least, order == "file", rounds=5 if least else 2)
    yield Race("exact solution; lstsq", generated(1_000_000, 5), exact, lstsq, 1)
    for rows, features in ((50, 10), (ROWS, 10), (2000, 100)):
        yield Race(
            "50 λ; validation_curve", generated(rows, features), ridge_sweep, ridge_validation_curve, 2
        )


def against_no_fast_path() -> Iterator[Race]:
    """Without one path, the core takes the quickest of those that are left."""
    adam = partial(fitted, rule=gd.Adam(0.001), epochs=1, batch_size=1)
    for name, gate, features, task in (
        ("doubling: SGD, file order, 50 epochs", "repeats", 1, partial(sgd, order="file")),
        ("lanes: SGD, shuffled, 50 epochs", "suits_lanes", 1, sgd),
        ("blocks: SGD, 1 epoch", "suits_blocks", 30, partial(sgd, epochs=1)),
        ("windows: SGD with Adam, 1 epoch", "suits_windows", 1, adam),
    ):
        bypassed = patch(f"gd_core.engine.work.{gate}", lambda *_: False)(task)
        yield Race(name, generated(ROWS, features), task, bypassed, 2)


def against_no_extras() -> Iterator[Race]:
    floor = round(1 / (1 + MOST_ADDED), 2)
    for name, task, least, rounds in (
        ("default run and its scores", scored, floor, 15),
        ("SGD, 5 epochs", partial(sgd, epochs=5), floor, 7),
        ("batch, 1500 steps alone", batch, None, 30),  # drawing the held-out rows is much of a millisecond
    ):
        for features in (1, 10):
            data = generated(ROWS, features)
            for added, holdout in (("ridge", None), ("ridge and a hold-out", 0.2)):
                with_extras = partial(task, ridge=10, holdout=holdout)
                yield Race(f"{name}, with {added}", data, with_extras, task, least, False, rounds)


def race_row(race: Race, missed: list[str]) -> list[str]:
    results: dict[Task, Floats] = {}

    def run(task: Task) -> None:
        results[task] = task(race.data)

    shape = "{:,} × {}".format(*race.data[0].shape)
    ours, rival = best_times(partial(run, race.ours), partial(run, race.rival), rounds=race.rounds)
    if race.same_numbers:
        np.testing.assert_allclose(results[race.ours], results[race.rival], rtol=1e-9)
    if race.floor and rival / ours < race.floor:
        missed.append(f"{race.name}, {shape}")
    floor = f"{race.floor}×" if race.floor else ""
    return [race.name, shape, duration(ours), duration(rival), f"{rival / ours:.3g}×", floor]


def main() -> None:
    missed: list[str] = []
    with threadpool_limits(1):
        for header, races in (
            (["Run; against", "Rows × features", "Ours", "Theirs"], against_peers()),
            (["Fast path", "Rows × features", "With", "Without"], against_no_fast_path()),
            (["Run", "Rows × features", "With", "Without"], against_no_extras()),
        ):
            print_table([*header, "Ratio", "Floor"], (race_row(race, missed) for race in races))
    if missed:
        sys.exit("Under the floor: " + "; ".join(missed))


if __name__ == "__main__":
    main()
