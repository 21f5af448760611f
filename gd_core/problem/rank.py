"""Which columns add something new, and which only repeat earlier ones."""

from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Span:
    directions: Floats  # orthonormal rows that span the columns
    inverse: Floats  # turns a vector's parts along `directions` into weights on the independent columns
    dependent: list[int]
    null: Floats  # for each dependent column, the weights that combine the columns to zero


def span_of(matrix: Floats, noise: Floats) -> Span:
    """Gram–Schmidt from left to right. What is left of a column must exceed the rounding that made it."""
    height, width = matrix.shape
    if height >= width and matrix.diagonal().all() and not np.tril(matrix, -1).any():
        # A triangle has been through Gram–Schmidt already, so all its columns can be tested at once.
        inverse = np.asarray(np.linalg.inv(matrix[:width]), dtype=np.float64)
        if (noise @ np.abs(inverse) < 1).all():
            return Span(np.eye(width, height), inverse, [], np.zeros((width, 0)))
    directions, inverse = np.zeros((width, height)), np.zeros((width, width))
    null, rank = np.zeros((width, width)), 0
    dependent: list[int] = []
    for index, column in enumerate(matrix.T):
        known = directions[:rank]
        parts = known @ column
        rest = column - parts @ known
        rest -= (known @ rest) @ known  # a second pass removes the rounding of the first
        weights = -inverse[:, :rank] @ parts
        weights[index] = 1
        length = np.hypot.reduce(rest, initial=0.0)
        if length > np.abs(weights) @ noise:
            directions[rank], inverse[:, rank] = rest / length, weights / length
            rank += 1
        else:
            null[:, len(dependent)] = weights
            dependent.append(index)
    return Span(directions[:rank], inverse[:, :rank], dependent, null[:, : len(dependent)])
