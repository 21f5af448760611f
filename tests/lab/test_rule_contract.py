"""What every rule owes: the naive loop's numbers, by every path, in its script and in its formula."""

import re
import runpy

import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gd_core as gd
from descent_lab.experiment import Pipeline
from descent_lab.exports.script import numpy_script
from descent_lab.reading import table_from_columns
from descent_lab.settings import SETTINGS, Settings

SMALL, LARGE = oracle.noisy_plane(23, 2), oracle.noisy_plane(701, 2)
METHODS = {
    "batch": (SMALL, {"epochs": 40}),
    "batch with ridge": (SMALL, {"epochs": 40, "ridge": 3, "cost": "sum", "schedule": "inverse-time"}),
    "sequential": (SMALL, {"epochs": 8, "update": "sequential", "ridge": 3, "batch_size": 5}),
    "a short last batch": (SMALL, {"epochs": 8, "batch_size": 5, "ridge": 3, "cost": "half-sum"}),
    "file order": (SMALL, {"epochs": 60, "batch_size": 1, "order": "file", "ridge": 3, "intercept": False}),
    "many rows": (LARGE, {"epochs": 2, "batch_size": 1, "schedule": "step-decay", "half_life": 1}),
    "many rows with ridge": (LARGE, {"epochs": 2, "batch_size": 2, "ridge": 30, "seed": 7}),
}
CASES = [
    pytest.param(name, data, method, id=f"{name}, {title}")
    for name, rule in gd.RULES.items()
    for title, (data, method) in METHODS.items()
    if not (rule.uses_curvature and "batch_size" in method)
]


def by_formula(rule, step):
    """θ after a step, from reading the rule's LaTeX as arithmetic."""
    values = {"theta": step.before, "alpha": step.rate, "g": step.gradient, "t": step.number}
    values |= {letter: step.state_before[name] for name, letter in rule.memory.items()}
    values |= {"direction": step.direction, "sqrt": np.sqrt}
    for line in rule.latex():
        line = line.replace("H^{+} g", "direction").replace("10^{-8}", "1e-8").replace(r"\,", "*")
        line = re.sub(r"\\sqrt\{(.*?)\}", r"sqrt(\1)", line)
        line = re.sub(r"\\frac\{(.*?)\}\{(.*?)\}", r"(\1) / (\2)", line)
        exec(line.replace(r"\leftarrow", "=").replace("\\", "").replace("^", "**"), values)
    return values["theta"]


@pytest.mark.parametrize(("name", "data", "method"), CASES)
def test_every_rule_keeps_the_contract(name, data, method, tmp_path):
    X, y = data
    start = (1.0, -2.0, 0.5)[not method.get("intercept", True) :]
    method = method | {"rule": name, "start": start} | ({"beta": 0.7} if "ridge" in method else {})
    table = table_from_columns({"a": X[:, 0], "b": X[:, 1], "y": y})
    experiment = Pipeline().run(table, Settings(learning_rate=0.005, **method))
    run, naive = experiment.run, oracle.descend(X, y, 0.005, **method)

    assert_allclose(run.thetas, naive.thetas[run.steps], rtol=1e-9, atol=1e-12)
    assert_allclose(run.costs, naive.costs[run.steps], rtol=1e-9)
    assert_allclose([run.model.intercept, *run.model.coefficients], naive.model, rtol=1e-9)
    assert_allclose(run.history.thetas, naive.thetas[:: run.steps_per_epoch][1:], rtol=1e-9)
    assert_allclose(run.history.error_sums, naive.error_sums, rtol=1e-9)
    assert_array_equal(gd.fit(run.problem, **vars(run.plan)).thetas, run.thetas)

    for number in (1, run.last_step):
        step = run.step(number)
        assert_allclose(step.gradient, naive.gradients[number - 1], rtol=1e-8)
        assert_allclose(by_formula(run.plan.rule, step), naive.thetas[number], rtol=1e-9)
        assert_array_equal(run.batch_rows(number), naive.batches[number - 1])

    (tmp_path / "run.py").write_bytes(numpy_script({"": experiment}))
    result = runpy.run_path(str(tmp_path / "run.py"))["descend"](X, y)
    assert_allclose([result["intercept"], *result["coefficients"]], naive.model, rtol=1e-9)
    assert_allclose(result["cost"], naive.costs[-1], rtol=1e-9)


def test_every_rule_has_its_words():
    assert set(SETTINGS["rule"].choices) == set(gd.RULES)
