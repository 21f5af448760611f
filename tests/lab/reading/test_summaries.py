"""Totals and statistics are found by arithmetic, and rows that only happen to add up stay data."""

import statistics

import numpy as np
import pytest

from descent_lab.reading import Question, table_from_columns
from descent_lab.reading.summaries.search import find_summaries

PUPILS = [("Ana", 2.5, 51.3), ("Bo", 7.25, 80.4), ("Cy", 4, 58.9), ("Di", 9.5, 77.2), ("Ed", 1.75, 44.6)]
PUPILS += [("Flo", 6, 71.8), ("Gus", 3.5, 62.1), ("Hal", 8.25, 90.7)]
NORTH, SOUTH, EAST = PUPILS[:3], PUPILS[3:7], PUPILS[7:]
SMALL = [("a", 1, 2), ("b", 2, 4), ("c", 3, 5), ("d", 4, 4), ("e", 5, 5)]


def summary(label, rows, statistic=sum, digits=2):
    return (label, *(round(statistic(column), digits) for column in list(zip(*rows, strict=True))[1:]))


def saved(rows, labelled=True):
    lines = [("name", "hours", "score"), *rows]
    return "".join(",".join(map(str, line[not labelled :])) + "\n" for line in lines)


def points(data):
    return list(zip(data.X[:, 0].tolist(), data.y.tolist(), strict=True))


def closed(label, groups, statistic=sum):
    return [row for group in groups for row in (*group, summary(label, group, statistic))]


def opened(label, groups):
    return [row for group in groups for row in (summary(label, group), *group)]


TOTAL, MEAN = summary("Razem", PUPILS), summary("Średnia", PUPILS, statistics.mean)
IN_ANY_LANGUAGE = {
    "total last": [*PUPILS, TOTAL],
    "total first": [TOTAL, *PUPILS],
    "total sorted in": [*NORTH, TOTAL, *SOUTH, *EAST],
    "total to fewer digits": [*PUPILS, summary("Razem", PUPILS, digits=0)],
    "mean last": [*PUPILS, MEAN],
    "mean first": [MEAN, *PUPILS],
    "total and mean": [*PUPILS, TOTAL, MEAN],
    "total and mean first": [TOTAL, MEAN, *PUPILS],
    "sum of one column, mean of the other": [*PUPILS, ("Razem", TOTAL[1], MEAN[2])],
    "mean and deviation": [*PUPILS, MEAN, summary("Odchylenie", PUPILS, statistics.stdev)],
    "subtotals": closed("Suma", [NORTH, SOUTH + EAST]),
    "subtotals and total": [*closed("Suma", [NORTH, SOUTH + EAST]), TOTAL],
    "subtotals under a total": [TOTAL, *closed("Suma", [NORTH, SOUTH + EAST])],
    "subtotals above their groups": [TOTAL, *opened("Suma", [NORTH, SOUTH + EAST])],
    "subtotals of pairs, halves and the whole": [
        *closed("Para", [PUPILS[:2], PUPILS[2:4]]),
        summary("Połowa", PUPILS[:4]),
        *closed("Para", [PUPILS[4:6], PUPILS[6:]]),
        summary("Połowa", PUPILS[4:]),
        TOTAL,
    ],
    "carried forward": [
        *closed("Do przeniesienia", [SOUTH]),
        summary("Z przeniesienia", SOUTH),
        *NORTH,
        *EAST,
        TOTAL,
    ],
    "one subtotal": [*closed("Suma", [NORTH]), *SOUTH, *EAST],
}
LABELLED = {
    "a group of one": [*closed("Total", [NORTH, EAST, SOUTH]), summary("Grand Total", PUPILS)],
    "group means": closed("Average", [NORTH, SOUTH + EAST], statistics.mean),
    "median": [*PUPILS, summary("Median", PUPILS, statistics.median, 3)],
    "extremes first": [*PUPILS, summary("Najmniej", PUPILS, min), summary("Najwięcej", PUPILS, max), MEAN],
    "unknown statistics below": [*PUPILS, MEAN, ("Skewness", 0.1, -0.2), ("CV %", 52.4, 23.1)],
    "a deviation alone": [*PUPILS, summary("Odchylenie", PUPILS, statistics.stdev)],
    "a total with a weighted mean": [*PUPILS, ("Razem", 6.1, TOTAL[2])],
    "the header again": [*NORTH, (), ("name", "hours", "score"), *SOUTH, *EAST, TOTAL],
    "several rows below statistics": [*PUPILS, TOTAL, MEAN, ("Range", 7.75, 46.1), ("Pass mark", 4, 60)],
    "statistics on top": [summary("Min", PUPILS, min), summary("Max", PUPILS, max), MEAN, (), *PUPILS],
    "mean and deviation of each group": [
        row
        for group in (PUPILS[:4], PUPILS[4:])
        for row in (*group, summary("M", group, statistics.mean), summary("SD", group, statistics.stdev))
    ],
    "a pass mark below the total": [*PUPILS, TOTAL, ("Pass mark", 4, 60)],
}


@pytest.mark.parametrize(
    ("rows", "labelled"),
    [pytest.param(rows, True, id=name) for name, rows in (IN_ANY_LANGUAGE | LABELLED).items()]
    + [pytest.param(rows, False, id=f"{name}, unlabelled") for name, rows in IN_ANY_LANGUAGE.items()],
)
def test_summaries_are_dropped_and_counted(load, rows, labelled):
    data = load(saved(rows, labelled))
    assert sorted(points(data)) == sorted(row[1:] for row in PUPILS)
    assert data.rows_dropped == sum(map(bool, rows)) - len(PUPILS)


@pytest.mark.parametrize(
    "rows",
    [
        [*SMALL, summary("", SMALL)],
        [*SMALL, summary("Average", SMALL, statistics.mean)],
        closed("Total", [SMALL[:2], SMALL[2:]]),
    ],
)
def test_small_whole_numbers_can_be_summed_too(load, rows):
    assert points(load(saved(rows))) == [row[1:] for row in SMALL]


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1, 2, 3], [2, 4, 6]),
        ([1, 2, 3], [1.37, 2.91, 4.28]),
        ([1, 2, 4, 3, 5], [1, 3, 3, 2, 5]),
        ([1, 2, 3, 4, 5], [3.1, 5.2, 7.3, 9.4, 11.5]),
        ([1, 2, 4, 5, 3], [3, 5, 9, 11, 7]),
        ([0.5, 1.5, 2.5], [np.pi / 2, 1.5 * np.pi, 2.5 * np.pi]),
        ([10, 20, 30, 60], [25, 50, 75, 150]),
        ([1, 1, 2, 3, 5, 8], [1, 2, 3, 5, 8, 13]),
        ([1, 2, 4, 8, 16, 32, 64, 128], [3, 6, 12, 24, 48, 96, 192, 384]),
        ([2, 5, 7, 3], [3.98, 9.95, 13.93, 5.97]),
        ([0, 0, 4.25, 4.25, 1], [0, 0, 17.31, 17.31, 3]),
        ([1.25, 3.5, 9.75, 14.5 / 3], [4.2, 8.1, 19.6, 13.9]),
    ],
)
@pytest.mark.parametrize("labelled", [False, True])
def test_rows_that_happen_to_add_up_are_data(load, x, y, labelled):
    rows = [(f"P{place}", *point) for place, point in enumerate(zip(x, y, strict=True))]
    assert points(load(saved(rows, labelled))) == [row[1:] for row in rows]


@pytest.mark.parametrize("name", ["Max", "Total", "Min", "Sum"])
@pytest.mark.parametrize("place", [0, 4, 8])
def test_a_name_alone_makes_no_summary(load, name, place):
    rows = [*PUPILS[:place], (name, 10.5, 93.4), *PUPILS[place:]]
    assert len(load(saved(rows)).y) == len(rows)


@pytest.mark.parametrize("statistic", [statistics.median, min, max, len, statistics.stdev])
def test_any_statistic_of_groups_whose_labels_set_it_apart(load, statistic):
    rows = []
    for name, group in (("North", NORTH), ("South", SOUTH + EAST)):
        rows += [*((name, *row[1:]) for row in group), summary(f"{name} wynik", group, statistic)]
    assert points(load(saved(rows))) == [row[1:] for row in PUPILS]


def test_a_row_added_after_the_total_was_summed_is_data(load):
    assert points(load(saved([*PUPILS, summary("Total", PUPILS[:-1])]))) == [row[1:] for row in PUPILS]


def test_a_level_called_average_is_data(load):
    for seed in range(10):
        numbers = np.random.default_rng(seed).integers(1, 4, (30, 2)).tolist()
        rows = [(["Good", "Poor", "Average"][row % 3], *cells) for row, cells in enumerate(numbers)]
        assert len(load(saved([*rows, ("Good", 1, 1)])).y) == 31


@pytest.mark.parametrize("noise", [0, 0.01, 0.05])
def test_price_lists_keep_their_rows(noise):
    """Named rows of a few round quantities, with costs in proportion, add up and repeat all the time."""
    random = np.random.default_rng(0)
    for _ in range(60):
        quantity = random.choice([10, 20, 30, 40, 50], random.choice([5, 8, 12, 50]))
        cost = (quantity * random.uniform(1, 9) * random.lognormal(0, noise, len(quantity))).round(1)
        names = [f"item {row}" for row in range(len(quantity))]
        columns = table_from_columns({"item": names, "quantity": quantity, "cost": cost}).columns
        found = find_summaries(columns, [column.values for column in columns[1:]])
        assert not found.matched + found.following, (quantity, cost)


def test_random_tables_have_next_to_no_summaries():
    random, mistaken = np.random.default_rng(0), 0
    for _ in range(200):
        x = random.integers(1, random.choice([6, 12, 60]), (random.integers(1, 4), random.integers(4, 14)))
        y = (x.sum(axis=0) * random.uniform(0.5, 2) + random.normal(size=x.shape[1])).round(
            random.integers(2)
        )
        columns = table_from_columns(dict(enumerate([*x, y]))).columns
        mistaken += bool(find_summaries(columns, [column.values for column in columns]).matched)
    assert mistaken <= 1


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        ([("a", 1, 2), ("b", 2, 5), ("c", 4, 6), ("d", 7, 13)], "5"),
        ([*PUPILS, ("Total", 60, 700)], "10"),
        ([*PUPILS, ("Weighted average", 6.1, 64.2)], "10"),
        ([*PUPILS[:6], summary("Total", PUPILS[:6]), *PUPILS[6:]], "9,10"),
    ],
    ids=["small numbers", "out of date", "weighted", "rows added below"],
)
def test_where_arithmetic_cannot_decide_it_asks(load, rows, lines):
    with pytest.raises(Question, match=f"--put-back {lines} .*--leave-out {lines}$") as asked:
        load(saved(rows))
    kept, left = (load(saved(rows), **reading.changes) for reading in asked.value.readings)
    assert len(kept.y) - len(left.y) == lines.count(",") + 1


def test_the_user_has_the_last_word(load):
    data = load(saved([*PUPILS, TOTAL]), leave_out=[2, 3], put_back=[10])
    assert points(data) == [row[1:] for row in [*PUPILS[2:], TOTAL]]
    assert [(line, str(why)) for line, why in data.dropped()] == [
        (2, "You left it out."),
        (3, "You left it out."),
    ]


def test_the_totals_of_a_pair(load):
    x, y = ("".join(f"{row[place]}\n" for row in [*PUPILS, TOTAL]) for place in (1, 2))
    assert points(load(x, y)) == [row[1:] for row in PUPILS]


def test_a_long_table_of_many_groups(load):
    values = np.random.default_rng(1).integers(100, 9000, (3000, 2)) / 100
    rows = [("shop", *row) for row in values.tolist()]
    groups = [rows[:900], *(rows[start : start + 21] for start in range(900, 3000, 21))]
    data = load(saved([*closed("", groups), summary("", rows)]))
    assert points(data) == [row[1:] for row in rows]
