"""One file to a table: its bytes to a grid, the table's place in the grid, and the meaning of its cells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from descent_lab import limits
from descent_lab.messages import Message, Plural, Refusal
from descent_lab.reading.doubts import Doubt, Reading
from descent_lab.reading.given import Source
from descent_lab.reading.layout.body import find_layout
from descent_lab.reading.layout.sideways import orient
from descent_lab.reading.quoting import brief
from descent_lab.reading.receipt import (
    SEPARATED_BY,
    describe_decimals,
    describe_header,
    describe_lines,
    describe_values,
)
from descent_lab.reading.source.grid import Grid
from descent_lab.reading.source.separators import Role, split_text
from descent_lab.reading.source.split_numbers import doubt_about_separator
from descent_lab.reading.source.text import decode
from descent_lab.reading.table import Table, named
from descent_lab.reading.values.columns import Column, Kind, read_columns
from descent_lab.settings import ReadOptions

_HEADER_SETTING = {Role.TABLE: "header", Role.X: "x_header", Role.Y: "y_header"}
_MOST_SHEETS_OFFERED = 6
# About how much of the time has gone, after each step.
_DECODED, _SPLIT, _LAID_OUT, _READ = 0.15, 0.5, 0.6, 0.95


@dataclass(frozen=True)
class FileReader:
    source: Source
    options: ReadOptions
    role: Role
    doubts: list[Doubt]  # added to as they arise, so that they outlast a refusal
    progress: Callable[[float], None] = lambda _fraction: None
    beside: Table | None = None  # the y file, which settles some doubts about the x file

    @property
    def header(self) -> str | None:
        return getattr(self.options, _HEADER_SETTING[self.role]) or self.options.header

    def read(self) -> Table:
        if len(self.source.data) > limits.MAX_FILE_MB * 2**20:
            raise Refusal(
                "“{file}” is larger than the limit of {limit:,} MB. Use fewer of its rows or columns.",
                file=self.source.label,
                limit=limits.MAX_FILE_MB,
            )
        return self._read_workbook() if self.source.is_workbook else self._read_text()

    def _read_text(self) -> Table:
        # The y file has one column, so its marks are plainly decimal marks.
        y_mark = self.beside.columns[-1].spelling if self.beside else None
        text = decode(self.source, self.options.encoding)
        self.progress(_DECODED)
        grid = split_text(text, self.options, self.role, y_mark)
        opening, notes, encoding = text.receipt, text.notes, text.encoding
        del text
        if doubt := doubt_about_separator(self.source.label, grid, self.options, self.role, y_mark):
            self.doubts.append(doubt)
        table = self._read_grid(grid)
        routine = (opening, SEPARATED_BY[str(grid.separator)], *table.routine)
        return replace(table, routine=routine, notes=notes + table.notes, encoding=encoding)

    def _read_workbook(self) -> Table:
        """The sheet that the workbook opens on, unless it holds too little to fit."""
        from descent_lab.reading.source.sheets import Workbook  # Text does not wait for it.

        book = Workbook(self.source)
        outcomes: list[Table | Refusal] = []
        full: dict[str, tuple[Table, list[Doubt]]] = {}
        for name in book.choices(self.options.sheet):
            sheet, doubts = book.sheet(name), list[Doubt]()
            try:
                table = replace(self, doubts=doubts)._read_grid(sheet.grid)
            except Refusal as refusal:
                outcomes.append(refusal)
                continue
            opening = Plural(
                "“{file}” is a workbook. Its only sheet, “{sheet}”, was read.",
                "“{file}” is a workbook of {count} sheets. “{sheet}” was read; set “sheet” for another.",
                len(book.names),
                file=book.file,
                sheet=brief(name),
            )
            table = replace(table, notes=sheet.notes + table.notes)
            if len(book.names) > 1:
                table = replace(table, remarks=(opening, *table.remarks))
            else:
                table = replace(table, routine=(opening, *table.routine))
            outcomes.append(table)
            if sheet.has_unsaved_formulas or self._holds_enough(table):
                full[name] = table, doubts
                if len(outcomes) == 1 or len(full) == _MOST_SHEETS_OFFERED:
                    break
        if not full:
            return _first_outcome(book.file, outcomes)
        if len(full) > 1:
            readings = tuple(
                Reading(Message("Sheet “{sheet}”", sheet=brief(name)), {"sheet": name}) for name in full
            )
            self.doubts.append(
                Doubt(Message("Which sheet of “{file}” holds the data?", file=book.file), readings)
            )
        table, doubts = next(iter(full.values()))
        self.doubts.extend(doubts)
        return table

    def _holds_enough(self, table: Table) -> bool:
        usable = sum(column.kind is not Kind.TEXT for column in table.columns)
        return table.rows > 1 and usable >= (2 if self.role is Role.TABLE else 1)

    def _read_grid(self, grid: Grid) -> Table:
        file = self.source.label
        self.progress(_SPLIT)
        points = self.beside.rows if self.beside else None
        grid, doubt = orient(file, grid, self.options.orientation, self.role, points)
        self.doubts.extend(filter(None, [doubt]))
        layout = find_layout(file, grid, self.options, self.header, _HEADER_SETTING[self.role])
        self.doubts.extend(layout.doubts)
        self.progress(_LAID_OUT)
        top, grid = layout.top, layout.grid
        cells = [grid.column(index, layout.rows) for index in range(layout.width)]
        columns = read_columns(cells, grid.lines[layout.rows], grid.separator, self.options)
        self.progress(_READ)
        typed = top.names or [""] * layout.width
        # Margins and separators at the ends of lines leave columns with neither name nor values.
        kept = [index for index, column in enumerate(columns) if typed[index] or _has_values(column)]
        if not kept:
            raise Refusal("No numbers in “{file}” could be read. Set “decimal” or “separator”.", file=file)
        columns = [
            replace(
                columns[index],
                unnamed=bool(top.names) and not typed[index],
                row_names=top.row_names and not index,
            )
            for index in kept
        ]
        if top.names:
            names = [typed[index] or f"column {place}" for place, index in enumerate(kept, 1)]
        else:
            names = _stand_in_names(columns)
        final = named(columns, names)
        return Table(
            final,
            routine=(describe_header(grid, top), describe_decimals(final)),
            remarks=(*describe_lines(grid, layout), *describe_values(final)),
            notes=layout.notes,
            unusable=layout.unusable,
            headed=bool(top.names),
            places=grid.lines[layout.places] if self.role is not Role.TABLE else None,
        )


def _has_values(column: Column) -> bool:
    return not np.isnan(column.values).all()


def _first_outcome(file: str, outcomes: Sequence[Table | Refusal]) -> Table:
    """With no sheet that is enough to fit, the one that comes nearest says what is lacking."""
    for outcome in outcomes:
        if isinstance(outcome, Table):
            return outcome
    for outcome in outcomes:
        if isinstance(outcome, Refusal):
            raise outcome
    raise Refusal("“{file}” has no sheet of cells. Use another file.", file=file)


def _stand_in_names(columns: Sequence[Column]) -> list[str]:
    """x and y, or x1, x2, …, y, where y is the last column of numbers."""
    last = max((index for index, column in enumerate(columns) if column.kind is Kind.NUMBER), default=-1)
    return [
        "y" if index == last else "x" if len(columns) == 2 else f"x{index + 1}"
        for index in range(len(columns))
    ]
