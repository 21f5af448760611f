import json

import numpy as np
import pytest

from descent_lab.cli.main import main


@pytest.fixture
def command(capsys):
    """Runs `descent-lab` in this process, and returns its exit code, output and errors."""

    def run(*words):
        code = main([str(word) for word in words])
        return (code, *capsys.readouterr())

    return run


@pytest.fixture
def fit_json(command):
    def run(*words, verb="fit"):
        code, output, errors = command(verb, *words, "--json")
        assert (code, errors) == (0, "")
        return json.loads(output, parse_constant=pytest.fail)

    return run


@pytest.fixture
def table_file(tmp_path):
    """23 rows of two features, and the path of their CSV file."""
    rng = np.random.default_rng(5)
    X = rng.normal([3, -1], [1, 0.5], (23, 2)).round(3)
    y = (2 + X @ [1.5, -4] + rng.normal(0, 0.3, 23)).round(3)
    path = tmp_path / "table.csv"
    np.savetxt(path, np.column_stack([X, y]), "%g", ",", header="a,b,y", comments="")
    return X, y, path
