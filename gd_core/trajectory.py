"""A path of θ as plain data, whoever made it: a run, a rate on the dial, or a student's own code."""

from dataclasses import dataclass

from gd_core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Trajectory:
    steps: Ints  # increasing; step 0 is the start
    thetas: Floats | None  # one row a step, in the space where descent happens; None in a log of costs
    costs: Floats
