"""One stretch of a run, made ready before the state that it starts from is known."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from gd_core.arrays import Floats, Ints
from gd_core.engine.batches import Stretch
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares


@dataclass(eq=False)
class Leg(ABC):
    """Each subclass is one way to take the steps. All give the numbers of `descent.descend`."""

    problem: LeastSquares
    plan: Plan
    stretch: Stretch
    wanted: Ints  # increasing numbers of the stretch's steps; the last is all of them
    needs_errors: bool

    prepares: ClassVar[bool] = False  # most of its work is done as it is made, so threads can make several

    @abstractmethod
    def walk(self, state: Floats) -> tuple[Floats, Floats]:
        """The states after the wanted steps, and, if they are needed, the errors as [steps, rows].

        `state` is [slots, size], or a basis of states, [slots, size, columns]: see `each_batch`.
        """
