"""What the player is sent."""

import base64
import itertools
import json

import numpy as np
import plotly.graph_objects as go
import pytest

import gd_core as gd
from descent_lab.experiment import Pipeline
from descent_lab.figures.drawing import draw
from descent_lab.figures.residuals import residual_scene
from descent_lab.figures.scene import beside_scene, opening_scene, race_scene, run_scene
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
        values = np.frombuffer(base64.b64decode(packed["bdata"]), packed["dtype"]).reshape(packed["shape"])
        return packed.get("origin", 0) + packed.get("unit", 1) * values.astype(float)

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


def sample_run(name, **changes):
    sample = SAMPLES[name]
    return Pipeline().run(sample.load(), sample.settings.changed(changes))


def mesh_of(view):
    """The surface's corners, as θ and cost."""
    solid, mesh = view["solid"], view["figure"]["data"][0]
    thetas = solid["centre"] + np.column_stack([mesh["x"].ravel(), mesh["y"].ravel()]) @ solid["moves"]
    return thetas, solid["bottom"] + mesh["z"].ravel() * (solid["top"] - solid["bottom"])


def mark_of(view, kind):
    return next(mark for mark in view["marks"] if mark["kind"] == kind)


def heights_of(mark, track, frame):
    return np.array(track["weights"])[:, frame] @ mark["basis"]


def test_the_bowl_and_the_contours_are_the_cost():
    experiment = random_run(30, 1, scale="none")
    views = unpacked(run_scene(experiment))["views"]
    thetas, costs = mesh_of(views["surface"])
    assert costs == pytest.approx([plain_cost(experiment, *theta) for theta in thetas], rel=1e-5)
    rim = costs.reshape(25, 41)[[0, -1]]
    assert rim == pytest.approx(np.full_like(rim, costs.max()), rel=1e-5)
    axes = views["contours"]["figure"]["layout"]
    assert (axes["xaxis"]["title"]["text"], axes["yaxis"]["title"]["text"]) == ("θ0 · intercept", "θ1 · x0")
    costs = [plain_cost(experiment, *point) for point in np.transpose(views["contours"]["rings"][5])]
    assert costs == pytest.approx([costs[0]] * len(costs), rel=1e-5)


def test_the_bowls_triangles_cover_its_opening_once():
    mesh = unpacked(run_scene(sample_run("course-exercise")))["views"]["surface"]["figure"]["data"][0]
    corners = np.array([mesh[corner] for corner in "ijk"], dtype=int)
    first, second, third = np.column_stack([mesh["x"], mesh["y"]])[corners]
    areas = np.linalg.det(np.stack([second - first, third - first], axis=1)) / 2
    assert areas.sum() == pytest.approx(np.abs(areas).sum()) == pytest.approx(np.pi, rel=0.005)


def test_the_floors_lines_lie_where_their_labels_say():
    solid = unpacked(run_scene(sample_run("course-exercise")))["views"]["surface"]["solid"]
    assert [tick["text"] for tick in solid["axes"][0]["ticks"]] == ["−3", "−2", "−1", *"01234"]
    for index, axis in enumerate(solid["axes"]):
        for tick in axis["ticks"]:
            ends = solid["centre"] + np.array(tick["ends"]) @ solid["moves"]
            assert ends[:, index] == pytest.approx([float(tick["text"].replace("−", "-"))] * 2, abs=1e-9)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("scale", ["standard", "minmax", "none"])
def test_the_start_the_path_and_the_minimum_are_in_sight(name, scale):
    scene = unpacked(run_scene(sample_run(name, scale=scale, learning_rate=None, epochs=60)))
    solid = scene["views"]["surface"]["solid"]
    points = np.vstack([np.transpose(scene["tracks"][0]["path"]), solid["centre"]])
    places, root = (points - solid["centre"]) @ solid["toPlace"], solid["shell"]["root"]
    heights = np.sum((places @ root.T) ** 2, axis=1)
    assert np.abs(places).max() < 1
    assert heights.max() < 1
    # Walk from each point towards the camera, until it is as high as the rim.
    turn, tilt = np.radians([solid["camera"]["azimuth"], solid["camera"]["elevation"]])
    sight = np.array([np.cos(turn), np.sin(turn), np.tan(tilt)]) / solid["size"]
    at_rim = places + np.outer((1 - heights) / sight[2], sight[:2])
    assert np.sum((at_rim @ root.T) ** 2, axis=1).max() < 1


def test_the_course_preset_has_its_own_window_and_plays_for_twelve_seconds():
    experiment = sample_run("course-exercise")
    scene = unpacked(run_scene(experiment, window=SAMPLES["course-exercise"].window))
    thetas, costs = mesh_of(scene["views"]["surface"]["variants"]["window"])
    assert np.array([thetas.min(axis=0), thetas.max(axis=0)]) == pytest.approx(np.array([[-3, -1], [3, 1]]))
    assert costs == pytest.approx([plain_cost(experiment, *theta) for theta in thetas], rel=1e-5)
    seconds = scene["timeline"]["seconds"]
    assert len(seconds) == 1501
    assert seconds[-1] == pytest.approx(12)
    assert seconds[1] > 100 * (seconds[-1] - seconds[-2])


def test_a_growing_zigzag_is_in_the_bowl_for_six_steps_before_it_is_explained():
    scene = unpacked(run_scene(sample_run("course-exercise", learning_rate=0.08)))
    costs, top = scene["tracks"][0]["costs"], scene["views"]["surface"]["solid"]["top"]
    assert costs[6] < top < costs[7]
    assert scene["notice"]["clock"] == 7


def test_the_data_has_most_of_the_fit_view_and_the_flat_start_has_a_band():
    experiment = sample_run("age-height")
    view = unpacked(run_scene(experiment))["views"]["fit"]
    axis = view["figure"]["layout"]["yaxis"]
    assert np.ptp(experiment.dataset.y) / np.ptp(axis["range"]) * np.ptp(axis["domain"]) > 0.7
    assert [band["value"] for band in view["bands"]] == [0]


def test_a_diverging_line_swings_between_two_bands_and_the_data_keeps_its_room():
    experiment = sample_run("course-exercise", learning_rate=0.08)
    x, y = experiment.dataset.X[:, 0], experiment.dataset.y
    view = unpacked(run_scene(experiment))["views"]["fit"]
    low, high = (band["value"] for band in view["bands"])
    line = np.zeros_like(x)
    for _step in range(6):
        line = line - 0.08 * (np.mean(line - y) + np.mean((line - y) * x) * x)
        assert low < line.min() < line.max() < high
    assert high - low < 15
    axis = view["figure"]["layout"]["yaxis"]
    assert np.ptp(y) / np.ptp(axis["range"]) * np.ptp(axis["domain"]) > 0.55


def test_a_diverging_line_is_in_sight_in_a_race_too():
    runs = [sample_run("age-height", learning_rate=rate, epochs=20) for rate in (0.5, 2.05)]
    low, high = (band["value"] for band in unpacked(race_scene(named(runs)))["views"]["fit"]["bands"])
    # On standardised data, each step multiplies the error of the mean by 1 - rate.
    means = runs[0].dataset.y.mean() * (1 - (1 - 2.05) ** np.arange(10))
    assert low < means.min() < means.max() < high


def test_a_fit_that_diverges_outside_the_bowls_plane_is_framed_near_the_data():
    X = np.array(list(itertools.product([-1, 1], [-1, 1], [-4, 4])), dtype=float)
    experiment = run_on(X, X @ [9, 8, 0.1] + 3, learning_rate=0.3, epochs=50, scale="none")
    low, high = unpacked(run_scene(experiment))["views"]["fit"]["figure"]["layout"]["yaxis"]["range"]
    assert experiment.run.status == "diverged"
    assert high - low < 5 * np.ptp(experiment.dataset.y)


def test_a_log_axis_has_no_point_to_its_left():
    figure = unpacked(run_scene(sample_run("houses")))["views"]["cost"]["figure"]
    assert figure["layout"]["xaxis"]["type"] == "log"
    assert np.log10(figure["data"][0]["x"][0]) == pytest.approx(figure["layout"]["xaxis"]["range"][0])


def test_two_features_give_a_plane_with_predictions_one_click_away():
    experiment = random_run(40, 2)
    scene = unpacked(run_scene(experiment))
    view, X, y = scene["views"]["fit"], experiment.dataset.X, experiment.dataset.y
    sheet, plane = mark_of(view, "sheet"), np.linalg.lstsq(np.insert(X, 0, 1, axis=1), y)[0]
    expected = plane[0] + plane[1] * sheet["x"] + plane[2] * sheet["y"]
    assert heights_of(sheet, scene["tracks"][0], -1) == pytest.approx(expected, abs=1e-3)
    assert mark_of(view["variants"]["predicted"], "predictions")["x"] == pytest.approx(y)


def test_racers_in_different_spaces_end_on_the_same_minimum():
    racers = named(
        [sample_run("houses", scale=scale, rule="newton") for scale in ("minmax", "none", "standard")]
    )
    scene = unpacked(race_scene(racers))
    for track in scene["tracks"]:
        assert np.array(track["path"])[:, -1] == pytest.approx(scene["landscape"]["minimum"])


def test_racers_of_unlike_degree_each_draw_their_own_curve_and_share_no_surface():
    runs = [sample_run("curve", degree=degree, rule="newton") for degree in (1, 2, 5)]
    scene = unpacked(race_scene(named(runs)))
    assert list(scene["views"]) == ["fit", "cost"]
    curves = [mark for mark in scene["views"]["fit"]["marks"] if mark["kind"] == "curve"]
    x, y = runs[0].dataset.X[:, 0], runs[0].dataset.y
    for curve, track, degree in zip(curves, scene["tracks"], (1, 2, 5), strict=True):
        expected = np.polyval(np.polyfit(x, y, degree), curve["x"])
        assert heights_of(curve, track, -1) == pytest.approx(expected, abs=1e-4)


def test_held_out_rows_are_hollow_and_their_lowest_cost_is_marked():
    experiment = random_run(30, 1, scale="none", holdout=10, holdout_from="end", epochs=400)
    views = unpacked(run_scene(experiment))["views"]
    x, y = experiment.dataset.X[20:, 0], experiment.dataset.y[20:]
    hollow = views["fit"]["figure"]["data"][1]
    assert hollow["marker"]["symbol"] == "circle-open"
    assert hollow["y"] == pytest.approx(y)
    costs = [np.mean((intercept + slope * x - y) ** 2) / 2 for intercept, slope in experiment.run.thetas]
    _training, held_out, lowest, *_converged = views["cost"]["figure"]["data"]
    assert held_out["y"] == pytest.approx(costs, rel=1e-6)
    assert (*lowest["x"], *lowest["y"]) == pytest.approx((np.argmin(costs), min(costs)))


def test_ridge_shows_the_unpenalised_minimum_and_the_path_from_it():
    experiment = random_run(30, 1, scale="none", ridge=8)
    x, y = experiment.dataset.X[:, 0], experiment.dataset.y
    path, free, penalised = unpacked(run_scene(experiment))["views"]["contours"]["figure"]["data"]
    assert [*free["y"], *free["x"]] == pytest.approx(np.polyfit(x, y, 1))
    assert (path["x"][0], path["y"][0]) == pytest.approx((*free["x"], *free["y"]))
    assert (path["x"][-1], path["y"][-1]) == pytest.approx((y.mean(), 0), abs=1e-3)
    assert penalised["y"][0] == pytest.approx(np.cov(x, y)[0, 1] / (x.var(ddof=1) + 8 / 29))


def test_residuals_are_drawn_against_fitted_values():
    experiment = random_run(30, 1, epochs=1)
    x, y = experiment.dataset.X[:, 0], experiment.dataset.y
    dots = unpacked(residual_scene(experiment))["views"]["residuals"]["figure"]["data"][0]
    assert dots["x"] == pytest.approx(np.polyval(np.polyfit(x, y, 1), x))
    assert dots["x"] + dots["y"] == pytest.approx(y)


def test_other_paths_play_beside_a_run_and_rest_where_they_part():
    experiment = sample_run("course-exercise")
    steps = np.arange(5, 20_005)
    thetas = np.outer(np.where(steps < 19_000, steps / 20_000, np.nan), [1, 0.2])
    lone = np.array([[3.0, 0.1]])
    others = {
        "path": Trajectory(steps, thetas, experiment.problem.cost(thetas[:1]).repeat(len(steps))),
        "costs": Trajectory(np.array([100, 200]), None, np.array([0.3, 0.2])),
        "point": Trajectory(np.array([1500]), lone, experiment.problem.cost(lone)),
    }
    scene = unpacked(beside_scene(experiment, others, name="right", parting=1234, note="Here"))
    right, path, costs, _point = scene["tracks"]
    assert 1234 in right["steps"]
    assert 1234 in path["steps"]
    assert len(path["steps"]) < 500
    assert path["steps"][-1] == 18_999
    assert (costs["path"], costs["weights"], costs["readouts"]) == (
        None,
        None,
        ["cost 0.3000", "cost 0.2000"],
    )
    assert scene["views"]["contours"]["figure"]["layout"]["xaxis"]["range"][1] > 3
    assert (scene["notice"]["clock"], scene["notice"]["rests"]) == (1234, True)


def test_an_opening_stands_still_with_its_marks():
    scene = unpacked(opening_scene(run_scene(sample_run("age-height"))))
    assert (list(scene["views"]), scene["timeline"]) == (["fit", "surface"], None)
    curve = mark_of(scene["views"]["fit"], "curve")
    assert heights_of(curve, scene["tracks"][0], 0) == pytest.approx(0 * curve["x"], abs=1e-6)


def test_each_rate_on_the_dial_has_the_path_of_a_plain_loop():
    experiment = sample_run("course-exercise")
    dial = unpacked(run_scene(experiment))["dial"]
    design, y = np.insert(experiment.dataset.X, 0, 1, axis=1), experiment.dataset.y
    assert dial["rates"][0] < 1e-3 < dial["limit"]["rate"] < dial["rates"][-1]
    for notch, rate in enumerate(dial["rates"]):
        theta = np.zeros(2)
        for _ in range(20):
            theta -= rate * design.T @ (design @ theta - y) / len(y)
        assert np.array(dial["path"])[:, notch, 20] == pytest.approx(theta, rel=1e-5, abs=1e-6)
        assert dial["costs"][notch, 20] == pytest.approx(plain_cost(experiment, *theta), rel=1e-5)


def test_a_page_without_a_server_has_every_step_and_one_with_it_those_about_the_focus():
    experiment = sample_run("five-points")
    assert len(unpacked(run_scene(experiment))["timeline"]["clock"]) == 2501
    steps = unpacked(run_scene(experiment, focus=2001, interactive=True))["timeline"]["clock"]
    assert {2000, 2001, 2002} <= set(steps)


def test_sgd_marks_its_row_and_both_gradients():
    views = unpacked(run_scene(sample_run("five-points")))["views"]
    batches = mark_of(views["fit"], "batch")
    assert batches["rows"][:7].tolist() == [0, 1, 2, 3, 4, 0, 1]
    assert batches["starts"][:4].tolist() == [0, 0, 1, 2]
    full, own = (np.array(arrow["move"])[:, 1] for arrow in views["contours"]["marks"][:2])
    assert full == pytest.approx([14 / 5, 50 / 5])
    assert own == pytest.approx([1, 1])


@pytest.mark.parametrize(("rows", "features"), [(50, 1), (100_000, 1), (5000, 2), (3000, 30), (400, 200)])
@pytest.mark.parametrize("batch_size", [None, 1, 32])
def test_a_scene_stays_under_400_kb(rows, features, batch_size):
    experiment = random_run(rows, features, batch_size=batch_size, epochs=2 if batch_size else 3000)
    scene = run_scene(experiment, interactive=True)
    assert len(json.dumps(scene, ensure_ascii=False).encode()) < 400_000
    dial = json.dumps(scene["dial"])
    assert (
        len(dial) + sum(len(json.dumps(array)) for name, array in scene["arrays"].items() if name in dial)
        < 100_000
    )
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
        (X, Y, {"degree": 3, "ridge": 2, "holdout": 2}),
        (X, Y, {"intercept": False, "ridge": 1e9}),
        (np.hstack([X, 0 * X]), Y, {"holdout": 1}),
        (np.hstack([X, 2 * X]), Y, {"ridge": 1e-9}),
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
    assert np.isfinite(scene["tracks"][0]["path"]).all()
    assert all(array["shape"] for array in scene["arrays"].values())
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


def test_coefficients_of_unlike_size_have_ticks_on_both_sides_of_zero():
    X = np.random.default_rng(0).normal(size=(50, 2))
    scene = unpacked(run_scene(run_on(X, 250_000 + X @ [2100, -900])))
    axis = scene["views"]["coefficients"]["figure"]["layout"]["yaxis"]
    low, high = axis["range"]
    shown = {text for at, text in zip(axis["tickvals"], axis["ticktext"], strict=True) if low <= at <= high}
    assert shown == {"−1,000", "0", "1,000", "10,000", "100,000"}
