import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge

import gd_core as gd

X, Y = oracle.noisy_plane(40, 3)


def values(model):
    return np.append(model.intercept, model.coefficients)


@pytest.mark.parametrize("scale", gd.Scale)
@pytest.mark.parametrize("intercept", [True, False])
def test_the_penalty_is_in_the_cost_the_gradient_and_the_solution(scale, intercept):
    problem = gd.LeastSquares(X, Y, scale, intercept, degree=2, ridge=7)
    design, _, spread = oracle.scaled(X, scale, intercept, 2)
    theta = np.linspace(-1, 2, problem.size)
    errors, slopes = design @ theta - Y, theta * (np.arange(problem.size) >= intercept)
    assert_allclose(problem.cost(theta), (errors @ errors + 7 * slopes @ slopes) / 80, rtol=1e-12)
    assert_allclose(problem.gradient(theta), (errors @ design + 7 * slopes) / 40, rtol=1e-10)
    assert_allclose(problem.unpenalised.cost(theta), errors @ errors / 80, rtol=1e-12)
    assert_allclose(values(problem.exact), oracle.exact(X, Y, intercept, 2, 7 * spread**2), rtol=1e-10)

    score = problem.score(problem.model(theta))
    assert_allclose([score.cost, score.penalty], [problem.cost(theta), 7 * slopes @ slopes / 80], rtol=1e-10)
    assert_allclose(score.rmse, np.mean(errors**2) ** 0.5)
    assert problem.score(problem.exact).cost == pytest.approx(problem.best_cost)


def test_lambda_is_scikit_learns_alpha():
    problem, ridges = gd.LeastSquares(X, Y, "none"), [0, 1e-3, 5, 1e6]
    theirs = [Ridge(alpha=ridge).fit(X, Y) for ridge in ridges]
    assert_allclose(problem.ridge_path(ridges), [[fit.intercept_, *fit.coef_] for fit in theirs], rtol=1e-9)
    assert_array_equal(problem.with_ridge(5).exact_theta, gd.LeastSquares(X, Y, "none", ridge=5).exact_theta)
    assert problem.ridge == 0


@pytest.mark.parametrize("columns", [X[:2], np.column_stack([X, X[:, 0]])])
def test_a_penalty_settles_dependent_columns(columns):
    y = Y[: len(columns)]
    problem = gd.LeastSquares(columns, y, "none", ridge=1e-6)
    assert_allclose(
        values(problem.exact), oracle.exact(columns, y, penalties=[1e-6] * columns.shape[1]), 1e-9
    )
    assert_allclose(gd.fit(problem, "newton", start=np.ones(problem.size)).theta, problem.exact_theta)


@pytest.mark.parametrize("ridge", [1e-12, 1, 1e12, 1e100])
@pytest.mark.parametrize("scale", ["standard", "none"])
def test_a_penalised_polynomial_in_years_keeps_its_digits(scale, ridge):
    x = np.arange(2010.0, 2024)
    y = np.exp((x - 2010) / 4) + np.sin(x)
    problem = gd.LeastSquares(x, y, scale, degree=7, ridge=ridge)
    expected = oracle.exact_predictions(x, y, degree=7, penalties=ridge * problem.scaling.spread**2)
    assert_allclose(problem.exact.predict(x), expected, rtol=1e-7)


@pytest.mark.parametrize("ridge", [-1, np.nan, np.inf, "some"])
def test_a_bad_penalty_is_refused(ridge):
    with pytest.raises(gd.InputError, match="bad ridge"):
        gd.LeastSquares(X, Y, ridge=ridge)
