"""One small table, as many people and programs would save it."""

import pytest

from descent_lab.messages import Refusal

HOURS = [1.5, 2.25, 3, 4.75, 6]
SCORES = [4.1, 5.3, 7.4, 10.2, 13]


def rows(pattern="{x},{y}", decimal="."):
    return "".join(
        pattern.format(
            x=str(x).replace(".", decimal), y=str(y).replace(".", decimal), i=i, n=i + 1, fx=x, fy=y
        )
        + "\n"
        for i, (x, y) in enumerate(zip(HOURS, SCORES, strict=True))
    )


def with_line(text, at, line):
    lines = text.splitlines(keepends=True)
    return "".join([*lines[:at], line + "\n", *lines[at:]])


CLEAN = "hours,score\n" + rows()
SPACED = "hours score\n" + rows("{x} {y}")
LABELLED = "name,hours,score\n" + rows("P{n},{x},{y}")

NAMED = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "crlf written twice": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "full-width commas": CLEAN.replace(",", "，"),
    "both kinds of comma": CLEAN.replace(",", "，", 3),
    "spaces": SPACED,
    "ideographic spaces": SPACED.replace(" ", "\u3000"),
    "padded": "   hours  score \n" + rows("{x:>8} {y:>7}  "),
    "tabs to line up": "hours\tscore\n" + rows("{x}\t\t{y}").replace("\t\t", "\t", 2),
    "spaces and tabs": SPACED.replace(" ", "\t", 3),
    "comma and space": CLEAN.replace(",", ", "),
    "comma and tab": CLEAN.replace(",", ",\t"),
    "quoted": '"hours","score"\n' + rows('"{x}","{y}"'),
    "quoted after a space": '"hours", "score"\n' + rows('"{x}", "{y}"'),
    "decimal commas": "hours;score\n" + rows("{x};{y}", ","),
    "decimal commas, tabs": "hours\tscore\n" + rows("{x}\t{y}", ","),
    "decimal commas, spaces": "hours score\n" + rows("{x} {y}", ","),
    "decimal commas, quoted": "hours,score\n" + rows('"{x}","{y}"', ","),
    "whole lines quoted": '"""hours"",score"\n' + rows('"{x},{y}"'),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": "hours,score\n" + rows("{x},{y},"),
    "trailing separator on the header": "hours,score,\n" + rows(),
    "margins": ",,,\n,hours,score,\n" + rows(",{x},{y},") + ",,,\n",
    "empty column": "hours,,score\n" + rows("{x},,{y}"),
    "empty named column": "hours,score,notes\n" + rows("{x},{y},"),
    "double spaced": CLEAN.replace("\n", "\n\n"),
    "line of spaces": with_line(CLEAN, 2, "   "),
    "title": "Study log 2026\n" + CLEAN,
    "title with a comma": "Study log, spring\n" + CLEAN,
    "title with more commas": "Leeds, UK, 12 May, 2026\n\n" + CLEAN,
    "padded title": "Study log,\n,\n" + CLEAN,
    "two-word title": "Study log\n" + SPACED,
    "a year for a title": "2026\n" + CLEAN,
    "export details": "Report,Scores\nExported,2026-01-31\nRows,5\n\n" + CLEAN,
    "export details like rows": "Version,2\nRows,5\n\nname,hours,score\n" + rows("P{n},{x},{y}"),
    "long preamble": "".join(f"# setting {n} = {n / 7}\n" for n in range(900)) + CLEAN,
    "certified values": "Data: 1 Response (y)\n 5 Observations\n\nB0 -0.26 0.23\nB1 1.002 0.4E-03\n\nData: "
    + SPACED,
    "certified values, aligned": "Model:  Linear\nB0   -0.26   0.23\n\nData:   hours   score\n"
    + rows("{x:>12}{y:>9}"),
    "a number that fills its column": "hours  score\n" + rows("{x}  {y}").replace("  10.2", " 10.2"),
    "group names": "Input,Result\n" + CLEAN,
    "one group name": "Measured,\n" + CLEAN,
    "units": with_line(CLEAN, 1, "h,points"),
    "units in brackets": with_line(SPACED, 1, "[h] [-]"),
    "dashes for units": with_line(CLEAN, 1, ",-"),
    "one unit": with_line(CLEAN, 1, "h,"),
    "savetxt": "# hours score\n" + rows("{fx:.18e} {fy:.18e}"),
    "savetxt with commas": "# hours,score\n" + rows(),
    "comment header": "#hours\tscore\n#-----\t-----\n" + rows("{x}\t{y}"),
    "percent comments": "% Made on 3 May\n% hours score\n" + rows("{x} {y}"),
    "comments among rows": with_line(with_line(CLEAN, 3, "# 9,9"), 1, "# first, second, third"),
    "comments after rows": "hours score\n" + rows("{x} {y} # run {n}"),
    "comments after rows, commas": "hours,score\n" + rows("{x},{y}  # run {n}, again"),
    "one comment after a row": CLEAN.replace(",", ";").replace("5.3", "5.3 # late"),
    "comments after rows, full-width": "hours，score\n" + rows("{x}，{y} # run {n}"),
    "banner": "########\n# Scores\n########\n" + CLEAN + "########\n",
    "ruled": with_line(SPACED, 1, "----- -----"),
    "markdown": "| hours | score |\n|---|---:|\n" + rows("| {x} | {y} |"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "footnotes": CLEAN + "\nSource: class survey, 2026, 5 pupils\n* rounded\n",
    "padded footnote": CLEAN + "Source: class survey,\n",
    "footnote among spaces": SPACED + "Taken from 5 pupils in 2026\n",
    "pandas index": ",hours,score\n" + rows("{i},{x},{y}"),
    "pandas index, under a title": "Study log,spring\n,hours,score\n" + rows("{i},{x},{y}"),
    "pandas index, read back": "Unnamed: 0,hours,score\n" + rows("{i},{x},{y}"),
    "pandas index, saved thrice": ",Unnamed: 0.1,Unnamed: 0,hours,score\n" + rows("{i},{i},{i},{x},{y}"),
    "pandas print": "   hours  score\n" + rows("{i}  {fx:5.2f}  {fy:5.1f}") + "\n[5 rows x 2 columns]\n",
    "hash for row numbers": "#,hours,score\n" + rows("{n},{x},{y}"),
    "labels with a hash": "rank,hours,score\n" + rows("#{n},{x},{y}"),
    "write.table": '"hours" "score"\n' + rows('"{n}" {x} {y}'),
    "write.table with commas": '"hours","score"\n' + rows('"Car {n}",{x},{y}'),
    "write.table, unquoted": "hours\tscore\n" + rows("{n}\t{x}\t{y}"),
    "write.csv2": '"";"hours";"score"\n' + rows('"{n}";{x};{y}', ","),
    "aligned labels": "name      hours  score\n" + rows("Ann Lee{n}  {x}  {y}"),
    "numbers in labels": "name,hours,score\n" + rows("Flat 12 on floor 3{n} of 2020,{x},{y}"),
    "numbers in labels, tabs": "name\thours\tscore\n" + rows("Model {n}\t{x}\t{y}"),
    "separators in labels": "name,hours,score\n" + rows('"a;{n};b|c, d",{x},{y}'),
    "line breaks in labels": "name,hours,score\n" + rows('"Ann\nLee",{x},{y}'),
    "inch marks": "name,hours,score\n" + rows('{n}" nail,{x},{y}'),
    "optional last cell": ("hours,score,note\n" + rows()).replace("5.3", "5.3,late"),
    "fortran": "hours score\n" + rows("{fx:.4E} {fy:.4E}").replace("E", "D"),
    "total in front of the columns": SPACED + "Total 17.5 40\n",
    "spaces in some labels": "city hours score\n"
    + rows("C{n} {x} {y}").replace("C1", "New York").replace("C5", "San Juan del Sur"),
    "tabs, and spaces in some rows": "name\thours\tscore\n"
    + rows("P {n}\t{x}\t{y}").replace("6\t13", "6  13"),
    "full-width semicolons": "hours；score\n" + rows("{x}；{y}", ","),
    "closing Ctrl-Z": CLEAN + "\x1a",
    "footnote marks": CLEAN.replace("4.1", "4.1[1]")
    .replace("5.3", "5.3*")
    .replace("7.4", "7.4²")
    .replace("13", "13 [a]"),
    "row labels in any order": ",hours,score\n" + rows("{fy:.0f},{x},{y}"),
    "id last": "hours,score,pupil_id\n" + rows("{x},{y},{fy:.0f}"),
    "arff": "@relation r\n@attribute hours numeric\n@ATTRIBUTE 'score' real\n@data\n" + rows(),
    "names one a line": "3 columns\n5 rows\nIndex\nhours\nscore\n" + rows("{n} {x} {y}"),
    "sideways": "hours,1.5,2.25,3,4.75,6\nscore,4.1,5.3,7.4,10.2,13\n",
    "lists": "hours: 1.5, 2.25, 3, 4.75, 6\nscore = [4.1, 5.3, 7.4, 10.2, 13]\n",
    "a name with a hash and a space": LABELLED.replace("P3", "# 3 mill"),
    "sideways, in two parts": "hours,1.5,2.25,3\nscore,4.1,5.3,7.4\n\nhours,4.75,6\nscore,10.2,13\n",
    "cases in front": "Case #,hours,score\n" + rows("{fy:.0f},{x},{y}"),
    "sideways, from pandas": ",0,1,2,3,4\nhours,1.5,2.25,3,4.75,6\nscore,4.1,5.3,7.4,10.2,13\n",
    "sums at the side": ("hours,score,,\n" + rows("{x},{y},,")).replace("4.1,,", "4.1,,49.9"),
    "cells as formulas": "hours,score\n" + rows('="{x}",="{y}"'),
    "quarters for labels": "q,hours,score\n" + rows("202{n} Q2,{x},{y}"),
    "sideways, with a title": "Table 2\nhours 1.5 2.25 3 4.75 6\nscore 4.1 5.3 7.4 10.2 13\n",
    "sideways, with pupils": "pupil|A|B|C|D|E\nhours|1.5|2.25|3|4.75|6\nscore|4.1|5.3|7.4|10.2|13\n",
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
}

HEADERLESS = {
    "commas": rows(),
    "spaces": rows("   {fx:.7e}   {fy:.7e}"),
    "decimal commas": rows("{x};{y}", ","),
    "decimal commas, spaces": rows("{x} {y}", ","),
    "decimal commas, pasted": rows("{x}\t{y}", ","),
    "trailing separators": rows("{x},{y},"),
    "title": "Study log\n\n" + rows(),
    "long title": "Study log for 2026\n" + rows("{x} {y}"),
    "remark after a row": rows().replace("5.3", "5.3,late"),
    "comment after the first row": rows("{x} {y}").replace("4.1", "4.1 # first"),
    "comments with numbers after rows": rows("{x} {y}  # run {n}"),
    "points": rows("({x}, {y}),").replace("\n", " ", 2),
    "settings": "# x: hours\n# y: score\n" + rows("{x} {y}"),
    "sideways": "1.5 2.25 3 4.75 6\n4.1 5.3 7.4 10.2 13\n",
    "octave": "# Created by Octave 8.4.0\n# name: data\n# type: matrix\n# rows: 5\n# columns: 2\n"
    + rows(" {x} {y}")
    + "\n\n",
}

DROPPING = {
    "total": (CLEAN + "Total,40\n", 7),
    "total in a label": (LABELLED + "TOTAL:,17.5,40\n", 7),
    "total after a gap": (LABELLED + "\nGrand total,17.5,40\nSource: survey\n", 8),
    "total in Chinese": (LABELLED + "合计,17.5,40\n", 7),
    "total on the right": ("hours,score,name\n" + rows("{x},{y},P") + "17.5,40,Total\n", 7),
    "total of a German pivot table": (LABELLED + "Gesamtergebnis,17.5,40\n", 7),
    "total in French": (LABELLED + "Somme,17.5,40\n", 7),
    "overall": (LABELLED + "Overall,17.5,40\n", 7),
    "mean": (LABELLED + "Average,3.5,8\n", 7),
    "subtotal": (with_line(LABELLED, 3, "Subtotal,3.75,9.4"), 4),
    "gap in the first row": (with_line(CLEAN, 1, "9,"), 2),
    "gaps in the first row": (with_line(CLEAN, 1, "NA,NA"), 2),
    "only a label in the first row": (with_line(LABELLED, 1, "Bo,,"), 2),
    "word in the first row": (with_line(CLEAN, 1, "about 5,11"), 2),
    "words in the first row": (with_line(LABELLED, 1, "Bo,absent,absent"), 2),
    "excuses in the first row": (with_line(LABELLED, 1, "Bo,absent,ill"), 2),
    "one excuse in the first row": (with_line(LABELLED, 1, "Bo,ill,"), 2),
    "another unit": (CLEAN + "12%,3\n", 7),
    "error in the first cell": (with_line(CLEAN, 2, "#DIV/0!,3"), 3),
    "gaps in the last row": (CLEAN + "NA,NA\n", 7),
    "only a label in the last row": (LABELLED + "Bo,,\n", 7),
    "short last row": (CLEAN + "8", 7),
    "short row among spaces": (with_line(SPACED, 2, "8"), 3),
    "header again": (with_line(CLEAN, 3, "\nhours,score"), 5),
    "infinity": (with_line(CLEAN, 2, "1e999,3"), 3),
    "power": (with_line(CLEAN, 2, "１０²,3"), 3),
    "after a line break in a label": ("name,hours,score\n" + rows('"A\nB",{x},{y}') + "C,?,1\n", 12),
}

REFUSED = {
    "nothing": ("", "empty"),
    "blank lines": (" \n\n", "empty"),
    "header only": ("hours,score\n", "no rows"),
    "words": ("name,town\nAda,Leeds\nBo,Lund\n", "No numbers"),
    "picture": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "picture"),
    "one column": ("score\n4.1\n5.3\n7.4\n", "one column"),
    "one column of decimal commas": ("score\n4,1\n5,3\n7,4\n", "one column"),
    "empty target": ("hours,score\n" + rows("{x},"), "“score” has no values"),
    "mixed units": ("hours,score\n1 h,2\n2 h,3\n30 min,4\n50 min,6\n", "“hours” mixes units.* h, .*min"),
    "mixed multipliers": ("a,b\n" + "1,2K\n3,4K\n5,7K\n" * 2 + "8,1M\n9,2M\n", "mixes units.*“1M”"),
    "bare beside multiplied": ("a,b\n1,2万\n3,4万\n5,7万\n8,9500\n9,800\n", "mixes units"),
    "side by side": ("x,y,,x,y\n" + rows("{x},{y},,1{x},2{y}"), "x, y come more than once"),
    "web page": ("\n<!DOCTYPE html>\n<html><body>\n1,2\n3,4\n</body></html>", "web page.*Raw"),
    "mat file": (b"MATLAB 5.0 MAT-file, Platform: GLNXA64" + bytes(90), r"\.mat file.*writematrix"),
    "wrapped rows": (rows("{n} {x} 7 1\n{y} 2"), "wrapped over 2 lines"),
    "one row": ("hours,score\n1,2\n", "one row"),
    "comma for both": ("hours,score\n" + rows(decimal=","), "Line 2 .*decimal"),
    "comma for both, counting": ("hours,score\n1,4,1\n2,5,3\n3,7,4\n", "Line 2 .*decimal"),
    "comma for both, labels": ("name,score\nA,4,1\nB,5,3\nC,7,4\n", "Line 2 .*decimal"),
    "comma for both, no header": ("108,392,5\n19,46,2\n45,214\n13,15,7\n", "Line 3 .*decimal"),
    "comma for both, trailing": ("hours,score,\n1,4,1,\n2,5,3,\n3,7,4,\n", "Line 2 .*decimal"),
    "comma for both, after a gap": ("hours,score\n\n8,4,1\n2,5,3\n8,7,4\n", "Line 3 .*decimal"),
    "bare thousands": ("hours,pay\n1,4,100.50\n2,5,300.50\n3,7,400.50\n", "Line 2 .*thousands"),
    "one long row": (with_line(CLEAN, 3, "5,6,7"), "Line 4 "),
    "one long row among spaces": (with_line(SPACED, 3, "5 6 7"), "Line 4 "),
    "open quote": (LABELLED.replace("P2", '"P2'), "quotation"),
    "ditto marks": (LABELLED.replace("P2", '"').replace("P3", '"'), "Line 3 .*quotation"),
    "open quote in the last column": (
        "hours,score,note\n" + rows("{x},{y},n{n}").replace("n2", '"n2'),
        "quotation",
    ),
    "two octave variables": ("# name: a\n1 2\n3 5\n\n# name: b\n5 6\n7 9\n", "Line 5 .*Octave"),
}


@pytest.mark.parametrize("form", NAMED)
def test_a_saved_form_reads_like_the_clean_one(load, form):
    data = load(NAMED[form])
    assert (data.features, data.target, data.rows_dropped) == (("hours",), "score", 0)
    assert (data.X[:, 0].tolist(), data.y.tolist()) == (HOURS, SCORES)


@pytest.mark.parametrize("form", HEADERLESS)
def test_the_first_row_is_kept_when_there_is_no_header(load, form):
    data = load(HEADERLESS[form])
    assert (data.features, data.target, data.rows_dropped) == (("x",), "y", 0)
    assert (data.X[:, 0].tolist(), data.y.tolist()) == (HOURS, SCORES)


@pytest.mark.parametrize("form", DROPPING)
def test_a_row_that_cannot_be_used_is_listed(load, form):
    text, line = DROPPING[form]
    data = load(text)
    assert (data.features, data.X[:, 0].tolist(), data.y.tolist()) == (("hours",), HOURS, SCORES)
    assert [line for line, _ in data.dropped()] == [line]


@pytest.mark.parametrize("form", REFUSED)
def test_a_refusal_names_the_cause(load, form):
    text, cause = REFUSED[form]
    with pytest.raises(Refusal, match=cause):
        load(text)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("0,1\n" + rows("{fx:.2f},{fy:.2f}"), ("0", "1")),
        (",0,1\n" + rows("{i},{x},{y}"), ("0", "1")),
        ("2019,2020\n" + rows(), ("2019", "2020")),
        ("country,2010,2020\n" + rows("C{n},{x},{y}"), ("2010", "2020")),
        ("hours,2020\n" + rows(), ("hours", "2020")),
        ("2024-01,2024-02\n" + rows(), ("2024-01", "2024-02")),
        ("% fat,Na\n" + rows(), ("% fat", "Na")),
        ("# of rooms,price\n" + rows(), ("# of rooms", "price")),
        ("time (h) score (%)\n" + rows("{x} {y}"), ("time (h)", "score (%)")),
        ("time spent  test score\n" + rows("{x}   {y}"), ("time spent", "test score")),
        ("time, h;score, %\n" + rows("{x};{y}", ","), ("time, h", "score, %")),
        ('"time\nspent", score \n' + rows(), ("time spent", "score")),
        ("a,a\n" + rows(), ("a", "a (2)")),
        ("<b>a</b> $x$ {b},=1+1\n" + rows(), ("<b>a</b> $x$ {b}", "=1+1")),
        ("t,s\n" + rows(), ("t", "s")),
        ("time,mass\n" + rows("{x} h,{y}kg"), ("time (h)", "mass (kg)")),
        (
            "size,mass\n" + rows('{x}",{y}').replace("4.1", "4.1 kg").replace("13", "13 kg"),
            ('size (")', "mass (kg)"),
        ),
        ("面积,价格\n" + rows("{x}㎡,{y}万"), ("面积 (㎡)", "价格 (万)")),
        ("time (h),pay\n" + rows("{x} h,Rs. {y}"), ("time (h)", "pay (Rs.)")),
        (rows("{x} m2\t{y} m/s"), ("x (m2)", "y (m/s)")),
        ("town,sales,sales\n,2022,2023\n" + rows("T{n},{x},{y}"), ("sales 2022", "sales 2023")),
        ("town,sales,\n,2022,2023\n" + rows("T{n},{x},{y}"), ("sales 2022", "sales 2023")),
        ("town,2022,,2023\ntown,ads,notes,ads\n" + rows("T{n},{x},,{y}"), ("2022 ads", "2023 ads")),
        ("hours,score\n,final\n" + rows(), ("hours", "score final")),
    ],
)
def test_unusual_names(load, text, names):
    data = load(text)
    assert (*data.features, data.target) == names
    assert (data.X[:, 0].tolist(), data.y.tolist()) == (HOURS, SCORES)


@pytest.mark.parametrize(
    "text",
    [
        "0,1\n1,3\n2,5\n",
        "0,1\n0.5,1.6\n1.0,2.7\n",
        "2000,2001\n2001,2003\n2002,2004\n",
        "0,1,2\n1,2,4\n2,5,3\n",
    ],
)
def test_a_first_row_that_only_resembles_names_is_data(load, text):
    assert len(load(text).y) == 3


def test_numeric_names_can_be_undone(load):
    assert load("2019,2020\n" + rows(), header="no").y.tolist() == [2020, *SCORES]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("5,2\n" + CLEAN, "Line 1 holds numbers, but stands above"),
        (CLEAN + "\nu,v\n3,7\n", "Line 8 starts another table"),
    ],
)
def test_numbers_outside_the_table_are_pointed_out(load, text, note):
    assert note in str(load(text).notes[0])


def test_the_header_can_be_set(load):
    assert load("7,9\n" + rows(), header="yes").features == ("7",)
    with pytest.raises(Refusal, match="Line 99"):
        load(CLEAN, header="99")


def test_the_separator_can_be_set_by_name_or_character(load):
    text = "a b;c d\n1 200;3 400\n5 600;7 000\n"
    assert (
        load(text, separator=";").y.tolist() == load(text, separator="Semicolon").y.tolist() == [3400, 7000]
    )


@pytest.mark.parametrize("option", ["separator", "decimal", "header", "encoding", "dates"])
def test_a_wrong_option_is_refused_by_name(load, option):
    with pytest.raises(Refusal, match=f"(?i){option}"):
        load(CLEAN, **{option: "sideways"})


@pytest.mark.parametrize(
    ("names", "encoding"), [(("面积", "价格"), "gb18030"), (("temp °C", "año"), "cp1252")]
)
def test_a_guessed_encoding_is_named(load, names, encoding):
    saved = (",".join(names) + "\n" + rows()).encode(encoding)
    data = load(saved)
    assert (*data.features, data.target) == names
    assert encoding in str(data.notes[0])
    assert load(saved, encoding=encoding).notes == ()


def test_the_receipt_accounts_for_every_line(load):
    text = "Study log\n\nhours;score\nh;points\n1,5;4\n# late\n\n2;5\n3;7\n\nSource: survey\n"
    data = load(text)
    assert [str(line) for line in data.table.receipt] == [
        "“first.csv” is text in the utf-8 encoding.",
        "Columns are separated by semicolons.",
        "The column names are on line 3.",
        "The decimal mark is a comma.",
        "Line 1 stands above the table and was skipped: “Study log”",
        "Line 4 gives units and was skipped.",
        "Line 6 is a comment or a ruled line, and was skipped.",
        "1 line among the rows is empty.",
        "Line 11 stands below the table and was skipped: “Source: survey”",
    ]
    assert data.lines.tolist() == [5, 8, 9]
    assert data.notes == ()


def test_line_numbers_hold_far_into_a_large_file(load):
    body = "1234567.25,7654321.5\n2,3\n" * 200_000
    data = load(f"Title\na,b\n{body}\n4\n5,oops\n6,7\n")
    assert [line for line, _ in data.dropped()] == [400_004, 400_005]
    assert (len(data.y), data.lines[-1], data.y[-1]) == (400_001, 400_006, 7)
