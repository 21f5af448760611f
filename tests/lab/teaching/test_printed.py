"""Output that real libraries and languages printed."""

from pathlib import Path

import numpy as np
import pytest

from descent_lab.experiment import Pipeline
from descent_lab.reading import Source
from descent_lab.settings import Settings
from descent_lab.teaching.homework import as_homework, check_work
from descent_lab.teaching.samples import APP_FOLDER
from descent_lab.wording.checks import headline, report_lines

PRINTED = Path(__file__).with_name("printed")
AGES = {"files": ("age_x.dat", "height_y.dat"), "learning_rate": 0.02, "epochs": 1500}
HOUSES = {"files": ("houses.csv",), "scale": "standard", "learning_rate": 0.1, "epochs": 30}
MSE = AGES | {"cost": "mean"}
SGD = AGES | {"learning_rate": 0.001, "epochs": 5, "batch_size": 1}
LOADER = HOUSES | {"cost": "mean", "learning_rate": 0.01, "epochs": 8, "batch_size": 8}

# The settings, how many lines each series has, and the conventions other than float32.
RIGHT = {
    "numpy-cost-repr": (AGES, [6]),
    "numpy-path-elided": (AGES, [6]),
    "numpy-path-repr": (AGES, [6]),
    "numpy-wrapped": (AGES, [40]),
    "numpy-scalars": (AGES, [8]),
    "numpy-arrays": (AGES, [6]),
    "numpy-tuple": (AGES, [6, 1]),
    "numpy-pairs": (AGES, [5], "slope-first"),
    "numpy-matrix": (AGES, [1]),
    "numpy-transposed": (AGES, [9]),
    "pandas-frame": (AGES, [10, 10]),
    "pandas-series": (AGES, [10]),
    "pandas-csv": (AGES, [8, 8]),
    "pandas-params": (HOUSES, [1], "scaled-units"),
    "tqdm-bar": (AGES, [6]),
    "sklearn-verbose": (SGD, [5, 5, 1], "other-cost"),
    "sklearn-labelled": (SGD, [1]),
    "torch-state-dict": (MSE, [15, 1]),
    "torch-parameters": (MSE, [1], "slope-first"),
    "torch-tensors": (MSE, [10]),
    "torch-random-start": (MSE, [10, 10], "other-start"),
    "torch-random-start-losses": (MSE, [15, 1], "other-start"),
    "torch-adam": (MSE | {"rule": "adam"}, [15, 15]),
    "torch-adam-random-start": (MSE | {"rule": "adam", "epochs": 100}, [20], "other-start"),
    "torch-rmsprop": (MSE | {"rule": "rmsprop", "epochs": 300}, [30]),
    "torch-momentum": (HOUSES | {"cost": "mean", "rule": "momentum"}, [1], "slope-first", "scaled-units"),
    "torch-last-batch": (LOADER, [8], "other-cost"),
    "torch-batch-means": (LOADER, [8], "other-cost"),
    "keras-bars": (LOADER, [8, 1], "slope-first", "scaled-units", "other-cost"),
    "keras-lines": (LOADER, [8], "other-cost"),
    "octave-theta": (AGES, [1]),
    "octave-row": (AGES, [20]),
    "octave-each-step": (AGES, [4, 4]),
    "octave-matrix": (AGES, [6]),
    "octave-common-factor": (HOUSES, [1], "scaled-units"),
    "r-column": (AGES, [1]),
    "r-named-column": (AGES, [1]),
    "r-named-vector": (AGES, [1]),
    "r-vector": (AGES, [30]),
    "r-matrix": (AGES, [6]),
    "r-pasted": (AGES, [5]),
    "r-list": (AGES, [12, 1]),
}


def checked(name, exercise):
    return work((PRINTED / f"{name}.txt").read_bytes().decode(), exercise).check


def work(printed, exercise):
    settings = {key: value for key, value in exercise.items() if key != "files"}
    data = tuple(Source(file, (APP_FOLDER / "sample_data" / file).read_bytes()) for file in exercise["files"])
    return check_work(Pipeline(), data, as_homework(Settings(**settings), settings), printed)


def ages_and_heights():
    x, y = (np.loadtxt(APP_FOLDER / "sample_data" / file) for file in AGES["files"])
    return np.column_stack([np.ones_like(x), x]), y


@pytest.mark.parametrize("name", RIGHT)
def test_right_code_is_called_right_and_all_of_its_log_is_read(name):
    exercise, lengths, *conventions = RIGHT[name]
    check = checked(name, exercise)
    assert check.verdict == "correct"
    assert [len(each.steps) for each in check.compared] == lengths
    assert [each for each in check.conventions if each != "float32"] == conventions


@pytest.mark.parametrize(
    ("name", "exercise", "slip"),
    [
        ("torch-no-zero-grad", MSE | {"epochs": 20}, "gradient-not-reset"),
        ("torch-broadcast", MSE, "broadcast"),
        ("torch-state-dict", AGES, "mse-gradient"),
        ("torch-random-start", AGES, "mse-gradient"),
        ("torch-random-start-losses", AGES, "mse-gradient"),
        ("numpy-overflow", AGES, "summed-gradient"),
    ],
)
def test_a_slip_is_named(name, exercise, slip):
    check = checked(name, exercise)
    assert (check.verdict, check.explanations) == ("explained", [(slip,)])


def test_a_theta_at_the_minimum_does_not_prove_the_code_right():
    theta = np.linalg.lstsq(*ages_and_heights())[0]
    said = headline(work(f"theta = {theta.round(4)}", AGES | {"learning_rate": 0.05, "epochs": 20_000}))
    assert "code with a slip can end at the minimum too" in said


def test_momentum_that_averages_its_velocity_is_named():
    (X, y), theta, velocity, lines = ages_and_heights(), np.zeros(2), np.zeros(2), []
    for step in range(1, 21):
        velocity = 0.9 * velocity + 0.1 * X.T @ (X @ theta - y) / len(y)
        theta = theta - 0.02 * velocity
        lines.append(f"step {step}: theta = {theta}")
    checked = work("\n".join(lines), AGES | {"rule": "momentum", "epochs": 20})
    assert "v = βv + (1 − β)g" in " ".join(report_lines(checked))
