"""Rows that white space has split into too many cells, or too few."""

import re
from collections.abc import Callable

import numpy as np

from descent_lab.reading.arrays import cells_of, matches, take
from descent_lab.reading.layout.header import Top
from descent_lab.reading.layout.shapes import TEXT, VALUES
from descent_lab.reading.source.grid import Block, Grid

_BETWEEN_VALUES = re.compile(r"(?<=\d) +(?=[-+.]?\d)|(?<=[^\W\d]) {2,}(?=[-+.]?\d)")
_WORD = re.compile(r"[^\W\d]")

_Mend = Callable[[list[str], int], list[str]]


def mended(grid: Grid, top: Top) -> Grid:
    """The grid with those rows put right that can be put right in only one way."""
    width = len(top.shape)
    mend: _Mend
    if grid.separator == "tab":
        mend = _with_spaces_as_tabs
        amiss = [len(block.columns) < width and _has_spaces(block) for block in grid.blocks]
    elif grid.spaced and re.match(f"{TEXT}[{VALUES}]", top.shape):
        mend = _with_one_label
        amiss = [bool((grid.filled[block.rows] > width).any()) for block in grid.blocks]
    else:
        return grid
    if not any(amiss):
        return grid
    blocks = []
    for block, is_amiss in zip(grid.blocks, amiss, strict=True):
        blocks += _mended_block(block, mend, top) if is_amiss else [block]
    return Grid(blocks, grid.lines, grid.separator, grid.quoted_first)


def _has_spaces(block: Block) -> bool:
    return any(matches(cells, r" [-+.]?\d").any() for cells in block.columns)


def _mended_block(block: Block, mend: _Mend, top: Top) -> list[Block]:
    width = len(top.shape)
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
