"""The overfitting finding and the validation curves, against refits by numpy."""

import numpy as np
import oracle
import pytest
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose

import gd_core as gd
from gd_core.advice.validation import ridge_curve, ridge_ladder, validation_curve


def wave(rows, seed=0):
    rng = np.random.default_rng(seed + 1)
    x = rng.uniform(-1, 1, rows)
    return x, np.sin(3 * x) + rng.normal(0, 0.2, rows)


def doubts(x, y, **posed):
    findings = gd.diagnose(gd.fit(gd.LeastSquares(x, y, **posed), "newton"))
    return [finding for finding in findings if finding.doubts_the_fit]


def rmse(errors):
    return np.sqrt(np.mean(np.square(errors)))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("holdout", [None, 6])
def test_degree_11_through_12_points_is_doubted_and_each_fix_predicts_new_rows_better(seed, holdout):
    x, y = wave(12 + (holdout or 0), seed)
    posed = {"degree": 11, "holdout": holdout}
    (finding,) = doubts(x, y, **posed)
    assert (finding.cause, finding.numbers) == ("too-few-rows", {"parameters": 12, "rows": 12})
    assert finding.fixes[0].kind == "lower-degree"
    new_x, new_y = wave(500, seed=99)
    before = rmse(gd.LeastSquares(x, y, **posed).exact.predict(new_x) - new_y)
    for fix in finding.fixes:
        changed = posed | {name: fix.changes[name] for name in ("degree", "ridge") if name in fix.changes}
        assert rmse(gd.LeastSquares(x, y, **changed).exact.predict(new_x) - new_y) < before / 2
        assert not doubts(x, y, **changed)


@pytest.mark.parametrize("shift", [0, 2000])
def test_without_a_hold_out_the_evidence_is_each_row_left_out_in_turn(shift):
    x, y = wave(14)
    x += shift
    (finding,) = doubts(x, y, degree=9)
    left_out = [Polynomial.fit(np.delete(x, row), np.delete(y, row), 9)(x[row]) for row in range(14)]
    training = rmse(Polynomial.fit(x, y, 9)(x) - y)
    expected = {"training_rmse": training, "unseen_rmse": rmse(left_out - y), "held_out": False}
    assert finding.numbers == pytest.approx(expected, rel=1e-4)


def test_with_a_hold_out_the_evidence_is_its_rows():
    x, y = wave(24)
    (finding,) = doubts(x, y, degree=9, holdout=12, holdout_from="end")
    assert finding.numbers["held_out"]
    assert finding.numbers["unseen_rmse"] == pytest.approx(
        rmse(Polynomial.fit(x[:12], y[:12], 9)(x[12:]) - y[12:])
    )


def test_many_columns_of_noise_are_offered_a_penalty():
    rng = np.random.default_rng(1)
    (finding,) = doubts(rng.normal(size=(24, 20)), rng.normal(size=24))
    assert (finding.cause, [fix.kind for fix in finding.fixes]) == ("overfitting", ["ridge"])


@pytest.mark.parametrize("holdout", [None, 0.2])
def test_fits_of_the_right_shape_are_left_alone(holdout):
    for seed in range(20):
        assert not doubts(*oracle.noisy_plane(30, 3, seed=seed), holdout=holdout)
        assert not doubts(*wave(60, seed), degree=3, holdout=holdout)
    x = np.linspace(0, 1, 8)
    assert not doubts(x, x**3, degree=5)  # there is no noise to follow


def test_a_validation_curve_is_a_refit_at_each_degree():
    x, y = wave(40)
    curve = validation_curve(
        range(1, 9),
        lambda degree: gd.LeastSquares(x, y, cost="mean", degree=degree, holdout=15, holdout_from="end"),
    )
    errors = np.array([Polynomial.fit(x[:25], y[:25], degree)(x) - y for degree in range(1, 9)])
    assert_allclose(curve.training_costs, np.mean(errors[:, :25] ** 2, axis=1))
    assert_allclose(curve.held_out_costs, np.mean(errors[:, 25:] ** 2, axis=1))
    assert curve.best == 1 + np.argmin(np.mean(errors[:, 25:] ** 2, axis=1))


def test_a_ridge_curve_leaves_the_penalty_out_of_both_costs():
    X, y = oracle.noisy_plane(30, 4)
    problem = gd.LeastSquares(X, y, "none", cost="sum", ridge=7, holdout=10, holdout_from="end")
    curve = ridge_curve(problem, ridge_ladder(problem))
    design = np.column_stack([np.ones(30), X])
    for ridge, training, held_out in zip(
        curve.values, curve.training_costs, curve.held_out_costs, strict=True
    ):
        theta = np.linalg.solve(
            design[:20].T @ design[:20] + np.diag([0, *[ridge] * 4]), design[:20].T @ y[:20]
        )
        squares = (design @ theta - y) ** 2
        assert (training, held_out) == pytest.approx((squares[:20].sum(), squares[20:].sum()))
