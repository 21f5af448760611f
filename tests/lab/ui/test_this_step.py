"""The words and tables of This step."""

import numpy as np
import pytest

from descent_lab.experiment import Pipeline
from descent_lab.reading import table_from_columns
from descent_lab.settings import Settings
from descent_lab.teaching.samples import SAMPLES
from descent_lab.wording import arithmetic
from descent_lab.wording.formula import formulas


def five_points(**settings):
    given = Settings(learning_rate=0.1, epochs=2, scale="none", order="file", start=(1, 2), **settings)
    return Pipeline().run(SAMPLES["five-points"].load(), given)


def columns_of(grid):
    return {heading: cells for heading, *cells in zip(*grid, strict=True)}


def numbers_by_name(lines):
    return {name: np.array([float(cell.replace(",", "")) for cell in cells]) for name, *cells in lines[1:]}


@pytest.mark.parametrize("update", ["simultaneous", "sequential"])
@pytest.mark.parametrize(("cost", "factor"), [("half-mean", 1 / 7), ("sum", 2)])
def test_a_step_checks_out_with_a_calculator(update, cost, factor):
    settings = Settings(learning_rate=0.01, epochs=3, batch_size=7, rule="momentum", update=update, cost=cost)
    experiment = Pipeline().run(SAMPLES["outlier"].load(), settings)
    step = experiment.run.step(5)
    rows = numbers_by_name(list(zip(*arithmetic.rows_table(experiment, step), strict=True)))
    sums = numbers_by_name(arithmetic.update_table(experiment, step))
    close = {"rel": 1e-5, "abs": 1e-4}
    assert rows["ŷ"] == pytest.approx(sums["θ before"][0] + sums["θ before"][1] * rows["z1"], **close)
    assert rows["e = ŷ − y"] == pytest.approx(rows["ŷ"] - rows["y"], **close)
    errors = rows["e = ŷ − y"] + (sums["change"][0] if update == "sequential" else 0)
    assert rows["e·z1"] == pytest.approx(errors * rows["z1"], **close)
    assert sums["Σ e·z"] == pytest.approx([rows["e = ŷ − y"].sum(), rows["e·z1"].sum()], **close)
    assert sums["gradient g"] == pytest.approx(factor * sums["Σ e·z"], **close)
    assert sums["v after"] == pytest.approx(0.9 * sums["v before"] + sums["gradient g"], **close)
    assert sums["θ after"] == pytest.approx(sums["θ before"] - 0.01 * sums["v after"], **close)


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
    experiment = five_points(holdout=2, seed=3)
    table = columns_of(arithmetic.rows_table(experiment, experiment.run.step(1)))
    assert (table["line"], table["x1"]) == (["2", "4", "6"], ["1", "4", "5"])


def test_a_mean_that_is_only_rounding_is_not_shown():
    x = np.linspace(-1, 1, 30)
    experiment = Pipeline().run(table_from_columns({"x": x, "y": x**2}), Settings(degree=3, epochs=1))
    assert arithmetic.legend(experiment, experiment.run.step(1))[2].startswith("z3 = x³ / ")


def test_step_0_is_the_start_and_the_first_epoch_is_epoch_1():
    experiment = five_points(batch_size=1)
    assert "θ = (1, 2), and the cost is 10.5" in arithmetic.start_summary(experiment)
    epochs = [arithmetic.summary(experiment, experiment.run.step(number)) for number in (5, 6)]
    assert epochs[0].startswith("Step 5 is in epoch 1.")
    assert epochs[1].startswith("Step 6 is in epoch 2.")
