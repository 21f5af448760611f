"""The core's refusals, in words."""

from collections.abc import Iterator
from contextlib import contextmanager

import gd_core as gd
from descent_lab.messages import Refusal


@contextmanager
def refusing() -> Iterator[None]:
    try:
        yield
    except gd.InputError as error:
        raise _worded(error) from None


def _worded(error: gd.InputError) -> Refusal:
    details = error.details
    match error.code:
        case gd.Fault.VALUES_TOO_LARGE:
            return Refusal("Some values are too large to square. Use larger units, or a lower degree.")
        case gd.Fault.VALUES_TOO_SMALL:
            return Refusal("Some values are too small to square. Use smaller units, or a lower degree.")
        case gd.Fault.NOTHING_TO_FIT:
            return Refusal("Every feature is zero, so there is nothing to fit. Turn the intercept on.")
        case gd.Fault.BAD_RIDGE:
            return Refusal("The ridge penalty λ must be from 0 to {most:g}, not {value}.", **details)
        case gd.Fault.NOT_A_SHARE:
            return Refusal("β must be at least 0 and less than 1, not {value}.", value=details["value"])
        case gd.Fault.BAD_HOLDOUT:
            return Refusal("Hold out a whole number of rows, or a share below 1, not {value}.", **details)
        case gd.Fault.HOLDOUT_TOO_LARGE:
            return Refusal(
                "Holding out {held:,} of {rows:,} rows leaves fewer than 2 to fit. "
                "Hold out {most:,} at most.",
                **details,
            )
        case gd.Fault.START_LENGTH:
            return Refusal("The start needs one number for each θ: {expected}, not {got}.", **details)
        case gd.Fault.START_NOT_FINITE:
            return Refusal("The start is so far out that its cost overflows. Choose one nearer to zero.")
        case gd.Fault.NEWTON_NEEDS_ALL_ROWS:
            return Refusal("Newton's method needs all rows in each step. Use batch descent, or another rule.")
        case gd.Fault.NEWTON_NEEDS_SIMULTANEOUS:
            return Refusal(
                "Newton's method moves all of θ at once. Use the simultaneous update, or another rule."
            )
        case gd.Fault.TOO_MUCH_WORK:
            return Refusal(
                "{epochs:,} epochs are past the work limit for this data and method. "
                "Ask for {most_epochs:,} at most, or use a larger batch.",
                **details,
            )
    # The reader and the settings table stop the other faults before the core sees them.
    return Refusal("This input cannot be fitted ({cause}).", cause=error)
