"""The verdict's sentences are true, and quote the numbers that the tables do."""

import numpy as np
import pytest

from descent_lab.experiment import Pipeline
from descent_lab.messages import speaking
from descent_lab.settings import Settings
from descent_lab.teaching.samples import SAMPLES
from descent_lab.wording import findings, race, verdict


def experiment_of(sample="age-height", **changes):
    return Pipeline().run(SAMPLES[sample].load(), SAMPLES[sample].settings.changed(changes))


def cells(grid):
    return {row[0]: dict(zip(grid[0][1:], row[1:], strict=True)) for row in grid[1:]}


def test_the_headline_and_the_race_table_quote_the_step_of_convergence():
    # On a round bowl the error shrinks by 1 − α each step.
    experiment = experiment_of(learning_rate=0.1, epochs=5000)
    exact, y = experiment.problem.exact.predict(experiment.dataset.X), experiment.dataset.y
    step = int(np.ceil(np.log(1e-4 * y.std() / np.sqrt(np.mean(exact**2))) / np.log(0.9)))
    assert verdict.verdict(experiment).startswith(f"Converged after {step} steps.")
    assert cells(race.race_table({"one": experiment}))["one"]["Steps to converge"] == str(step)


@pytest.mark.parametrize(
    ("changes", "near"),
    [
        ({"learning_rate": 2}, False),
        ({"learning_rate": 0.5, "batch_size": 1}, False),
        ({"batch_size": 1}, True),
    ],
)
def test_a_run_is_called_near_the_minimum_only_if_it_is(changes, near):
    run = experiment_of(**changes).run
    assert run.status == "hovering"
    assert (run.cost < 1.05 * run.problem.best_cost) == near
    assert ("near the minimum" in verdict.outcome(run)) == near


def test_a_rate_at_the_limit_is_not_said_to_overshoot_by_more_each_time():
    experiment = experiment_of(learning_rate=2)
    assert verdict.verdict(experiment).endswith("height = 0 + 0 × age")
    assert "exactly this data's limit" in findings.explain(experiment.findings[0], experiment)


@pytest.mark.parametrize("changes", [{}, {"holdout": None, "degree": 20, "rule": "newton"}])
def test_an_overfit_is_no_plain_success_until_it_is_fixed(changes):
    experiment = experiment_of("wave", **changes)
    assert (experiment.run.status, verdict.mood(experiment)) == ("converged", "caution")
    assert "But it overfits." in verdict.verdict(experiment)
    remedies = findings.remedies(experiment.findings[0], experiment)
    assert remedies
    for _label, fix in remedies:
        assert verdict.mood(experiment_of("wave", **changes | fix)) == "converged"


def test_a_label_names_a_second_change():
    experiment = experiment_of("course-exercise", learning_rate=0.08, epochs=100)
    label, changes = findings.remedies(experiment.findings[0], experiment)[0]
    assert (label, changes["epochs"]) == ("Lower the rate to 0.035, with automatic epochs", None)


def test_a_typed_rate_is_kept_if_it_can_be_and_else_the_label_says_so():
    experiment = experiment_of(learning_rate=0.5, batch_size=1)
    (decay, kept), (batch, _cleared) = findings.remedies(experiment.findings[0], experiment)
    assert (decay, "learning_rate" in kept) == ("Let the rate decay", False)
    assert batch == "Use a larger batch, with an automatic rate"


def test_a_racers_name_shows_every_way_in_which_its_model_differs():
    racers = [experiment_of("wave", degree=1), experiment_of("wave", ridge=0.03)]
    assert list(race.named(racers)) == ["1. degree 1 · λ = 0", "2. degree 9 · λ = 0.03"]


def test_a_level_stands_in_brackets_in_the_equation():
    assert verdict.verdict(experiment_of("tips", features=["smoker"])).endswith("× (smoker = Yes)")


def test_the_result_table_of_the_five_points():
    # s² = 2.4 / 3, Σ(x − 3)² = 10 and t(0.975, 3) = 3.18245.
    table = cells(verdict.result_table(Pipeline().run(SAMPLES["five-points"].load(), Settings())))
    assert table["x"] == {
        "Descent": "0.8000",
        "θ, scaled": "1.1314",
        "Exact": "0.8000",
        "Standard error": "0.2828",
        "95% interval": "-0.1001 to 1.7001",
    }


def test_the_result_table_with_a_penalty_and_held_out_rows():
    # Trained on (1, 1), (2, 3), (4, 3): slope (8/3) / (14/3 + 2) = 0.4, intercept 1.4. Errors 0.6 and −1.6.
    settings = Settings(scale="none", ridge=2, holdout=2, holdout_from="end")
    table = cells(verdict.result_table(Pipeline().run(SAMPLES["five-points"].load(), settings)))
    assert table["x"] == {"Descent": "0.4000", "Exact": "0.4000"}
    assert table["held-out cost"]["Exact"] == "0.7300"
    assert table["held-out R²"]["Exact"] == "0.3511"


@pytest.mark.parametrize("key", SAMPLES)
def test_a_samples_columns_go_into_chinese_and_back(key):
    sample = SAMPLES[key]
    english = Pipeline().dataset(sample.load(), sample.preset)
    stored = Settings(target=english.target, features=english.columns)
    with speaking("zh"):
        settings = sample.localised(stored)
        chinese = Pipeline().dataset(sample.load(), settings)
    assert chinese.target == sample.names_in("zh").get(english.target, english.target)
    assert np.array_equal(chinese.X, english.X)
    assert sample.in_english(settings) == sample.localised(settings) == stored
