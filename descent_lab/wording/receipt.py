"""What was read, and what was left aside."""

from collections.abc import Callable, Mapping
from typing import Any

from descent_lab.experiment import Experiment
from descent_lab.messages import _, ngettext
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


def offer(experiment: Experiment, spell: Callable[[Mapping[str, Any]], str]) -> list[str]:
    """For a report, which has no button. `spell` writes settings as they are typed."""
    dataset = experiment.dataset
    features = spell({"features": (*dataset.columns, *dataset.offered)})
    return [not_in_the_fit(experiment), f"  → {features}"] if dataset.offered else []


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
