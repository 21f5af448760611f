"""One plan at many rates: the dial's previews, and the sweep."""

from dataclasses import replace

import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose

import gd_core as gd
from gd_core.advice.ladder import preview_rates

X, Y = oracle.noisy_plane(60, 2)
PROBLEM = gd.LeastSquares(X, Y)
METHODS = [
    ("plain", {}),
    ("newton", {}),
    ("adam", {"update": "sequential"}),
    ("momentum", {"batch_size": 7, "schedule": "inverse-time", "half_life": 3}),
    ("plain", {"batch_size": 1, "order": "file"}),
]


def plan_of(problem=PROBLEM, rule="plain", epochs=12, **settings):
    return replace(gd.fit(problem, rule, epochs=0, **settings).plan, epochs=epochs)


@pytest.mark.parametrize(("rule", "settings"), METHODS)
def test_a_preview_is_the_naive_loop_at_its_rate(rule, settings):
    plan = plan_of(rule=rule, **settings)
    previews = preview_rates(PROBLEM, plan)
    assert 39 <= len(previews.rates) <= 40
    assert plan.rate in previews.rates
    assert not previews.shortened
    for rate, path in list(zip(previews.rates, previews.trajectories, strict=True))[:30:6]:
        naive = oracle.descend(X, Y, rate, 12, rule=rule, **settings)
        assert_allclose(path.thetas, naive.thetas[path.steps], rtol=1e-7, atol=1e-9)
        assert_allclose(path.costs, naive.costs[path.steps], rtol=1e-7)


@pytest.mark.parametrize("batch_size", [None, 1])
def test_previews_go_from_creeping_to_divergent_and_stay_finite(batch_size):
    previews = preview_rates(PROBLEM, plan_of(epochs=1500, batch_size=batch_size))
    slowest, fastest = previews.trajectories[0], previews.trajectories[-1]
    assert slowest.costs[1] > 0.98 * slowest.costs[0]
    assert 1e100 < fastest.costs[-1] < np.inf
    assert np.isfinite(fastest.thetas).all()


@pytest.mark.parametrize("batch_size", [1, 25_000])
def test_previews_of_a_long_run_are_shortened(batch_size):
    problem = gd.LeastSquares(*oracle.noisy_plane(50_000, 1))
    previews = preview_rates(problem, plan_of(problem, epochs=30, batch_size=batch_size))
    assert previews.shortened
    assert previews.trajectories[0].steps[-1] == previews.last_step < 5000


@pytest.mark.parametrize(("rule", "settings"), METHODS)
def test_a_sweep_is_the_same_run_at_each_rate(rule, settings):
    plan, seen = plan_of(rule=rule, **settings), []
    swept = gd.sweep(PROBLEM, plan, count=9, progress=seen.append)
    naive = np.array([oracle.descend(X, Y, rate, 12, rule=rule, **settings).costs for rate in swept.rates])
    finite = np.isfinite(swept.costs)
    assert_allclose(swept.costs[finite], naive[finite, -1], rtol=1e-8)
    assert not (naive[~finite, -1] < naive[~finite, 0]).any()
    assert swept.rates[0] < plan.rate < swept.rates[-1]
    assert (swept.limit, swept.epochs, seen[-1]) == (gd.rate_limit(PROBLEM, plan), 12, 1)


def test_a_sweep_of_a_long_slow_run_says_how_far_it_went():
    assert 1000 < gd.sweep(PROBLEM, plan_of(rule="adam", epochs=10**6), count=2).epochs < 10**6


@pytest.mark.parametrize("epochs", [1, 20, 1500])
def test_newtons_best_rate_is_1(epochs):
    assert gd.sweep(PROBLEM, plan_of(rule="newton", epochs=epochs)).best_rate == 1


@pytest.mark.parametrize("seed", range(4))
def test_the_best_rate_for_mini_batches_is_not_a_lucky_last_step(seed):
    rng = np.random.default_rng(seed)
    x = 5 + rng.exponential(3.5, 97)
    problem = gd.LeastSquares(x, 1.2 * x - 4 + rng.normal(0, 3, 97), "none")
    best = gd.sweep(problem, plan_of(problem, epochs=200, batch_size=10)).best_rate
    run = gd.fit(problem, gd.Plain(best), 200, batch_size=10, seed=99)
    assert np.median(run.costs[-200:]) < 1.15 * problem.best_cost
