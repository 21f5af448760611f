"""Affine maps of a rule's state, and how to follow many of them quickly.

A linear rule's steps are an affine map of its state, so a piece of a run can be worked out before the
state that it starts from is known. A map is a square matrix that acts on a column [*state, 1].
"""

import math
from collections.abc import Callable
from itertools import accumulate
from typing import Any

import numpy as np

from gd_core.arrays import Floats, Ints

LARGEST_MAP = 32  # with a larger state, multiplying maps costs more than following the state itself
_FEW = 16
_SPARSE = 8  # with this many maps for each wanted state, the other states are not worth finding


def as_columns(state: Floats) -> Floats:
    """A state, or a basis of states, over the row that stands for the 1."""
    flat = state.reshape(state.shape[0] * state.shape[1], -1)
    return np.vstack([flat, np.eye(flat.shape[1])[-1]])


def basis_like(state: Floats) -> Floats:
    """Each unit state, and last the zero state. Only that one sees the targets: see `each_batch`."""
    return np.eye(state.size, state.size + 1).reshape(*state.shape, -1)


def in_pieces(values: Any, length: int) -> Any:
    """[pieces, length, ...]. Zeros fill the last piece: they come after every step that counts."""
    if len(values) % length:
        values = np.concatenate([values, np.zeros((-len(values) % length, *values.shape[1:]), values.dtype)])
    return values.reshape(-1, length, *values.shape[1:])


class Chain:
    """Maps to follow in turn. Neighbours are multiplied in pairs, and those again, until few are left."""

    def __init__(
        self, maps: Floats, room: Floats | None = None, guard: Callable[[Floats], Floats] = np.asarray
    ) -> None:
        """The products are kept in `room`, which is as large as `maps`."""
        self._maps = guard(maps)
        self._pairs: Chain | None = None
        if len(maps) >= _FEW:
            room, half = np.empty_like(maps) if room is None else room, len(maps) // 2
            pairs = np.matmul(self._maps[1::2], self._maps[:-1:2], out=room[:half])
            self._pairs = Chain(pairs, room[half:], guard)

    def followed(self, columns: Floats, counts: Ints | None = None) -> Floats:
        """`columns` after each of these numbers of maps, or else before the first map and after each."""
        result = self._after(columns, counts)
        return (
            result if np.isfinite(result).all() else Chain(self._maps, guard=capped)._after(columns, counts)
        )

    def _after(self, columns: Floats, counts: Ints | None) -> Floats:
        if counts is not None and self._pairs and len(counts) * _SPARSE < len(self._maps):
            result, odd = self._pairs._after(columns, counts // 2), counts % 2 == 1
            result[odd] = self._maps[counts[odd] - 1] @ result[odd]
            return result
        if self._pairs is None:
            result = np.array(
                list(accumulate(self._maps, lambda state, step: step.dot(state), initial=columns))
            )
        else:
            result = np.empty((len(self._maps) + 1, *columns.shape))
            result[::2] = self._pairs._after(columns, None)
            np.matmul(self._maps[::2], result[:-1:2], out=result[1::2])
        return result if counts is None else result[counts]


def capped(maps: Floats) -> Floats:
    """Overflowed entries as the largest float, so that a state of exactly 0 stays 0 and is not nan."""
    if math.isfinite(np.vdot(maps, maps)):
        return maps
    return np.nan_to_num(maps, nan=np.finfo(np.float64).max)
