"""Judging the numbers that someone else's code printed."""

from gd_core.homework.checking import check, check_log
from gd_core.homework.loops.slips import Slip
from gd_core.homework.printout import Logged
from gd_core.homework.result import Check, Verdict

__all__ = ["Check", "Logged", "Slip", "Verdict", "check", "check_log"]
