"""Moves between numpy, Python and Arrow.

Arrow's own `array`, `scalar` and `to_numpy` all import pandas. That alone is a quarter of the time in
which a million rows are to be read and fitted, so these helpers go through buffers and DLPack instead.
"""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Cells: TypeAlias = pa.ChunkedArray  # of strings, with "" for an empty cell and never null
Counts: TypeAlias = NDArray[np.int32]
Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]

_Result = TypeVar("_Result")
_WORTH_THREADS = 200_000


def _from_buffers(offsets: NDArray[np.int32], data: bytes) -> Cells:
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.chunked_array([pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)])


def cells_of(texts: Sequence[str]) -> Cells:
    encoded = [text.encode(errors="replace") for text in texts]
    return _from_buffers(np.cumsum([0, *map(len, encoded)], dtype=np.int32), b"".join(encoded))


def empty_cells(count: int) -> Cells:
    return _from_buffers(np.zeros(count + 1, np.int32), b"")


def joined(parts: Sequence[Cells]) -> Cells:
    return pa.chunked_array([chunk for part in parts for chunk in part.chunks], pa.string())


def to_numpy(values: pa.ChunkedArray) -> NDArray[Any]:
    """A writable copy of numbers that have no nulls."""
    chunks = values.chunks or [pa.nulls(0, values.type)]
    return np.concatenate([np.from_dlpack(chunk) for chunk in chunks])


def matches(cells: Cells, pattern: str) -> Mask:
    """Where an RE2 pattern is found. RE2 takes linear time on any cell."""
    return to_numpy(pc.cast(pc.match_substring_regex(cells, pattern), pa.uint8())).view(np.bool_)


def contains(cells: Cells, text: str) -> bool:
    return bool(pc.any(pc.match_substring(cells, text)).as_py())


def openings(cells: Cells) -> list[bytes]:
    """The different pairs of bytes that the cells start with. A shorter cell runs on into the next."""
    seen = np.zeros(1 << 16, np.bool_)
    for chunk in filter(len, cells.chunks):
        _nulls, offsets, text = chunk.buffers()
        starts = np.frombuffer(offsets, np.int32)[chunk.offset : chunk.offset + len(chunk)]
        codes = np.frombuffer(text or b" ", np.uint8)
        seen[256 * codes.take(starts, mode="clip").astype(int) + codes.take(starts + 1, mode="clip")] = True
    return [code.to_bytes(2) for code in np.flatnonzero(seen).tolist()]


def take(cells: Cells, rows: Indices) -> Cells:
    # Arrow copies a whole column to take anything from it, so slice where that will do.
    if not len(rows):
        return cells[:0]
    if rows[-1] - rows[0] == len(rows) - 1 and (rows[1:] > rows[:-1]).all():
        return cells.slice(rows[0], len(rows))
    buffer = pa.py_buffer(np.ascontiguousarray(rows, np.int64))
    return cells.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, buffer]))


def distinct(cells: Cells) -> tuple[Cells, Indices]:
    """The different texts, and which of them each cell holds."""
    encoded = cells.combine_chunks().dictionary_encode()
    return pa.chunked_array([encoded.dictionary]), to_numpy(pa.chunked_array([encoded.indices]))


def spread_sample(cells: Cells, pieces: int = 8, length: int = 128) -> Cells:
    """A few runs of cells from top to bottom; all of a short column."""
    stride = max(length, len(cells) // pieces)
    sample = joined([cells.slice(start, length) for start in range(0, len(cells), stride)])
    # A pattern is compiled again for every chunk.
    return pa.chunked_array([sample.combine_chunks()])


def side_by_side(work: Callable[..., _Result], *arguments: Iterable[Any], size: int) -> list[_Result]:
    """`map`, on a few threads if there are enough cells to repay them. Arrow works without the GIL."""
    if size < _WORTH_THREADS:
        return list(map(work, *arguments))
    with ThreadPoolExecutor(min(pa.cpu_count(), 4)) as pool:
        return list(pool.map(work, *arguments))
