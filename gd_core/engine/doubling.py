"""Runs whose epochs are all alike: batch descent or file order, at a constant rate.

One epoch is one affine map, and k epochs are its k-th power, which doubling reaches in log k products.
"""

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.engine.chain import capped
from gd_core.options import Schedule
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares


def repeats(problem: LeastSquares, plan: Plan) -> bool:
    return plan.rule.linear and not plan.shuffles(problem.rows) and plan.schedule is Schedule.CONSTANT


def repeated(epoch_map: Floats, column: Floats, epochs: Ints) -> Floats:
    """[*state, 1] after each of these increasing numbers of epochs, one to a row."""
    # A table of the first few serves the low bits of every count. Each higher bit takes one power.
    bits = min(int(epochs[-1]), len(epochs)).bit_length()
    table, power = np.empty((1 << bits, len(column))), np.ascontiguousarray(epoch_map.T)
    table[0] = column[:, 0]
    for known in (1 << bit for bit in range(bits)):
        np.dot(table[:known], power, out=table[known : 2 * known])
        power = capped(power.dot(power))
    high, states = epochs >> bits, table.take(epochs & (len(table) - 1), axis=0)
    while high[-1]:
        odd = np.flatnonzero(high & 1)
        states[odd] = states[odd] @ power
        high, power = high >> 1, capped(power @ power)
    return states
