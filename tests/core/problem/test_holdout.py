import tracemalloc

import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gd_core as gd

X, Y = oracle.noisy_plane(40, 2)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("source", ["end", "random"])
def test_held_out_rows_take_no_part_and_are_scored_without_the_penalty(source, intercept):
    shape = {"intercept": intercept, "cost": "mean", "degree": 2, "ridge": 3}
    problem = gd.LeastSquares(X, Y, holdout=0.25, holdout_from=source, seed=4, **shape)
    kept, held = problem.training_rows, problem.held_out.rows
    assert (len(held), sorted([*kept, *held])) == (10, list(range(40)))
    assert (held.tolist() == list(range(30, 40))) == (source == "end")

    run = gd.fit(problem, gd.Plain(0.01), 5, batch_size=7)
    naive = oracle.descend(X[kept], Y[kept], 0.01, 5, batch_size=7, **shape)
    assert_allclose(run.thetas, naive.thetas, rtol=1e-9)

    _, centre, spread = oracle.scaled(X[kept], intercept=intercept, degree=2)
    slopes = naive.thetas[:, int(intercept) :] @ ((oracle.expanded(X[held], 2) - centre) / spread).T
    costs = np.mean((intercept * naive.thetas[:, :1] + slopes - Y[held]) ** 2, axis=1)
    assert_allclose(run.held_out_costs, costs, rtol=1e-9)
    assert_allclose(run.history.held_out_costs, costs[5::5], rtol=1e-9)
    assert run.early_stop_step == costs.argmin()
    score = problem.held_out.score(run.model)
    assert_allclose([score.cost, score.r2], [costs[-1], 1 - costs[-1] / Y[held].var()], rtol=1e-9)


def test_the_random_rows_are_those_that_stored_links_rely_on():
    def held(count, seed=0):
        return gd.LeastSquares(X[:10], Y[:10], holdout=count, seed=seed).held_out.rows.tolist()

    assert (held(2), held(3), held(3, seed=1)) == ([6, 7], [4, 6, 7], [1, 3, 7])


def test_the_random_rows_are_not_the_smallest_of_data_generated_from_the_same_seed():
    x = np.random.default_rng(0).uniform(0, 1, 400)
    assert 0.4 < gd.LeastSquares(x, x, holdout=100).held_out.X.mean() < 0.6


@pytest.mark.parametrize("holdout", [None, 0])
def test_none_held_out(holdout):
    problem = gd.LeastSquares(X, Y, holdout=holdout)
    assert_array_equal(problem.training_rows, np.arange(40))
    assert problem.held_out is gd.fit(problem).early_stop_step is None


@pytest.mark.parametrize(("holdout", "count"), [(0.001, 1), (0.26, 10), (0.27, 11), (1, 1), (38.0, 38)])
def test_a_share_is_the_nearest_count(holdout, count):
    assert gd.LeastSquares(X, Y, holdout=holdout).rows == 40 - count


@pytest.mark.parametrize(
    ("holdout", "code"),
    [
        *((value, "bad-holdout") for value in (-1, 2.5, np.nan, np.inf, "few")),
        *((value, "holdout-too-large") for value in (39, 0.99, 1e30)),
    ],
)
def test_a_bad_holdout_is_refused(holdout, code):
    with pytest.raises(gd.InputError) as refusal:
        gd.LeastSquares(X, Y, holdout=holdout)
    assert refusal.value.code == code


def test_a_gap_in_a_held_out_row_is_named_by_the_callers_row():
    with pytest.raises(gd.InputError) as refusal:
        gd.LeastSquares(X, np.append(Y[:-1], np.nan), holdout=5, holdout_from="end")
    assert refusal.value.details == {"name": "y", "row": 39}


def test_a_table_stored_by_columns_is_not_copied_for_each_block():
    by_rows, y = oracle.noisy_plane(50_000, 30)
    by_columns = np.asfortranarray(by_rows)
    tracemalloc.start()
    problem = gd.LeastSquares(by_columns, y, holdout=0.2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < by_columns.nbytes / 2
    assert_array_equal(problem.exact_theta, gd.LeastSquares(by_rows, y, holdout=0.2).exact_theta)
