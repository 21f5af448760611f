"""Check what a student's own code printed: a final θ, or a log."""

import re
from collections.abc import Collection

import numpy as np

import gd_core as gd
from descent_lab.experiment import Experiment, Progress
from descent_lab.faults import refusing
from descent_lab.messages import Refusal
from descent_lab.parsing import number_tokens
from descent_lab.settings import Settings

MOST_LOG_LINES = 20_000
ASSUMED = {"scale": "none", "order": "file"}
_LABELLED_COST = re.compile(r"\b(?:cost|loss|error|mse|J)\b[\s=:]*\S+", re.IGNORECASE)


def as_homework(settings: Settings, stated: Collection[str] = ()) -> Settings:
    """Homework neither scales nor shuffles, unless it says so."""
    unsaid = ASSUMED.keys() - settings.as_text().keys() - set(stated)
    return settings.changed({name: ASSUMED[name] for name in unsaid})


def require_pace(settings: Settings) -> None:
    if settings.epochs is None or (settings.learning_rate is None and settings.rule != "newton"):
        raise Refusal("A check needs your exercise's learning rate and epochs. Give both.")


def check_answer(experiment: Experiment, printed: str, progress: Progress | None = None) -> gd.Check:
    with refusing():
        return gd.check(experiment.problem, experiment.run.plan, number_tokens(printed), progress)


def check_log(experiment: Experiment, printed: str, progress: Progress | None = None) -> gd.LogCheck:
    plan = experiment.run.plan
    entries, counts = _log_entries(printed, plan)
    if len(entries[0]) == experiment.problem.size + 1 and _LABELLED_COST.search(printed):
        entries, counts = _log_entries(_LABELLED_COST.sub("", printed), plan)
    with refusing():
        return gd.check_log(experiment.problem, plan, entries, progress, counts)


def _log_entries(printed: str, plan: gd.Plan) -> tuple[list[list[str]], list[int] | None]:
    """Each line's values, and apart from them its epoch number if it has one."""
    lines = re.split(r"\n|(?<=[\])]),\s*(?=[\[(]|array)", printed)
    entries = [tokens for line in lines if (tokens := number_tokens(line))]
    if len(entries) == 1:
        entries = [[token] for token in entries[0]]
    if not 2 <= len(entries) <= MOST_LOG_LINES:
        raise Refusal("Paste from 2 to {most:,} lines, one for each epoch.", most=MOST_LOG_LINES)
    if odd := next((entry for entry in entries if len(entry) != len(entries[0])), None):
        raise Refusal(
            "The line with {numbers} has {got} numbers, and the first has {expected}. Paste only the lines "
            "of the log.",
            numbers=" ".join(odd)[:60],
            got=len(odd),
            expected=len(entries[0]),
        )
    columns, counts = list(zip(*entries, strict=True)), None
    if len(columns) > 1 and all(token.isdigit() and len(token) < 12 for token in columns[0]):
        numbers = [int(token) for token in columns[0]]
        if (np.diff(numbers) > 0).all():
            columns, counts = columns[1:], numbers
    # Lines such as "epoch 3/50, rate 0.01, loss 2.5" repeat the settings.
    values = [column for column in columns if set(map(float, column)) not in ({plan.rate}, {plan.epochs})]
    return [list(entry) for entry in zip(*(values or columns), strict=True)], counts
