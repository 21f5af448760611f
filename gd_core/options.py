"""The named choices. Each is a string too, so `"standard"` and `Scale.STANDARD` are the same."""

from enum import StrEnum


class Scale(StrEnum):
    STANDARD = "standard"
    STANDARD_SAMPLE = "standard-sample"
    MINMAX = "minmax"
    NONE = "none"


class Cost(StrEnum):
    HALF_MEAN = "half-mean"
    MEAN = "mean"
    HALF_SUM = "half-sum"
    SUM = "sum"

    @property
    def halved(self) -> bool:
        return self in (Cost.HALF_MEAN, Cost.HALF_SUM)

    @property
    def averaged(self) -> bool:
        return self in (Cost.HALF_MEAN, Cost.MEAN)

    def weight(self, rows: int) -> float:
        """The w in cost = w·Σe²/2 and gradient = w·Xᵀe, on a batch of this many rows."""
        return (1 if self.halved else 2) / (rows if self.averaged else 1)


class Order(StrEnum):
    SHUFFLE = "shuffle"
    FILE = "file"


class HoldoutFrom(StrEnum):
    RANDOM = "random"
    END = "end"


class Update(StrEnum):
    SIMULTANEOUS = "simultaneous"
    SEQUENTIAL = "sequential"


class Schedule(StrEnum):
    CONSTANT = "constant"
    INVERSE_TIME = "inverse-time"
    STEP_DECAY = "step-decay"


class Status(StrEnum):
    CONVERGED = "converged"
    UNFINISHED = "unfinished"
    HOVERING = "hovering"
    DIVERGED = "diverged"
