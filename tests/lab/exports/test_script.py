import io
import json
import subprocess
import sys
import zipfile

import numpy as np
import oracle
import pytest

from descent_lab.experiment import Pipeline
from descent_lab.exports import EXPORTS
from descent_lab.reading import table_from_columns
from descent_lab.settings import Settings

X, Y = oracle.noisy_plane(23, 2)
PLANE = {"a": X[:, 0], "b": X[:, 1], "y": Y}
YEARS = {"year": np.arange(2001.0, 2024), "y": Y}


def experiment_on(columns, **settings):
    return Pipeline().run(table_from_columns(columns), Settings(**settings))


def printed_by(path):
    done = subprocess.run([sys.executable, "-W", "error", path], capture_output=True, text=True, check=True)
    return {
        name: json.loads(value) for name, value in (line.split(" ", 1) for line in done.stdout.splitlines())
    }


@pytest.mark.parametrize(
    ("columns", "settings"),
    [
        (PLANE, {"holdout": 0.3, "seed": 5, "ridge": 2, "batch_size": 4, "epochs": 9, "degree": 2}),
        (PLANE, {"holdout": 4, "holdout_from": "end", "scale": "none", "cost": "sum", "intercept": False}),
        (PLANE, {"holdout": 4, "ridge": 2, "rule": "newton", "scale": "minmax"}),
        (YEARS, {"rule": "newton", "degree": 7, "holdout": 3}),
        (YEARS, {"rule": "newton", "degree": 6, "intercept": False, "learning_rate": 0.5, "epochs": 4}),
    ],
)
def test_the_script_prints_the_runs_numbers(columns, settings, tmp_path):
    experiment = experiment_on(columns, **settings)
    (tmp_path / "run.py").write_bytes(EXPORTS[".py"].write({"": experiment}, "steps"))
    run, printed = experiment.run, printed_by(tmp_path / "run.py")
    assert printed.pop("coefficients") == pytest.approx(run.model.coefficients, rel=1e-7)
    held = {"holdout_cost": run.held_out_costs[-1]} if "holdout" in settings else {}
    assert printed == pytest.approx({"intercept": run.model.intercept, "cost": run.cost, **held}, rel=1e-7)


def test_a_long_script_says_so_and_reports_its_progress(tmp_path):
    script = EXPORTS[".py"].write({"": experiment_on(PLANE, learning_rate=1e-7, epochs=40_000_000)}, "steps")
    assert b"40,000,000 steps take about 200 seconds" in script
    (tmp_path / "run.py").write_bytes(script)
    with subprocess.Popen(
        [sys.executable, tmp_path / "run.py"], stderr=subprocess.PIPE, text=True
    ) as running:
        first_line = running.stderr.readline()
        running.kill()
    assert first_line == "0 of 40,000,000 epochs done\n"


def test_large_data_comes_in_a_file_beside_the_script(tmp_path):
    X, y = oracle.noisy_plane(30_000, 1)
    runs = {"": experiment_on({"x": X[:, 0], "y": y})}
    name, mime, make = EXPORTS[".py"].download("descent.py", runs, "steps")
    assert (name, mime) == ("descent.zip", "application/zip")
    zipfile.ZipFile(io.BytesIO(make())).extractall(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["descent.py", "descent.py.npy"]
    assert (tmp_path / "descent.py").stat().st_size < 2000
    assert printed_by(tmp_path / "descent.py")["cost"] == pytest.approx(runs[""].run.cost)

    small = {"": experiment_on(PLANE)}
    assert list(EXPORTS[".py"].files("run.py", small, "steps")) == ["run.py"]
