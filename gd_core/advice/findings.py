"""What a diagnosis can say: causes, remedies, and the numbers that go with them."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

Changes = dict[str, Any]
"""New values by setting name. None means automatic, or all rows for batch_size."""


class Cause(StrEnum):
    """Each comment lists the keys of `Finding.numbers`. A limit or a count is None where none is known."""

    RATE_TOO_LARGE = "rate-too-large"  # rate, limit
    ZIG_ZAG = "zig-zag"  # rate, limit, share (of the limit)
    RATE_TOO_SMALL = "rate-too-small"  # rate, suggested, steps_needed (beyond those taken), epochs_needed
    TOO_FEW_EPOCHS = "too-few-epochs"  # steps_needed, epochs_needed (in all)
    NEAR_ENOUGH = "near-enough"  # above_best: automatic mini-batches stop short of converging
    DECAYED_TOO_SOON = "decayed-too-soon"  # rate, last_rate
    NARROW_VALLEY = "narrow-valley"  # condition, scaled_condition (None if scaling would not help)
    NOISE_FLOOR = "noise-floor"  # batch_size, above_best (a share of the best cost; None if that is 0)
    CIRCLING = "circling"  # rate: batch descent that swings round the minimum
    OUT_OF_REACH = "out-of-reach"  # condition, most_epochs
    DEPENDENT_COLUMNS = "dependent-columns"  # features (indices)
    MORE_FEATURES_THAN_ROWS = "more-features-than-rows"  # parameters, rows
    TOO_FEW_ROWS = "too-few-rows"  # parameters, rows: as many of each, so the fit meets every row
    OVERFITTING = "overfitting"  # training_rmse, unseen_rmse, held_out (else each row was left out in turn)


class Remedy(StrEnum):
    LOWER_RATE = "lower-rate"
    RAISE_RATE = "raise-rate"
    CONSTANT_RATE = "constant-rate"
    AUTOMATIC = "automatic"
    MORE_EPOCHS = "more-epochs"
    SCALE = "scale"
    DECAY = "decay"
    LARGER_BATCH = "larger-batch"
    NEWTON = "newton"
    DROP_FEATURES = "drop-features"
    LOWER_DEGREE = "lower-degree"
    RIDGE = "ridge"


@dataclass(frozen=True)
class Fix:
    """A change of settings that has been run, and seen to arrive."""

    kind: Remedy
    changes: Changes


@dataclass(frozen=True)
class Finding:
    cause: Cause
    numbers: dict[str, Any]
    fixes: tuple[Fix, ...] = ()

    @property
    def doubts_the_fit(self) -> bool:
        """Whether even the exact solution says little about new rows."""
        return self.cause in (Cause.OVERFITTING, Cause.TOO_FEW_ROWS, Cause.MORE_FEATURES_THAN_ROWS)
