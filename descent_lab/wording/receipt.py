"""What was read, and what was left aside."""

import shlex

from descent_lab.experiment import Experiment
from descent_lab.messages import _, ngettext
from descent_lab.parsing import as_typed
from descent_lab.reading.quoting import listed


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


def offer(experiment: Experiment) -> list[str]:
    """For the command line, which has no button."""
    dataset = experiment.dataset
    if not dataset.offered:
        return []
    features = shlex.quote(as_typed((*dataset.columns, *dataset.offered)))
    return [f"{not_in_the_fit(experiment)} → --features {features}"]


def not_in_the_fit(experiment: Experiment) -> str:
    offered = experiment.dataset.offered
    return ngettext(
        "The text column {columns} is not in the fit.",
        "The text columns {columns} are not in the fit.",
        len(offered),
        columns=listed(offered),
    )


def left_out(experiment: Experiment) -> list[str]:
    return [
        _("Left out {name}: {reason}", name=name, reason=why) for name, why in experiment.dataset.left_out
    ]
