"""Each fast path, forced whatever its speed, against the naive loop."""

import threading
from collections import Counter
from dataclasses import replace

import numpy as np
import oracle
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import gd_core as gd
from gd_core import descent
from gd_core.engine import stepping, threads
from gd_core.engine.blocks import Blocks, suits_blocks
from gd_core.engine.lanes import Lanes
from gd_core.engine.loop import Loop
from gd_core.engine.windows import Windows
from gd_core.engine.work import Strategy

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


@st.composite
def cases(draw, rules=("plain", "momentum"), rates=(1e-3, 0.02, 0.3, 3.0)):
    rows, features = draw(st.integers(1, 41)), draw(st.sampled_from([1, 2, 3, 9, 18, 35]))
    posed = {"scale": draw(st.sampled_from(gd.Scale)), "cost": draw(st.sampled_from(gd.Cost))}
    posed["intercept"] = draw(st.booleans())
    posed["ridge"] = draw(st.sampled_from([0, 0.5, 20]))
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
    assume(walker is not Blocks or suits_blocks(problem, plan))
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


WALKERS = [Loop, Lanes, Blocks]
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


@settings(seeded, max_examples=20)
@given(
    rule=st.sampled_from([name for name, rule in gd.RULES.items() if rule.fading]),
    rows=st.integers(300, 700),
    features=st.sampled_from([1, 6]),
    batch_size=st.sampled_from([1, 3]),
    rate=st.sampled_from([1e-4, 1e-3, 0.01]),
    schedule=st.sampled_from(gd.Schedule),
    ridge=st.sampled_from([0, 50]),
)
def test_windows(rule, rows, features, batch_size, rate, schedule, ridge):
    method = {"batch_size": batch_size, "schedule": schedule, "half_life": 1, "start": np.ones(features + 1)}
    case = oracle.noisy_plane(rows, features), {"ridge": ridge}, method, rule, rate, 3
    assert_follows_the_loop(case, Windows, 1300, doubles=False)


@pytest.mark.parametrize(("rate", "beta"), [(0.1, 0.9), (0.001, 0.5), (0.001, 0)])
def test_windows_narrow_or_fall_back_on_the_loop(rate, beta):
    data = oracle.noisy_plane(700, 1)
    run = gd.fit(gd.LeastSquares(*data), gd.Adam(rate, beta), 2, batch_size=1)
    naive = oracle.descend(*data, rate, 2, rule="adam", batch_size=1, beta=beta)
    assert_allclose(run.thetas, naive.thetas[run.steps], rtol=1e-9, atol=1e-12)


@pytest.fixture
def steps_taken(monkeypatch):
    """How many steps each kind of leg took, and how many went through the textbook loop."""
    taken = Counter()

    def counting(walk):
        def counted(leg, state):
            taken[type(leg)] += len(leg.stretch.rates)
            return walk(leg, state)

        return counted

    def take_step(*arguments, original=descent.take_step):
        taken["textbook"] += 1
        return original(*arguments)

    for kind in (Loop, Lanes, Blocks, Windows):
        monkeypatch.setattr(kind, "walk", counting(kind.walk))
    monkeypatch.setattr(descent, "take_step", take_step)
    return taken


@pytest.mark.parametrize("ridge", [0, 5])
@pytest.mark.parametrize(
    ("features", "rule", "order", "expected"),
    [
        pytest.param(1, "plain", "shuffle", {Lanes: 4 * 8192}, id="lanes"),
        pytest.param(20, "plain", "shuffle", {Blocks: 4 * 8192}, id="blocks"),
        pytest.param(1, "adam", "shuffle", {Windows: 4 * 8192}, id="windows"),
        pytest.param(1, "plain", "file", {Lanes: 8192}, id="doubling walks one epoch"),
    ],
)
def test_no_fast_path_is_bypassed(features, rule, order, expected, ridge, steps_taken):
    problem = gd.LeastSquares(*oracle.noisy_plane(8192, features), ridge=ridge)
    gd.fit(problem, gd.RULES[rule](1e-4), 4, batch_size=1, order=order)
    assert steps_taken == expected


def test_batch_descent_never_reads_the_rows_again():
    X, y = oracle.noisy_plane(100, 2)
    problem, naive = gd.LeastSquares(X, y), oracle.descend(X, y, 0.1, 20)
    X[:], y[:] = np.nan, np.nan
    assert_allclose(gd.fit(problem, gd.Plain(0.1), 20).costs, naive.costs, rtol=1e-9)


@pytest.mark.parametrize("features", [1, 10])
def test_threads_change_no_digit(features, monkeypatch):
    problem = gd.LeastSquares(*oracle.noisy_plane(2003, features))

    def run_with(workers):
        monkeypatch.setattr(Lanes, "workers", workers)
        monkeypatch.setattr(Blocks, "workers", workers)
        run = gd.fit(problem, gd.Plain(0.002), 10, batch_size=1)
        return run.thetas.tolist(), run.history.error_sums.tolist()

    monkeypatch.setattr(stepping, "stretch_length", lambda *_: 2400)
    with threads._SPARE_CORES:  # as when another user's run has them
        alone = run_with(2)
    assert run_with(1) == run_with(5) == alone


def test_an_abandoned_run_leaves_no_thread_behind():
    def abandon(_fraction):
        during.append(threading.active_count())
        raise KeyboardInterrupt

    before, during = threading.active_count(), []
    with pytest.raises(KeyboardInterrupt):
        gd.fit(gd.LeastSquares(*oracle.noisy_plane(50_000, 1)), gd.Plain(0.001), 50, 1, progress=abandon)
    assert during[0] > before == threading.active_count()
    assert not threads._SPARE_CORES.locked()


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
