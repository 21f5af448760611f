"""`show` and `check`, on data as people hold it."""

import ast
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import descent_lab as lab

RNG = np.random.default_rng(3)
X = RNG.normal([3, -1], [1, 0.5], (23, 2))
Y = 2 + X @ [1.5, -4] + RNG.normal(0, 0.3, 23)
ONES = np.ones(23)
DESIGN = np.column_stack([ONES, X])
FRAME = pd.DataFrame({"area": X[:, 0], "price": Y, "age": X[:, 1]})
PACE = {"learning_rate": 0.02, "epochs": 30}


def path_of(design=DESIGN, factor=1):
    thetas = [np.zeros(design.shape[1])]
    for _epoch in range(30):
        thetas.append(thetas[-1] - factor * 0.02 * design.T @ (design @ thetas[-1] - Y) / len(Y))
    return thetas[1:]


def fitted(result):
    return [result.run.model.intercept, *result.run.model.coefficients]


@pytest.mark.parametrize(
    ("data", "keywords"),
    [
        ((X, Y), {}),
        ((X.tolist(), Y.tolist()), {}),
        ((X.astype(object), Y[:, None]), {}),
        ((X.astype(str), Y[None, :]), {}),
        ((DESIGN, Y), {}),
        ((np.column_stack([X, ONES]), Y), {}),
        ((pd.DataFrame(DESIGN), pd.DataFrame(Y)), {}),
        ((FRAME[["area", "age"]].convert_dtypes(), FRAME["price"]), {}),
        ((FRAME, FRAME["price"]), {}),
        ((FRAME, "price"), {}),
        ((pd.DataFrame(FRAME.to_numpy()), pd.Series(Y, name=1)), {}),
        ((pd.DataFrame(FRAME.to_numpy()),), {"target": 1, "features": [0, 2]}),
        ((FRAME,), {"target": "price"}),
        ((FRAME.assign(noise=RNG.random(23)),), {"target": "price", "features": ["area", "age"]}),
        ((FRAME.to_dict("list"),), {"target": 2}),
    ],
)
def test_every_form_of_the_data_gives_the_plain_loops_run(data, keywords):
    result = lab.show(*data, **keywords, **PACE, scale="none")
    assert fitted(result) == pytest.approx(path_of()[-1], rel=1e-10)


def test_a_file_and_a_pair_of_files(table_file, tmp_path):
    features, y, path = table_file
    np.savetxt(tmp_path / "x.dat", features)
    np.savetxt(tmp_path / "y.dat", y)
    expected = np.linalg.lstsq(np.column_stack([ONES, features]), y)[0]
    for data in [(path,), (str(path),), (tmp_path / "x.dat", str(tmp_path / "y.dat"))]:
        assert fitted(lab.show(*data)) == pytest.approx(expected, rel=1e-4)


def test_ones_among_the_features_keep_their_place_in_theta():
    design = DESIGN[:, [1, 0, 2]]
    assert lab.show(design, Y, preset="textbook", **PACE).run.theta == pytest.approx(path_of(design)[-1])
    assert lab.check(design, Y, path_of(design), learning_rate=0.02).verdict == "correct"


def test_a_start_is_in_the_order_of_the_columns_of_x():
    design, start = DESIGN[:, [1, 2, 0]], np.array([1.0, 2.0, 3.0])
    run = lab.show(design, Y, scale="none", start=start, epochs=0).run
    assert run.cost == pytest.approx(np.mean((design @ start - Y) ** 2) / 2)


def test_a_frames_total_is_not_data():
    x, y = [11, 23, 35, 41, 58], [21, 45, 72, 80, 119]
    sheet = pd.DataFrame({"name": [*"abcde", "Total"], "x": [*x, sum(x)], "y": [*y, sum(y)]})
    for data in [(sheet,), (sheet[["x"]], sheet["y"])]:
        assert fitted(lab.show(*data)) == pytest.approx(np.polyfit(x, y, 1)[::-1], rel=1e-4)


def test_a_masked_value_is_a_gap():
    assert fitted(lab.show([1, 2, 3, 4], np.ma.masked_equal([3, 5, -999, 9], -999))) == pytest.approx(
        [1, 2], 1e-4
    )


def test_text_becomes_levels_and_a_gap_drops_its_row():
    frame = pd.DataFrame({"kind": ["a", "b", "a", "b", "a"], "size": pd.array([1, 2, 3, 5, None])})
    result = lab.show(frame, [3, 15, 7, 21, 0])
    assert fitted(result) == pytest.approx([1, 10, 2], rel=1e-4)
    assert "Dropped line 5" in str(result)


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: lab.show(X), "Pass X and y"),
        (lambda: lab.show(None), "Pass X and y"),
        (lambda: lab.show(X.T, Y), "Pass X.T"),
        (lambda: lab.show(X, Y[:-1]), "23 rows and y has 22"),
        (lambda: lab.show(X, X), "one value for each row"),
        (lambda: lab.show([[1, 2], [3]], [1, 2]), "rows of equal length"),
        (lambda: lab.show([], []), "as numbers"),
        (lambda: lab.show(["a", "b"], [1, 2]), "pass a DataFrame"),
        (lambda: lab.show(pd.Series(["130", "?", "95"]), [1, 2, 3]), "pd.to_numeric"),
        (lambda: lab.show(X * 1j, Y), "as numbers"),
        (lambda: lab.show("data.csv", Y), "name a column with `target`"),
        (lambda: lab.show(X, Y, target="x1"), "either y or `target`"),
        (lambda: lab.show(FRAME, target="cost"), "area, price, age"),
        (lambda: lab.show(FRAME[["area"]], FRAME["price"].sort_values()), "y.loc"),
        (lambda: lab.show(X, Y, alpha=0.1), "learning_rate"),
        (lambda: lab.show(X, Y, learning_rate=-1), "above 0"),
        (lambda: lab.show(X, Y, preset="coursera"), "textbook"),
        (lambda: lab.show(X, Y, lang="fr"), "lang='zh'"),
        (lambda: lab.show(X, Y).save("run.pdf"), ".html"),
        (lambda: lab.check(X, Y), "`history`"),
        (lambda: lab.check(FRAME[["area", "age"]], Y), "`history`"),
        (lambda: lab.check(X, Y, [1.0, 2.0, 3.0]), "rate"),
    ],
)
def test_bad_input_says_what_to_pass(call, advice):
    with pytest.raises(ValueError, match=re.escape(advice)):
        call()


def test_a_file_with_two_readings_names_the_keyword_for_each(tmp_path):
    (tmp_path / "t.csv").write_text("day,y\n01/02/2026,1\n01/03/2026,2\n02/04/2026,4\n03/05/2026,5\n")
    with pytest.raises(ValueError, match="dates='day-first'") as raised:
        lab.show(tmp_path / "t.csv")
    assert "dates='month-first'" in str(raised.value)
    assert lab.show(tmp_path / "t.csv", dates="day-first").run.status == "converged"


def test_the_report_gives_its_fix_as_keywords_that_work():
    settings = {"scale": "none", "learning_rate": 5, "epochs": 2000}
    result = lab.show(X, Y, **settings)
    assert str(result).startswith("Diverged")
    fix = next(line for line in str(result).splitlines() if "→" in line).rpartition(": ")[2]
    keywords = ast.parse(f"show({fix})", mode="eval").body.keywords
    settings |= {keyword.arg: ast.literal_eval(keyword.value) for keyword in keywords}
    assert lab.show(X, Y, **settings).run.status == "converged"
    assert "收敛" in str(lab.show(X, Y, lang="zh"))


@pytest.mark.parametrize(
    "history",
    [
        path_of(),
        np.array(path_of())[:, :, None],
        [(theta[1:], theta[0]) for theta in path_of()],
        [np.mean((DESIGN @ theta - Y) ** 2) / 2 for theta in path_of()],
        path_of()[-1],
        f"theta = {path_of()[-1]}",
    ],
    ids=["thetas", "columns", "pairs", "costs", "final", "text"],
)
def test_right_work_is_correct_in_any_form(history):
    assert lab.check(DESIGN, Y, history, **PACE).verdict == "correct"
    assert lab.check(FRAME, history, target="price", **PACE).verdict == "correct"


def test_a_saved_log_is_read_in_its_own_encoding(tmp_path):
    (tmp_path / "log.txt").write_text("".join(f"theta = {theta}\n" for theta in path_of()), "utf-16")
    assert lab.check(X, Y, tmp_path / "log.txt", **PACE).verdict == "correct"
    coloured = "".join(f"\x1b[1mtheta\x1b[0m = {theta}\b\b\b\n" for theta in path_of())
    (tmp_path / "log.txt").write_text(coloured, "utf-8")
    assert lab.check(X, Y, str(tmp_path / "log.txt"), **PACE).verdict == "correct"


def test_a_slip_is_named_beside_the_right_run():
    result = lab.check(X, Y, path_of(factor=2), learning_rate=0.02)
    assert (result.verdict, result.explanations[0], result.first_wrong_epoch) == (
        "explained",
        ["mse-gradient"],
        1,
    )
    assert fitted(result) == pytest.approx(path_of()[-1])


def test_results_save_but_never_over_their_data(table_file, tmp_path):
    path = table_file[2]
    before = path.read_bytes()
    for result in (lab.show(path), lab.check(path, "1, 2, 3", **PACE)):
        result.save(tmp_path / "run.html")
        assert str(result).split(".")[0] in (tmp_path / "run.html").read_text("utf-8")
        result.save(str(tmp_path / "run.csv"))
        assert pd.read_csv(tmp_path / "run.csv")["cost"].iloc[-1] == pytest.approx(result.run.cost)
        with pytest.raises(ValueError, match="data file itself"):
            result.save(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("rows", "features", "settings"),
    [
        (30_000, 1, {"batch_size": 32, "holdout": 0.3, "ridge": 1}),
        (30_000, 2, {"batch_size": 1, "epochs": 3, "holdout": 0.3, "ridge": 1}),
        (5_000, 1, {"degree": 12, "epochs": 5000, "holdout": 0.3}),
        (3_000, 30, {"rule": "momentum", "epochs": 3000, "holdout": 0.3}),
        (1_000, 200, {"batch_size": 50, "epochs": 20}),
    ],
)
def test_a_cell_holds_at_most_two_and_a_half_megabytes(rows, features, settings):
    data = np.random.default_rng(0).normal(size=(rows, features + 1))
    assert len(lab.show(data[:, 1:], data.sum(axis=1), **settings)._repr_html_().encode()) <= 2_500_000


def test_a_name_stays_text_inside_and_outside_the_frame():
    cell = lab.show(FRAME.rename(columns={"price": '"><img src=x>'}), target=2)._repr_html_()
    assert "<img" not in cell
    assert "&lt;img" not in re.search('srcdoc="([^"]*)"></iframe>', cell)[1]


def test_neither_call_loads_streamlit():
    program = """
import sys, descent_lab as lab
lab.show([1, 2, 4], [1, 3, 3])._repr_html_()
lab.check([1, 2, 4], [1, 3, 3], [0.2, 0.6], learning_rate=0.1, epochs=1)._repr_html_()
sys.exit("streamlit" in sys.modules)"""
    subprocess.run([sys.executable, "-c", program], check=True)
