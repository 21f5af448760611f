"""The history by epoch, as columns and as CSV."""

import csv
import io
from collections.abc import Mapping

import numpy as np

from descent_lab.experiment import Experiment
from descent_lab.messages import _


def history_columns(experiment: Experiment) -> dict[str, np.ndarray]:
    """No heading starts with a user's text, so a spreadsheet cannot take one for a formula."""
    history, problem = experiment.run.history, experiment.problem
    names = [_("intercept")] * experiment.settings.intercept
    names += [_("coefficient of {name}", name=term) for term in experiment.terms]
    coefficients = problem.unscale(history.thetas)[:, -problem.size :]
    return {
        _("epoch"): history.epochs,
        **dict(zip(names, coefficients.T, strict=True)),
        _("cost"): history.costs,
        _("running error sum"): history.error_sums,
    }


def history_csv(runs: Mapping[str, Experiment]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    racing = len(runs) > 1
    for index, (name, experiment) in enumerate(runs.items()):
        columns = history_columns(experiment)
        if index == 0:
            writer.writerow([_("run")] * racing + list(columns))
        rows = zip(*(values.tolist() for values in columns.values()), strict=True)
        writer.writerows([name] * racing + list(row) for row in rows)
    # Excel reads UTF-8 only after a byte order mark, which plain ASCII is better off without.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")
