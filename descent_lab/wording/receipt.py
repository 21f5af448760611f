"""What was read, and what was left aside."""

from descent_lab.experiment import Experiment
from descent_lab.messages import _, ngettext


def usage(experiment: Experiment) -> str:
    dataset = experiment.dataset
    return ngettext(
        "{count:,} row is used, to predict {target} from {columns}.",
        "{count:,} rows are used, to predict {target} from {columns}.",
        len(dataset.y),
        target=dataset.target,
        columns=", ".join(dataset.columns),
    )


def left_out(experiment: Experiment) -> list[str]:
    return [
        _("Left out {name}: {reason}", name=name, reason=why) for name, why in experiment.dataset.left_out
    ]
