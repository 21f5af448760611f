"""The history by epoch, as columns and as CSV."""

import csv
import io
import re
from collections.abc import Mapping

import numpy as np

from descent_lab.experiment import Experiment
from descent_lab.messages import _

# Where a spreadsheet may start a cell, whatever separator it expects, and then find a formula.
_BEFORE_A_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[ "]*[-=+@－＝＋＠])""")


def spreadsheet_text(text: str) -> str:
    """With an apostrophe wherever a spreadsheet could take what follows for a formula."""
    return _BEFORE_A_FORMULA.sub(r"\1'", text)


def history_columns(experiment: Experiment) -> dict[str, np.ndarray]:
    """The fit and its costs at the end of each of `run.history.epochs`."""
    history, problem = experiment.run.history, experiment.problem
    names = [_("intercept")] * experiment.settings.intercept
    names += [_("coefficient of {name}", name=term) for term in experiment.terms]
    columns = dict(zip(names, problem.unscale(history.thetas)[:, -problem.size :].T, strict=True))
    columns[_("cost")] = history.costs
    if experiment.stochastic:  # in batch descent it only repeats the cost
        columns[_("running error sum")] = history.error_sums
    if history.held_out_costs is not None:
        columns[_("held-out cost")] = history.held_out_costs
    return columns


def history_csv(runs: Mapping[str, Experiment]) -> bytes:
    """`epoch` is a loop's index, from 0. `epochs done` is the number that the screens show."""
    tables = {name: history_columns(experiment) for name, experiment in runs.items()}
    widest_first = sorted(tables.values(), key=len, reverse=True)
    headings = list(dict.fromkeys(heading for columns in widest_first for heading in columns))
    racing = len(runs) > 1

    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([_("run")] * racing + [_("epoch"), *map(spreadsheet_text, headings), _("epochs done")])
    for name, columns in tables.items():
        epochs = runs[name].run.history.epochs
        blank = np.full(len(epochs), "")  # racers may differ in their columns
        values = [epochs, *(columns.get(heading, blank) for heading in headings), epochs + 1]
        rows = zip(*(column.tolist() for column in values), strict=True)
        writer.writerows([spreadsheet_text(name)] * racing + list(row) for row in rows)
    # Excel reads UTF-8 only after a byte order mark, which plain ASCII is better off without.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")
