"""One step written out, so that it can be checked with a calculator."""

from collections.abc import Iterator

import numpy as np

import gd_core as gd
from descent_lab.experiment import Experiment
from descent_lab.messages import _, ngettext
from descent_lab.wording.markup import Grid
from descent_lab.wording.numbers import precise, readable, vector

MOST_ROWS = 100
MOST_FEATURES = 12
_ROUNDING = 1e-13  # of a feature's spread: a mean this small is 0


def _row_count(experiment: Experiment, step: gd.Step) -> int:
    return experiment.problem.rows if step.rows is None else len(step.rows)


def _grid(columns: dict[str, object], names: list[str], corner: str) -> Grid:
    numbers = [np.ravel(np.asarray(values)) + 0.0 for values in columns.values()]  # adding 0 turns −0 into 0
    cells = [list(map(precise, values.tolist())) for values in numbers]
    return [[corner, *columns], *map(list, zip(names, *cells, strict=True))]


def _factors(experiment: Experiment) -> list[str]:
    """What each θ multiplies, by its letter in the formulas."""
    letter = "z" if experiment.scaled else "x"
    return ["1" if symbol == "θ0" else letter + symbol[1:] for symbol in experiment.symbols]


def start_summary(experiment: Experiment) -> str:
    run = experiment.run
    return _(
        "Step 0 is the start: θ = {theta}, and the cost is {cost}.",
        theta=vector([precise(value) for value in run.plan.start[:MOST_FEATURES]] + _more(experiment)),
        cost=readable(float(run.costs[0])),
    )


def _more(experiment: Experiment) -> list[str]:
    return ["…"] * (experiment.problem.size > MOST_FEATURES)


def summary(experiment: Experiment, step: gd.Step) -> str:
    return ngettext(
        "Step {step:,} is in epoch {epoch:,}. It sees m = {count:,} row, at the rate α = {rate}.",
        "Step {step:,} is in epoch {epoch:,}. It sees m = {count:,} rows, at the rate α = {rate}.",
        _row_count(experiment, step),
        step=step.number,
        epoch=step.epoch + 1,
        rate=precise(step.rate),
    )


def legend(experiment: Experiment, step: gd.Step) -> list[str]:
    """What the letters stand for, and what the table of rows leaves out."""
    scaling, notes = experiment.problem.scaling, []
    factors = _factors(experiment)[experiment.settings.intercept :][:MOST_FEATURES]
    for factor, name, centre, spread in zip(
        factors, experiment.terms, scaling.centre, scaling.spread, strict=False
    ):
        shift = f"{'+' if centre < 0 else '−'} {precise(abs(centre))}"
        centred = f"({name} {shift})" if abs(centre) > _ROUNDING * spread else name
        notes.append(
            f"{factor} = {centred} / {precise(spread)}." if experiment.scaled else f"{factor} = {name}."
        )
    if experiment.dataset.target != "y":
        notes.append(f"y = {experiment.dataset.target}.")
    notes += _method_notes(experiment)
    if _row_count(experiment, step) > MOST_ROWS or len(experiment.terms) > MOST_FEATURES:
        notes.append(
            _(
                "At most {rows} rows and {features} features are listed; the sums cover all.",
                rows=MOST_ROWS,
                features=MOST_FEATURES,
            )
        )
    return notes


def _method_notes(experiment: Experiment) -> Iterator[str]:
    problem, plan = experiment.problem, experiment.run.plan
    if plan.schedule is not gd.Schedule.CONSTANT:
        yield _("k is the epoch, and α₀ = {rate}.", rate=precise(plan.rate))
    if problem.ridge:
        yield f"λ = {precise(problem.ridge)}."
        if problem.intercept:
            yield _("θ0 is not penalised.")
        if experiment.stochastic:
            yield _("A batch carries m/n of the penalty, with n = {rows:,} training rows.", rows=problem.rows)
    if problem.held_out:
        yield _("Held-out rows take no part in a step.")


@np.errstate(over="ignore", invalid="ignore")
def rows_table(experiment: Experiment, step: gd.Step) -> Grid:
    """Each row's prediction, error and share of the gradient."""
    problem, factors = (
        experiment.problem,
        _factors(experiment)[: MOST_FEATURES + experiment.settings.intercept],
    )
    rows = np.arange(min(problem.rows, MOST_ROWS)) if step.rows is None else step.rows[:MOST_ROWS]
    design, y = problem.design(rows), problem.y[rows]
    predicted = problem.predict(step.before, problem.X[rows]) if problem.cancels else design @ step.before
    errors = predicted - y
    columns: dict[str, object] = {
        factor: design[:, index] for index, factor in enumerate(factors) if factor != "1"
    }
    columns |= {"y": y, "ŷ": predicted, "e = ŷ − y": errors}
    for index, factor in enumerate(factors):
        if index and experiment.settings.update == "sequential":
            errors = errors + design[:, index - 1] * (step.after - step.before)[index - 1]
            columns[_("e with the new {symbol}", symbol=experiment.symbols[index - 1])] = errors
        if factor != "1":
            columns[f"e·{factor}"] = errors * design[:, index]
    lines = experiment.dataset.lines[problem.training_rows[rows]]
    return _grid(columns, [str(line) for line in lines], _("line"))


@np.errstate(over="ignore", invalid="ignore")
def update_table(experiment: Experiment, step: gd.Step, ahead: bool = False) -> Grid:
    """From the sums to the new θ. A step that is `ahead` has not been taken yet."""
    problem, count = experiment.problem, _row_count(experiment, step)
    penalties = count / problem.rows * problem.penalties * step.before
    columns: dict[str, object] = {
        _("θ now") if ahead else _("θ before"): step.before,
        "Σ e·z" if experiment.scaled else "Σ e·x": step.gradient / problem.convention.weight(count)
        - penalties,
    }
    if problem.ridge:
        columns["(m/n)·λθ" if experiment.stochastic else "λθ"] = penalties
    columns[_("gradient g")] = step.gradient
    if step.direction is not None:
        columns["H⁺g"] = step.direction
    for name, letter in experiment.run.plan.rule.memory.items():
        columns[_("{letter} before", letter=letter)] = step.state_before[name]
        columns[_("{letter} after", letter=letter)] = step.state_after[name]
    columns |= {_("change"): step.after - step.before, _("θ next") if ahead else _("θ after"): step.after}
    grid = _grid(columns, experiment.symbols, "")
    # The longer side runs down the page, so that the new θ stays in sight in a narrow box.
    return grid if len(columns) < problem.size else [list(line) for line in zip(*grid, strict=True)]
