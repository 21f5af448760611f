"""A numpy script that repeats a run: the loop a student would write, with the data at its end."""

import io
import textwrap
from collections.abc import Iterator, Mapping

import numpy as np

import gd_core as gd
from descent_lab.experiment import Experiment

_SPREADS = {
    "standard": "X.std(axis=0)",
    "standard-sample": "X.std(axis=0, ddof=min(1, len(X) - 1))",
    "minmax": "np.ptp(X, axis=0)",
}
_WEIGHTS = {"half-mean": "1 / {}", "mean": "2 / {}", "half-sum": "1", "sum": "2"}
_RATES = {
    gd.Schedule.CONSTANT: "{rate!r}",
    gd.Schedule.INVERSE_TIME: "{rate!r} / (1 + epoch / {half_life!r})",
    gd.Schedule.STEP_DECAY: "{rate!r} * 0.5 ** np.floor(epoch / {half_life!r})",
}
# What each rule remembers, and its step. {j} is empty, or picks one entry in a sequential update.
_RULES = {
    "plain": ("", ["theta{j} -= rate * gradient"]),
    "momentum": (
        "velocity = np.zeros_like(theta)",
        ["velocity{j} = 0.9 * velocity{j} + gradient", "theta{j} -= rate * velocity{j}"],
    ),
    "adam": (
        "first, second = np.zeros_like(theta), np.zeros_like(theta)",
        [
            "first{j} = 0.9 * first{j} + (1 - 0.9) * gradient",
            "second{j} = 0.999 * second{j} + (1 - 0.999) * gradient**2",
            "size = np.sqrt(second{j} / (1 - 0.999**step)) + 1e-8",
            "theta{j} -= rate * first{j} / (1 - 0.9**step) / size",
        ],
    ),
}
_OPENING = '''"""Gradient descent on linear regression, exported from Descent Lab."""

import io

import numpy as np'''
_MAIN = """def main():
    table = np.loadtxt(io.StringIO(DATA), delimiter=",", ndmin=2)
    for run in [{functions}]:
        intercept, coefficients, cost = run(table[:, :-1], table[:, -1])
        print("intercept", intercept)
        print("coefficients", coefficients.tolist())
        print("cost", cost)"""


def _indented(lines: list[str] | Iterator[str]) -> list[str]:
    return [textwrap.indent(line, "    ") for line in lines]


def _design(experiment: Experiment) -> Iterator[str]:
    settings = experiment.settings
    if settings.degree > 1:
        powers = f"range(1, {settings.degree + 1})"
        yield f"X = np.column_stack([column**power for column in X.T for power in {powers}])"
    features = "X"
    if experiment.scaled:
        yield f"spread = np.where(np.ptp(X, axis=0) > 0, {_SPREADS[settings.scale]}, 1)"
        features = "X / spread"
        if settings.intercept:
            yield f"centre = X.{'min' if settings.scale == 'minmax' else 'mean'}(axis=0)"
            features = "(X - centre) / spread"
    yield f"A = np.column_stack([np.ones(len(X)), {features}])" if settings.intercept else f"A = {features}"


def _update(experiment: Experiment, design: str, targets: str) -> list[str]:
    settings = experiment.settings
    errors = f"errors = {design} @ theta - {targets}"
    if settings.rule == "newton":
        return [
            errors,
            "# H⁺g, without forming H. Columns of one length keep the digits.",
            "lengths = np.linalg.norm(A, axis=0)" if not experiment.problem.dependent else "lengths = 1",
            "theta -= rate * np.linalg.lstsq(A / lengths, errors)[0] / lengths",
        ]
    weight, rule = _WEIGHTS[settings.cost].format("len(errors)"), _RULES[settings.rule][1]
    if settings.update == "simultaneous":
        return [errors, f"gradient = {weight} * (errors @ {design})", *(line.format(j="") for line in rule)]
    entry = [
        errors,
        f"gradient = {weight} * (errors @ {design}[:, j])",
        *(line.format(j="[j]") for line in rule),
    ]
    return ["for j in range(len(theta)):", *_indented(entry)]


def _epoch(experiment: Experiment) -> list[str]:
    run, plan = experiment.run, experiment.run.plan
    lines = ["rate = " + _RATES[plan.schedule].format(rate=plan.rate, half_life=plan.half_life)]
    count = ["step += 1"]
    if run.overflowed:
        count += [f"if step > {run.last_step}:  # the next step overflows", "    break"]
    if not experiment.stochastic:
        return lines + count + _update(experiment, "A", "y")
    shuffle = f"np.random.default_rng([{plan.seed}, epoch]).permutation(len(y))"
    batch = [
        f"rows = order[begin : begin + {plan.batch_size}]",
        *count,
        *_update(experiment, "A[rows]", "y[rows]"),
    ]
    return [
        *lines,
        f"order = {shuffle if plan.order == gd.Order.SHUFFLE else 'np.arange(len(y))'}",
        f"for begin in range(0, len(y), {plan.batch_size}):",
        *_indented(batch),
    ]


def _function(function: str, name: str, experiment: Experiment) -> str:
    run, settings = experiment.run, experiment.settings
    coefficients = "theta[1:]" if settings.intercept else "theta"
    intercept = "theta[0] - coefficients @ centre" if experiment.scaled else "theta[0]"
    body = [
        repr(name) if name else "",
        *_design(experiment),
        f"theta, step = np.array({list(run.plan.start)!r}), 0",
        _RULES[settings.rule][0] if settings.rule in _RULES else "",
        f"for epoch in range({-(-run.last_step // run.steps_per_epoch)}):",
        *_indented(_epoch(experiment)),
        f"cost = {_WEIGHTS[settings.cost].format('len(y)')} * np.sum((A @ theta - y) ** 2) / 2",
        f"coefficients = {coefficients}{' / spread' * experiment.scaled}",
        f"return {intercept if settings.intercept else 0.0}, coefficients, cost",
    ]
    return "\n".join([f"def {function}(X, y):", *_indented([line for line in body if line])])


def _data(experiment: Experiment) -> str:
    import pyarrow as pa
    from pyarrow import csv

    # Arrow writes the shortest digits that read back exactly, and is quick on a million rows.
    columns = [np.ascontiguousarray(column) for column in (*experiment.dataset.X.T, experiment.dataset.y)]
    written = io.BytesIO()
    table = pa.table(columns, names=[str(index) for index in range(len(columns))])
    csv.write_csv(table, written, csv.WriteOptions(include_header=False))
    return written.getvalue().decode()


def numpy_script(runs: Mapping[str, Experiment]) -> bytes:
    """Names enter only through repr, so they stay strings."""
    first = next(iter(runs.values()))
    functions = [f"descend_{number}" for number in range(1, len(runs) + 1)] if len(runs) > 1 else ["descend"]
    parts = [
        _OPENING,
        *map(_function, functions, runs, runs.values()),
        _MAIN.format(functions=", ".join(functions)),
        f'COLUMNS = {[*first.dataset.features, first.dataset.target]!r}\nDATA = """\\\n{_data(first)}"""',
        'if __name__ == "__main__":\n    main()\n',
    ]
    return "\n\n\n".join(parts).encode()
