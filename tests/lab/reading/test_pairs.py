"""An x file and a y file."""

import pytest

from descent_lab.messages import Refusal
from descent_lab.reading import Source, order_pair, place_file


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
        ("1,2,4\n", "10,20,40\n", [1, 2, 4], 0),
        ("[1, 2, 4]\n", "y = 10 20 40\n", [1, 2, 4], 0),
        ("1\n2\n4\n", "10 20 40\n", [1, 2, 4], 0),
        ("4\n1\n2\n7\n3\n", "10\n20\n70\n30\n", [1, 2, 7, 3], 0),
        (",a\n3,1\n1,2\n2,4\n", ",b\n1,20\n2,40\n3,10\n", [1, 2, 4], 0),
        ("who,a\nAna,1\nBo,2\nCy,4\n", "who,b\nCy,40\nAna,10\n", [1, 4], 1),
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


def test_rows_with_other_names_are_not_paired(load):
    with pytest.raises(Refusal, match=r"named differently.*“Bo”.*“Di”"):
        load("who,a\nAna,1\nBo,2\nCy,4\n", "who,b\nAna,1\nDi,2\nCy,4\n")


def test_each_file_has_its_own_header(load):
    data = load("450\n1\n2\n4\n", "10\n20\n40\n", x_header="yes")
    assert (data.features, data.y.tolist()) == (("450",), [10, 20, 40])


COLUMN, LONGER, WIDE = b"1.5\n2\n4\n", b"1\n2\n4\n8\n", b"size,rooms\n90,3\n60,2\n75,4\n"
COMMAS = b"1,5\n2,5\n4,25\n"


@pytest.mark.parametrize(
    ("uploads", "in_use"),
    [
        ({"ages": COLUMN, "heights": COLUMN}, "ages heights"),
        ({"ex2y": COLUMN, "ex2x": COLUMN}, "ex2x ex2y"),
        ({"ages": COMMAS, "heights": COMMAS}, "ages heights"),
        ({"houses": WIDE, "prices": COLUMN}, "houses prices"),
        ({"ex3x": WIDE, "ex3y": LONGER}, "ex3x ex3y"),
        ({"table": WIDE, "ex2x": COLUMN}, "ex2x"),
        ({"table": WIDE, "ex2y": LONGER}, "ex2y"),
        ({"table": WIDE, "ex2x": COLUMN, "ex2y": COLUMN}, "ex2x ex2y"),
        ({"ex2x": COLUMN, "ex3x": COLUMN}, "ex3x"),
        ({"ex2x": COLUMN, "ex2y": LONGER, "ex2y (1)": COLUMN}, "ex2x ex2y (1)"),
        ({"ages": COLUMN, "heights": LONGER, "heights fixed": COLUMN}, "ages heights fixed"),
        ({"ages": LONGER, "heights": COLUMN, "ages2": COLUMN}, "ages2 heights"),
        ({"ex2x": COLUMN, "ex2y": COLUMN, "table": WIDE}, "table"),
        ({"ages": LONGER, "table": WIDE}, "table"),
    ],
)
def test_files_added_one_at_a_time(uploads, in_use):
    files = ()
    for name, data in uploads.items():
        files = place_file(files, Source(name, data))
    assert " ".join(file.name for file in files) == in_use
