"""Rows that white space has split into too many cells, or too few."""

import re
from collections.abc import Callable

import numpy as np

from descent_lab.reading.arrays import cells_of, take
from descent_lab.reading.layout.header import Top
from descent_lab.reading.layout.shapes import TEXT, VALUES
from descent_lab.reading.source.grid import Block, Grid

_BETWEEN_VALUES = re.compile(r"(?<=\d) +(?=[-+.]?\d)|(?<=[^\W\d]) {2,}(?=[-+.]?\d)")
_WORD = re.compile(r"[^\W\d]")

_Mend = Callable[[list[str], int], list[str]]


def mended(grid: Grid, top: Top) -> Grid:
    """The grid with those rows put right that can be put right in only one way."""
    mend: _Mend
    if grid.separator == "tab":
        mend = _with_spaces_as_tabs
    elif grid.spaced and re.match(f"{TEXT}[{VALUES}]", top.shape):
        mend = _with_one_label
    else:
        return grid
    width = len(top.shape)
    if all(len(block.columns) == width for block in grid.blocks):
        return grid
    blocks = [part for block in grid.blocks for part in _mended_block(block, mend, top)]
    return Grid(blocks, grid.lines, grid.separator, grid.quoted_first)


def _mended_block(block: Block, mend: _Mend, top: Top) -> list[Block]:
    width = len(top.shape)
    if len(block.columns) == width or (len(block.columns) > width and mend is _with_spaces_as_tabs):
        return [block]
    rows = [
        mend(list(cells), width)
        for cells in zip(*(cells.to_pylist() for cells in block.columns), strict=True)
    ]
    fits = np.array([len(cells) == width for cells in rows], np.bool_) & (block.rows >= top.start)
    if not fits.any():
        return [block]
    columns = zip(*(cells for cells, fit in zip(rows, fits, strict=True) if fit), strict=True)
    rest = np.flatnonzero(~fits)
    return [
        Block(block.rows[fits], [cells_of(cells) for cells in columns]),
        Block(block.rows[rest], [take(cells, rest) for cells in block.columns]),
    ]


def _with_spaces_as_tabs(cells: list[str], _width: int) -> list[str]:
    return [part for cell in cells for part in _BETWEEN_VALUES.split(cell)]


def _with_one_label(cells: list[str], width: int) -> list[str]:
    """Such as New York, in a file that is separated by spaces."""
    written = [cell for cell in cells if cell]
    words = len(written) - width + 1
    if words < 2 or not all(map(_WORD.match, written[:words])) or _WORD.match(written[words]):
        return []
    return [" ".join(written[:words]), *written[words:]]
