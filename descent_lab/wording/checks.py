"""The answer to a homework check, as text and as HTML."""

from collections.abc import Iterable, Iterator

import numpy as np

import gd_core as gd
from descent_lab.messages import Message, _
from descent_lab.parsing import as_typed
from descent_lab.wording import printouts
from descent_lab.wording.findings import explain
from descent_lab.wording.markup import html_table, tag, text_table
from descent_lab.wording.numbers import brief
from descent_lab.wording.printouts import Checked
from descent_lab.wording.slips import SLIPS, SlipText, describe
from descent_lab.wording.verdict import data_notes, settings_summary
from gd_core.homework.printout import Logged, When
from gd_core.homework.result import Convention, Doubt
from gd_core.problem.closeness import converged_excess

MOST_EXPLANATIONS = 3
_MOST_NAMED = 6
_TELLING_DIGITS = 5
_TOO_FAST = (gd.Cause.RATE_TOO_LARGE, gd.Cause.ZIG_ZAG)

MOODS = {
    gd.Verdict.CORRECT: "converged",
    gd.Verdict.EXPLAINED: "caution",
    gd.Verdict.UNEXPLAINED: "diverged",
    gd.Verdict.INCONCLUSIVE: "hovering",
}
_DOUBTS = {
    Doubt.OVERFLOW: Message("Cannot tell: an overflow does not show what caused it."),
    Doubt.NEVER_MOVED: Message("Cannot tell: these numbers have not moved from the start."),
    Doubt.SAME_LINES: Message("Cannot tell: every line shows the θ on which the right run ends."),
    Doubt.FEW_DIGITS: Message("Cannot tell from so few digits."),
    Doubt.SETTLED: Message("Cannot tell: this is not where the right run ends, but many runs pass here."),
    Doubt.JITTER: Message("Cannot tell: by then this rule jitters, and no two programs print the same."),
    Doubt.SHUFFLED: Message("Cannot tell: your code's shuffle cannot be repeated here."),
}


def headline(checked: Checked) -> str:
    check = checked.check
    if check.doubt:
        return str(_DOUBTS[check.doubt])
    if check.verdict == gd.Verdict.UNEXPLAINED:
        return _("Not right, and none of the usual slips explains it.")
    if check.verdict == gd.Verdict.CORRECT:
        if check.converged and check.indistinguishable and not check.is_log:
            return _("The numbers are right, but code with a slip can end at the minimum too.")
        if check.jitters or Convention.FLOAT32 in check.conventions:
            return _("Correct, within rounding.")
        return _("Correct, to the digits that you gave.")
    if len(check.explanations[0]) == 1:
        return _("Not right, but a slip explains it.")
    return _("Not right, but two slips together explain it.")


def _titles(slips: Iterable[gd.Slip]) -> str:
    titles = list(dict.fromkeys(str(SLIPS[slip].title) for slip in slips))
    return ", ".join(titles[:_MOST_NAMED] + ["…"] * (len(titles) > _MOST_NAMED))


def notes(checked: Checked) -> Iterator[str]:
    """What stands under the headline."""
    check = checked.check
    if not check.is_log:
        yield from printouts.right_values(check)
    if check.first_wrong and (check.is_log or check.first_wrong[0] is not check.compared[0]):
        yield printouts.first_difference(check)
    yield from printouts.conventions(check)
    yield from _about_the_verdict(check)
    yield from _about_the_exercise(checked)
    if experiment := smallest_experiment(check):
        yield experiment


def _about_the_verdict(check: gd.Check) -> Iterator[str]:
    thetas = [each for each in check.compared if each.series.kind is Logged.THETA]
    if check.verdict == gd.Verdict.UNEXPLAINED:
        if thetas and all(each.agrees.all() for each in thetas):
            yield _("Your θ is right, so look at how the cost is computed.")
        elif _swapped(check):
            yield _("These are the right numbers under each other's names.")
        else:
            yield _("Make sure that the data and the settings are your exercise's, the start included.")
            if check.plan.batch_size < check.problem.rows:
                yield _("If your code shuffles the rows, turn that off for the check.")
    if check.verdict == gd.Verdict.INCONCLUSIVE and check.explanations:
        yield _(
            "Among the slips that would print this: {slips}.",
            slips=_titles(slip for each in check.explanations for slip in each),
        )
    if check.doubt is Doubt.NEVER_MOVED:
        yield _(
            "θ stays put if it is an array of integers, if the update is never stored, or if the "
            "loop never runs."
        )
    if check.verdict != gd.Verdict.CORRECT and _at_the_minimum(check):
        yield _(
            "Your θ is the exact solution. A solver gives that, and so does any descent that "
            "runs long enough."
        )
    elif check.doubt is Doubt.SETTLED:
        yield _("So would right code with another start, or with other epochs.")
    if check.verdict == gd.Verdict.CORRECT and check.indistinguishable:
        yield _("These slips would print the same: {slips}.", slips=_titles(check.indistinguishable))
    if thetas and len(thetas[0].series.layouts[0]) < check.problem.size:
        yield _("Only part of θ was printed, and only that part was checked.")
    if check.jitters:
        yield _(
            "Near the minimum this rule turns rounding into jitter, so no two programs print the same there."
        )
    if check.untried and check.verdict in (gd.Verdict.UNEXPLAINED, gd.Verdict.INCONCLUSIVE):
        yield _("Not every slip could be tried on a run of this kind and length.")


def _swapped(check: gd.Check) -> bool:
    lead = check.compared[0]
    typed = lead.series.typed
    return bool((np.abs(typed.values - lead.expected[:, ::-1]) <= typed.units).all())


def _at_the_minimum(check: gd.Check) -> bool:
    thetas = check.trajectory.thetas
    if check.is_log or check.converged or thetas is None:
        return False
    return bool(check.problem.excess(thetas[-1]) <= converged_excess(check.problem))


def _about_the_exercise(checked: Checked) -> Iterator[str]:
    check, experiment, asked = checked.check, checked.experiment, checked.asked
    if asked.learning_rate is None and check.verdict == gd.Verdict.UNEXPLAINED:
        yield _(
            "No learning rate gives this path, so it is set beside the nearest, {rate}. Give your "
            "exercise's.",
            rate=brief(check.plan.rate, 6),
        )
        return
    if asked.learning_rate is None:
        yield _(
            "The learning rate, {rate}, was taken from your path. Give your exercise's, and a wrong "
            "step size will show too.",
            rate=brief(check.plan.rate, 6),
        )
    last = max(int(check.epochs_of(each)[-1]) for each in check.compared)
    if asked.epochs is not None and not _spans(check, last, asked.epochs):
        yield _(
            "What you gave ends at epoch {last:,}, and the exercise at epoch {epochs:,}.",
            last=last,
            epochs=asked.epochs,
        )
    if experiment.run.status == gd.Status.DIVERGED:
        yield _("With these settings, right code diverges too.")
        yield from (explain(found, experiment) for found in experiment.findings if found.cause in _TOO_FAST)
    elif check.doubt is Doubt.OVERFLOW:
        yield _("With these settings, right code does not overflow.")
    elif experiment.run.status == gd.Status.UNFINISHED and check.verdict == gd.Verdict.CORRECT:
        yield _(
            "The right run is still descending when it ends: its cost is {cost}, and the least is {best}.",
            cost=brief(experiment.run.cost, 6),
            best=brief(check.problem.best_cost, 6),
        )


def _spans(check: gd.Check, last: int, epochs: int) -> bool:
    """Whether a printout that ends here can be all of a run of this length."""
    lead = check.compared[0]
    done = check.epochs_of(lead)
    if lead.series.when is not When.DURING:
        return last == epochs or (last == epochs - 1 and lead.series.kind is Logged.COST)
    stride = int(done[-1] - done[-2]) if len(done) > 1 else 1
    return last == epochs or (last < epochs <= last + stride and (stride > 1 or done[0] == 0))


def undecided(check: gd.Check) -> bool:
    """Whether a look at the first steps would say more than this printout does."""
    if check.compared[0].series.is_path and check.doubt is None:
        return False
    if check.verdict == gd.Verdict.CORRECT:
        return bool(check.indistinguishable)
    short = not check.is_log and check.compared[0].series.typed.digits.max() < _TELLING_DIGITS
    return (
        check.verdict != gd.Verdict.EXPLAINED
        or len(check.explanations) > 1
        or bool(short and check.plan.epochs > 1)
    )


def smallest_experiment(check: gd.Check) -> str | None:
    if check.doubt is Doubt.SHUFFLED:
        return _("To settle it, turn shuffling off, in your code and here, and check again.")
    if undecided(check):
        return _(
            "To be sure, check θ after one epoch or, better, after each of the first three, to six digits."
        )
    return None


def explanations(checked: Checked) -> Iterator[tuple[str, list[SlipText]]]:
    """A title for each, and its slips."""
    check = checked.check
    if check.verdict != gd.Verdict.EXPLAINED:
        return
    names = ["1", *checked.experiment.terms]
    for rank, loop in enumerate(check.loops[:MOST_EXPLANATIONS]):
        slips = [describe(slip, loop, check, names) for slip in loop.slips]
        titles = " + ".join(str(slip.title) for slip in slips)
        yield (
            _("Or: {slips}", slips=titles) if rank else _("{slips}: this prints your numbers", slips=titles),
            slips,
        )


def excuse(checked: Checked) -> str | None:
    """Some slips are another exercise's rules."""
    changes = [f"{name} = {as_typed(value) or _('all rows')}" for name, value in checked.excuse.items()]
    if not changes:
        return None
    return _(
        "If your exercise asks for this, your code is right: check it with {changes}.",
        changes=", ".join(changes),
    )


def _about_the_run(checked: Checked) -> str:
    return " ".join(map(str, [settings_summary(checked.experiment) + ".", *data_notes(checked.experiment)]))


def report_lines(checked: Checked) -> Iterator[str]:
    yield headline(checked)
    yield from notes(checked)
    for title, slips in explanations(checked):
        yield from ("", title)
        for slip in slips:
            yield f"  {slip.meaning}"
            for label, code in ((_("wrong"), slip.wrong), (_("right"), slip.right)):
                yield from (f"    {line}" for line in [f"# {label}", *code.splitlines()])
    if sentence := excuse(checked):
        yield from ("", sentence)
    if step := printouts.step_table(checked.check):
        yield from ("", step[0], *text_table(step[1]))
    yield from ("", _("How it was read"), *printouts.receipt(checked))
    yield from ("", _about_the_run(checked))


def verdict_html(checked: Checked) -> str:
    """All that follows the headline and comes before the player."""
    parts = [
        tag("p", _about_the_run(checked), "gd-aside"),
        *(tag("p", note, "gd-text") for note in notes(checked)),
    ]
    for title, slips in explanations(checked):
        parts.append(tag("h2", title, "gd-heading"))
        for slip in slips:
            sides = (("wrong", "✗ " + _("wrong"), slip.wrong), ("right", "✓ " + _("right"), slip.right))
            lines = "".join(
                f'<figure class="gd-{side}">{tag("figcaption", label)}{tag("pre", code)}</figure>'
                for side, label, code in sides
            )
            parts += [tag("p", slip.meaning, "gd-text"), f'<div class="gd-code-pair">{lines}</div>']
    if sentence := excuse(checked):
        parts.append(tag("p", sentence, "gd-text"))
    return f'<div class="gd-stack">{"".join(parts)}</div>'


def working_html(checked: Checked) -> str:
    """The first wrong step, and how the text was read."""
    parts = []
    if step := printouts.step_table(checked.check):
        parts += [tag("h2", step[0], "gd-heading"), html_table(step[1], step[0])]
    title = _("How it was read")
    parts += [tag("h2", title, "gd-heading"), tag("p", " ".join(printouts.receipt(checked)), "gd-text")]
    parts.append(html_table(printouts.side_by_side(checked.check), title))
    return f'<div class="gd-stack">{"".join(parts)}</div>'


def report_html(checked: Checked, player: str) -> str:
    title = tag("h1", headline(checked), f"gd-verdict gd-{MOODS[checked.check.verdict]}")
    return title + verdict_html(checked) + player + working_html(checked)
