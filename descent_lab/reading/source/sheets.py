"""A workbook's sheets as grids. Calamine reads them, once they are known to fit in memory."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from itertools import compress
from typing import Any
from xml.etree import ElementTree

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from descent_lab import limits
from descent_lab.messages import Message, Plural, Refusal
from descent_lab.reading.arrays import cells_of, empty_cells
from descent_lab.reading.given import ZIP, Source, find_name
from descent_lab.reading.quoting import brief, listed
from descent_lab.reading.source.grid import UNSAVED_FORMULA, Block, Grid, check_size

# A sheet's XML is a few times the size of the same table as text.
_UNPACKED_FACTOR = 2
_FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)?r\s*=\s*["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*(?<!/)>"""
)
_SHARED_CELL = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")
_UNSAVED = re.compile(
    rb"""<c r="([A-Z]{1,3})(\d{1,7})"(?![^<>]*t="str")[^<>]*>\s*"""
    rb"<f\b[^<>]*(?:/>|>[^<]*</f>)\s*(?:<v ?/>|<v></v>)?\s*</c>"
)
_HIDDEN_ROW = re.compile(rb"""<row\b(?=[^<>]* hidden="(?:1|true)")[^<>]*? r="(\d{1,7})\"""")
_HIDDEN_COLUMNS = re.compile(
    rb"""<col\b(?=[^<>]* hidden="(?:1|true)")(?=[^<>]* min="(\d{1,5})")(?=[^<>]* max="(\d{1,5})")"""
)
_SHARED_TEXTS = "xl/sharedStrings.xml"
_PIECE = 1 << 22
_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ElementTree.ParseError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    ValueError,
)


@dataclass(frozen=True)
class Sheet:
    grid: Grid
    notes: tuple[Message, ...]
    has_unsaved_formulas: bool


def sheet_names(source: Source) -> tuple[str, ...]:
    """Empty for text, and for a workbook that cannot be opened."""
    try:
        return Workbook(source).names if source.is_workbook else ()
    except Refusal:
        return ()


class Workbook:
    def __init__(self, source: Source) -> None:
        self.file = source.label
        self._active = 0  # An old xls file does not tell.
        with self._refusing_damage():
            self._archive = zipfile.ZipFile(BytesIO(source.data)) if source.data.startswith(ZIP) else None
            self._members = self._check_archive(self._archive) if self._archive else {}
            self._book = CalamineWorkbook.from_filelike(BytesIO(source.data))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.names = tuple(sheet.name for sheet in sheets)
        active = self._book.sheet_names[self._active :][:1]
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        self._visible = sorted(visible, key=lambda name: name not in active)

    def choices(self, wanted: str | None) -> list[str]:
        """The sheets to try, from the one that the workbook opens on."""
        if not wanted:
            return self._visible or list(self.names)
        index = find_name(wanted, self.names)
        if index is None:
            raise Refusal(
                "“{file}” has no sheet “{sheet}”. Set “sheet” to one of: {sheets}.",
                file=self.file,
                sheet=brief(wanted),
                sheets=listed(self.names),
            )
        return [self.names[index]]

    def sheet(self, name: str) -> Sheet:
        with self._refusing_damage():
            xml = self._archive.read(self._members[name]) if self._archive else b""
            if self._archive:
                self._check_sheet(name, xml, self._archive)
            # Looking for merged cells takes Calamine a second pass.
            merges = not xml or b"mergeCell" in xml
            try:
                sheet = self._book.get_sheet_by_name(name, load_merged_cells=merges)
            except CalamineError as error:
                raise _too_many_cells(name) if "limit exceeded" in str(error) else error from None
            if sheet.height * sheet.width > limits.MAX_SHEET_CELLS:
                raise _too_many_cells(name)
            check_size(self.file, columns=sheet.width)
            unsaved = _UNSAVED.findall(xml) if b"<f" in xml else []
            # Calamine takes those cells for empty, so they may lie outside the area that it knows.
            top, left = (0, 0) if unsaved else sheet.start or (0, 0)
            rows = sheet.to_python(skip_empty_area=not unsaved, preserve_errors=True) or [[""]]
            _mark_unsaved(rows, unsaved)
            for (first, column), (last, _) in sheet.merged_cell_ranges if merges else ():
                _fill_down(rows, column - left, first - top, last - top)
        notes = _hidden(xml, top + len(rows), left + len(rows[0])) if b"hidden=" in xml else ()
        return Sheet(self._grid(rows, top), tuple(notes), bool(unsaved))

    def _grid(self, rows: list[list[Any]], top: int) -> Grid:
        check_size(self.file, columns=len(rows[0]))
        # A stray cell far below the table leaves a million blank rows, which are not worth converting.
        blank = np.array([row.count("") == len(row) for row in rows])
        blocks = [Block(np.flatnonzero(blank), [empty_cells(int(blank.sum()))])]
        if not blank.all():
            columns = zip(*compress(rows, ~blank), strict=True)
            blocks.append(
                Block(np.flatnonzero(~blank), [cells_of(list(map(_as_text, cells))) for cells in columns])
            )
        return Grid(blocks, np.arange(len(rows)) + 1 + top)

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            # Some damage makes Calamine panic, with an exception whose class cannot be imported.
            if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
                raise
            raise Refusal(
                "“{file}” is not an Excel workbook, or is damaged or locked. Save the table as xlsx or CSV.",
                file=self.file,
            ) from None

    def _check_archive(self, archive: zipfile.ZipFile) -> dict[str, str]:
        """Refuse a zip bomb, and return the member that holds each sheet."""
        self._check_unpacked(sum(member.file_size for member in archive.infolist()))
        # A member that is longer than it claims fails its checksum.
        if archive.testzip():
            raise zipfile.BadZipFile
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        targets = {
            link.get("Id"): link.get("Target", "").removeprefix("/").removeprefix("xl/") for link in links
        }
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        if (view := book.find(".//{*}workbookView")) is not None:
            self._active = int(view.get("activeTab", 0))
        return {
            sheet.attrib["name"]: f"xl/{targets[value]}"
            for sheet in book.iterfind(".//{*}sheet")
            for key, value in sheet.attrib.items()
            if key.endswith("}id") and value
        }

    def _check_sheet(self, name: str, xml: bytes, archive: zipfile.ZipFile) -> None:
        """Calamine allocates every cell up to the farthest, and a copy of a shared text for each use."""
        shared = archive.read(_SHARED_TEXTS) if _SHARED_TEXTS in archive.namelist() else b""
        lengths = np.array([len(text) for text in re.split(rb"<(?:\w+:)?si\b", shared)[1:]] or [0])
        last_row = last_column = copied = 0
        for start in range(0, len(xml), _PIECE):
            # Pieces overlap, so that no tag is cut in both.
            piece = xml[start : start + _PIECE + 1024]
            if found := _FILLED_CELL.findall(piece):
                letters, digits = zip(*found, strict=True)
                last_row = max(last_row, *map(int, set(digits)))
                last_column = max(last_column, *map(_column_number, set(letters)))
            if last_row * last_column > limits.MAX_SHEET_CELLS:
                raise _too_many_cells(name)
            uses = np.array(list(map(int, _SHARED_CELL.findall(piece))), np.int64)
            copied += int(lengths.take(uses, mode="clip").sum())
            self._check_unpacked(copied)

    def _check_unpacked(self, size: int) -> None:
        limit = _UNPACKED_FACTOR * limits.MAX_FILE_MB
        if size > limit * 2**20:
            raise Refusal(
                "“{file}” unpacks to more than the limit of {limit:,} MB. Save the sheet as CSV.",
                file=self.file,
                limit=limit,
            )


def _mark_unsaved(rows: list[list[Any]], addresses: list[tuple[bytes, bytes]]) -> None:
    cells = [(int(digits) - 1, _column_number(letters) - 1) for letters, digits in addresses]
    if not cells:
        return
    height, width = np.max([*cells, (len(rows) - 1, len(rows[0]) - 1)], axis=0) + 1
    rows += [[] for _ in range(height - len(rows))]
    for row in rows:
        row += [""] * (width - len(row))
    for line, column in cells:
        rows[line][column] = UNSAVED_FORMULA


def _fill_down(rows: list[list[Any]], column: int, first: int, last: int) -> None:
    """A cell that is merged over several rows belongs to each of them."""
    if first < 0 or not 0 <= column < len(rows[0]):
        return
    for line in range(first + 1, min(last + 1, len(rows))):
        if rows[line][column] != "":
            break
        rows[line][column] = rows[first][column]


def _hidden(xml: bytes, height: int, width: int) -> Iterator[Message]:
    if lines := [line.decode() for line in _HIDDEN_ROW.findall(xml) if int(line) <= height]:
        yield Plural(
            "Line {lines} is hidden in the sheet, and was read like the others.",
            "Lines {lines} are hidden in the sheet, and were read like the others.",
            len(lines),
            lines=listed(lines),
        )
    spans = [range(int(first), min(int(last), width) + 1) for first, last in _HIDDEN_COLUMNS.findall(xml)]
    if columns := [_column_letters(number) for span in spans[:width] for number in span]:
        yield Plural(
            "Column {columns} is hidden in the sheet, and was read like the others.",
            "Columns {columns} are hidden in the sheet, and were read like the others.",
            len(columns),
            columns=listed(columns),
        )


def _too_many_cells(sheet: str) -> Refusal:
    return Refusal(
        "Sheet “{sheet}” spans more than the limit of {limit:,} cells. Delete any stray cell far from "
        "the table, or save the table as CSV.",
        sheet=brief(sheet),
        limit=limits.MAX_SHEET_CELLS,
    )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _column_letters(number: int) -> str:
    rest, last = divmod(number - 1, 26)
    return (_column_letters(rest) if rest > 0 else "") + chr(ord("A") + last)


def _as_text(value: object) -> str:
    if isinstance(value, CellError):
        return value.value
    if not isinstance(value, float):
        return str(value).strip()
    # This text reads back as the same float. A fourth decimal keeps 1.234 from being taken for 1234.
    text = repr(value).removesuffix(".0")
    return text + "0" if text[-4:-3] == "." and "e" not in text else text
