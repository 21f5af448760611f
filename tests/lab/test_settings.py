import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gd_core as gd
from descent_lab.experiment import Pipeline
from descent_lab.messages import Refusal
from descent_lab.reading import table_from_columns
from descent_lab.settings import DEFAULTS, SETTINGS, Settings


@pytest.mark.parametrize(
    ("name", "given", "held"),
    [
        ("scale", gd.Scale.MINMAX, "minmax"),
        ("schedule", gd.Schedule.INVERSE_TIME, "inverse-time"),
        ("rule", " Adam ", "adam"),
        ("learning_rate", np.float32(0.1), 0.1),
        ("learning_rate", 1, 1.0),
        ("epochs", 1e3, 1000),
        ("epochs", "1,500", 1500),
        ("epochs", np.int64(7), 7),
        ("intercept", np.False_, False),
        ("start", np.array([[1], [2]]), (1.0, 2.0)),
        ("features", pd.Index([" a", 'b, "c"']), (" a", 'b, "c"')),
        ("features", "a, b", ("a", "b")),
        ("features", [], ()),
        ("target", 3, "3"),
        ("degree", None, 1),
        ("ridge", "", 0.0),
        ("holdout", "7%", 0.07),
        ("holdout", 10.0, 10),
        ("holdout", 0, None),
    ],
)
def test_text_and_values_become_the_settings_own_type(name, given, held):
    made = Settings(**{name: given})
    assert (getattr(made, name), type(getattr(made, name))) == (held, type(held))
    assert DEFAULTS.changed({name: given}) == DEFAULTS.changed(made.as_text()) == made


@pytest.mark.parametrize(
    ("name", "given", "cause"),
    [
        ("ridge", -1, "from 0 up"),
        ("ridge", np.inf, "from 0 up"),
        ("beta", 1, "below 1"),
        ("learning_rate", "0,05", "a point for decimals"),
        ("ridge", "1,000", "has a comma"),
        ("holdout", 2.5, "neither a count"),
        ("holdout", "100%", "neither a count"),
        ("holdout", "0,200", "neither a count"),
        ("holdout", "nan", "neither a count"),
        ("epochs", True, "whole number"),
        ("learning_rate", [0.1, 0.2], "above 0"),
        ("rule", gd.Plain(0.1), "Choose from plain"),
        ("alpha", 0.1, "no setting “alpha”"),
    ],
)
def test_a_bad_value_is_refused_by_name(name, given, cause):
    with pytest.raises(Refusal, match=cause):
        DEFAULTS.changed({name: given})


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(
    st.sampled_from(list(SETTINGS)),
    st.recursive(
        st.none() | st.booleans() | st.integers(-2, 30) | st.floats() | st.text(max_size=4), st.lists
    ),
)
def test_whatever_is_accepted_reads_back_from_its_text(name, given):
    try:
        made = DEFAULTS.changed({name: given})
    except Refusal:
        return
    assert DEFAULTS.changed(made.as_text()) == made


def test_ridge_and_held_out_rows_reach_the_run(table_file):
    X, y, _path = table_file
    table = table_from_columns({"a": X[:, 0], "b": X[:, 1], "y": y})
    chosen = Settings(scale="none", ridge=2, holdout=5, holdout_from="end", rule="momentum", beta=0.5)
    run = Pipeline().run(table, chosen).run
    rows = np.column_stack([np.ones(18), X[:18]])
    assert run.theta == pytest.approx(
        np.linalg.solve(rows.T @ rows + np.diag([0, 2, 2]), rows.T @ y[:18]), 1e-4
    )
    assert run.plan.rule.beta == 0.5
    with pytest.raises(Refusal, match="rows"):
        Pipeline().run(table, Settings(holdout=22))


def test_racers_keep_their_own_problems_and_share_equal_ones():
    table, pipeline = table_from_columns({"x": np.arange(9), "y": np.arange(9) ** 2}), Pipeline()
    racers = [Settings(degree=2), Settings(degree=3, ridge=1), Settings(degree=2, rule="newton")]
    first, second = (
        [pipeline.run(table, racer, stage=f"racer {place}") for place, racer in enumerate(racers)]
        for _rerun in range(2)
    )
    assert first == second
    assert first[0].problem is first[2].problem
