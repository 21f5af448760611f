"""Input past a limit."""

import pytest

from descent_lab import limits
from descent_lab.messages import Refusal


def wide(columns):
    return "".join(",".join(str(row * column) for column in range(columns)) + "\n" for row in (2, 3, 5))


def test_file_size(load, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_MB", 1)
    with pytest.raises(Refusal, match="limit of 1 MB"):
        load("1,2\n" * 2**19)


def test_rows(load, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 4)
    assert len(load("Title\na,b\n" + "1,2\n3,5\n" * 2).y) == 4
    for rows in (5, 50_000):
        with pytest.raises(Refusal, match="limit of 4 rows"):
            load("1,2\n" * rows)


@pytest.mark.parametrize(
    "text", [wide(20_000), "1,2\n3,4\n" * 400 + wide(20_000)], ids=["all rows", "late rows"]
)
def test_columns(load, text):
    with pytest.raises(Refusal, match="20,000 columns"):
        load(text)


def test_rows_of_every_length(load):
    with pytest.raises(Refusal, match="vary too much"):
        load("".join("1," * cells + "2\n" for cells in range(400)))


def test_line_length(load):
    with pytest.raises(Refusal, match=r"Line 2 .* longer"):
        load("a,b\n" + "1," * limits.MAX_LINE_LENGTH)


def test_levels(load):
    text = "name,x,y\n" + "".join(f"n{row},{row % 7},{row}\n" for row in range(60_000))
    assert load(text).features == ("x",)
    with pytest.raises(Refusal, match="“name” has 60,000"):
        load(text, features=["name"])


def test_features(load):
    with pytest.raises(Refusal, match=f"{limits.MAX_FEATURES + 1} features"):
        load(wide(limits.MAX_FEATURES + 3), orientation="down")


def test_levels_on_many_rows(load, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_MB", 1)
    with pytest.raises(Refusal, match="149 features on 6,000 rows"):
        load("name,y\n" + "".join(f"n{row % 150},{row}\n" for row in range(6000)), features=["name"])
