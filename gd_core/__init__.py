"""Gradient descent on linear regression, in numpy alone.

Start with `rules.py` and `descent.py`: they are the textbook. docs/python.md shows the rest in use.
"""

from typing import TYPE_CHECKING

from gd_core.advice.diagnosis import diagnose
from gd_core.advice.findings import Cause, Finding, Fix, Remedy
from gd_core.advice.stability import rate_limit
from gd_core.advice.sweeping import Sweep, sweep
from gd_core.engine.work import WORK_LIMIT
from gd_core.errors import Fault, InputError
from gd_core.fitting import fit
from gd_core.options import Cost, HoldoutFrom, Order, Scale, Schedule, Status, Update
from gd_core.plan import Plan
from gd_core.problem.holdout import HeldOut
from gd_core.problem.least_squares import LeastSquares
from gd_core.problem.model import Model, Score
from gd_core.rules import RULES, AdaGrad, Adam, Momentum, Newton, Plain, RMSProp, Rule, make_rule
from gd_core.run import History, Run, Step
from gd_core.trajectory import Trajectory

if TYPE_CHECKING:
    from gd_core.homework import Check, Logged, Slip, Verdict, check, check_log

__all__ = [
    "RULES",
    "WORK_LIMIT",
    "AdaGrad",
    "Adam",
    "Cause",
    "Check",
    "Cost",
    "Fault",
    "Finding",
    "Fix",
    "HeldOut",
    "History",
    "HoldoutFrom",
    "InputError",
    "LeastSquares",
    "Logged",
    "Model",
    "Momentum",
    "Newton",
    "Order",
    "Plain",
    "Plan",
    "RMSProp",
    "Remedy",
    "Rule",
    "Run",
    "Scale",
    "Schedule",
    "Score",
    "Slip",
    "Status",
    "Step",
    "Sweep",
    "Trajectory",
    "Update",
    "Verdict",
    "check",
    "check_log",
    "diagnose",
    "fit",
    "make_rule",
    "rate_limit",
    "sweep",
]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The names for checking are imported when first used, so that a fit does not wait for them."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from gd_core import homework

        return getattr(homework, name)
