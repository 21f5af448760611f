"""One stretch of a run, and what every way of taking its steps has in common."""

import math
import threading
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.engine.batches import Stretch
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares


class Scratch(threading.local):
    """Large arrays that one leg leaves to the next in its thread. Fresh memory is slow to touch."""

    def __init__(self) -> None:
        self._kept: dict[str, Floats] = {}

    def array(self, name: str, *shape: int) -> Floats:
        size = math.prod(shape)
        if name not in self._kept or len(self._kept[name]) < size:
            self._kept[name] = np.empty(size)
        return self._kept[name][:size].reshape(shape)


@dataclass(eq=False)
class Leg(ABC):
    """Each subclass is one way to take the steps. All give the numbers of `descent.descend`."""

    problem: LeastSquares
    plan: Plan
    stretch: Stretch
    wanted: Ints  # increasing numbers of the stretch's steps; the last is all of them
    needs_errors: bool
    scratch: Scratch

    workers: ClassVar[int] = 0  # the threads that pay, for a kind of leg that works by maps

    @abstractmethod
    def walk(self, state: Floats) -> tuple[Floats, Floats]:
        """The states after the wanted steps, and, if they are needed, the errors as [steps, rows].

        `state` is [slots, size], or a basis of states, [slots, size, columns]: see `each_batch`.
        """
