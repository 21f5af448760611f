import numpy as np
import oracle
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gd_core as gd

X, Y = oracle.noisy_plane(40, 3)
FIVE = [1, 2, 4, 3, 5], [1, 3, 3, 2, 5]


def values(model):
    return np.append(model.intercept, model.coefficients)


@pytest.mark.parametrize("scale", gd.Scale)
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("degree", [1, 3])
def test_cost_gradient_and_curvature_are_those_of_the_rows(scale, intercept, degree):
    problem = gd.LeastSquares(X, Y, scale, intercept, degree=degree)
    design, centre, spread = oracle.scaled(X, scale, intercept, degree)
    theta = np.linspace(-1, 2, problem.size)
    errors = design @ theta - Y
    assert_allclose(problem.scaling.centre, centre, rtol=1e-12)
    assert_allclose(problem.scaling.spread, spread, rtol=1e-12)
    assert_allclose(problem.design(np.array([3, 0])), design[[3, 0]], rtol=1e-10)
    assert_allclose(problem.cost(theta), errors @ errors / 80, rtol=1e-12)
    assert_allclose(problem.gradient(theta), design.T @ errors / 40, rtol=1e-10)
    assert_allclose(problem.hessian, design.T @ design / 40, rtol=1e-10, atol=1e-12)
    assert_allclose(problem.condition, np.linalg.cond(design) ** 2, rtol=1e-8)
    assert_allclose(problem.model(theta).predict(X), design @ theta, rtol=1e-10)
    assert_allclose(values(problem.exact), oracle.exact(X, Y, intercept, degree), rtol=1e-10)
    assert_allclose(problem.unscale(problem.exact_theta), values(problem.exact), rtol=1e-10)


@pytest.mark.parametrize(
    ("cost", "expected"), [("half-mean", 0.24), ("mean", 0.48), ("half-sum", 1.2), ("sum", 2.4)]
)
def test_the_four_costs(cost, expected):
    problem = gd.LeastSquares(*FIVE, cost=cost)
    assert problem.best_cost == pytest.approx(expected)
    assert problem.score(gd.Model(0.4, [0.8])).cost == pytest.approx(expected)


def test_a_typed_model_predicts_and_is_scored():
    model = gd.Model(0.4, [0.8])
    assert_allclose(model.predict(FIVE[0]), [1.2, 2.0, 3.6, 2.8, 4.4])
    score = gd.LeastSquares(*FIVE, intercept=False).score(model)
    assert (score.rmse, score.r2) == pytest.approx((0.48**0.5, 1 - 2.4 / 8.8))
    assert_allclose(gd.Model(1, [2, 3]).predict([10, 100]), [321])
    assert gd.LeastSquares([1, 2], [5, 5]).score(model).r2 is None
    assert np.isfinite(gd.LeastSquares(*FIVE).score(gd.Model(0, [1e300])).r2)


def hard_sets():
    random = np.random.default_rng(0)
    x = random.uniform(-8.8, -3.1, 82)
    yield pytest.param(
        x, 0.85 + 0.05 * np.tanh(x + 6) + random.normal(0, 0.003, 82), 10, 1e-11, id="like Filip"
    )
    x = np.arange(21.0)
    yield pytest.param(x, np.polyval(np.ones(6), x), 5, 1e-8, id="like Wampler 1")
    yield pytest.param(
        x, np.polyval(np.ones(6), x) + random.normal(0, 2e7, 21), 5, 1e-12, id="like Wampler 5"
    )
    x = np.linspace(1.5e5, 3e6, 40)
    yield pytest.param(
        x, 7e-4 + 7e-7 * x - 3e-15 * x**2 + random.normal(0, 2e-4, 40), 2, 1e-11, id="like Pontius"
    )
    x = 1.7e9 + np.arange(50.0)
    yield pytest.param(x, random.normal(size=50), 3, 1e-12, id="timestamps, cubed")
    yield pytest.param(X * [1e-9, 1, 1e12], Y * 1e12, 1, 1e-13, id="nanometres and trillions")
    yield pytest.param(X, Y + 1e12, 1, 1e-13, id="y far from 0")


@pytest.mark.parametrize("scale", ["standard", "none"])
@pytest.mark.parametrize(("x", "y", "degree", "tolerance"), list(hard_sets()))
def test_the_exact_solution_keeps_its_digits(x, y, degree, tolerance, scale):
    problem = gd.LeastSquares(x, y, scale, degree=degree)
    assert problem.dependent == ()
    assert_allclose(values(problem.exact), oracle.exact(x, y, degree=degree), rtol=tolerance)


@pytest.mark.skipif(np.finfo(np.longdouble).eps > 1e-18, reason="this platform has no extended precision")
def test_extended_precision_gets_the_last_digits():
    assert values(gd.LeastSquares(*FIVE).exact).tolist() == [0.4, 0.8]
    x = np.arange(21.0)
    assert_allclose(values(gd.LeastSquares(x, np.polyval(np.ones(6), x), degree=5).exact), 1, rtol=1e-12)


def test_rows_in_many_blocks():
    X, y = oracle.noisy_plane(250_001, 3)
    problem = gd.LeastSquares(X, y, "minmax")
    design = np.column_stack([np.ones(len(y)), X])
    assert_allclose(values(problem.exact), np.linalg.lstsq(design, y)[0], rtol=1e-11)
    assert_allclose(problem.scaling.spread, np.ptp(X, axis=0))
    assert_allclose(problem.normal_equation()[0], design.T @ design)
    assert problem.score(problem.exact).cost == pytest.approx(problem.best_cost, rel=1e-11)
    assert np.shares_memory(problem.X, X)


@pytest.mark.parametrize("scale", gd.Scale)
@pytest.mark.parametrize(
    ("columns", "dependent"),
    [
        (np.column_stack([X[:, 0], X[:, 0] * 0.3 + 1, X[:, 1]]), (1,)),
        (np.column_stack([X, X[:, 0] - X[:, 2]]), (3,)),
        (np.column_stack([np.full(40, 0.1), X]), (0,)),  # a constant column must not divide by zero
        (np.column_stack([X, np.zeros(40)]), (3,)),
        (X[:3], (2,)),
        (X[:1], (0, 1, 2)),
    ],
)
def test_dependent_columns_are_named_and_get_the_least_norm(columns, dependent, scale):
    y = Y[: len(columns)]
    problem = gd.LeastSquares(columns, y, scale)
    assert problem.dependent == dependent
    assert_allclose(
        problem.exact_theta, np.linalg.lstsq(oracle.scaled(columns, scale)[0], y, 1e-10)[0], atol=1e-10
    )


def test_a_difference_of_two_timestamps_is_dependent():
    begin, length = 1.7e9 + 1000 * X[:, 0], X[:, 1]
    assert gd.LeastSquares(np.column_stack([begin, begin + length, length]), Y).dependent == (2,)


def test_without_an_intercept_a_column_of_ones_is_kept_as_it_is():
    problem = gd.LeastSquares(np.column_stack([np.ones(5), FIVE[0]]), FIVE[1], intercept=False)
    assert_allclose(problem.design(np.arange(5))[:, 0], 1)
    assert_allclose(values(problem.exact), [0, 0.4, 0.8])


def test_a_perfect_fit_never_costs_less_than_nothing():
    problem = gd.LeastSquares(X + 1e6, (X + 1e6) @ [1, 2, 3], "none")
    assert 0 <= problem.cost(problem.exact_theta) < 1e-15


def test_a_y_column_does_not_broadcast_and_pandas_is_accepted():
    expected = oracle.exact(X, Y)
    for data in ((X, Y[:, None]), (pd.DataFrame(X), pd.Series(Y)), (X.tolist(), pd.DataFrame(Y))):
        problem = gd.LeastSquares(*data)
        assert problem.y.shape == (40,)
        assert_allclose(values(problem.exact), expected)


def test_the_cost_grid_is_not_transposed():
    problem = gd.LeastSquares(X, Y, "none")
    across, down = np.linspace(-1, 5, 7), np.linspace(0, 4, 5)
    grid = problem.cost_grid((3, 1), across, down, [1, 9, 2, 9])
    assert_allclose(grid, [[np.mean((1 + X @ [b, 2, a] - Y) ** 2) / 2 for a in across] for b in down])


def test_the_normal_equation_is_in_the_users_units():
    gram, moment = gd.LeastSquares(*FIVE).normal_equation()
    assert (gram.tolist(), moment.tolist()) == ([[5, 15], [15, 55]], [14, 50])


@pytest.mark.parametrize(
    ("arguments", "settings", "code", "details"),
    [
        (([], []), {}, "no-rows", {}),
        (([1, 2], [1, 2, 3]), {}, "unequal-rows", {"x_rows": 2, "y_rows": 3}),
        (([1, np.nan], [1, 2]), {}, "not-finite", {"name": "X", "row": 1}),
        (([1, 2], [np.inf, 2]), {}, "not-finite", {"name": "y", "row": 0}),
        ((["a", "b"], [1, 2]), {}, "not-numeric", {"name": "X"}),
        (([[1], [2, 3]], [1, 2]), {}, "not-numeric", {"name": "X"}),
        ((X, X), {}, "bad-shape", {"name": "y", "shape": (40, 3)}),
        (([[1, 1e200], [2, 3e200]], [1, 2]), {}, "values-too-large", {"column": 1, "degree": 1}),
        (([[1, 1e30], [2, 3e30]], [1, 2]), {"degree": 20}, "values-too-large", {"column": 1, "degree": 20}),
        (([1, 2], [-1e308, 1e308]), {}, "values-too-large", {"column": None, "degree": 1}),
        (([1e-200, 2e-200], [1, 2]), {}, "values-too-small", {"column": 0, "degree": 1}),
        (([0, 0], [1, 2]), {"intercept": False}, "nothing-to-fit", {}),
        (FIVE, {"degree": 0}, "not-a-count", {"name": "degree", "value": 0, "least": 1}),
        (FIVE, {"degree": 100_000}, "too-many-features", {"features": 100_000, "most": 2000}),
    ],
)
def test_bad_data_is_refused_with_its_cause(arguments, settings, code, details):
    with pytest.raises(gd.InputError, match=code.replace("-", " ")) as refusal:
        gd.LeastSquares(*arguments, **settings)
    assert (refusal.value.code, refusal.value.details) == (code, details)
