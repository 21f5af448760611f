"""Bad input: a code, and the numbers that an interface needs to word it."""

from enum import StrEnum
from typing import Any


class Fault(StrEnum):
    """Each comment lists the keys of `InputError.details`. Rows and columns count from 0."""

    NOT_NUMERIC = "not-numeric"  # name
    BAD_SHAPE = "bad-shape"  # name, shape
    NO_ROWS = "no-rows"
    UNEQUAL_ROWS = "unequal-rows"  # x_rows, y_rows
    WRONG_COLUMNS = "wrong-columns"  # expected, got
    NOT_FINITE = "not-finite"  # name, row
    VALUES_TOO_LARGE = "values-too-large"  # column (None for y), degree
    VALUES_TOO_SMALL = "values-too-small"  # column (None for y), degree
    TOO_MANY_FEATURES = "too-many-features"  # features (counting powers), most
    NOTHING_TO_FIT = "nothing-to-fit"  # no intercept, and no feature that is not all zeros
    UNKNOWN_OPTION = "unknown-option"  # name, value, choices
    NOT_POSITIVE = "not-positive"  # name (learning_rate, half_life, work_limit), value
    NOT_A_COUNT = "not-a-count"  # name (epochs, batch_size, seed, degree, count), value, least
    NOT_A_SHARE = "not-a-share"  # name (beta, beta2), value: it must be at least 0, and under 1
    BAD_RIDGE = "bad-ridge"  # value, most
    BAD_HOLDOUT = "bad-holdout"  # value: neither a count nor a share
    HOLDOUT_TOO_LARGE = "holdout-too-large"  # held, rows, most
    START_LENGTH = "start-length"  # expected, got
    START_NOT_FINITE = "start-not-finite"  # nan, inf, or so far out that its cost overflows
    NEWTON_NEEDS_ALL_ROWS = "newton-needs-all-rows"  # batch_size, rows
    NEWTON_NEEDS_SIMULTANEOUS = "newton-needs-simultaneous"
    TOO_MUCH_WORK = "too-much-work"  # epochs, most_epochs
    NO_SUCH_STEP = "no-such-step"  # step, last_step
    NOT_A_NUMBER = "not-a-number"  # token
    ANSWER_LENGTH = "answer-length"  # expected, got


class InputError(ValueError):
    def __init__(self, code: Fault, **details: Any) -> None:
        super().__init__(code)
        self.code = code
        self.details = details

    def __str__(self) -> str:
        facts = ", ".join(f"{key}={value!r}" for key, value in self.details.items())
        return self.code.replace("-", " ") + (f": {facts}" if facts else "")
