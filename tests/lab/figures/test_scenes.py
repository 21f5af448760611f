"""What the player is sent."""

import base64
import json

import numpy as np
import plotly.graph_objects as go
import pytest

import gd_core as gd
from descent_lab.experiment import Pipeline
from descent_lab.figures.drawing import draw
from descent_lab.figures.scene import race_scene, run_scene
from descent_lab.figures.tracks import Labels, Track
from descent_lab.reading import table_from_columns
from descent_lab.settings import Settings
from descent_lab.teaching.samples import SAMPLES
from descent_lab.wording import arithmetic
from descent_lab.wording.race import named
from gd_core.trajectory import Trajectory


def unpacked(scene):
    def decode(value):
        if set(value) != {"array"}:
            return value
        packed = scene["arrays"][value["array"]]
        return np.frombuffer(base64.b64decode(packed["bdata"]), packed["dtype"]).reshape(packed["shape"])

    scene = json.loads(json.dumps(scene, allow_nan=False), object_hook=decode)
    return scene | {"views": {view["name"]: view for view in scene["views"]}}


def run_on(X, y, **settings):
    columns = {f"x{index}": column for index, column in enumerate(np.transpose(X))}
    return Pipeline().run(
        table_from_columns(columns | {"y": y}), Settings(features=tuple(columns), **settings)
    )


def random_run(rows, features, **settings):
    rng = np.random.default_rng(rows + features)
    X = rng.normal(2, 1, (rows, features))
    return run_on(X, X @ rng.normal(size=features) + rng.normal(size=rows), **settings)


def plain_cost(experiment, intercept, slope):
    x, y = experiment.dataset.X[:, 0], experiment.dataset.y
    return np.mean((intercept + slope * x - y) ** 2) / 2


def test_a_plain_array_of_thetas_is_drawn_without_any_run():
    problem = gd.LeastSquares([1, 2, 4, 3, 5], [1, 3, 3, 2, 5], scale="none")
    thetas = np.array([[0, 0], [1, 0], [1, 1], [0.4, 0.8]])
    track = Track(problem, Trajectory(np.array([0, 1, 2, 10]), thetas, problem.cost(thetas)))
    scene = unpacked(draw([track], Labels("y", ["x"], ["intercept", "x"])))
    assert list(scene["views"]) == ["fit", "surface", "cost", "contours"]
    assert scene["timeline"]["clock"].tolist() == [0, 1, 2, 10]
    assert scene["tracks"][0]["readouts"][1] == "θ = (1.0000, 0), cost 2.5000"


def test_the_surface_and_the_contours_are_the_cost():
    experiment = random_run(30, 1, scale="none")
    views = unpacked(run_scene(experiment))["views"]
    surface = views["surface"]["figure"]["data"][0]
    assert surface["z"][3, 29] == pytest.approx(plain_cost(experiment, surface["x"][29], surface["y"][3]))
    axes = views["contours"]["figure"]["layout"]
    assert (axes["xaxis"]["title"]["text"], axes["yaxis"]["title"]["text"]) == ("θ0 · intercept", "θ1 · x0")
    ring = views["contours"]["figure"]["data"][-3]
    level = float(ring["hovertemplate"].split(": ")[1].split("<")[0])
    costs = [plain_cost(experiment, *point) for point in zip(ring["x"], ring["y"], strict=True)]
    assert costs == pytest.approx([level] * len(costs), rel=1e-3)
    assert np.ptp(costs) < 1e-12


def test_the_course_preset_has_its_own_window_and_plays_for_twelve_seconds():
    sample = SAMPLES["course-exercise"]
    scene = unpacked(run_scene(Pipeline().run(sample.load(), sample.settings), window=sample.window))
    axes = scene["views"]["surface"]["figure"]["layout"]["scene"]
    assert (axes["xaxis"]["range"], axes["yaxis"]["range"]) == ([-3, 3], [-1, 1])
    seconds = scene["timeline"]["seconds"]
    assert len(seconds) == 1501
    assert seconds[-1] == pytest.approx(12)
    assert seconds[1] > 100 * (seconds[-1] - seconds[-2])


def test_a_diverging_path_leaves_the_contours():
    experiment = Pipeline().run(
        SAMPLES["age-height"].load(), Settings(scale="none", learning_rate=0.073, epochs=1500)
    )
    contours = unpacked(run_scene(experiment))["views"]["contours"]
    low, high = contours["figure"]["layout"]["yaxis"]["range"]
    assert not low <= contours["marks"][0]["y"][-1] <= high


def test_racers_in_different_spaces_end_on_the_same_minimum():
    table = SAMPLES["houses"].load()
    racers = named(
        [
            Pipeline().run(table, Settings(scale=scale, rule="newton"))
            for scale in ("minmax", "none", "standard")
        ]
    )
    contours = unpacked(race_scene(racers))["views"]["contours"]
    minimum = contours["figure"]["data"][-1]
    for path in contours["marks"]:
        assert [path["x"][-1], path["y"][-1]] == pytest.approx([*minimum["x"], *minimum["y"]])


def test_sgd_marks_its_row_and_both_gradients():
    sample = SAMPLES["five-points"]
    views = unpacked(run_scene(Pipeline().run(sample.load(), sample.settings)))["views"]
    batches = views["fit"]["marks"][0]["batches"]
    assert batches["rows"][:7].tolist() == [0, 1, 2, 3, 4, 0, 1]
    assert batches["starts"][:4].tolist() == [0, 0, 1, 2]
    full, own = ([arrow["dx"][1], arrow["dy"][1]] for arrow in views["contours"]["marks"][:2])
    assert full == pytest.approx([14 / 5, 50 / 5])
    assert own == pytest.approx([1, 1])


@pytest.mark.parametrize(("rows", "features"), [(50, 1), (100_000, 1), (5000, 2), (3000, 30), (400, 200)])
@pytest.mark.parametrize("batch_size", [None, 1, 32])
def test_a_scene_stays_under_400_kb(rows, features, batch_size):
    experiment = random_run(rows, features, batch_size=batch_size, epochs=2 if batch_size else 3000)
    scene = run_scene(experiment)
    assert len(json.dumps(scene, ensure_ascii=False).encode()) < 400_000
    assert ("all fitted" in scene["views"][0]["note"]) == (rows > 50)


X = np.array([[1.0], [2], [4], [3], [5]])
Y = np.array([1.0, 3, 3, 2, 5])


@pytest.mark.parametrize(
    ("X", "y", "settings"),
    [
        (X, Y, {"epochs": 0}),
        (X, Y, {"intercept": False}),
        (X, Y, {"degree": 6}),
        (X, Y, {"start": (0.4, 0.8), "scale": "none"}),
        (X, Y, {"learning_rate": 1e300, "epochs": 5}),
        (X, Y, {"learning_rate": 1e-300, "epochs": 5}),
        (X, Y, {"learning_rate": 90.0, "epochs": 900, "batch_size": 2, "degree": 2, "update": "sequential"}),
        (X, Y, {"learning_rate": 1e100, "epochs": 9, "rule": "adam", "intercept": False}),
        (X, 0 * Y, {"degree": 2}),
        (X, 0 * Y + 7, {"batch_size": 1}),
        (X, 2 * X[:, 0], {"rule": "newton"}),
        (X * 1e-9, Y * 1e12, {"scale": "none"}),
        (X + 1.7e9, Y, {"scale": "none"}),
        (np.hstack([X, 2 * X, 0 * X]), Y, {}),
        (np.hstack([0 * X + 1, 0 * X + 2]), Y, {}),
    ],
)
def test_odd_runs_make_valid_figures_with_finite_frames(X, y, settings):
    experiment = run_on(X, y, **settings)
    last = experiment.run.last_step
    scene = unpacked(run_scene(experiment, focus=last))
    for view in scene["views"].values():
        go.Figure(view["figure"])
        for mark in view["marks"]:
            assert mark["kind"] == "arrow" or all(
                np.isfinite(mark[axis]).all() for axis in "xyz" if axis in mark
            )
    assert (np.diff(scene["timeline"]["seconds"]) > 0).all()
    assert scene["tracks"][0]["steps"][-1] == last
    words = [scene["caption"], *scene["tracks"][0]["readouts"]]
    if last:
        step = experiment.run.step(last)
        words += [
            cell
            for table in (arithmetic.rows_table, arithmetic.update_table)
            for row in table(experiment, step)
            for cell in row
        ]
    assert not [text for text in words if "nan" in text or "inf" in text]
