"""Workbooks."""

import zipfile
from datetime import date, datetime
from io import BytesIO

import openpyxl
import pytest

from descent_lab import limits
from descent_lab.messages import Refusal
from descent_lab.reading import Question, Source
from descent_lab.reading.source.sheets import sheet_names

TABLE = [["a", "b"], [1, 2], [3, 5]]
SHEET = "xl/worksheets/sheet1.xml"


def workbook(active=0, dress=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.active = active
    if dress:
        dress(book.active)
    book.save(saved := BytesIO())
    return saved.getvalue()


def edited(data, changes, shared_text=None):
    """The workbook with texts replaced in its first sheet."""
    with (
        zipfile.ZipFile(BytesIO(data)) as old,
        zipfile.ZipFile(saved := BytesIO(), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for member in old.namelist():
            xml = old.read(member)
            for before, after in changes.items() if member == SHEET else ():
                assert before in xml
                xml = xml.replace(before, after)
            new.writestr(member, xml)
        if shared_text:
            new.writestr("xl/sharedStrings.xml", f"<sst><si><t>{shared_text}</t></si></sst>")
    return saved.getvalue()


def test_a_laid_out_sheet(load):
    rows = [[], [None, "Report"], [], [None, "shop", "size", "sales"]]
    rows += [[None, "A", 1.234, 1e-20], [None, "B", "2,5", "#DIV/0!"], [None, "C", "3,5", 7, None, "check"]]
    data = load(workbook(Sales=[*rows, [None, "Total", None, 7]]))
    assert (data.features, data.X[:, 0].tolist(), data.y.tolist()) == (("size",), [1.234, 3.5], [1e-20, 7])
    assert (data.lines.tolist(), [line for line, _ in data.dropped()]) == ([5, 7], [6, 8])


def test_dates_in_cells(load):
    data = load(workbook(Days=[["day", "y"], [date(2024, 2, 1), 1], [datetime(2024, 3, 1, 6), 2]]))
    assert data.X[:, 0].tolist() == [0, 29.25]


def test_a_workbook_opens_on_its_active_sheet_unless_another_is_named(load):
    sheets = {
        "Empty": [],
        "Notes": [["Made in", 2024]],
        "First": TABLE,
        "Second": [["c", "d"], [1, 4], [2, 9]],
    }
    saved = workbook(**sheets)
    assert sheet_names(Source("a.xlsx", saved)) == ("Empty", "Notes", "First", "Second")
    assert "“Second” was read" in str(load(workbook(active=3, **sheets)).table.remarks[0])
    assert load(workbook(Empty=[], First=TABLE)).target == "b"
    with pytest.raises(Question, match=r"Which sheet.*--sheet First.*--sheet Second"):
        load(saved)
    assert load(saved, sheet="second").target == load(saved, sheet="4").target == "d"
    with pytest.raises(Refusal, match="Empty, Notes, First, Second"):
        load(saved, sheet="Third")
    with pytest.raises(Refusal, match="empty"):
        load(saved, sheet="1")


def test_a_merged_cell_belongs_to_each_of_its_rows(load):
    def merge(sheet):
        for area in ("A1:A2", "B1:C1", "A3:A4", "A5:A6"):
            sheet.merge_cells(area)

    rows = [
        ["town", "sales"],
        [None, "spring", "autumn"],
        ["A", 1, 2],
        [None, 4, 9],
        ["B", 2, 7],
        [None, 8, 3],
    ]
    data = load(workbook(dress=merge, A=rows), features=["town", "spring"])
    assert (data.target, data.X.tolist()) == ("autumn", [[0, 1], [0, 4], [1, 2], [1, 8]])


def test_hidden_rows_and_columns_are_reported(load):
    def hide(sheet):
        sheet.row_dimensions[3].hidden = sheet.column_dimensions["B"].hidden = True

    data = load(workbook(dress=hide, A=TABLE))
    assert data.y.tolist() == [2, 5]
    assert [str(note).partition(" in the")[0] for note in data.notes] == [
        "Line 3 is hidden",
        "Column B is hidden",
    ]


def test_errors_and_unsaved_formulas_are_named_as_such(load):
    data = load(workbook(A=[*TABLE, [4, "#DIV/0!"], [5, "=A5*2"]]))
    reasons = ["“b” holds the error #DIV/0!.", "“b” holds a formula with no saved result."]
    assert [str(why) for _, why in data.dropped()] == reasons
    with pytest.raises(Refusal, match="“c” holds formulas with no saved result"):
        load(workbook(A=[["a", "b", "c"], [1, 2, "=A2+B2"], [3, 5, "=A3+B3"]]))


@pytest.mark.parametrize(
    "data", [workbook(A=TABLE)[:900], b"PK\x03\x04", b"\xd0\xcf\x11\xe0" + bytes(600)], ids=len
)
def test_a_damaged_workbook_is_refused(load, data):
    assert sheet_names(Source("a.xlsx", data)) == ()
    with pytest.raises(Refusal, match="damaged"):
        load(data)


@pytest.mark.parametrize(
    "stray",
    [
        b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>',
        b'<row r="1048576"><c r="BZ1048576"><v>1</v></c></row>',
        b'<row r="1048576">' + b"<c/>" * 16_000 + b"<c><v>1</v></c></row>",
    ],
    ids=["last cell", "nearer", "without an address"],
)
def test_a_stray_cell_is_refused_whatever_the_sheet_says_its_size_is(load, stray):
    saved = edited(workbook(Bad=TABLE, Good=TABLE), {b"</sheetData>": stray + b"</sheetData>"})
    with pytest.raises(Refusal, match="stray cell"):
        load(saved)
    assert sheet_names(Source("a.xlsx", saved)) == ("Bad", "Good")
    assert load(saved, sheet="Good").y.tolist() == [2, 5]


def test_a_far_cell_that_is_only_formatted_does_no_harm(load):
    far = b'<row r="1048576"><c r="XFD1048576" s="0"/></row></sheetData>'
    assert load(edited(workbook(A=TABLE), {b"</sheetData>": far})).y.tolist() == [2, 5]


def test_a_zip_bomb_is_refused(load, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_MB", 1)
    with pytest.raises(Refusal, match="unpacks"):
        load(edited(workbook(A=TABLE), {b"</sheetData>": b" " * 2**23 + b"</sheetData>"}))


def test_a_long_text_shared_by_many_cells_is_refused(load, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_MB", 1)
    uses = {b't="n"><v>0<': b't="s"><v>0<'}
    saved = workbook(A=[[0, row, row] for row in range(1, 301)])
    assert len(load(edited(saved, uses, "word")).y) == 300
    with pytest.raises(Refusal, match="unpacks"):
        load(edited(saved, uses, "word " * 6000))
