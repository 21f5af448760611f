"""A step's arithmetic, pasted output, and the lessons."""

import numpy as np
import pytest

from descent_lab.experiment import Pipeline
from descent_lab.messages import Refusal
from descent_lab.parsing import number_tokens
from descent_lab.settings import Settings
from descent_lab.teaching import homework
from descent_lab.teaching.samples import SAMPLES


@pytest.mark.parametrize(
    ("printed", "tokens"),
    [
        ("[[0.0745]\n [0.3543]]", ["0.0745", "0.3543"]),
        ("tensor([ 1.5e-03, -2.], dtype=torch.float64)", ["1.5e-03", "-2."]),
        ("θ0 = −1.5，θ1 = .25", ["-1.5", ".25"]),
        ("theta[0] = 3, theta(2): 4.", ["3", "4."]),
        ("[1] 0.75 0.06", ["0.75", "0.06"]),
        ("b0=NaN w_1=-Inf", ["NaN", "-Inf"]),
    ],
)
def test_numbers_are_found_in_what_programs_print(printed, tokens):
    assert number_tokens(printed) == tokens


def log_of(line, epochs=12, every=1, broken_from=None):
    """What a plain loop prints on the five points."""
    A, y = np.array([[1, 1], [1, 2], [1, 4], [1, 3], [1, 5.0]]), np.array([1, 3, 3, 2, 5.0])
    theta, lines = np.zeros(2), []
    for epoch in range(epochs):
        theta = theta - 0.01 * A.T @ (A @ theta - y) / 5 + (0.01 if epoch + 1 == broken_from else 0)
        if epoch % every == 0:
            lines.append(line.format(n=epoch, theta=theta, cost=np.mean((A @ theta - y) ** 2) / 2))
    return "\n".join(lines)


@pytest.fixture
def exercise():
    return Pipeline().run(
        SAMPLES["five-points"].load(), Settings(scale="none", learning_rate=0.01, epochs=12)
    )


@pytest.mark.parametrize(
    "line",
    [
        "{theta}",
        "{cost:.6f}",
        "Epoch {n}/12 - loss: {cost:.4f}",
        ">epoch={n}, lrate=0.010, cost={cost:.5f}",
        "{n}: cost {cost:.4f}, θ {theta}",
    ],
)
def test_a_log_is_read_in_its_usual_forms(exercise, line):
    assert homework.check_log(exercise, log_of(line)).verdict == "correct"
    assert homework.check_log(exercise, log_of(line, broken_from=7)).first_difference == 7


def test_a_numbered_log_may_skip_epochs(exercise):
    assert homework.check_log(exercise, log_of("epoch {n}: {theta}", 500, every=100)).verdict == "correct"
    assert (
        homework.check_log(exercise, log_of("{n} {theta}", 500, 100, broken_from=250)).first_difference == 301
    )


def test_a_log_may_be_one_list(exercise):
    assert homework.check_log(exercise, "[" + log_of("{cost}").replace("\n", ", ") + "]").verdict == "correct"
    assert (
        homework.check_log(exercise, "[" + log_of("{theta!r}").replace("\n", ", ") + "]").verdict == "correct"
    )


def test_a_ragged_log_is_refused(exercise):
    with pytest.raises(Refusal, match="only the lines of the log"):
        homework.check_log(exercise, "1 2\n3 4\ndone in 5 s")
