"""The answer to a homework check."""

from collections.abc import Iterable, Iterator

import gd_core as gd
from descent_lab.experiment import Experiment
from descent_lab.messages import _
from descent_lab.wording.findings import explain
from descent_lab.wording.numbers import precise, vector
from descent_lab.wording.slips import SLIPS

MOST_EXPLANATIONS = 3
_TOO_FAST = (gd.Cause.RATE_TOO_LARGE, gd.Cause.ZIG_ZAG)


def _titles(slips: Iterable[gd.Slip]) -> list[str]:
    return [str(SLIPS[slip].title) for slip in slips]


def headline(check: gd.Check | gd.LogCheck) -> str:
    if check.verdict == gd.Verdict.EXPLAINED:
        alone = len(check.explanations[0]) == 1
        return (
            _("Not right, but a slip explains it.")
            if alone
            else _("Not right, but two slips together explain it.")
        )
    if check.verdict == gd.Verdict.UNEXPLAINED:
        return _("Not right, and none of the usual slips explains it.")
    if isinstance(check, gd.Check) and check.overflows:
        return _("Correct: right code overflows too with these settings.")
    return _("Correct, to the digits that you gave.")


def answer_notes(check: gd.Check, experiment: Experiment) -> Iterator[str]:
    if not check.overflows:
        symbols, values = vector(experiment.symbols), vector([*map(precise, check.expected)])
        yield _(
            "The right values, in the data's own units: {symbols} = {values}.", symbols=symbols, values=values
        )
    elif check.verdict != gd.Verdict.CORRECT:
        yield _("With these settings, right code overflows.")
    if check.got_overflow:
        yield _("Your run overflowed: its steps grew until no number could hold them.")
    if check.got_overflow or experiment.run.status == gd.Status.DIVERGED:
        yield from (explain(found, experiment) for found in experiment.findings if found.cause in _TOO_FAST)
    if check.verdict == gd.Verdict.UNEXPLAINED:
        yield _(
            "Make sure that the data and the settings are your exercise's, and that the intercept comes "
            "first."
        )
    if check.verdict == gd.Verdict.CORRECT and check.indistinguishable:
        yield _(
            "These slips would print the same: {slips}.", slips=", ".join(_titles(check.indistinguishable))
        )
    if check.few_digits and check.verdict != gd.Verdict.UNEXPLAINED:
        yield _("So few digits cannot tell all slips apart. Print five or more.")
    if check.converged and not check.got_overflow:
        yield _("This run has converged, and so would most slips, to the same place.")
    if check.untried and check.verdict != gd.Verdict.CORRECT:
        yield _("This run is too long to try every slip on.")
    if worth_checking_one_step(check, experiment):
        yield _("Check again after one epoch, where slips differ most.")


def worth_checking_one_step(check: gd.Check, experiment: Experiment) -> bool:
    settled = len(check.explanations) == 1 or (
        check.verdict == gd.Verdict.CORRECT and not check.indistinguishable
    )
    return experiment.run.plan.epochs > 1 and (check.converged or check.few_digits or not settled)


def log_names(check: gd.LogCheck, experiment: Experiment) -> list[str]:
    if check.kind == gd.Logged.THETA:
        return ["θ0", *experiment.symbols][-check.got.shape[1] :]
    return [_("cost") if check.kind == gd.Logged.COST else _("running error sum")]


def log_notes(check: gd.LogCheck, experiment: Experiment) -> Iterator[str]:
    yield _(
        "Read as {names}, from epoch {first:,} to epoch {last:,}. Epochs count from 1 here, and 0 is the "
        "start.",
        names=", ".join(log_names(check, experiment)),
        first=check.epochs[0],
        last=check.epochs[-1],
    )
    if check.first_difference is not None:
        line = check.epochs.tolist().index(check.first_difference)
        yield _(
            "The first difference is at epoch {epoch:,}, entry {entry:,} of the log: {got}, where "
            "{expected} is right.",
            epoch=check.first_difference,
            entry=line + 1,
            got=vector([*map(precise, check.got[line])]),
            expected=vector([*map(precise, check.expected[line])]),
        )


def explanation_title(rank: int, slips: tuple[gd.Slip, ...]) -> str:
    names = " + ".join(_titles(slips))
    return _("Or: {slips}", slips=names) if rank else _("Most likely: {slips}", slips=names)
