"""An x file and a y file."""

import pytest

from descent_lab.messages import Refusal
from descent_lab.reading import Source, order_pair


@pytest.mark.parametrize(
    ("x", "y", "points", "dropped"),
    [
        ("1\n2\n3\n", "10\n20\n30", [1, 2, 3], 0),
        ("age\n1\n2\n3\n", "10\n20\n30\n\n\n", [1, 2, 3], 0),
        ("1\n\n3\n4\n", "10\n20\n30\n40\n", [1, 3, 4], 1),
        ("1\n\n3\n4\n", "10\n20\n\n40\n", [1, 4], 2),
        ("1\n\n3\n4\n", "10\n20\n\n40\n\n\n", [1, 4], 2),
        ("1\n\n3\n4\n", "10\n20\n30\n\n", [1, 3], 2),
        ("a\n\n2\n3\n", "b\n10\n20\n30\n", [2, 3], 1),
        ("1\n2\n3\n", "NA\n20\n30\n", [2, 3], 1),
        ("1\n2\n3\n", "10\n20\noops\n", [1, 2], 1),
        ("1\n2\n3\n", 'y\n10\n""\n30\n', [1, 3], 1),
        ("1\n\n2\n3\n", "10\n20\n30\n", [1, 2, 3], 0),
        ("1\n\n2\n\n3\n", "10\n\n20\n\n30\n", [1, 2, 3], 0),
        ("1\n# note\n2\n3\n", "# name: y\n# rows: 3\n 10\n 20\n 30\n\n\n", [1, 2, 3], 0),
        ("1\n2\n3\n", ",price\n7,10\n2,20\n5,30\n", [1, 2, 3], 0),
        (",0\n0,1\n1,2\n2,3\n", ",0\n0,10\n1,20\n2,30\n", [1, 2, 3], 0),
        ("0,1\n1.0,7.5\n2.0,4.0\n3.0,1.0\n", "0\n10.0\n20.0\n30.0\n", [1, 2, 3], 0),
        ('"x"\n"1" 4\n"2" 2\n"3" 3\n', '"x"\n"1" 40\n"2" 20\n"3" 30\n', [4, 2, 3], 0),
        ("1,5\n2,5\n3\n", "15\n25\n30\n", [1.5, 2.5, 3], 0),
        ("1,25\n2,75\n", "12,5\n27,5\n", [1.25, 2.75], 0),
    ],
)
def test_rows_stay_aligned(load, x, y, points, dropped):
    data = load(x, y)
    assert (data.X[:, 0].tolist(), data.y.tolist()) == (points, [10 * point for point in points])
    assert data.rows_dropped == len(data.dropped()) == dropped


def test_names(load):
    for x, y, names in [
        ("1\n2\n", "3\n5\n", ("x", "y")),
        ("2104,3\n1600,4\n", "3.5\n5\n", ("x1", "x2", "y")),
        ("floor area\n1\n2\n", "sale price\n3\n5\n", ("floor area", "sale price")),
        ("y,v\n1,3\n2,7\n", "v\n3\n5\n", ("y", "v", "v (2)")),
    ]:
        data = load(x, y)
        assert (*data.features, data.target) == names
        assert data.notes == ()


def test_a_dropped_row_has_the_line_of_the_file_at_fault(load):
    assert [line for line, _ in load("1\n2\n?\n4\n", "# y\n# made today\n1\n?\n3\n5\n").dropped()] == [4, 3]


def test_files_that_do_not_pair_are_refused(load):
    with pytest.raises(Refusal, match=r"has 3 rows .* has 2"):
        load("1\n2\n3\n", "1\n2\n")
    with pytest.raises(Refusal, match="2 columns of numbers"):
        load("1\n2\n", "1.5,2.5\n3.5,4.5\n")


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ("ex2x.dat", "ex2y.dat"),
        ("X_train.csv", "y_train.csv"),
        ("trainX.txt", "trainY.txt"),
        ("linearx.csv", "lineary.csv"),
        ("features.csv", "labels.csv"),
        ("houses.xlsx", "target.txt"),
        ("my/inputs.csv", "x/prices.csv"),
    ],
)
def test_a_pair_is_ordered_by_name(x, y):
    pair = (Source(x, b"1\n2\n"), Source(y, b"3\n4\n"))
    assert order_pair(pair) == order_pair(pair[::-1]) == pair


def test_a_pair_without_telling_names_is_ordered_by_shape():
    wide, narrow, other = Source("a", b"1 2\n3 4\n"), Source("b", b"1\n2\n"), Source("c", b"")
    assert order_pair([narrow, wide]) == (wide, narrow)
    assert order_pair([other, narrow]) == (other, narrow)
