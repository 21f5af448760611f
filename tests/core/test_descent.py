"""Runs with a given rate and length, against the naive loop."""

import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gd_core as gd

X, Y = oracle.noisy_plane(23, 2)
PROBLEM = gd.LeastSquares(X, Y)
FIVE = gd.LeastSquares([1, 2, 4, 3, 5], [1, 3, 3, 2, 5], "none")


def test_the_shuffle_is_the_one_that_stored_links_rely_on():
    """numpy does not promise this stream. If it changes, old links need the old one written out."""
    run = gd.fit(gd.LeastSquares(X[:8], Y[:8]), gd.Plain(0.01), 2, batch_size=1, seed=7)
    assert np.concatenate(run.batches_rows(range(1, 17))).tolist() == [
        0,
        6,
        7,
        2,
        4,
        5,
        1,
        3,
        6,
        3,
        1,
        0,
        2,
        4,
        7,
        5,
    ]


def test_the_start_is_not_updated_in_place():
    start = np.array([1.0, -2.0, 0.5])
    run = gd.fit(PROBLEM, gd.Plain(0.01), 8, start=start)
    assert start.tolist() == run.thetas[0].tolist() == [1, -2, 0.5]


@pytest.mark.parametrize("cost", gd.Cost)
@pytest.mark.parametrize("scale", gd.Scale)
def test_conventions(cost, scale):
    settings = {"cost": cost, "scale": scale, "intercept": scale != "minmax", "degree": 2}
    run = gd.fit(gd.LeastSquares(X, Y, **settings), gd.Plain(1e-4), 5, batch_size=10)
    assert_allclose(run.thetas, oracle.descend(X, Y, 1e-4, 5, batch_size=10, **settings).thetas, rtol=1e-9)


def test_the_tutorials_five_points():
    run = gd.fit(FIVE, gd.Plain(0.001), 500, batch_size=1, order="file")
    assert_allclose(run.theta, [0.29049077336341483, 0.8310980517793051], rtol=1e-12)
    sums = [46.23569225016471, 41.305142323835085, 2.4373622445249614]
    assert_allclose(run.history.error_sums[[0, 1, 499]], sums, rtol=1e-12)
    assert run.status == "unfinished"


@pytest.mark.parametrize(("rule", "order"), [("momentum", "file"), ("plain", "shuffle"), ("adam", "shuffle")])
def test_a_long_run_keeps_few_frames_and_replays_any_step(rule, order):
    settings = {"batch_size": 12, "order": order}
    run = gd.fit(PROBLEM, gd.RULES[rule](1e-4), 2500, **settings)
    naive = oracle.descend(X, Y, 1e-4, 2500, rule=rule, **settings)
    assert len(run.steps) <= 1501
    assert_array_equal(run.steps[:200], np.arange(200))
    assert run.steps[-1] == run.last_step == 5000
    assert_allclose(run.thetas, naive.thetas[run.steps], rtol=1e-9)
    assert len(run.history.epochs) <= 2000
    assert_allclose(run.history.error_sums, np.array(naive.error_sums)[run.history.epochs], rtol=1e-9)
    assert_allclose(run.history.costs, np.array(naive.costs)[2 * run.history.epochs + 2], rtol=1e-9)
    for number in np.setdiff1d(np.arange(5000), run.steps)[::700]:
        assert_allclose(run.step(number).after, naive.thetas[number], rtol=1e-9)
    shown = run.batches_rows(run.steps)
    assert [rows.tolist() for rows in shown] == [
        [],
        *(naive.batches[n - 1].tolist() for n in run.steps[1:]),
    ]


def test_a_step_can_be_checked_with_a_calculator():
    step = gd.fit(FIVE, gd.Momentum(0.02), 3, batch_size=2, schedule="step-decay", half_life=1).step(5)
    errors = step.before[0] + step.before[1] * FIVE.X[step.rows, 0] - FIVE.y[step.rows]
    assert (step.epoch, step.rate) == (1, 0.01)
    assert_allclose(step.gradient, [errors.mean(), (errors * FIVE.X[step.rows, 0]).mean()])
    assert_allclose(step.state_after["velocity"], 0.9 * step.state_before["velocity"] + step.gradient)
    assert_allclose(step.after, step.before - 0.01 * step.state_after["velocity"])


def test_ten_million_steps_match_the_closed_form():
    run = gd.fit(PROBLEM, gd.Plain(1e-7), 10_000_000)
    design = oracle.scaled(X)[0]
    curvatures, axes = np.linalg.eigh(design.T @ design / len(Y))
    covered = -np.expm1(1e7 * np.log1p(-1e-7 * curvatures))
    assert_allclose(run.theta, axes @ (covered * (axes.T @ np.linalg.lstsq(design, Y)[0])), rtol=1e-8)


def test_given_epochs_are_all_run_even_on_a_flat_stretch():
    assert gd.fit(PROBLEM, gd.Plain(1e-12), 300).last_step == 300
    assert gd.fit(PROBLEM, gd.Plain(0.5), 3000).last_step == 3000


def test_no_epochs():
    run = gd.fit(FIVE, gd.Plain(0.01), 0, start=[1, 2])
    assert (run.status, run.last_step, run.thetas.tolist()) == ("unfinished", 0, [[1, 2]])
    assert len(run.history.epochs) == 0


@pytest.mark.parametrize("batch_size", [None, 1])
def test_progress_is_reported_and_may_abandon_the_run(batch_size):
    seen = []

    def progress(fraction):
        seen.append(fraction)
        if len(seen) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        gd.fit(PROBLEM, gd.Adam(0.01), 100_000, batch_size, progress=progress)
    assert 0 < seen[0] < seen[1] < 1


@pytest.mark.parametrize("rate", [np.nan, np.inf, -0.1, 0, "fast"])
def test_a_bad_rate_is_refused(rate):
    with pytest.raises(ValueError, match="learning_rate"):
        gd.Plain(rate)


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"epochs": -1}, "not-a-count"),
        ({"epochs": 2.5}, "not-a-count"),
        ({"batch_size": 0}, "not-a-count"),
        ({"seed": -1}, "not-a-count"),
        ({"half_life": 0}, "not-positive"),
        ({"order": "sorted"}, "unknown-option"),
        ({"rule": "lion"}, "unknown-option"),
        ({"start": [1, 2, 3]}, "start-length"),
        ({"start": [1, np.nan]}, "start-not-finite"),
        ({"start": [1, 1e200]}, "start-not-finite"),
        ({"rule": "newton", "batch_size": 1}, "newton-needs-all-rows"),
        ({"rule": "newton", "update": "sequential"}, "newton-needs-simultaneous"),
        ({"epochs": 1e14}, "too-much-work"),
        ({"epochs": 10**400, "batch_size": 1}, "too-much-work"),
    ],
)
def test_bad_settings_are_refused(settings, code):
    with pytest.raises(gd.InputError) as refusal:
        gd.fit(FIVE, **settings)
    assert refusal.value.code == code


def test_the_refusal_names_the_longest_run_that_fits():
    with pytest.raises(gd.InputError) as refusal:
        gd.fit(FIVE, gd.Adam(0.01), 10_000, work_limit=5000)
    most = refusal.value.details["most_epochs"]
    assert gd.fit(FIVE, gd.Adam(0.01), most, work_limit=5000).last_step == most
    with pytest.raises(gd.InputError):
        gd.fit(FIVE, gd.Adam(0.01), most + 1, work_limit=5000)


@pytest.mark.parametrize("number", [0, 4, 1.5])
def test_a_step_that_was_not_taken_is_refused(number):
    with pytest.raises(gd.InputError, match="no such step"):
        gd.fit(FIVE, gd.Plain(0.01), 3).step(number)
