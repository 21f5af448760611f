"""Choosing the target and the features."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from descent_lab.messages import Refusal
from descent_lab.reading import Kind, select, table_from_columns

PEOPLE = """id,day,smoker,dose,Age,cost
1,2024-01-05,yes,2,30,10.5
2,2024-01-01,no,2,41,7
3,2024-01-03,NA,2,25,3
4,2024-01-11,None,2,,8
5,2024-01-02,no,2,52,9
"""


def test_the_defaults_say_what_they_left_out(load):
    data = load(PEOPLE)
    assert (data.features, data.target, data.lines.tolist()) == (("Age",), "cost", [2, 3, 4, 6])
    reasons = {name: str(why) for name, why in data.left_out}
    assert list(reasons) == ["id", "day", "smoker", "dose"]
    for name, word in zip(reasons, ["numbers the rows", "dates", "text", "same value"], strict=True):
        assert word in reasons[name]
    assert [(line, str(why)) for line, why in data.dropped()] == [(5, "“Age” is empty.")]
    assert "“cost” was taken as the target" in str(data.notes[0])


@pytest.mark.parametrize(
    ("text", "features", "target", "guessed"),
    [
        ("Y,a,b\n1,2,3\n4,6,5\n", ("a", "b"), "Y", False),
        ("a,target,b\n1,2,3\n4,6,5\n", ("a", "b"), "target", False),
        ("1,2,3\n4,6,5\n", ("x1", "x2"), "y", True),
        ("1,2,a\n4,6,b\n", ("x1",), "y", True),
        ("id,b\n1,2\n2,6\n3,7\n", ("id",), "b", False),
        ("id,a,b\n1,5,2\n2,3,6\n7,4,7\n", ("a",), "b", False),
        ("price index,a,b\n1,5,2\n2,3,6\n7,4,7\n", ("price index", "a"), "b", True),
        ("id,a,b\n1,5,2\n1,3,6\n7,4,7\n", ("id", "a"), "b", True),
        ("hours,id\n5,2\n3,6\n4,9\n", ("id",), "hours", False),
        ("X,a,b\n1,5,2\n2,3,6\n7,4,7\n", ("a",), "b", False),
        ("X,Y,Z\n1,5,2\n2,3,6\n7,4,7\n", ("X", "Z"), "Y", False),
        ("year,a,y\n2001,5,2\n2002,3,6\n2003,4,7\n", ("year", "a"), "y", False),
        ("PupilId,a,y\n11,5,2\n12,3,6\n13,4,7\n", ("a",), "y", False),
        (",day,y\n0,2024-01-01,2\n1,2024-01-09,6\n", ("day",), "y", False),
        ("a,b,y\n1,5,2\n1,3,6\n1,4,7\n2,,9\n", ("b",), "y", False),
    ],
)
def test_defaults(load, text, features, target, guessed):
    data = load(text)
    assert (data.features, data.target) == (features, target)
    assert any("target" in str(note) for note in data.notes) == guessed


def test_a_column_of_ones_is_kept_without_an_intercept(load):
    text = "1,0.5,3\n1,0.7,4\n"
    assert load(text).features == ("x2",)
    assert load(text, intercept=False).features == ("x1", "x2")


def test_text_and_dates_are_encoded_alike_in_the_table_and_when_typed(load):
    data = load(PEOPLE, target="6", features=["smoker", " DAY ", "1"])
    assert data.features == ("smoker = no", "smoker = yes", "day", "id")
    assert data.feature_columns == ("smoker", "smoker", "day", "id")
    assert data.columns == ("smoker", "day", "id")
    assert data.X.tolist() == [[0, 1, 4, 1], [1, 0, 0, 2], [0, 0, 10, 4], [1, 0, 1, 5]]
    X, _ = data.read_typed([["Yes", "5 Feb 2024", "2,5"], ["None", "2023-12-31", "1e3"]])
    assert X.tolist() == [[0, 1, 35, 2.5], [0, 0, -1, 1000]]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (["maybe", "2024-01-01", "1"], "None, no, yes"),
        (["no", "01/02/2024", "1"], "clear date"),
        (["no", "2024-01-01", "nan"], "not a number"),
    ],
)
def test_a_typed_value_that_does_not_fit_is_explained(load, typed, cause):
    _, problems = load(PEOPLE, features=["smoker", "day", "id"]).read_typed([typed])
    assert cause in str(problems[0])


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({"target": "grade"}, "no column “grade”.*cost"),
        ({"features": ["7"]}, "no column “7”"),
        ({"target": "smoker"}, "does not hold numbers"),
        ({"target": "Age", "features": ["age"]}, "both the target and a feature"),
        ({"leave_out": [3, 99]}, "no row on line 99.* 2 to 6"),
        ({"put_back": [0]}, "no row on line 0"),
        ({"features": []}, "no feature"),
    ],
)
def test_a_choice_that_cannot_work_is_refused(load, choice, cause):
    with pytest.raises(Refusal, match=cause):
        load(PEOPLE, **choice)


def test_the_guessed_target_is_not_one_of_the_picked_features(load):
    assert load(PEOPLE, features=["cost"]).target == "Age"


def test_no_complete_row_names_the_emptiest_column(load):
    with pytest.raises(Refusal, match="“b” has the most gaps"):
        load("a,b,y\n1,,2\n2,,3\n3,,5\n,4,6\n,5,7\n", features=["a", "b"])


def test_a_level_named_like_a_summary_is_data(load):
    assert len(load("grade,a,y\nAverage,1,2\nGood,2,5\nTotal,3,3\nAverage,4,6\n").y) == 4


def test_the_preview_shows_what_was_understood(load):
    preview = load(PEOPLE).table.preview(4)
    assert [values[0] for values in preview.values()] == [1, "2024-01-05", "yes", 2, 30, 10.5]
    assert [values.count(None) for values in preview.values()] == [0, 0, 1, 0, 1, 0]


def test_columns_given_as_arrays_are_taken_as_they_are():
    table = table_from_columns(
        {"code": ["1", "NA", "Total", "1"], "x": [1, 2, 4, np.inf], "y": np.arange(4.0)}
    )
    assert [column.kind for column in table.columns] == [Kind.TEXT, Kind.NUMBER, Kind.NUMBER]
    data = select(table, features=["code", "x"])
    assert data.features == ("code = NA", "code = Total", "x")
    assert (data.X.tolist(), data.rows_dropped) == ([[0, 0, 1], [1, 0, 2], [0, 1, 4]], 1)
    with pytest.raises(Refusal, match="differ in length"):
        table_from_columns({"x": [1, 2], "y": [1]})


def test_a_frame_keeps_its_gaps_and_its_dates():
    frame = pd.DataFrame(
        {
            "day": pd.to_datetime(["2024-01-01", "2024-01-03", None, "2024-01-02"]).tz_localize("Asia/Tokyo"),
            "count": pd.array([1, 2, 3, pd.NA], dtype="Int64"),
            "town": pd.Categorical(["b", "a", "a", None]),
            "y": [1.5, 2, 3, pd.NA],
        }
    )
    data = select(table_from_columns(frame), features=["day", "count", "town"])
    assert (data.X.tolist(), data.y.tolist()) == ([[0, 1, 1], [2, 2, 0]], [1.5, 2])


def test_a_duration_is_a_number_of_days():
    table = table_from_columns({"x": pd.to_timedelta([12, 48, None], "h"), "y": [1, 2, 3]})
    assert select(table).X.tolist() == [[0.5], [2]]


@pytest.mark.parametrize(
    ("cells", "typed", "values"),
    [
        (["1,200.50", "900"], ["1,200", "$3", "2,5"], [1200, 3, 2.5]),
        (["1,5", "2,25"], ["1,200", "1.200", "1.5"], [1.2, 1200, 1.5]),
        (["1.5 kg", "2 kg"], ["3 kg", "4", "5 lb"], [3, 4, np.nan]),
        (["13/01/1958", "20/01/1958"], ["01/02/58", "1958-01-14", ""], [19, 1, np.nan]),
    ],
)
def test_typed_rows_are_read_by_the_rules_of_the_file(load, cells, typed, values):
    data = load(f"x;y\n{cells[0]};1\n{cells[1]};3\n")
    X, problems = data.read_typed([[text] for text in typed])
    np.testing.assert_equal(X[:, 0], values)
    assert list(problems) == np.flatnonzero(np.isnan(values)).tolist()
    assert data.read_typed(data.examples(2))[0].tolist() == data.X.tolist()


def test_spellings_of_one_level_are_merged(load):
    levels = ["no", "Yes", "yes", "No", "YES.", "ｙｅｓ", "no", "yes", "AA", "Aa"]
    data = load("a,y\n" + "".join(f"{level},{row**2}\n" for row, level in enumerate(levels)), features=["a"])
    assert data.features == ("a = Aa", "a = no", "a = yes")
    assert data.X.sum(axis=0).tolist() == [1, 3, 5]


def test_text_that_sorts_the_rows_into_groups_is_offered(load):
    text = "name,smoker,x,y\n" + "".join(f"P{row},{'yn'[row % 2]},{row % 4},{row**2}\n" for row in range(9))
    assert load(text).offered == ("smoker",)
    assert load(text, features=["x"]).offered == ()


def test_reading_does_not_pay_for_importing_pandas():
    script = (
        "import sys; from descent_lab.reading import *;"
        f"data = select(read_table([Source('a', {PEOPLE.encode()!r})]), features=['day', 'smoker', 'Age']);"
        "data.dropped(); print('pandas' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
