import numpy as np
import oracle
import pytest

import gd_core as gd

X, Y = oracle.noisy_plane(60, 2)
CURVE = np.linspace(0, 10, 60)


def run_with(
    X=X, y=Y, scale="standard", degree=1, rule="plain", learning_rate=None, drop_features=(), **rest
):
    problem = gd.LeastSquares(np.delete(X.reshape(60, -1), drop_features, axis=1), y, scale, degree=degree)
    return gd.fit(problem, gd.RULES[rule](learning_rate), **rest)


def quality(run):
    """Lower is better: first the cost, then how soon it was reached, then how few columns it took."""
    return (0, run.converged_step, run.problem.size) if run.status == "converged" else (run.cost, 0, 0)


AILMENTS = [
    ("rate-too-large", {"learning_rate": 2.5, "epochs": 50}),
    ("rate-too-large", {"learning_rate": 1000, "epochs": 500, "rule": "momentum"}),
    ("rate-too-large", {"learning_rate": 2, "epochs": 5, "batch_size": 1}),
    ("rate-too-large", {"learning_rate": 3, "epochs": 5, "rule": "newton"}),
    ("rate-too-large", {"learning_rate": 1e6, "epochs": 2, "rule": "adam", "batch_size": 1}),
    ("zig-zag", {"X": X[:, 0], "learning_rate": 1.97, "epochs": 100}),
    ("rate-too-small", {"learning_rate": 1e-4, "epochs": 100}),
    ("rate-too-small", {"learning_rate": 1e-5, "epochs": 10, "batch_size": 1}),
    ("rate-too-small", {"learning_rate": 1e-4, "epochs": 100, "rule": "adam"}),
    ("rate-too-small", {"learning_rate": 1e-30, "epochs": 100}),
    ("too-few-epochs", {"epochs": 5}),
    ("too-few-epochs", {"epochs": 0}),
    ("too-few-epochs", {"epochs": 20, "rule": "momentum"}),
    ("too-few-epochs", {"epochs": 5, "rule": "adam"}),
    ("decayed-too-soon", {"learning_rate": 0.1, "epochs": 100, "schedule": "step-decay", "half_life": 2}),
    ("narrow-valley", {"X": X + 10, "scale": "none"}),
    ("narrow-valley", {"X": X + 1e6, "scale": "none"}),
    ("noise-floor", {"learning_rate": 0.2, "epochs": 50, "batch_size": 1}),
    ("noise-floor", {"learning_rate": 0.5, "epochs": 50, "batch_size": 2, "rule": "adam"}),
    ("out-of-reach", {"X": CURVE, "y": np.sin(CURVE), "degree": 10}),
    ("out-of-reach", {"X": CURVE, "y": np.sin(CURVE), "degree": 10, "update": "sequential"}),
]


@pytest.mark.parametrize(("cause", "settings"), AILMENTS)
def test_the_cause_is_named_first_and_every_fix_improves_the_run(cause, settings):
    run = run_with(**settings)
    findings = gd.diagnose(run)
    assert findings[0].cause == cause
    assert findings[0].fixes
    for finding in findings:
        for fix in finding.fixes:
            assert quality(run_with(**settings | fix.changes)) < quality(run), fix


def test_the_numbers_are_this_datas():
    curvatures = np.linalg.svd(oracle.scaled(X + 10, "none")[0], compute_uv=False) ** 2 / 60
    limit = 2 / curvatures[0]
    zig_zag, valley = gd.diagnose(run_with(X + 10, scale="none", learning_rate=0.98 * limit))
    assert zig_zag.numbers == pytest.approx({"rate": 0.98 * limit, "limit": limit, "share": 0.98})
    assert valley.numbers["condition"] == pytest.approx(curvatures[0] / curvatures[-1])
    assert valley.numbers["scaled_condition"] == pytest.approx(np.linalg.cond(oracle.scaled(X)[0]) ** 2)


def test_the_steps_still_needed_are_just_enough():
    needed = gd.diagnose(run_with(learning_rate=0.001, epochs=100))[0].numbers["steps_needed"]
    assert run_with(learning_rate=0.001, epochs=100 + needed).status == "converged"
    assert run_with(learning_rate=0.001, epochs=99 + needed).status == "unfinished"


def test_batch_adam_that_circles_is_offered_decay():
    settings = {"rule": "adam", "learning_rate": 3, "epochs": 20_000}
    run = run_with(**settings)
    (finding,) = gd.diagnose(run)
    assert (run.status, finding.cause) == ("hovering", "circling")
    assert run_with(**settings | finding.fixes[0].changes).status == "converged"


@pytest.mark.parametrize("epochs", [1365, 2192, 4111, 7265])
@pytest.mark.parametrize("rate", [0.03, 0.1])
def test_batch_rmsprop_in_a_cycle_is_not_still_descending(rate, epochs):
    run = run_with(X[:, 0], scale="none", rule="rmsprop", learning_rate=rate, epochs=epochs)
    # It ends up stepping to and fro by the rate, half of it on each side of the minimum.
    assert np.abs(run.thetas[-1] - run.problem.exact_theta) == pytest.approx([rate / 2] * 2, rel=0.01)
    assert run.status == "hovering"


def test_batch_rmsprop_hovers_soon_after_its_cost_stops_falling():
    costs = oracle.descend(X, Y, 0.01, 3000, rule="rmsprop", scale="none").costs
    settled = int(np.flatnonzero(np.abs(costs / costs[-1] - 1) > 1e-7)[-1])
    assert 100 < settled < 2900
    statuses = [
        run_with(scale="none", rule="rmsprop", learning_rate=0.01, epochs=epochs).status
        for epochs in (settled // 2, settled + 10)
    ]
    assert statuses == ["unfinished", "hovering"]


def test_dropping_a_dependent_column_loses_nothing():
    columns = np.column_stack([X[:, 0], 2 * X[:, 0], X[:, 1]])
    run = run_with(columns)
    (finding,) = gd.diagnose(run)
    assert (finding.cause, finding.numbers) == ("dependent-columns", {"features": (1,)})
    fixed = run_with(columns, **finding.fixes[0].changes)
    assert gd.diagnose(fixed) == []
    assert fixed.cost == pytest.approx(run.cost)


def test_more_features_than_rows():
    (finding,) = gd.diagnose(gd.fit(gd.LeastSquares(*oracle.noisy_plane(4, 9))))
    assert (finding.cause, finding.numbers) == ("more-features-than-rows", {"parameters": 10, "rows": 4})


def test_with_a_penalty_dependent_columns_have_one_best_fit_and_need_no_remark():
    columns = np.column_stack([X[:, 0], 2 * X[:, 0]])
    assert gd.diagnose(gd.fit(gd.LeastSquares(columns, Y, ridge=5))) == []
