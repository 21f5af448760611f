from dataclasses import dataclass

import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose

import gd_core as gd
from gd_core.rules import RMSProp, make_rule

X, Y = oracle.noisy_plane(300, 1)
PROBLEM = gd.LeastSquares(X, Y)


@dataclass(frozen=True)
class Clipped(gd.Plain):
    most: float = 0.1

    def update(self, state, gradient, rate, step):
        return super().update(state, np.clip(gradient, -self.most, self.most), rate, step)


class Clipping:
    def update(self, state, gradient, rate, step):
        return (state[0] - rate * np.clip(gradient, -0.1, 0.1),)


class MixedIn(Clipping, gd.Plain):
    pass


class Steered(gd.Plain):
    def direction(self, problem, theta, gradient):
        return np.clip(gradient, -0.1, 0.1)


@pytest.mark.parametrize("kind", [Clipped, MixedIn, Steered])
@pytest.mark.parametrize("batch_size", [300, 1])
def test_a_new_update_inherits_no_fast_path_and_no_limit(kind, batch_size):
    epochs = 3 * batch_size
    run = gd.fit(PROBLEM, kind(0.02), epochs, batch_size, order="file")
    design, theta = oracle.scaled(X)[0], np.zeros(2)
    for rows in np.tile(np.arange(300), epochs).reshape(-1, batch_size):
        theta -= 0.02 * np.clip((design[rows] @ theta - Y[rows]) @ design[rows] / batch_size, -0.1, 0.1)
    assert_allclose(run.theta, theta, rtol=1e-9)
    assert gd.rate_limit(PROBLEM, run.plan) is None


def test_a_subclass_that_moves_the_same_way_keeps_them():
    class Renamed(gd.Momentum):
        name = "heavy-ball"

    assert Renamed.linear
    assert Renamed(beta=0.5).limit(2) == 1.5


@pytest.mark.parametrize("rule", [gd.Plain(), gd.Momentum(beta=0.3), gd.Momentum(), gd.Newton()])
def test_the_limit_parts_converging_from_diverging(rule):
    problem = gd.LeastSquares(X, Y, ridge=100)
    plan = gd.fit(problem, rule).plan
    limit = gd.rate_limit(problem, plan)
    below, above = (gd.fit(problem, plan.with_rate(share * limit).rule, 2000).cost for share in (0.99, 1.01))
    assert below == pytest.approx(problem.best_cost)
    assert above > 1e10


def test_a_rule_is_made_from_the_settings_that_it_takes():
    assert make_rule("momentum", 0.1, beta=0.5) == gd.Momentum(0.1, beta=0.5)
    assert make_rule("rmsprop", beta=None) == RMSProp(beta=0.9)
    assert make_rule("plain", 0.1, beta=0.5) == gd.Plain(0.1)


@pytest.mark.parametrize("kind", [gd.Momentum, gd.Adam, RMSProp])
@pytest.mark.parametrize("beta", [1, 1.5, -0.1, np.nan, "high"])
def test_a_bad_beta_is_refused(kind, beta):
    with pytest.raises(gd.InputError, match="not a share: name='beta'"):
        kind(0.1, beta=beta)
