import errno
import os
import socket
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from driving import COMMAND

from descent_lab.cli.main import main
from descent_lab.teaching.samples import APP_FOLDER

SAMPLES = APP_FOLDER / "sample_data"
AGES = (SAMPLES / "age_x.dat", SAMPLES / "height_y.dat")
FIVE = SAMPLES / "five_points.csv"


def model(result):
    return [result["intercept"], *result["coefficients"]]


def test_a_default_fit_reaches_the_least_squares_solution(fit_json, table_file):
    X, y, path = table_file
    result = fit_json(path)
    expected = np.linalg.lstsq(np.column_stack([np.ones(len(y)), X]), y)[0]
    assert (result["status"], result["target"], result["features"]) == ("converged", "y", ["a", "b"])
    assert (result["rows_used"], result["rows_dropped"]) == (23, 0)
    assert model(result) == pytest.approx(expected, rel=1e-4)
    assert model(result["exact"]) == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ([*AGES, "--preset=textbook", "--learning-rate=0.07", "--epochs=1"], [0.0745, 0.3800]),
        ([*AGES, "--scale=none", "--learning-rate=0.07", "--epochs=1500"], [0.7502, 0.0639]),
        ([*AGES, "--preset=nested-loop", "--learning-rate=0.07", "--epochs=1"], [0.0745, 0.3543]),
        ([*AGES, "--preset=framework", "--learning-rate=0.035", "--epochs=1"], [0.0745, 0.3800]),
        ([FIVE, "--preset=row-by-row", "--learning-rate=0.001", "--epochs=500"], [0.2905, 0.8311]),
        ([FIVE, "--preset=row-by-row", "--batch-size=5", "--learning-rate=0.01", "--epochs=1"], [0.028, 0.1]),
        ([FIVE, "--scale=NONE", "--start", "-1,2", "--epochs=0"], [-1, 2]),
        ([FIVE, "--no-intercept"], [0, 50 / 55]),
    ],
)
def test_published_and_worked_numbers(fit_json, words, expected):
    assert model(fit_json(*words)) == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("rule", ["plain", "momentum", "newton"])
def test_overflow_is_a_result_with_finite_numbers(fit_json, command, rule):
    words = [*AGES, "--scale=none", "--learning-rate=1e6", "--epochs=500", f"--rule={rule}"]
    assert fit_json(*words)["status"] == "diverged"
    report = command("fit", *words)[1]
    assert "is too large" in report
    assert not {"nan", "inf", "-inf"} & set(report.split())


def test_the_report_gives_the_limit_the_condition_number_and_a_fix_that_works(command, fit_json):
    words = [*AGES, "--scale=none", "--learning-rate=0.072", "--epochs=20000"]
    report = command("fit", *words)[1]
    assert "below 0.0713" in report
    assert "condition number is 269" in report
    fix = next(line for line in report.splitlines() if "→" in line).split(": ")[1].split()
    assert fit_json(*words, *fix)["status"] == "converged"
    assert "98% of this data's limit" in command("fit", *words, "--learning-rate=0.07")[1]


def test_the_report_has_the_receipt(command, tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("Spring log\n\nname;hours;score\nA;1,5;4\nB;?;5\nC;3;7\nD;4;9\nTotal;8,5;25\n")
    report = command("fit", path)[1]
    for fact in (
        "2 rows were dropped",
        "semicolons",
        "Spring log",
        "Dropped line 5",
        "Dropped line 8",
        "Left out name",
    ):
        assert fact in report


def test_the_printed_equation_keeps_the_digits_that_timestamps_need(command, tmp_path):
    seconds = 1767231000 + np.arange(6) * 2700.0
    score = np.array([4.1, 5.3, 7.4, 10.2, 13.3, 15.9])
    np.savetxt(tmp_path / "t.csv", np.column_stack([seconds, score]), "%.12g", ",")
    intercept, _plus, slope = (
        command("fit", tmp_path / "t.csv")[1].split(" = ")[1].replace("−", "-").replace(",", "").split()[:3]
    )
    line = np.polynomial.Polynomial.fit(seconds, score, 1)
    assert float(intercept) + float(slope) * seconds == pytest.approx(line(seconds), abs=0.02)


def test_a_name_cannot_drive_the_terminal(command, tmp_path):
    (tmp_path / "t.csv").write_text('"a\x1b[2Jb",y\n' + "".join(f"{n},{n * n}\n" for n in range(300)))
    code, output, errors = command("fit", tmp_path / "t.csv")
    assert (code, errors) == (0, "")
    assert "a [2Jb" in output
    assert "\x1b" not in output
    code, _output, errors = command("fit", tmp_path / "t.csv", "--target=z")
    assert code == 2
    assert "[2Jb" in errors
    assert "\x1b" not in errors


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["fit", "no-such-file.csv"], "no-such-file.csv"),
        (["fit", SAMPLES], "directory"),
        (["fit", FIVE, "--learning-rate", "nan"], "Learning rate"),
        (["fit", FIVE, "--learning-rate", "-1e-3"], "above 0"),
        (["fit", FIVE, "--epochs", "1e14"], "work limit"),
        (["fit", FIVE, "--epochs", "2.5"], "whole number"),
        (["fit", FIVE, "--degree", "100000"], "to 20"),
        (["fit", FIVE, "--rule", "sgd"], "plain, momentum, adam"),
        (["fit", FIVE, "--start", "1"], "2, not 1"),
        (["fit", FIVE, "--start", "1e300,1"], "overflows"),
        (["fit", FIVE, "--rule", "newton", "--batch-size", "1"], "all rows"),
        (["fit", FIVE, "--target", "z"], "“z”"),
        (["fit", FIVE, "--export", "run.pdf"], ".html"),
        (["fit", FIVE, "--export", "no/such/folder/run.csv"], "no/such/folder"),
        (["fit", FIVE, "--link", "localhost"], "http://"),
        (["fit", FIVE, "--speed", "3"], "--speed"),
        (["fit", FIVE, AGES[1]], "50"),
        (["check", FIVE, "--got=1,2"], "learning rate and epochs"),
        (["check", FIVE, "--got=no idea", "--learning-rate=0.1", "--epochs=1"], "one number for each"),
        (["--port", "http"], "Port"),
    ],
)
def test_bad_input_is_refused_in_one_line(command, words, cause):
    code, output, errors = command(*words)
    assert (code, output, errors.count("\n")) == (2, "", 1)
    assert cause in errors


def test_too_many_powers_are_refused(command, tmp_path):
    np.savetxt(tmp_path / "wide.dat", np.random.default_rng(0).normal(size=(50, 13)))
    assert "240 features" in command("fit", tmp_path / "wide.dat", "--degree=20")[2]


def test_an_export_never_overwrites_the_data(command, table_file):
    path = table_file[2]
    before = path.read_bytes()
    assert command("fit", path, "--export", path)[0] == 2
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("got", "verdict", "explanation"),
    [
        ("[[0.0745] [0.3800]]", "correct", None),
        ("array([np.float64(0.07453), np.float64(0.35434)])", "explained", ["sequential-update"]),
        ("-0.074528, -0.38002", "explained", ["wrong-sign"]),
        ("theta0 = 0.31415, theta1 = 2.7182", "unexplained", None),
    ],
)
def test_check_assumes_what_homework_does(fit_json, got, verdict, explanation):
    result = fit_json(*AGES, "--learning-rate=0.07", "--epochs=1", "--got", got, verb="check")
    assert (result["verdict"], next(iter(result["explanations"]), None)) == (verdict, explanation)


def test_check_explains_nan(command):
    words = ["check", *AGES, "--epochs=1500", "--got=[nan nan]"]
    assert "Summed gradient" in command(*words, "--learning-rate=0.07")[1]
    assert "below 0.0713" in command(*words, "--learning-rate=1")[1]


def test_the_report_speaks_chinese_on_request(command):
    assert "步后收敛" in command("fit", FIVE, "--lang=zh")[1]


def test_the_json_has_theta_where_descent_happens_and_the_usual_standard_errors(fit_json, table_file):
    X, y, path = table_file
    result = fit_json(path)
    ones = np.ones((len(y), 1))
    assert result["theta"] == pytest.approx(
        np.linalg.lstsq(np.hstack([ones, (X - X.mean(axis=0)) / X.std(axis=0)]), y)[0], rel=1e-4
    )
    design = np.hstack([ones, X])
    variance = np.linalg.lstsq(design, y)[1][0] / (len(y) - 3)
    expected = np.sqrt(variance * np.diag(np.linalg.inv(design.T @ design)))
    assert result["exact"]["standard_errors"] == pytest.approx(expected, rel=1e-9)
    assert result["holdout"] is None
    assert fit_json(path, "--ridge=1")["exact"]["standard_errors"] is None


def test_held_out_rows_are_scored_with_the_runs_own_model(fit_json, table_file):
    X, y, path = table_file
    words = [path, "--holdout=5", "--holdout-from=end", "--epochs=3", "--ridge=2"]
    result = fit_json(*words)
    errors = result["intercept"] + X[-5:] @ result["coefficients"] - y[-5:]
    assert (result["rows_used"], result["rows_dropped"]) == (18, 0)
    assert result["holdout"] == pytest.approx(
        {"rows": 5, "cost": errors @ errors / 10, "r2": 1 - errors @ errors / (5 * y[-5:].var())}
    )


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL])
def test_a_closed_pipe_ends_the_command_quietly(code, capsys, monkeypatch, tmp_path):
    def fail(_text):
        raise OSError(code, os.strerror(code))

    with (tmp_path / "pipe").open("w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", SimpleNamespace(write=fail, fileno=pipe.fileno))
        assert main(["fit", str(FIVE)]) == 0
    assert capsys.readouterr().err == ""


def test_a_plain_fit_loads_no_large_library():
    program = f"""
import sys, descent_lab
assert "numpy" not in sys.modules
from descent_lab.cli.main import main
main(["fit", {str(FIVE)!r}])
sys.exit(" ".join(sys.modules.keys() & {{"babel", "pandas", "plotly", "streamlit"}}) or None)"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=False).stderr == b""


def test_a_port_in_use_is_refused_in_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        words = [COMMAND, f"--port={taken.getsockname()[1]}", "--no-browser"]
        done = subprocess.run(words, capture_output=True, text=True, check=False, timeout=120)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "--port" in done.stderr
