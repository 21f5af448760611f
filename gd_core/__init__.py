"""Gradient descent on linear regression, in numpy alone.

Start with `rules.py` and `descent.py`: they are the textbook. docs/python.md shows the rest in use.
"""

from .checking import Check, Verdict, check
from .diagnosis import Cause, Finding, Fix, Remedy, diagnose
from .errors import Fault, InputError
from .fitting import fit
from .logs import LogCheck, Logged, check_log
from .model import Model, Score
from .options import Cost, Order, Scale, Schedule, Status, Update
from .plan import Plan
from .problem import LeastSquares
from .rules import RULES, Adam, Momentum, Newton, Plain, Rule
from .run import History, Run, Step
from .slips import Slip
from .stability import rate_limit
from .sweeping import Sweep, sweep
from .work import WORK_LIMIT

__all__ = [
    "RULES",
    "WORK_LIMIT",
    "Adam",
    "Cause",
    "Check",
    "Cost",
    "Fault",
    "Finding",
    "Fix",
    "History",
    "InputError",
    "LeastSquares",
    "LogCheck",
    "Logged",
    "Model",
    "Momentum",
    "Newton",
    "Order",
    "Plain",
    "Plan",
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
    "Update",
    "Verdict",
    "check",
    "check_log",
    "diagnose",
    "fit",
    "rate_limit",
    "sweep",
]
