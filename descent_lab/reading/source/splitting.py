"""Text to a grid, by Arrow's CSV parser, keeping rows of every length and their line numbers."""

import re
from collections import defaultdict
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from descent_lab import limits
from descent_lab.messages import Refusal
from descent_lab.reading.arrays import Cells, Indices, matches, side_by_side, to_numpy
from descent_lab.reading.source.grid import (
    ALIGNED,
    SEPARATORS,
    SPACED_THOUSANDS,
    UNSPLIT,
    Block,
    Grid,
    check_size,
)

_UNIT_SEPARATOR = "\x1f"
_PIECE = 1 << 20
# Two groups alone on a line are two columns.
_THOUSANDS = re.compile(rb"(?m)(?<![\d.,])(?!^\d+ \d+ *$)[1-9]\d{0,2}(?: \d{3})+(?!\d)")


def split(file: str, data: bytes, separator: str, width: int = 1) -> Grid:
    """`width` is the likeliest number of cells in a row. Rows of other widths take a second pass."""
    data, delimiter = _with_one_byte_delimiter(data, separator)
    quoted = b'"' in data
    # A quoted cell may hold a line break, and then not every line starts a row.
    pieces = [memoryview(data)] if quoted else _halves(data)
    try:
        parts = side_by_side(partial(_blocks, file, delimiter, width, quoted), pieces, size=len(data) // 8)
    except pa.ArrowInvalid:
        raise Refusal(
            "“{file}” has a quotation mark that is never closed. Close it or remove it.", file=file
        ) from None
    blocks: list[Block] = []
    count = 0
    for part in parts:
        for block in part:
            block.rows[:] += count
        blocks += part
        count += sum(len(block.rows) for block in part)
    lines = np.arange(1, count + 1)
    if quoted and data.count(b"\n") + (not data.endswith(b"\n")) > count:
        breaks = _line_breaks(blocks, count)
        lines += np.cumsum(breaks) - breaks
    return Grid(blocks, lines, separator, quoted_first=quoted and data.count(b'\n"', 0, _PIECE) > 1)


def check_quotes(file: str, grid: Grid, width: int) -> None:
    """Refuse a stray quotation mark that has swallowed rows into one cell."""
    gap = re.escape(SEPARATORS.get(grid.separator or "", _UNIT_SEPARATOR))
    for block in grid.blocks:
        for column in block.columns:
            swallowed = matches(column, r"\n")
            if swallowed.any():
                swallowed &= to_numpy(pc.count_substring_regex(column, gap)) >= width - 1
                swallowed &= matches(column, rf"(^|\n|{gap}) ?-?\d[\d.,]*(\n|{gap}|$)")
            if swallowed.any():
                raise Refusal(
                    "Line {line} of “{file}” opens a quotation mark that runs over the rows below. "
                    "Close it or remove it.",
                    line=int(grid.lines[block.rows[swallowed.argmax()]]),
                    file=file,
                )


def _halves(data: bytes) -> list[memoryview]:
    middle = data.find(b"\n", max(len(data) // 2, _PIECE), -1) + 1
    return [memoryview(data)[:middle], memoryview(data)[middle:]] if middle else [memoryview(data)]


def _blocks(file: str, delimiter: str, width: int, quoted: bool, data: bytes | memoryview) -> list[Block]:
    """The rows of this width, then the others by width."""
    odd_rows: dict[int, list[int]] = defaultdict(list)
    odd_texts: dict[int, list[str]] = defaultdict(list)

    def set_aside(row: csv.InvalidRow) -> str:
        odd_rows[row.actual_columns].append(row.number - 1)
        odd_texts[row.actual_columns].append(row.text)
        return "skip"

    def parse(data: bytes | memoryview, width: int) -> list[Cells]:
        names = [str(index) for index in range(width)]
        table = csv.read_csv(
            pa.py_buffer(data or b"\n"),
            # Arrow's own threads do not know the number of a row that they set aside.
            csv.ReadOptions(
                column_names=names, use_threads=False, block_size=2 * max(_PIECE, limits.MAX_LINE_LENGTH)
            ),
            csv.ParseOptions(
                delimiter=delimiter,
                newlines_in_values=quoted,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
        return [pa.chunked_array(map(_trimmed, column.chunks), pa.string()) for column in table.columns]

    columns = parse(data, width)
    check_size(file, columns=max([width, *odd_rows]))
    if sum(odd_rows) > 10 * limits.MAX_COLUMNS:
        raise Refusal(
            "The lines of “{file}” vary too much in length. Keep only the lines of one table.", file=file
        )
    odd = [
        Block(np.array(rows), parse("\n".join([*odd_texts.pop(cells), ""]).encode(), cells))
        for cells, rows in list(odd_rows.items())
    ]
    regular = np.ones(len(columns[0]) + sum(len(block.rows) for block in odd), np.bool_)
    for block in odd:
        regular[block.rows] = False
    return [Block(np.flatnonzero(regular), columns), *odd]


def _trimmed(chunk: pa.Array) -> pa.Array:
    # As signed bytes, spaces and all that is not ASCII are at or below 32. Without any, spare the copy.
    padded = np.frombuffer(chunk.buffers()[2] or b"", np.int8).min(initial=127) <= ord(" ")
    return pc.utf8_trim(chunk, " \t\x00\x1a\xa0\u200b\u3000") if padded else chunk


def _line_breaks(blocks: list[Block], rows: int) -> Indices:
    breaks = np.zeros(rows, np.int64)
    for block in blocks:
        for column in block.columns:
            breaks[block.rows] += to_numpy(pc.count_substring(column, "\n"))
    return breaks


def _with_one_byte_delimiter(data: bytes, separator: str) -> tuple[bytes, str]:
    if separator == UNSPLIT:
        return data, _UNIT_SEPARATOR
    if separator == ALIGNED:
        return re.sub(rb"(?m)^\t", b"", re.sub(rb"[ \t]{2,}", b"\t", data)), "\t"
    if separator == SPACED_THOUSANDS:
        data, separator = with_thousands_joined(data), "spaces"
    if separator == "spaces":
        return _squeeze_spaces(data if data.isascii() else data.replace("\u3000".encode(), b" ")), " "
    delimiter = SEPARATORS[separator]
    if separator == "fullwidth-comma":
        # People who type one kind of comma slip into the other.
        data, delimiter = data.replace(delimiter.encode(), b","), ","
    elif separator == "semicolon" and not data.isascii():
        data = data.replace("；".encode(), b";")
    if data.find(b' "', 0, data.rfind(b'"') + 1) >= 0:
        # Arrow takes a quotation mark as one only straight after the delimiter.
        data = re.sub(re.escape(delimiter).encode() + rb' +"', delimiter.encode() + b'"', data)
    return data, delimiter


def with_thousands_joined(data: bytes) -> bytes:
    return _THOUSANDS.sub(lambda number: number[0].replace(b" ", b""), data)


def _squeeze_spaces(data: bytes) -> bytes:
    """One space between cells, and none at the start of a line."""

    def squeeze(start: int) -> bytes:
        before = data[start - 1 : start] or b"\n"
        codes = np.frombuffer((before + data[start : start + _PIECE]).replace(b"\t", b" "), np.uint8)
        space = codes == ord(" ")
        spare = space[1:] & (space[:-1] | (codes[:-1] == ord("\n")))
        return bytes(codes[1:][~spare])

    return b"".join(side_by_side(squeeze, range(0, len(data), _PIECE), size=len(data) // 8))
