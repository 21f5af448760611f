"""Standard errors, and fits whose coefficients cancel."""

import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import gd_core as gd
from gd_core.problem.student import t_quantile

X, Y = oracle.noisy_plane(12, 2)
YEARS = np.arange(2010.0, 2024)
SALES = np.array([6.72, 5.65, 5.08, 4.99, 4.46, 5.67, 6.9, 9.53, 13.54, 18.01, 25.12, 33.15, 43.48, 56.09])


@pytest.mark.parametrize("freedom", [1, 2, 3, 9, 34, 58, 59, 200, 10_000, 5_000_000])
def test_the_t_quantile(freedom):
    assert t_quantile(0.95, freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-12)


@pytest.mark.parametrize("scale", gd.Scale)
@pytest.mark.parametrize("intercept", [True, False])
def test_standard_errors_and_intervals_are_the_textbooks(scale, intercept):
    problem = gd.LeastSquares(X, Y, scale, intercept, "sum", degree=2)
    design = oracle.scaled(X, "none", intercept, 2)[0]
    solution, (error_sum,), *_ = np.linalg.lstsq(design, Y)
    freedom = 12 - len(solution)
    errors = np.sqrt(error_sum / freedom * np.linalg.inv(design.T @ design).diagonal())
    assert_allclose(problem.standard_errors, [0] * (not intercept) + list(errors), rtol=1e-9)
    assert_allclose(
        problem.intervals[-len(errors) :].T, stats.t.interval(0.95, freedom, solution, errors), 1e-8
    )


@pytest.mark.parametrize(
    "problem",
    [gd.LeastSquares(X, Y, ridge=1), gd.LeastSquares(X[:3], Y[:3]), gd.LeastSquares(X[:, [0, 0]], Y)],
)
def test_no_standard_errors_with_a_penalty_too_few_rows_or_dependent_columns(problem):
    assert problem.standard_errors is problem.intervals is None


@pytest.mark.parametrize("scale", gd.Scale)
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("x", "degree"), [(YEARS, 4), (YEARS, 7), (YEARS, 10), (1.7e9 + 60 * YEARS, 3)])
def test_predictions_and_scores_do_not_go_through_coefficients_that_cancel(x, degree, intercept, scale):
    problem = gd.LeastSquares(x, SALES, scale, intercept, degree=degree)
    expected = oracle.exact_predictions(x, SALES, intercept, degree)
    best = np.mean((expected - SALES) ** 2) / 2
    newton = gd.fit(problem, "newton")
    assert (newton.status, newton.last_step, problem.cancels) == ("converged", 1, True)
    for model in (problem.exact, newton.model):
        assert_allclose(model.predict(x), expected, rtol=1e-8)
        assert problem.score(model).cost == pytest.approx(best, rel=1e-8)
    assert_allclose(newton.costs, [np.mean(SALES**2) / 2, best], rtol=1e-8)

    damped = gd.fit(problem, gd.Newton(0.3), 20)
    assert_allclose(problem.predict(damped.thetas, x), np.outer(1 - 0.7**damped.steps, expected), rtol=1e-8)


@pytest.mark.parametrize("scale", gd.Scale)
def test_newton_passes_through_every_point_when_there_are_more_powers_than_rows(scale):
    run = gd.fit(gd.LeastSquares(YEARS[:6], SALES[:6], scale, degree=8), "newton")
    assert (run.status, run.last_step) == ("converged", 1)
    assert_allclose(run.model.predict(YEARS[:6]), SALES[:6], rtol=1e-7)


def test_plain_descent_on_such_a_problem_is_still_the_loops():
    run = gd.fit(gd.LeastSquares(YEARS, SALES, degree=7), gd.Plain(0.1), 50)
    assert_allclose(run.costs, oracle.descend(YEARS, SALES, 0.1, 50, degree=7).costs, rtol=1e-9)


def test_a_column_theta_is_one_theta():
    problem, theta = gd.LeastSquares(X, Y), np.array([1.0, 2, 3])
    assert problem.cost(theta[:, None]) == problem.cost(theta)
    assert problem.gradient(theta[:, None]).tolist() == problem.gradient(theta)[:, None].tolist()
    with pytest.raises(gd.InputError, match="bad shape"):
        problem.cost([1, 2])
