"""Two readings with different fits make a question, whose settings then give each reading."""

import pytest

from descent_lab.reading import Question

ROWS = "1.5 11.2\n2.5 13.1\n4.25 16.9\n3.5 14.8\n5.75 20.3\n"
Y = "12\n15\n19\n"


def dated(*days):
    return "day,y\n" + "".join(f"{day},{row**2}\n" for row, day in enumerate(days))


# The files, and for each reading its flags and the last feature of its second row.
ASKED = {
    "thousands beside whole": (
        ["x\ty\n900\t1\n1.200\t3\n"],
        {"--decimal point": 1.2, "--decimal comma": 1200},
    ),
    "round amounts": (["x\ty\n1.350\t1\n1.200\t3\n"], {"--decimal point": 1.2, "--decimal comma": 1200}),
    "euros": (['x,y\n"1.357 €",1\n"1.234 €",3\n'], {"--decimal point": 1.234, "--decimal comma": 1234}),
    "dollars among decimal commas": (
        ["x;y\n$1,350;1,5\n$1,200;3\n"],
        {"--decimal comma": 1.2, "--decimal point": 1200},
    ),
    "spaces": (
        ["people y\n1 900 5\n2 350 7\n3 200 8\n"],
        {"--separator spaces": 350, "--separator spaced-thousands": 2350},
    ),
    "day or month": (
        [dated("01/02/2024", "01/03/2024")],
        {"--dates day-first": 29, "--dates month-first": 1},
    ),
    "year first": ([dated("24/01/15", "24/01/22")], {"--dates day-first": 2557, "--dates year-first": 7}),
    "century": ([dated("Jan-68", "Jan-69")], {"--century 1969": 0, "--century 1968": 366}),
    "month or decimal": ([dated("10.2023", "11.2023")], {"--dates none": 11.2023, "--dates month-first": 31}),
    "day or number": (
        [dated("20231031", "20231101")],
        {"--dates none": 20231101, "--dates year-first": 1},
    ),
    "numbers for names": (["450 600\n" + ROWS], {"--header no": 1.5, "--header yes": 2.5}),
    "size line": (["5 2\n" + ROWS], {"--header no": 1.5, "--header yes": 2.5}),
    "two tables": (["a b\n" + ROWS + "\nc d\n1 2\n7 3\n5 9\n"], {"--header 1": 2.5, "--header 8": 7}),
    "one column or two": (["1,5\n2,5\n4,25\n", Y], {"--separator comma": 5, "--decimal comma": 2.5}),
    "numbered y": (["3\n4\n8\n", "0,12\n1,15\n2,19\n"], {"--decimal comma": 4, "--separator comma": 4}),
    "down or across": (
        ["a,1,2,4,9\nb,5,3,8,1\nc,2,7,6,3\nd,8,4,1,5\n"],
        {"--orientation down": 8, "--orientation across": 7},
    ),
}


@pytest.mark.parametrize("kind", ASKED)
def test_each_reading_is_named_with_its_flag_and_can_be_chosen(load, kind):
    files, expected = ASKED[kind]
    with pytest.raises(Question) as asked:
        load(*files)
    assert "\n" not in str(asked.value)
    for reading, (flags, value) in zip(asked.value.readings, expected.items(), strict=True):
        assert f"{reading.label}: {flags}" in str(asked.value)
        data = load(*files, **reading.changes)
        assert data.X[1, -1] == value
        assert float(reading.rows[1][-1]) in data.y


@pytest.mark.parametrize(
    ("text", "second"),
    [
        ("x,y\n1.250,2\n2.125,3\n", 2.125),
        ("x\ty\n1.000\t2.134\n2.000\t3.517\n", 2),
        ("x,y\n0,1\n0.5,1.6\n", 0.5),
        (dated("15/01/24", "22/01/24", "05/02/24"), 7),
        (dated("Jan-67", "Jan-68", "Jan-69", "Jan-70"), 365),
        (dated("09.2023", "10.2023"), 30),
        ("Monat;y\n10.2023;1,5\n11.2023;2\n", 31),
        ("from,to,y\n01/02/2024,13/02/2024,1\n01/03/2024,14/03/2024,2\n", 29),
        ("day,x,y\n01/02/2024,1,2\n01/03/2024,4,3\n", 4),
        ("x,y\n1,2\n2,4\n4,8\n7,14\n", 2),
    ],
)
def test_there_is_no_question_where_the_cells_settle_it_or_the_fits_agree(load, text, second):
    assert load(text).X[1, 0] == second
