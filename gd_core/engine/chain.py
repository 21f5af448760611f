"""Affine maps of a rule's state, and how to follow many of them quickly.

A linear rule's steps are an affine map of its state, so a piece of a run can be worked out before the
state that it starts from is known. A map is a square matrix that acts on a column [*state, 1].
"""

import math
from collections.abc import Callable
from itertools import accumulate
from typing import Any

import numpy as np

from gd_core.arrays import Floats

_FEW = 16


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

    def __init__(self, maps: Floats, guard: Callable[[Floats], Floats] = np.asarray) -> None:
        self._maps = maps = guard(maps)
        self._pairs = Chain(maps[1::2] @ maps[:-1:2], guard) if len(maps) >= _FEW else None

    def followed(self, columns: Floats) -> Floats:
        """`columns` before the first map, and after each."""
        result = self._filled_in(columns)
        return result if np.isfinite(result).all() else Chain(self._maps, capped)._filled_in(columns)

    def _filled_in(self, columns: Floats) -> Floats:
        if self._pairs is None:
            return np.array(
                list(accumulate(self._maps, lambda state, step: step.dot(state), initial=columns))
            )
        result = np.empty((len(self._maps) + 1, *columns.shape))
        result[::2] = self._pairs._filled_in(columns)
        np.matmul(self._maps[::2], result[:-1:2], out=result[1::2])
        return result


def capped(maps: Floats) -> Floats:
    """Overflowed entries as the largest float, so that a state of exactly 0 stays 0 and is not nan."""
    if math.isfinite(np.vdot(maps, maps)):
        return maps
    return np.nan_to_num(maps, nan=np.finfo(np.float64).max)
