import csv
import io
import json
import re
import subprocess
import sys

import pytest

from descent_lab.experiment import Pipeline
from descent_lab.exports import EXPORTS
from descent_lab.reading import table_from_columns
from descent_lab.settings import Settings
from descent_lab.teaching.lessons import LESSONS
from descent_lab.teaching.samples import SAMPLES
from descent_lab.wording.race import named

NASTY = ['=cmd|"/c calc"!A1', '</script><img src=x onerror=alert(1)>"""\nraise SystemExit(3)\\']


def run_script(path):
    done = subprocess.run([sys.executable, "-W", "error", path], capture_output=True, text=True, check=True)
    lines = (line.split(" ", 1) for line in done.stdout.splitlines())
    return [value if name == "run" else json.loads(value) for name, value in lines]


@pytest.fixture
def nasty_run():
    table = table_from_columns(dict(zip(NASTY, ([1.0, 2, 4, 3, 5], [1.0, 3, 3, 2, 5]), strict=True)))
    return {"": Pipeline().run(table, Settings())}


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--batch-size 1 --seed 7",
        "--batch-size 5 --order file --rule momentum --scale minmax --cost sum --learning-rate 0.002 "
        "--epochs 9",
        "--batch-size 4 --rule adam --update sequential --schedule inverse-time --learning-rate 0.1 "
        "--epochs 12",
        "--rule adam --scale standard-sample --no-intercept --cost mean --epochs 40",
        "--rule newton --scale none --degree 3 --learning-rate 0.5 --epochs 3",
        "--update sequential --schedule step-decay --half-life 3 --start 1,-2,3 --cost half-sum --epochs 10",
        "--batch-size 2 --scale none --learning-rate 50 --epochs 400",
    ],
)
def test_the_script_reproduces_the_run(fit_json, table_file, tmp_path, flags):
    result = fit_json(table_file[2], *flags.split(), "--export", tmp_path / "run.py")
    intercept, coefficients, cost = run_script(tmp_path / "run.py")
    expected = [result["intercept"], *result["coefficients"], result["cost"]]
    assert [intercept, *coefficients, cost] == pytest.approx(expected, rel=1e-8)


def test_the_history_has_the_published_running_error_sums():
    sample = SAMPLES["five-points"]
    data = EXPORTS[".csv"].write({"": Pipeline().run(sample.load(), sample.settings)}, "steps")
    rows = list(csv.DictReader(io.StringIO(data.decode())))
    assert [int(row["epoch"]) for row in rows] == list(range(500))
    sums = [float(rows[epoch]["running error sum"]) for epoch in (0, 1, 499)]
    assert sums == pytest.approx([46.23569225016471, 41.305142323835085, 2.4373622445249614], rel=1e-11)


def test_names_stay_text_in_every_export(nasty_run, tmp_path):
    header = next(csv.reader(io.StringIO(EXPORTS[".csv"].write(nasty_run, "steps").decode())))
    assert any(NASTY[0] in cell for cell in header)
    assert all(cell[0].isalpha() for cell in header)

    (tmp_path / "run.py").write_bytes(EXPORTS[".py"].write(nasty_run, "steps"))
    assert run_script(tmp_path / "run.py")[0] == pytest.approx(0.4, rel=1e-4)

    page = EXPORTS[".html"].write(nasty_run, "steps").decode()
    assert "<img src=x" not in page
    assert "&lt;img src=x" in page


def test_a_race_exports_every_run(tmp_path):
    table = SAMPLES["houses"].load()
    rules = ("plain", "momentum", "adam", "newton")
    runs = named([Pipeline().run(table, Settings(rule=rule, epochs=7)) for rule in rules])
    assert list(runs) == ["1. Plain", "2. Momentum", "3. Adam", "4. Newton"]

    rows = list(csv.DictReader(io.StringIO(EXPORTS[".csv"].write(runs, "steps").decode())))
    assert [row["run"] for row in rows] == [name for name in runs for _epoch in range(7)]
    (tmp_path / "race.py").write_bytes(EXPORTS[".py"].write(runs, "steps"))
    printed = run_script(tmp_path / "race.py")
    assert printed[::4] == list(runs)
    assert printed[3::4] == pytest.approx([racer.run.cost for racer in runs.values()])
    assert len(EXPORTS[".html"].write(runs, "rows")) < 6_000_000


def test_the_gallery_links_only_to_its_own_files(command, tmp_path):
    assert command("gallery", tmp_path / "site")[0] == 0
    pages = list((tmp_path / "site").glob("*.html"))
    assert len(pages) == 1 + len(LESSONS) + len(SAMPLES)
    linked = {
        name
        for page in pages
        for name in re.findall(r'<(?:a href|script src)="(.*?)"', page.read_text("utf-8"))
    }
    assert linked == {path.name for path in (tmp_path / "site").iterdir()}
