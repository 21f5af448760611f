"""Every fix that is offered works when it is applied as an interface applies it: by `fit`, afresh."""

from pathlib import Path

import numpy as np
import pytest

import gd_core as gd
from gd_core.rules import make_rule

SAMPLES = Path(__file__).parents[3] / "sample_data"
RUNS = Path(__file__).parent / "runs"
POSING = ("scale", "cost", "intercept", "degree", "ridge", "holdout")


def run_with(X, y, rule="plain", learning_rate=None, beta=None, drop_features=(), **settings):
    posed = {name: settings.pop(name) for name in POSING if name in settings}
    problem = gd.LeastSquares(np.delete(np.reshape(X, (len(y), -1)), drop_features, axis=1), y, **posed)
    return gd.fit(problem, make_rule(rule, learning_rate, beta=beta), **settings)


def arrives(run):
    near = run.steps_per_epoch > 1 and run.cost <= 1.05 * run.problem.best_cost
    return run.status == "converged" or (near and run.status != "diverged")


def random_case(seed):
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    rows, width = pick(5, 12, 40, 150), pick(1, 1, 2, 4)
    X = rng.normal(pick(0, 3), 1, (rows, width)) * 10.0 ** rng.integers(-1, 2, width)
    y = X @ rng.normal(size=width) + 3 + pick(0.1, 1) * rng.normal(size=rows)
    rule = pick("plain", "plain", *gd.RULES)
    settings = {
        "rule": rule,
        "scale": pick("standard", "standard", "minmax", "none"),
        "cost": pick("half-mean", "half-mean", "mean", "sum"),
        "ridge": pick(0, 0, 0, 3),
        "degree": pick(1, 1, 1, 3),
        "beta": pick(None, None, 0.5),
        "learning_rate": float(f"{10 ** rng.uniform(-4, 1):.2g}"),
        "epochs": pick(0, 1, 30, 400),
        "schedule": pick(None, None, None, "step-decay", "inverse-time"),
    }
    if rule != "newton":
        settings["batch_size"] = pick(None, None, 1, 7)
        settings["order"] = pick(None, "shuffle", "file")
        settings["update"] = pick("simultaneous", "simultaneous", "simultaneous", "sequential")
    settings.pop(pick("epochs", "learning_rate", "beta", "beta", "beta", "beta"))
    return X, y, settings


def assert_fixes_work(X, y, settings):
    run = run_with(X, y, **settings)
    findings = gd.diagnose(run)
    fixes = [fix for finding in findings for fix in finding.fixes]
    assert findings or run.status != "unfinished"
    assert fixes or arrives(run)
    for fix in fixes:
        assert arrives(run_with(X, y, **settings | fix.changes)), fix
    return findings


@pytest.mark.parametrize("seed", range(40))
def test_whatever_goes_wrong_every_fix_on_offer_arrives(seed):
    assert_fixes_work(*random_case(seed))


def table(path):
    rows = np.loadtxt(path, delimiter=",", skiprows=1)
    return rows[:, :-1], rows[:, -1]


AGES = np.loadtxt(SAMPLES / "age_x.dat"), np.loadtxt(SAMPLES / "height_y.dat")
FIVE = table(SAMPLES / "five_points.csv")
ROW_BY_ROW = {"scale": "none", "epochs": 500, "batch_size": 1, "order": "file"}
CREEPING = {"scale": "minmax", "cost": "mean", "rule": "momentum", "order": "file", "update": "sequential"}


@pytest.mark.parametrize(
    ("data", "settings", "cause", "remedy"),
    [
        (AGES, {"scale": "none", "learning_rate": 0.08, "epochs": 1500}, "rate-too-large", "lower-rate"),
        (AGES, {"scale": "none", "learning_rate": 0.08, "epochs": 100}, "rate-too-large", "lower-rate"),
        (AGES, {"learning_rate": 2}, "rate-too-large", "lower-rate"),
        (AGES, {"learning_rate": 0.1, "batch_size": 1}, "noise-floor", "decay"),
        (FIVE, ROW_BY_ROW | {"learning_rate": 0.5}, "rate-too-large", "lower-rate"),
        (FIVE, ROW_BY_ROW | {"learning_rate": 0.001}, "too-few-epochs", "more-epochs"),
        (
            table(SAMPLES / "houses.csv"),
            {"learning_rate": 0.01, "schedule": "step-decay", "epochs": 400},
            "decayed-too-soon",
            "constant-rate",
        ),
        (
            table(RUNS / "epochs-creep.csv"),
            CREEPING | {"learning_rate": 0.014, "batch_size": 7, "epochs": 1},
            "too-few-epochs",
            "more-epochs",
        ),
        (
            table(RUNS / "adam-sequential.csv"),
            {"scale": "none", "rule": "adam", "update": "sequential"},
            "narrow-valley",
            "scale",
        ),
    ],
)
def test_runs_that_once_got_a_fix_that_failed(data, settings, cause, remedy):
    first = assert_fixes_work(*data, settings)[0]
    assert (first.cause, first.fixes[0].kind) == (cause, remedy)


def test_the_given_epochs_are_kept_where_a_rate_alone_will_do():
    run = run_with(*AGES, scale="none", learning_rate=0.08, epochs=1500)
    assert gd.diagnose(run)[0].fixes[0].changes.keys() == {"learning_rate"}


def test_a_fix_that_is_too_costly_to_try_is_not_offered():
    X = np.random.default_rng(0).normal(size=(60_000, 2))
    run = run_with(X, X @ [1, 2] + X[::-1, 0], "rmsprop", 1e300, epochs=1, batch_size=1)
    (finding,) = gd.diagnose(run)
    assert [fix.kind for fix in finding.fixes] == ["larger-batch"]
