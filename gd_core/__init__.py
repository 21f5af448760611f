"""Gradient descent on linear regression, in numpy alone.

Start with `rules.py` and `descent.py`: they are the textbook. docs/python.md shows the rest in use.
"""

from .errors import Fault, InputError
from .fitting import fit
from .model import Model, Score
from .options import Cost, Order, Scale, Schedule, Status, Update
from .plan import Plan
from .problem import LeastSquares
from .rules import RULES, Adam, Momentum, Newton, Plain, Rule
from .run import History, Run, Step
from .stability import rate_limit
from .work import WORK_LIMIT

__all__ = [
    "RULES",
    "WORK_LIMIT",
    "Adam",
    "Cost",
    "Fault",
    "History",
    "InputError",
    "LeastSquares",
    "Model",
    "Momentum",
    "Newton",
    "Order",
    "Plain",
    "Plan",
    "Rule",
    "Run",
    "Scale",
    "Schedule",
    "Score",
    "Status",
    "Step",
    "Update",
    "fit",
    "rate_limit",
]
