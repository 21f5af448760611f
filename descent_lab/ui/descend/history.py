"""History: the run, epoch by epoch."""

import pandas as pd

from descent_lab.experiment import Experiment
from descent_lab.exports.history import history_columns
from descent_lab.messages import _
from descent_lab.ui import text


def show(experiment: Experiment) -> None:
    history = pd.DataFrame(history_columns(experiment))
    notes = [
        _("Each row is the end of an epoch, counted from 0, in your own units."),
        _(
            "The running error sum adds up each e² just before its own update. Tutorials print it; it is "
            "not the cost."
        ),
    ]
    if len(history) < experiment.run.last_step // experiment.run.steps_per_epoch:
        notes.append(_("This run is long, so only some of the later epochs are listed."))
    text.aside(*notes)
    text.frame(history.set_index(history.columns[0]))
