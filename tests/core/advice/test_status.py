import numpy as np
import oracle
import pytest

import gd_core as gd

X, Y = oracle.noisy_plane(50, 1, seed=3)
X, Y = X + 3, Y + 10
PROBLEM = gd.LeastSquares(X, Y, "none")
DESIGN = oracle.scaled(X, "none")[0]
LIMIT = 2 / np.linalg.eigvalsh(DESIGN.T @ DESIGN / 50)[-1]


@pytest.mark.parametrize(
    ("rule", "epochs", "settings", "status"),
    [
        (gd.Plain(0.9 * LIMIT), 20_000, {}, "converged"),
        (gd.Plain(0.9 * LIMIT), 5, {}, "unfinished"),
        (gd.Plain(1e-9), 1000, {}, "unfinished"),  # slow is not hovering
        (gd.Plain(LIMIT), 1000, {}, "hovering"),
        (gd.Plain(1.001 * LIMIT), 100, {}, "diverged"),  # rising but finite is not a result
        (gd.Plain(1.5 * LIMIT), 30, {"schedule": "step-decay"}, "unfinished"),  # on its way back
        (gd.Momentum(0.01), 7, {}, "unfinished"),  # an overshoot is not divergence
        (gd.Momentum(2 * LIMIT), 50, {}, "diverged"),
        (gd.Momentum(0.001), 50, {"update": "sequential"}, "unfinished"),
        (gd.Momentum(3 * LIMIT), 20, {"update": "sequential"}, "diverged"),
        (gd.Newton(), 1, {}, "converged"),
        (gd.Newton(2.1), 3, {}, "diverged"),
        (gd.Adam(1e-6), 200, {}, "unfinished"),
        (gd.Adam(1e-5), 50, {"batch_size": 1}, "unfinished"),
        (gd.Adam(0.1), 200, {"batch_size": 1}, "hovering"),
        (gd.Plain(1e-6), 100, {"batch_size": 1}, "unfinished"),
        (gd.Plain(0.01), 2000, {"batch_size": 1}, "hovering"),
        (gd.Plain(0.01), 2000, {"batch_size": 1, "order": "file"}, "hovering"),
        (gd.Plain(0.01), 2000, {"batch_size": 1, "start": PROBLEM.exact_theta}, "hovering"),
        (gd.Plain(2 * LIMIT), 2, {"batch_size": 1}, "diverged"),
        (gd.Plain(1.1 * LIMIT), 5, {"batch_size": 25}, "diverged"),
        (gd.Plain(1.1 * LIMIT), 1, {"batch_size": 25, "order": "file"}, "diverged"),
    ],
)
def test_status(rule, epochs, settings, status):
    assert gd.fit(PROBLEM, rule, epochs, **settings).status == status


@pytest.mark.parametrize("rule", [gd.Plain(1000), gd.Plain(1.02 * LIMIT), gd.Momentum(1e300), gd.Adam(1e300)])
@pytest.mark.parametrize("settings", [{}, {"batch_size": 25}, {"batch_size": 25, "order": "file"}])
def test_an_overflow_keeps_the_last_finite_state(rule, settings):
    run = gd.fit(PROBLEM, rule, 20_000, **settings)
    assert run.status == "diverged"
    assert run.steps[-1] == run.last_step < 20_000 * run.steps_per_epoch
    score = PROBLEM.score(run.model)
    for numbers in (run.thetas, run.costs, run.history.error_sums, [score.cost, score.rmse, score.r2]):
        assert np.isfinite(numbers).all()
    assert gd.diagnose(run)[0].cause == "rate-too-large"  # never nan with no reason


def test_only_overflow_cuts_a_run_short():
    run = gd.fit(PROBLEM, gd.Plain(1.05 * LIMIT), 10**6)
    error_sums = oracle.descend(X, Y, 1.05 * LIMIT, run.last_step + 1, scale="none").costs * 100
    assert error_sums[-2] < 1e300 < error_sums[-1]


def test_the_step_of_convergence_is_exact_between_frames():
    thetas = oracle.descend(X, Y, 0.1 * LIMIT, 12_000, scale="none").thetas
    gaps = np.sqrt(np.mean(((thetas - oracle.exact(X, Y)) @ DESIGN.T) ** 2, axis=1))
    run = gd.fit(PROBLEM, gd.Plain(0.1 * LIMIT), 12_000)
    assert run.converged_step == np.flatnonzero(gaps > 1e-4 * Y.std())[-1] + 1
    assert gd.fit(PROBLEM, gd.Plain(0.1 * LIMIT), run.converged_step - 1).converged_step is None


@pytest.mark.parametrize(
    ("rule", "update"),
    [("plain", "simultaneous"), ("momentum", "simultaneous"), ("newton", "simultaneous")],
)
def test_a_limit_is_where_the_naive_loop_starts_to_diverge(rule, update):
    limit = gd.rate_limit(PROBLEM, gd.fit(PROBLEM, rule, 0, update=update).plan)
    under, over = (
        oracle.descend(X, Y, share * limit, 500, rule=rule, update=update, scale="none").costs
        for share in (0.99, 1.01)
    )
    assert under[-1] < under[0] < over[-1]


@pytest.mark.parametrize("settings", [{"rule": "adam"}, {"batch_size": 1}, {"update": "sequential"}])
def test_no_limit_is_quoted_where_none_holds(settings):
    assert gd.rate_limit(PROBLEM, gd.fit(PROBLEM, epochs=0, **settings).plan) is None
