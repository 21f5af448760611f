"""Each fast path, forced whatever its speed, against the naive loop."""

from dataclasses import replace

import numpy as np
import oracle
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import gd_core as gd
from gd_core.engine import stepping
from gd_core.engine.blocks import descend_in_blocks, suits_blocks
from gd_core.engine.lanes import descend_in_lanes
from gd_core.engine.loop import descend_in_a_loop
from gd_core.engine.windows import descend_in_windows
from gd_core.engine.work import Strategy

seeded = settings(derandomize=True, max_examples=40, deadline=None, database=None)


@st.composite
def cases(draw, rules=("plain", "momentum"), rates=(1e-3, 0.02, 0.3, 3.0)):
    rows, features = draw(st.integers(1, 41)), draw(st.sampled_from([1, 2, 3, 9, 18, 35]))
    posed = {"scale": draw(st.sampled_from(gd.Scale)), "cost": draw(st.sampled_from(gd.Cost))}
    posed["intercept"] = draw(st.booleans())
    method = {
        "batch_size": draw(st.sampled_from([1, 1, 2, 3, 7, 16, None])),
        "order": draw(st.sampled_from(gd.Order)),
        "update": draw(st.sampled_from(gd.Update if features < 10 else ["simultaneous"])),
        "schedule": draw(st.sampled_from(gd.Schedule)),
        "half_life": draw(st.sampled_from([1, 2.5])),
        "start": np.linspace(-1, 1, features + posed["intercept"]),
    }
    data = oracle.noisy_plane(rows, features, seed=draw(st.integers(0, 9)))
    return (
        data,
        posed,
        method,
        draw(st.sampled_from(rules)),
        draw(st.sampled_from(rates)),
        draw(st.integers(1, 9)),
    )


def assert_follows_the_loop(case, walker, stretch, doubles):
    data, posed, method, rule, rate, epochs = case
    problem = gd.LeastSquares(*data, **posed)
    plan = replace(gd.fit(problem, gd.RULES[rule](rate), 0, **method).plan, epochs=epochs)
    assume(walker is not descend_in_blocks or suits_blocks(plan))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stepping, "best_strategy", lambda *_, **__: Strategy(walker, 1))
        patch.setattr(stepping, "stretch_length", lambda *_: stretch)
        patch.setattr(stepping, "doubling_work", lambda *_: 0 if doubles else np.inf)
        run = gd.Run(problem, plan)
        error_sums = run.history.error_sums
    naive = oracle.descend(*data, rate, epochs, rule=rule, **posed, **method)
    if run.last_step < len(naive.thetas) - 1:
        assert run.status == "diverged"
        assert not naive.costs[run.last_step + 1] < 1e290
    sizes = np.maximum.accumulate(np.abs(naive.thetas[run.steps]).max(axis=1, keepdims=True))
    assert_allclose(run.thetas / sizes, naive.thetas[run.steps] / sizes, atol=1e-9, rtol=0)
    expected = np.minimum(naive.error_sums[: len(error_sums)], 1e300)
    assert_allclose(error_sums, expected, rtol=1e-8, atol=1e-12 * naive.error_sums[0] if len(expected) else 0)


WALKERS = [descend_in_a_loop, descend_in_lanes, descend_in_blocks]
STRETCHES = st.sampled_from([5, 37, 1000])


@pytest.mark.parametrize("walker", WALKERS)
@seeded
@given(cases(), STRETCHES)
def test_walking(walker, case, stretch):
    assert_follows_the_loop(case, walker, stretch, doubles=False)


@pytest.mark.parametrize("walker", WALKERS)
@seeded
@given(cases(), STRETCHES)
def test_doubling(walker, case, stretch):
    case[2].update(order="file", schedule="constant")
    assert_follows_the_loop(case, walker, stretch, doubles=True)


@settings(seeded, max_examples=15)
@given(
    rows=st.integers(300, 700),
    features=st.sampled_from([1, 6]),
    batch_size=st.sampled_from([1, 3]),
    rate=st.sampled_from([1e-4, 1e-3, 0.01, 0.1]),  # the largest never settles, and falls back on the loop
    schedule=st.sampled_from(gd.Schedule),
)
def test_adam_in_windows(rows, features, batch_size, rate, schedule):
    method = {"batch_size": batch_size, "schedule": schedule, "half_life": 1, "start": np.ones(features + 1)}
    case = oracle.noisy_plane(rows, features), {}, method, "adam", rate, 3
    assert_follows_the_loop(case, descend_in_windows, 1300, doubles=False)


@pytest.mark.parametrize("features", [1, 10, 40])
@pytest.mark.parametrize("order", gd.Order)
def test_the_path_that_is_chosen_on_many_rows(features, order):
    data = oracle.noisy_plane(2003, features)
    run = gd.fit(gd.LeastSquares(*data), gd.Plain(0.002), 3, batch_size=1, order=order)
    naive = oracle.descend(*data, 0.002, 3, batch_size=1, order=order)
    assert_allclose(run.thetas, naive.thetas[run.steps], rtol=1e-9, atol=1e-12)
    assert_allclose(run.history.error_sums, naive.error_sums, rtol=1e-9)


@pytest.mark.parametrize("settings", [{}, {"batch_size": 1}, {"batch_size": 1, "order": "file"}])
def test_a_start_at_the_minimum_stays_there_at_any_rate(settings):
    run = gd.fit(gd.LeastSquares([1, 2, 4], [0, 0, 0]), gd.Plain(1000), 3000, **settings)
    assert (run.status, run.plan.epochs * run.steps_per_epoch) == ("converged", run.last_step)
