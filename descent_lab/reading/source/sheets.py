"""A workbook's sheets as grids. Calamine reads them, once they are known to fit in memory."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import compress
from xml.etree import ElementTree

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from descent_lab import limits
from descent_lab.messages import Refusal
from descent_lab.reading.arrays import cells_of, empty_cells
from descent_lab.reading.options import Source, find_name
from descent_lab.reading.quoting import brief, listed
from descent_lab.reading.source.grid import Block, Grid, check_size

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# A sheet's XML is a few times the size of the same table as text.
_UNPACKED_FACTOR = 2
_FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)?r\s*=\s*["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*(?<!/)>"""
)
_SHARED_CELL = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")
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


def is_workbook(source: Source) -> bool:
    return source.data.startswith((_ZIP, _OLD_EXCEL))


def sheet_names(source: Source) -> tuple[str, ...]:
    """Empty for text, and for a workbook that cannot be opened."""
    try:
        return Workbook(source).names if is_workbook(source) else ()
    except Refusal:
        return ()


class Workbook:
    def __init__(self, source: Source) -> None:
        self.file = source.label
        with self._refusing_damage():
            self._archive = zipfile.ZipFile(BytesIO(source.data)) if source.data.startswith(_ZIP) else None
            self._members = self._check_archive(self._archive) if self._archive else {}
            self._book = CalamineWorkbook.from_filelike(BytesIO(source.data))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.names = tuple(sheet.name for sheet in sheets)
        self._visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def choices(self, wanted: str | None) -> list[str]:
        """The sheets to try, in order."""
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

    def grid(self, name: str) -> Grid:
        with self._refusing_damage():
            if self._archive:
                self._check_sheet(name, self._archive)
            try:
                sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            except CalamineError as error:
                raise _too_many_cells(name) if "limit exceeded" in str(error) else error from None
            if sheet.height * sheet.width > limits.MAX_SHEET_CELLS:
                raise _too_many_cells(name)
            rows = sheet.to_python() or [[""]]
        check_size(self.file, columns=sheet.width)
        # A stray cell far below the table leaves a million blank rows, which are not worth converting.
        blank = np.array([row.count("") == len(row) for row in rows])
        blocks = [Block(np.flatnonzero(blank), [empty_cells(int(blank.sum()))])]
        if not blank.all():
            columns = zip(*compress(rows, ~blank), strict=True)
            blocks.append(
                Block(np.flatnonzero(~blank), [cells_of(list(map(_as_text, cells))) for cells in columns])
            )
        return Grid(blocks, np.arange(len(rows)) + 1 + (sheet.start or (0, 0))[0])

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
        return {
            sheet.attrib["name"]: f"xl/{targets[value]}"
            for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
            for key, value in sheet.attrib.items()
            if key.endswith("}id") and value
        }

    def _check_sheet(self, name: str, archive: zipfile.ZipFile) -> None:
        """Calamine allocates every cell up to the farthest, and a copy of a shared text for each use."""
        xml = archive.read(self._members[name])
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


def _too_many_cells(sheet: str) -> Refusal:
    return Refusal(
        "Sheet “{sheet}” spans more than the limit of {limit:,} cells. Delete any stray cell far from "
        "the table, or save the table as CSV.",
        sheet=brief(sheet),
        limit=limits.MAX_SHEET_CELLS,
    )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _as_text(value: object) -> str:
    if not isinstance(value, float):
        return str(value).strip()
    # This text reads back as the same float. A fourth decimal keeps 1.234 from being taken for 1234.
    text = repr(value).removesuffix(".0")
    return text + "0" if text[-4:-3] == "." and "e" not in text else text
