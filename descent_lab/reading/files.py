"""One file, or a pair of files, to a table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from descent_lab import limits
from descent_lab.messages import Plural, Refusal
from descent_lab.reading.layout.body import find_layout
from descent_lab.reading.options import ReadOptions, Source
from descent_lab.reading.pairing import pair_up
from descent_lab.reading.quoting import brief
from descent_lab.reading.receipt import SEPARATED_BY, describe_lines, describe_values, doubts
from descent_lab.reading.source.grid import Grid
from descent_lab.reading.source.separators import Role, split_text
from descent_lab.reading.source.sheets import Workbook, is_workbook
from descent_lab.reading.source.text import decode
from descent_lab.reading.table import Table, named
from descent_lab.reading.values.columns import Column, Kind, read_columns

_NO_CHOICES = ReadOptions()


def read_table(sources: Sequence[Source], options: ReadOptions = _NO_CHOICES) -> Table:
    """Read one table, or an x file and a y file paired row by row."""
    options = options.checked()
    if len(sources) == 1:
        return read_file(sources[0], options, Role.TABLE)
    if len(sources) != 2:
        raise Refusal(
            "{count} files were given. Give one table, or an x file and a y file.", count=len(sources)
        )
    y = read_file(sources[1], options, Role.Y)
    # The y file has one column, so its commas are plainly decimal marks. That settles the x file's.
    commas = any(column.spelling == "comma" for column in y.columns)
    x = read_file(sources[0], options, Role.Y if commas else Role.X)
    # pandas names a lone column 0, which looks like a value until the x file shows the same habit.
    if x.columns[0].name == "0" and not y.headed and y.rows == x.rows + 1 and y.columns[0].values[0] == 0:
        y = read_file(sources[1], replace(options, header=options.header or "yes"), Role.Y)
    return pair_up(x, y, sources[0].label, sources[1].label)


def read_file(source: Source, options: ReadOptions, role: Role) -> Table:
    file = source.label
    if len(source.data) > limits.MAX_FILE_MB * 2**20:
        raise Refusal(
            "“{file}” is larger than the limit of {limit:,} MB. Use fewer of its rows or columns.",
            file=file,
            limit=limits.MAX_FILE_MB,
        )
    if is_workbook(source):
        return _read_workbook(Workbook(source), options, role)
    text = decode(source, options.encoding)
    grid, opening, notes = split_text(text, options, role), text.receipt, text.notes
    del text
    table = _read_grid(file, grid, options, role)
    receipt = (opening, SEPARATED_BY[str(grid.separator)], *table.receipt)
    return replace(table, receipt=receipt, notes=notes + table.notes)


def _read_workbook(book: Workbook, options: ReadOptions, role: Role) -> Table:
    """The first sheet that holds enough to fit. Workbooks often open with a page of notes."""
    outcomes: list[Table | Refusal] = []
    for name in book.choices(options.sheet):
        grid = book.grid(name)
        try:
            table = _read_grid(book.file, grid, options, role)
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
        outcomes.append(table := replace(table, receipt=(opening, *table.receipt)))
        if table.rows > 1 and sum(column.kind is not Kind.TEXT for column in table.columns) > (
            role is Role.TABLE
        ):
            return table
    for outcome in outcomes:
        if isinstance(outcome, Table):
            return outcome
    refusals = [outcome for outcome in outcomes if isinstance(outcome, Refusal)]
    raise (
        refusals[0]
        if refusals
        else Refusal("“{file}” has no sheet of cells. Use another file.", file=book.file)
    )


def _read_grid(file: str, grid: Grid, options: ReadOptions, role: Role) -> Table:
    layout = find_layout(file, grid, options)
    top = layout.top
    cells = [grid.column(index, layout.rows) for index in range(layout.width)]
    columns = read_columns(cells, grid.lines[layout.rows], grid.separator, options)
    typed = top.names or [""] * layout.width
    # Margins and separators at the ends of lines leave columns with neither name nor values.
    kept = [
        index for index, column in enumerate(columns) if typed[index] or not np.isnan(column.values).all()
    ]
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
        receipt=(*describe_lines(grid, layout), *describe_values(final)),
        notes=(*layout.notes, *doubts(file, grid, top, final, options)),
        unusable=layout.unusable,
        headed=bool(top.names),
        places=grid.lines[layout.places] if role is not Role.TABLE else None,
    )


def _stand_in_names(columns: Sequence[Column]) -> list[str]:
    """x and y, or x1, x2, …, y, where y is the last column of numbers."""
    last = max((index for index, column in enumerate(columns) if column.kind is Kind.NUMBER), default=-1)
    return [
        "y" if index == last else "x" if len(columns) == 2 else f"x{index + 1}"
        for index in range(len(columns))
    ]
