"""A known table, dressed at random, gives the clean fit or a question, and never another fit."""

import random
from dataclasses import dataclass, field
from io import BytesIO

import numpy as np
import openpyxl
import pytest

from descent_lab.reading import Question

NAMES = ["Ana", "Bo", "Max", "#3 mill", "Di Li", "Total", "Gus", "李雷", "Min", "Jo", "Kit", "Lou"]
SUM_LABELS = ["Total", "Gesamt", "合计", "All of them", "Σ", ""]
UNITS = ["{} kg", "{}万", "Rs. {}", "{} €", "${}", "{} m/s"]


@dataclass
class Sheet:
    header: list[list[str]]
    rows: list[list]  # a label, x and y
    labelled: bool
    spell: list = field(default_factory=lambda: ["{}", "{}"])


def total(label, rows, statistic=np.sum):
    return [label, *(round(float(statistic([row[at] for row in rows if row[at] != ""])), 2) for at in (1, 2))]


def add_summaries(chance, sheet):
    rows, label = sheet.rows, chance.choice(SUM_LABELS[1:] if sheet.labelled else SUM_LABELS)
    first, second = rows[: len(rows) // 2], rows[len(rows) // 2 :]
    subtotals = [*first, total(f"North {label}", first), *second, total(f"South {label}", second)]
    statistics = [total("Moyenne", rows, np.mean), total("Écart", rows, np.std)]
    sheet.rows = chance.choice(
        [
            [*rows, total(label, rows)],
            [total(label, rows), *rows],
            [*first, total(label, rows), *second],
            [*subtotals, total(label, rows)],
            [*rows, *statistics, *[["CV%", 47.7, 24.7]] * sheet.labelled],
        ]
    )


def as_lines(chance, sheet, decimal):
    def cell(value, spell):
        if isinstance(value, str):
            return value
        return spell.format(f"{value:g}".replace(".", decimal)) + chance.choice([""] * 12 + ["[1]", "*"])

    rows = [[label, cell(x, sheet.spell[0]), cell(y, sheet.spell[1])] for label, x, y in sheet.rows]
    return [line[not sheet.labelled :] for line in sheet.header + rows]


def as_workbook(lines, chance):
    book = openpyxl.Workbook()
    book.active.append(["version", "year"])
    book.active.append([1, 2023])
    book.active.append([2, 2025])
    book.active = data = book.create_sheet("Data")
    for line in [[]] * chance.randrange(3) + lines:
        data.append([float(cell) if cell.replace(".", "").isdigit() else cell or None for cell in line])
    book.save(saved := BytesIO())
    return saved.getvalue()


def dressed(chance, x, y):
    def often():
        return chance.random() < 0.3

    labels = chance.sample(NAMES, len(x))
    sheet = Sheet([["who", "dose", "yield"]], list(map(list, zip(labels, x, y, strict=True))), not often())
    sideways = chance.random() < 0.12
    if often():
        sheet.spell[chance.randrange(2)] = chance.choice(UNITS)
    if not sideways:
        if often():
            sheet.rows.insert(chance.randrange(len(x)), ["Pat", "", round(y[0] + 1.7, 1)])
        if chance.random() < 0.6:
            add_summaries(chance, sheet)
        elif sheet.labelled and often():
            sheet.rows.insert(0, ["Val", "absent", "absent"])
        elif sheet.labelled and often():
            sheet.header[0][0] = chance.choice(["", "id", "Unnamed: 0"])
            for row, number in zip(sheet.rows, chance.sample(range(40), len(sheet.rows)), strict=True):
                row[0] = str(number)
        if often() and sheet.header[0][0] == "who":
            sheet.header = [["who", "sales", "sales"], ["", "2022", "2023"]]
    separator = chance.choice([",", ";", "\t", "；", "\t\t", "|", "workbook"])
    lines = as_lines(chance, sheet, "," if separator in (";", "\t", "；") and often() else ".")
    if sideways:
        lines = [list(line) for line in zip(*lines, strict=True)]
    if often():
        lines = [["Results of the spring trial"], [], *lines]
    if often():
        lines = [*lines, [], ["Checked by: the office"]]
    if separator == "workbook":
        return as_workbook(lines, chance)
    if separator == "\t\t" and not all(map(all, lines)):
        separator = "\t"
    end = chance.choice(["\n", "\r\n"])
    return end.join(separator.join(line) for line in lines) + chance.choice(["", end, end + "\x1a"])


def fits(load, file, **settings):
    """The exact fit of the one reading, or of each that is offered."""
    try:
        data = load(file, **settings)
    except Question as question:
        return [fit for way in question.readings for fit in fits(load, file, **settings | way.changes)]
    return [(len(data.y), *np.linalg.lstsq(np.c_[np.ones(len(data.y)), data.X], data.y)[0])]


@pytest.mark.parametrize("seed", range(80))
def test_a_dressed_table_gives_the_clean_fit_or_a_question(load, seed):
    chance = random.Random(seed)
    x = [chance.randrange(100, 999) / 100 for _ in range(chance.randrange(6, 12))]
    y = [round(9 + 4 * value + chance.gauss(0, 3), 1) for value in x]
    file = dressed(chance, x, y)
    clean = (len(x), *np.polyfit(x, y, 1)[::-1])
    assert any(fit == pytest.approx(clean) for fit in fits(load, file)), file
