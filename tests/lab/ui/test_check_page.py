"""The Check page, and the words of its answers."""

import numpy as np
import pytest
from apptesting import opened, session, widget, words
from students import Student

import descent_lab as lab
import gd_core as gd
from descent_lab.teaching.samples import SAMPLES
from descent_lab.wording.slips import SLIPS

X, Y = [1, 2, 4, 3, 5], [1, 3, 3, 2, 5]


def pasted(printed, **settings):
    app = opened("check", sample="five-points", **{"learning_rate": "0.01", "epochs": "20"} | settings)
    widget(app.get("button_group"), "method").set_value("batch").run()
    return widget(app.text_area, "printed").set_value(printed).run()


def report(run, history=None, **settings):
    history = run.thetas if history is None else history
    return str(lab.check(X, Y, history, **{"learning_rate": 0.01, "epochs": 20} | settings))


def test_setting_epochs_to_one_asks_for_a_new_paste_and_keeps_the_old():
    app = pasted("0.4000 0.8000", learning_rate="0.1", epochs="2000")
    assert "The numbers are right" in words(app)
    widget(app.button, "one_epoch").click().run()
    assert "Now run your code for one epoch" in words(app)
    assert "Not right" not in words(app)
    widget(app.button, "back").click().run()
    assert "The numbers are right" in words(app)
    widget(app.button, "one_epoch").click().run()
    widget(app.text_area, "printed").set_value("0.2800 1.0000").run()
    assert "Correct" in words(app)


@pytest.mark.parametrize("slips", [["mse-gradient"], ["per-row-updates", "start-at-ones"]])
def test_an_exercise_that_asks_for_the_slip_makes_the_code_right(slips):
    app = pasted(str(Student(X, Y, 0.01, 20, *slips).thetas[-1]))
    assert "If your exercise asks for this" in words(app)
    widget(app.button, "excuse").click().run()
    assert "Correct" in words(app)


def test_descend_plays_the_run_that_was_set_up_for_a_check():
    app = opened("check", sample="tips", batch_size="1", epochs="1")
    widget(app.text_input, "learning_rate").input("0.001").run()
    table = SAMPLES["tips"].load()
    x, y = (
        next(column.values for column in table.columns if column.name == name)
        for name in ("total_bill", "tip")
    )
    theta = np.zeros(2)
    for row, actual in zip(np.column_stack([np.ones_like(x), x]), y, strict=True):
        theta -= 0.001 * (row @ theta - actual) * row
    assert f"{theta[1]:.4f} × total_bill" in words(app.switch_page("pages/descend.py").run(), "gd-verdict")


def test_unreadable_text_is_refused_and_stays_in_the_box():
    app = pasted("<b>no idea</b>")
    assert "could be made out" in words(app, "gd-alert")
    assert session(app).page_values["printed"] == "<b>no idea</b>"


def test_every_slip_has_its_words():
    assert set(SLIPS) == set(gd.Slip)


@pytest.mark.parametrize(
    ("choices", "sentence"),
    [
        ({"factors": 0.2}, "divides by m once too often"),
        ({"factors": 2.5}, "divides by the number of columns, and not of rows"),
        ({"factors": 0.1}, "a 0 too many or too few"),
        ({"factors": 0.37}, "a learning rate of 0.0037"),
        ({"factors": [0.5, 0.5]}, "That is what a learning rate of 0.005 would do. The usual cause"),
        ({"factors": [1, 0]}, "θ1 takes 0 times the right step. The usual cause: it is never updated."),
        ({"columns": [0, 0]}, "gradient[1] = errors.sum() / m"),
        ({"start": [0.3, -0.7]}, "a start of its own"),
    ],
)
def test_an_explanation_is_particular(choices, sentence):
    assert sentence in report(Student(X, Y, 0.01, 20, **choices))


@pytest.mark.parametrize("factor", [2, 0.37])
def test_a_factor_on_one_parameter_is_not_put_down_to_the_rate(factor):
    said = report(Student(X, Y, 0.01, 20, factors=[1, factor]))
    assert f"θ1 takes {factor} times the right step." in said
    assert "a learning rate of" not in said


def test_an_unexplained_path_gets_the_arithmetic_of_its_first_wrong_step():
    said = report(Student(X, Y, 0.01, 20, "squared-error"))
    assert "The first difference is at epoch 1" in said
    assert "−0.01 × (-2.8) = 0.028" in said  # the mean of y is 2.8


def test_a_right_log_is_told_its_length_and_how_the_run_ends():
    run = Student(X, Y, 0.01, 20)
    assert "ends at epoch" not in report(run) + report(run, run.costs[:-1]) + report(run, run.costs[1::5])
    assert "ends at epoch 12, and the exercise at epoch 20" in report(run, run.thetas[:13])
    assert "still descending" in report(run)
    assert "right code diverges too" in report(Student(X, Y, 0.5, 20), learning_rate=0.5)


def test_nan_names_no_culprit():
    said = report(None, [np.nan, np.nan], learning_rate=0.1, epochs=2000)
    assert said.startswith("Cannot tell")
    assert "# wrong" not in said
    assert "check θ after one epoch" in said
