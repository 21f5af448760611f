"""Settings that are left out are chosen well, on data of many kinds."""

import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gd_core as gd

X, Y = oracle.noisy_plane(45, 2)
HEAVY = np.random.default_rng(0).standard_t(1.5, size=(200, 3))
DATA = {
    "ordinary": (X, Y),
    "timestamps": (1.7e9 + 1e5 * X, Y),
    "nanometres": (1e-9 * X, 1e-9 * Y),
    "trillions": (1e12 * X, 1e12 * Y),
    "house prices": (X, 1e5 * Y),
    "constant y": (X, np.full(45, 7.0)),
    "all zero y": (X, np.zeros(45)),
    "perfect fit": (X[:12], X[:12] @ [2, 0]),
    "one row": ([3], [4]),
    "dependent": (np.column_stack([X, X.sum(axis=1), np.ones(45)]), Y),
    "wide": oracle.noisy_plane(4, 6),
    "heavy tails": (HEAVY[:, :2], HEAVY.sum(axis=1)),
}
METHODS = [
    *((rule, size) for rule in ("plain", "momentum", "adam") for size in (None, 4, 1)),
    *((rule, size) for rule in ("adagrad", "rmsprop") for size in (None, 8)),
    ("newton", None),
]


def assert_good(run):
    jitters = run.steps_per_epoch > 1 or (run.plan.rule.circles and run.plan.schedule == "inverse-time")
    near_best = jitters and run.cost <= 1.05 * run.problem.best_cost
    assert run.status == "converged" or (near_best and run.status != "diverged")


@pytest.mark.parametrize("name", DATA)
@pytest.mark.parametrize(("rule", "batch_size"), METHODS)
def test_every_method_gets_there_with_nothing_to_report(name, rule, batch_size):
    problem = gd.LeastSquares(*DATA[name])
    run = gd.fit(problem, rule, batch_size=batch_size)
    assert_good(run)
    harmless = {"dependent-columns", "more-features-than-rows", "near-enough"}
    assert {finding.cause for finding in gd.diagnose(run)} <= harmless
    assert_array_equal(gd.fit(problem, **vars(run.plan)).theta, run.theta)


@pytest.mark.parametrize(("rule", "batch_size"), METHODS)
@pytest.mark.parametrize(
    ("posed", "settings"),
    [
        ({"scale": "none", "cost": "sum"}, {}),
        ({"scale": "minmax", "cost": "mean"}, {"order": "file"}),
        ({"ridge": 20, "holdout": 5}, {}),
        ({"intercept": False}, {"start": [50, -50]}),
        ({}, {"schedule": "step-decay"}),
        ({}, {"schedule": "inverse-time"}),
    ],
)
def test_under_other_conventions(rule, batch_size, posed, settings):
    assert_good(gd.fit(gd.LeastSquares(X, Y, **posed), rule, batch_size=batch_size, **settings))


@pytest.mark.parametrize(("rule", "batch_size"), METHODS[:-1])
def test_with_sequential_updates(rule, batch_size):
    assert_good(gd.fit(gd.LeastSquares(X, Y), rule, batch_size=batch_size, update="sequential"))


def test_momentum_that_resonates_with_the_file_order_is_slowed():
    trend = np.linspace(0, 1, 16)[:, None] + 0.02 * np.random.default_rng(0).normal(size=(16, 6))
    assert_good(gd.fit(gd.LeastSquares(trend, Y[:16]), "momentum", batch_size=1, order="file"))


def test_a_short_last_batch_in_file_order_is_not_chased_for_ever():
    run = gd.fit(gd.LeastSquares(X, np.append(Y[:-1], 30)), batch_size=44, order="file")
    assert run.status == "hovering"
    assert run.plan.epochs < 10_000
    assert [fix.changes["batch_size"] for fix in gd.diagnose(run)[0].fixes] == [None]


def test_an_easy_problem_takes_tens_of_steps():
    problem = gd.LeastSquares(X[:, 0], Y)
    assert 20 <= gd.fit(problem).last_step <= 99
    assert gd.fit(problem, gd.Newton()).last_step == 1


@pytest.mark.parametrize("rule", ["plain", "momentum"])
def test_nearly_parallel_columns_are_followed_to_five_digits(rule):
    columns = X[:, :1] + 0.003 * np.random.default_rng(1).normal(size=(45, 5))
    run = gd.fit(gd.LeastSquares(columns, Y), rule)
    assert run.last_step > 100_000
    assert_allclose([run.model.intercept, *run.model.coefficients], oracle.exact(columns, Y), rtol=1e-5)


def test_what_is_given_is_kept():
    problem = gd.LeastSquares(X, Y)
    run = gd.fit(problem, gd.Plain(0.003))
    assert (run.plan.rate, run.plan.schedule, run.status) == (0.003, "constant", "converged")
    assert gd.fit(problem, gd.Plain(0.05), batch_size=1).status == "hovering"
    assert gd.fit(problem, gd.Plain(2.5)).status == "diverged"
    run = gd.fit(problem, epochs=37, batch_size=1)
    assert run.plan.epochs == 37
    assert_good(run)


def test_many_rows_need_few_epochs():
    run = gd.fit(gd.LeastSquares(*oracle.noisy_plane(100_000, 5)), batch_size=1)
    assert run.plan.epochs <= 3
    assert_good(run)


def test_a_long_epoch_takes_several_halvings_at_once():
    run = gd.fit(gd.LeastSquares(*oracle.noisy_plane(10_000, 1, noise=0.01)), "adam", batch_size=1)
    assert run.plan.half_life < 1
    assert_good(run)


def test_out_of_reach_is_unfinished_and_newton_gets_there():
    x = np.linspace(0, 10, 60)
    problem = gd.LeastSquares(x, np.sin(x), degree=10)
    run = gd.fit(problem)
    assert (run.status, gd.diagnose(run)[0].cause) == ("unfinished", "out-of-reach")
    assert gd.fit(problem, gd.Newton()).status == "converged"


def test_adam_on_a_hard_polynomial_stays_in_the_bowl():
    x = np.linspace(0, 10, 60)
    run = gd.fit(gd.LeastSquares(x, np.sin(3 * x), degree=15), gd.Adam(), work_limit=100_000)
    assert run.status == "unfinished"
    assert run.cost < np.mean(np.sin(3 * x) ** 2) / 2


def unscaled_houses():
    """Areas in thousands beside a column of ones: a condition number near 1e8."""
    rng = np.random.default_rng(5)
    area = rng.uniform(850, 4500, 47)
    rooms = np.clip(area / 900 + rng.normal(1, 0.7, 47), 1, 5).round()
    price = 110_000 + 140 * area - 8000 * rooms + rng.normal(0, 60_000, 47)
    return gd.LeastSquares(np.column_stack([area, rooms]), price, "none")


def test_mini_batches_that_shuffling_cannot_bring_near_go_in_file_order_unless_told_to_shuffle():
    problem = unscaled_houses()
    run = gd.fit(problem, batch_size=10)
    assert run.plan.order == "file"
    assert_good(run)
    shuffled = gd.fit(problem, batch_size=10, order="shuffle")
    assert (shuffled.plan.order, shuffled.status) == ("shuffle", "unfinished")
    assert gd.diagnose(shuffled)[0].fixes[0].kind == "scale"
