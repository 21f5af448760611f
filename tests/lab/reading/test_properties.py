"""Random tables in random forms, and random bytes."""

import csv
from io import StringIO

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from descent_lab.messages import Refusal

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=80, suppress_health_check=list(HealthCheck)
)

NAMES = ["age", "Größe", "面积", "unit price", "a,b", 'the "x"', "x;1", "rate (%)", "w2"]
LABELS = ["Ada", "Bo Li", "Lund, SE", "a;b", 'say "hi"', "two\nlines", "Flat 3"]
SPELLINGS = [repr, "{:.17e}".format, "{:,.2f}".format, "${:.2f}".format]
FRAGMENTS = [
    *[
        "0",
        "1",
        "7",
        "25",
        "1.5",
        "1,250",
        "2020",
        "-3e5",
        "a",
        "y",
        "Total",
        "NA",
        "2024-01-31",
        "1/2/2024",
        "(4)",
        "é",
        "计",
        "#",
        "%",
        '"',
        '"',
        ",",
        ",",
        ";",
        "|",
        "，",
        "sep=",
        "5 kg",
        "3*",
        "10.2023",
        "Jan-50",
        "2 200",
        "x: ",
        "Mean",
        "---",
        "```",
    ],
    *[" ", "  ", "\t", "\n", "\n", "\n", "\n\n", "\r", "\x00", "\ufeff", "1,2\n3,5\n", "1 2\n3 5\n"],
]


@st.composite
def saved_tables(draw):
    """The bytes of a file, with the names and the numbers in it."""
    separator = draw(st.sampled_from(",;\t|， "))
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=4, unique=True))
    cents = st.lists(st.integers(-(10**9), 10**9), min_size=len(names), max_size=len(names))
    numbers = [[cent / 100 for cent in row] for row in draw(st.lists(cents, min_size=2, max_size=8))]
    spell = draw(st.sampled_from(SPELLINGS))
    marks = str.maketrans(".,", ",.") if draw(st.booleans()) else {}
    rows = [[spell(number).translate(marks) for number in row] for row in numbers]
    headed, labelled = draw(st.booleans()), draw(st.booleans())
    if labelled:
        rows = [[draw(st.sampled_from(LABELS)), *row] for row in rows]
    if draw(st.booleans()):
        rows.insert(draw(st.integers(1, len(rows))), [])
    if headed:
        rows.insert(0, ["who"] * labelled + names)

    end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    # Between full-width commas, a plain comma is a separator too unless it is quoted.
    quoting = csv.QUOTE_ALL if separator == "，" or draw(st.booleans()) else csv.QUOTE_MINIMAL
    text = StringIO()
    text.write(
        draw(
            st.sampled_from(
                ["", "Results of the second survey in 2026\n\n", "# made by a script, version 2 of 3\n"]
            )
        )
    )
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n").writerows(rows)
    text.write(draw(st.sampled_from(["", "\n\n", "\nSource: the records of the office\n"])))
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
    return text.getvalue().replace("\n", end).encode(encoding), names if headed else None, numbers, labelled


@seeded
@given(saved_tables())
def test_a_table_reads_back_the_same(load, saved):
    data, names, numbers, labelled = saved
    *features, target = (str(place + labelled + 1) for place in range(len(numbers[0])))
    read = load(data, target=target, features=features, orientation="down")
    assert np.column_stack([read.X, read.y]).tolist() == numbers
    assert read.rows_dropped == 0
    assert names in (None, [*read.features, read.target])


junk = st.binary(max_size=200) | st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join)
options = st.fixed_dictionaries(
    {},
    optional={
        "separator": st.sampled_from(["comma", "spaces", "tab"]),
        "decimal": st.sampled_from(["point", "comma"]),
        "header": st.sampled_from(["yes", "no", "1", "2"]),
        "orientation": st.sampled_from(["down", "across"]),
        "dates": st.sampled_from(["year-first", "none"]),
        "encoding": st.sampled_from(["utf-8", "latin-1"]),
    },
)


@seeded
@given(st.lists(junk, min_size=1, max_size=2), options)
def test_any_bytes_give_a_result_or_a_one_line_refusal(load, files, options):
    try:
        data = load(*files, **options)
    except Refusal as refusal:
        messages = [refusal]
    else:
        assert np.isfinite(data.X).all()
        assert np.isfinite(data.y).all()
        assert len(data.y) + data.rows_dropped == data.table.rows
        messages = [*data.table.receipt, *data.notes, *(why for _, why in (*data.dropped(), *data.left_out))]
    assert all(len(str(message).splitlines()) == 1 for message in messages)
