import csv
import io
import re

import pytest

from descent_lab.experiment import Pipeline
from descent_lab.exports.history import history_csv
from descent_lab.reading import table_from_columns
from descent_lab.settings import Settings


def experiment_on(name="x", **settings):
    table = table_from_columns({name: [1.0, 2, 4, 3, 5], "y": [1.0, 3, 3, 2, 5]})
    return Pipeline().run(table, Settings(learning_rate=0.01, epochs=2, scale="none", **settings))


def rows_of(runs):
    return list(csv.DictReader(io.StringIO(history_csv(runs).decode("utf-8-sig"))))


def test_a_batch_history_has_the_held_out_cost_and_no_running_error_sum():
    first = rows_of({"": experiment_on(holdout=1, holdout_from="end")})[0]
    intercept, slope = 0.01 * 9 / 4, 0.01 * 25 / 4
    assert list(first) == ["epoch", "intercept", "coefficient of x", "cost", "held-out cost", "epochs done"]
    assert (first["epoch"], first["epochs done"]) == ("0", "1")
    assert float(first["held-out cost"]) == pytest.approx((intercept + 5 * slope - 5) ** 2 / 2)


def test_racers_that_differ_in_their_columns_keep_them_apart():
    rows = rows_of({"line": experiment_on(batch_size=1), "curve": experiment_on(degree=2)})
    assert [bool(row["coefficient of x²"]) for row in rows] == [False, False, True, True]
    assert [bool(row["running error sum"]) for row in rows] == [True, True, False, False]


@pytest.mark.parametrize("name", ["a;=1+1;b", "a\t@SUM(1)", 'a;"=1+1', "a; -1+1", "a\n+1", "=1+1"])
def test_no_cell_is_a_formula_wherever_a_spreadsheet_splits(name):
    runs = {name: experiment_on(name), "other": experiment_on(name)}
    cells = re.split(r"[,;\t\r\n]", history_csv(runs).decode())
    assert not [cell for cell in cells if cell.lstrip('" ').startswith(("=", "+", "-", "@"))]
