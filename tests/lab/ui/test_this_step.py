"""The words and tables of This step, checked by hand on the five points."""

from descent_lab.experiment import Pipeline
from descent_lab.settings import Settings
from descent_lab.teaching.samples import SAMPLES
from descent_lab.wording import arithmetic
from descent_lab.wording.formula import formulas


def five_points(**settings):
    given = Settings(learning_rate=0.1, epochs=2, scale="none", order="file", start=(1, 2), **settings)
    return Pipeline().run(SAMPLES["five-points"].load(), given)


def columns_of(grid):
    return {heading: cells for heading, *cells in zip(*grid, strict=True)}


def test_the_penalty_has_its_own_column_and_term():
    experiment = five_points(ridge=10, batch_size=2)
    table = {name: cells for name, *cells in arithmetic.update_table(experiment, experiment.run.step(1))}
    # The first two rows, (1, 1) and (2, 3), both have the error 2.
    assert table["Σ e·x"] == ["4", "6"]
    assert table["(m/n)·λθ"] == ["0", "8"]
    assert table["gradient g"] == ["2", "7"]
    assert table["θ after"] == ["0.8", "1.3"]
    assert r"\frac{m}{n} \lambda \theta_j" in formulas(experiment)[3]


def test_rows_keep_their_lines_when_some_are_held_out():
    experiment = five_points(holdout=2)
    table = columns_of(arithmetic.rows_table(experiment, experiment.run.step(1)))
    assert (table["line"], table["x1"]) == (["2", "3", "6"], ["1", "2", "5"])


def test_step_0_is_the_start_and_the_first_epoch_is_epoch_1():
    experiment = five_points(batch_size=1)
    assert "θ = (1, 2), and the cost is 10.5" in arithmetic.start_summary(experiment)
    epochs = [arithmetic.summary(experiment, experiment.run.step(number)) for number in (5, 6)]
    assert epochs[0].startswith("Step 5 is in epoch 1.")
    assert epochs[1].startswith("Step 6 is in epoch 2.")
