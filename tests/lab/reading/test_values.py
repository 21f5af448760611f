"""Numbers and dates in their many spellings."""

from datetime import datetime

import numpy as np
import pytest

from descent_lab.messages import Refusal


def table(cells, separator="\t"):
    return f"x{separator}y\n" + "".join(f'"{cell}"{separator}{row**2}\n' for row, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "12", "1,234,567"], [1234.5, 12, 1234567]),
        (["1.234,5", "12", "1.234"], [1234.5, 12, 1234]),
        (["1 234,5", "1\u00a0234", "12\u202f345,25"], [1234.5, 1234, 12345.25]),
        (["1'234.5", "1’000"], [1234.5, 1000]),
        (["12,34,567.5", "1,00,000"], [1234567.5, 100000]),
        (["$4,100", "-$5", "$-6", "($7,000)", "$ (8)"], [4100, -5, -6, -7000, -8]),
        (["4,50 €", "-3 €", "EUR 2", "€ 1.000,25"], [4.5, -3, 2, 1000.25]),
        ([" $1,200.00 ", " $-   ", " $(3.00)"], [1200, 0, -3]),
        ([" 4,50 € ", " -   € "], [4.5, 0]),
        (["¥1,200", "30元"], [1200, 30]),
        (["12%", "-0.5 %"], [12, -0.5]),
        (["−1.5", "–2", "+3", "4-", "(5.5)", "1e−2"], [-1.5, -2, 3, -4, -5.5, 0.01]),
        ([".5", "3504.", "1.E2", "1.5D+02", "-2d-1"], [0.5, 3504, 100, 150, -0.2]),
        (["1,5E-03", ",5", "2.5"], [0.0015, 0.5, 2.5]),
        (["１２．５", "－３", "7"], [12.5, -3, 7]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1.250", "2.125"], [1.25, 2.125]),
    ],
)
def test_numbers(load, cells, values):
    assert load(table(cells)).X[:, 0].tolist() == values


@pytest.mark.parametrize(
    "cell", ["1,5", "1.2.3", "12 34", "5 kg", "<5", "1/2", "0x10", "--1", "1-2", "(1", "$", "1_0"]
)
def test_a_near_number_is_dropped_and_quoted(load, cell):
    data = load(table(["1.5", cell, "2.5", "4.5"]))
    assert [(line, str(why)) for line, why in data.dropped()] == [
        (3, f"“x” holds “{cell}”, which is not a number.")
    ]


@pytest.mark.parametrize("spell", [repr, "{:.25e}".format, lambda value: f"€{value!r}".replace(".", ",")])
def test_floats_are_correctly_rounded(load, spell):
    random = np.random.default_rng(0)
    values = (random.normal(size=2000) * 10.0 ** random.integers(-300, 300, 2000)).tolist()
    assert load(table(map(spell, values))).X[:, 0].tolist() == values


def test_a_comma_before_three_digits_needs_a_hint(load):
    cells = ["1,250", "2,500", "12"]
    for separator in "\t;":
        with pytest.raises(Refusal, match=r"“1,250”.*--decimal comma.*--decimal point"):
            load(table(cells, separator))
    assert load(table(cells), decimal="point").X[:, 0].tolist() == [1250, 2500, 12]
    assert load(table(cells), decimal=",").X[:, 0].tolist() == [1.25, 2.5, 12]
    assert load(table(cells, ",")).X[0, 0] == 1250


def test_a_point_before_three_digits_needs_a_hint_among_whole_numbers(load):
    cells = ["2.104", "852", "1.600"]
    with pytest.raises(Refusal, match=r"“1.600”.*--decimal"):
        load(table(cells, ";"))
    assert load(table(cells, ";"), decimal="comma").X[:, 0].tolist() == [2104, 852, 1600]
    assert load(table(cells, ",")).X[:, 0].tolist() == [2.104, 852, 1.6]


def test_other_columns_settle_the_decimal_mark(load):
    assert load("x\ty\n1.250\t4,5\n2.500\t6\n").X[:, 0].tolist() == [1250, 2500]
    assert load("x\ty\n1,250\t4.5\n2,500\t6\n").X[:, 0].tolist() == [1250, 2500]


def test_one_late_cell_settles_the_decimal_mark(load):
    assert load(table(["1,250"] * 5000 + ["2,5"] + ["3"] * 7)).X[0, 0] == 1.25


MOMENTS = [datetime(2024, 3, 1, 0, 30), datetime(2023, 12, 31, 12, 5), datetime(2024, 9, 13, 23, 59)]


@pytest.mark.parametrize("clock", ["", " %H:%M", "T%H:%M:%S.000Z", " %I:%M:%S %p"])
@pytest.mark.parametrize(
    "day",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m/%d/%y", "%d-%b-%y", "%d %B %Y"),
        *("%b %d, %Y", "%A, %B %d, %Y", "%Y年%m月%d日", "%d%b%Y", "%d. %m. %Y", "%Y 年 %m 月 %d 日"),
    ],
)
def test_dates_become_days_since_the_earliest(load, day, clock):
    moments = MOMENTS if clock else [moment.replace(hour=0, minute=0) for moment in MOMENTS]
    data = load(table([moment.strftime(day + clock) for moment in moments]))
    assert data.X[:, 0].tolist() == [(moment - moments[1]).total_seconds() / 86400 for moment in moments]
    assert "days since 2023-12-31" in str(data.notes[0])


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        (["2024-01", "2024-03"], [0, 60]),
        (["01/2024", "Mar-24"], [0, 60]),
        (["Jan 2024", "Sept 2024"], [0, 244]),
        (["1st March 2024", "2024-03-03", "3/14/2024"], [0, 2, 13]),
        (["2024-01-01 12:00+02:00", "2024-01-01 16:30-05:30"], [0, 0.5]),
        (["01.02.2024", "01.03.2024"], [0, 29]),
    ],
)
def test_other_dates(load, cells, days):
    assert load(table(cells)).X[:, 0].tolist() == days


def test_an_impossible_date_is_dropped(load):
    [(line, why)] = load(table(["2023-02-27", "2023-02-30", "2023-03-01"])).dropped()
    assert (line, str(why)) == (3, "“x” holds “2023-02-30”, which is not a date.")


def test_day_against_month_is_asked_only_when_the_column_is_used(load):
    text = "day,hours,y\n01/02/2024,1,2\n01/03/2024,4,3\n"
    assert load(text).features == ("hours",)
    with pytest.raises(Refusal, match=r"01/02/2024.*--dates day-first"):
        load(text, features=["day"])
    assert load(text, features=["day"], dates="day-first").X[:, 0].tolist() == [0, 29]
    assert load(text, features=["day"], dates="month-first").X[:, 0].tolist() == [0, 1]


def test_day_first_and_month_first_in_one_column_is_refused(load):
    with pytest.raises(Refusal, match="--dates"):
        load(table(["13/02/2024", "02/14/2024", "03/04/2024"]))
