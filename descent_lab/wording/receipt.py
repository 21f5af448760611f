"""What was read, and what was left aside."""

from descent_lab.experiment import Experiment
from descent_lab.messages import _, ngettext


def usage(experiment: Experiment) -> str:
    dataset, rows = experiment.dataset, experiment.problem.rows
    used = ngettext(
        "{count:,} row is used, to predict {target} from {columns}.",
        "{count:,} rows are used, to predict {target} from {columns}.",
        rows,
        target=dataset.target,
        columns=", ".join(dataset.columns),
    )
    if held_out := len(dataset.y) - rows:
        return used + " " + ngettext("{count:,} more is held out.", "{count:,} more are held out.", held_out)
    return used


def left_out(experiment: Experiment) -> list[str]:
    return [
        _("Left out {name}: {reason}", name=name, reason=why) for name, why in experiment.dataset.left_out
    ]
