"""A numpy script that repeats a run: the loop a student would write, with its data inside or beside it."""

import io
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

import gd_core as gd
from descent_lab.experiment import Experiment

MOST_NUMBERS_INSIDE = 20_000
_PATIENCE_SECONDS = 5  # a script that takes longer says so, and reports its progress

_SPREADS = {
    "standard": "X.std(axis=0)",
    "standard-sample": "X.std(axis=0, ddof=min(1, len(X) - 1))",
    "minmax": "np.ptp(X, axis=0)",
}
_WEIGHTS = {"half-mean": "1 / len({})", "mean": "2 / len({})", "half-sum": "1", "sum": "2"}
_RATES = {
    gd.Schedule.CONSTANT: "{rate!r}",
    gd.Schedule.INVERSE_TIME: "{rate!r} / (1 + epoch / {half_life!r})",
    gd.Schedule.STEP_DECAY: "{rate!r} * 0.5 ** np.floor(epoch / {half_life!r})",
}
_OPENING = '''"""Gradient descent on linear regression, exported from Descent Lab."""

{imports}

import numpy as np'''
_MAIN = """def main():
    table = {load}
    for run in [{functions}]:
        for name, value in run(table[:, :-1], table[:, -1]).items():
            print(name, np.asarray(value).tolist())"""


def numpy_script(runs: Mapping[str, Experiment], data_name: str | None = None) -> bytes:
    """It holds its data, unless it is to load `data_name`. Names enter through repr, so they stay text."""
    dataset = next(iter(runs.values())).dataset
    functions = [f"descend_{number}" for number in range(1, len(runs) + 1)] if len(runs) > 1 else ["descend"]
    data = f"COLUMNS = {[*dataset.features, dataset.target]!r}"
    if data_name:
        imports, load = "from pathlib import Path", f"np.load(Path(__file__).with_name({data_name!r}))"
    else:
        imports, load = "import io", 'np.loadtxt(io.StringIO(DATA), delimiter=",", ndmin=2)'
        lines = (",".join(map(repr, row)) for row in _table(runs).tolist())
        data = "\n".join([data, 'DATA = """\\', *lines, '"""'])
    if max(map(_seconds, runs.values())) > _PATIENCE_SECONDS:
        imports = f"import sys\n{imports}" if data_name else f"{imports}\nimport sys"
    parts = [
        _OPENING.format(imports=imports),
        *map(_function, functions, runs, runs.values()),
        _MAIN.format(load=load, functions=", ".join(functions)),
        data,
        'if __name__ == "__main__":\n    main()\n',
    ]
    return "\n\n\n".join(parts).encode()


def needs_data_file(runs: Mapping[str, Experiment]) -> bool:
    dataset = next(iter(runs.values())).dataset
    return dataset.X.size + dataset.y.size > MOST_NUMBERS_INSIDE


def data_file(runs: Mapping[str, Experiment]) -> bytes:
    written = io.BytesIO()
    np.save(written, _table(runs))
    return written.getvalue()


def _table(runs: Mapping[str, Experiment]) -> np.ndarray:
    dataset = next(iter(runs.values())).dataset
    return np.column_stack([dataset.X, dataset.y])


def _indented(lines: Iterable[str]) -> list[str]:
    return [textwrap.indent(line, "    ") for line in lines]


def _function(function: str, name: str, experiment: Experiment) -> str:
    run, problem = experiment.run, experiment.problem
    # Newton's path is the same on any basis, so it can leave one on which float64 cannot reach the minimum.
    centred = run.plan.rule.uses_curvature and problem.cancels and not (problem.ridge or problem.dependent)
    start = np.array(run.plan.start)
    if centred:
        start = problem.basis_weights(start)[-problem.size :]
    body = [
        *(_centred_design(experiment) if centred else _design(experiment)),
        f"theta, step = np.array({start.tolist()!r}), 0",
        *(f"{memory} = np.zeros_like(theta)" for memory in run.plan.rule.memory),
        *_loop_head(experiment),
        *_indented(_epoch(experiment)),
        *(_centred_model(experiment) if centred else _model(experiment)),
        *_result(name, experiment),
    ]
    return "\n".join([f"def {function}(X, y):", *_indented(body)])


def _hold_out(experiment: Experiment, features: str) -> Iterator[str]:
    held_out, settings = experiment.problem.held_out, experiment.settings
    if held_out is None:
        return
    if settings.holdout_from == "end":
        yield f"held = np.arange(len(y)) >= len(y) - {len(held_out.rows)}"
    else:
        yield f"lots = np.random.default_rng([{settings.seed}, 0, 1]).random(len(y))"
        yield f"held = lots <= np.sort(lots)[{len(held_out.rows)} - 1]"
    yield f"{features}, y, {features}_held, y_held = {features}[~held], y[~held], {features}[held], y[held]"


def _design(experiment: Experiment) -> Iterator[str]:
    settings, problem = experiment.settings, experiment.problem
    if settings.degree > 1:
        powers = f"range(1, {settings.degree + 1})"
        yield f"X = np.column_stack([column**power for column in X.T for power in {powers}])"
    yield from _hold_out(experiment, "X")
    design = "{X}"
    if experiment.scaled:
        yield f"spread = np.where(np.ptp(X, axis=0) > 0, {_SPREADS[settings.scale]}, 1)"
        design = "{X} / spread"
        if settings.intercept:
            yield f"centre = X.{'min' if settings.scale == 'minmax' else 'mean'}(axis=0)"
            design = "({X} - centre) / spread"
    if settings.intercept:
        design = f"np.column_stack([np.ones(len({{X}})), {design}])"
    yield f"A = {design.format(X='X')}"
    if problem.held_out:
        yield f"A_held = {design.format(X='X_held')}"
    if problem.ridge:
        yield f"ridge = np.full(A.shape[1], {problem.ridge!r})"
        if settings.intercept:
            yield "ridge[0] = 0  # the intercept is not penalised"


def _model(experiment: Experiment) -> Iterator[str]:
    has_intercept = experiment.settings.intercept
    yield f"coefficients = {'theta[1:]' if has_intercept else 'theta'}{' / spread' * experiment.scaled}"
    intercept = "theta[0] - coefficients @ centre" if experiment.scaled else "theta[0]"
    yield f"intercept = {intercept if has_intercept else 0.0}"


def _centred_design(experiment: Experiment) -> Iterator[str]:
    basis = experiment.problem.summary.functions
    yield "# The features are too near parallel for float64, so theta weighs powers of x - origin instead."
    yield f"origin = {basis.origin.tolist()!r}"
    term = "(x - c) ** power" if basis.intercept else "x * (x - c) ** (power - 1)"
    yield f"terms = [{term} for x, c in zip(X.T, origin) for power in range(1, {basis.degree + 1})]"
    yield f"A = np.column_stack({'[np.ones(len(X)), *terms]' if basis.intercept else 'terms'})"
    yield from _hold_out(experiment, "A")


def _centred_model(experiment: Experiment) -> Iterator[str]:
    problem = experiment.problem
    yield "multiplied_out = ["
    yield from _indented(f"{row!r}," for row in problem.summary.to_features[:, -problem.size :].tolist())
    yield "]"
    yield "intercept, *coefficients = multiplied_out @ theta"


def _seconds(experiment: Experiment) -> float:
    """Roughly what the script's plain loop takes: a few numpy calls a step, and two passes over its batch."""
    run = experiment.run
    return run.last_step * (5e-6 + 1e-9 * run.plan.batch_size * experiment.problem.size)


def _loop_head(experiment: Experiment) -> Iterator[str]:
    run, seconds = experiment.run, _seconds(experiment)
    epochs = -(-run.last_step // run.steps_per_epoch)
    if seconds > _PATIENCE_SECONDS:
        yield f"# These {run.last_step:,} steps take about {float(f'{seconds:.1g}'):,.0f} seconds."
    yield f"for epoch in range({epochs}):"
    if seconds > _PATIENCE_SECONDS:
        yield f"    if epoch % {max(1, epochs // 100)} == 0:"
        yield f'        print(f"{{epoch:,}} of {epochs:,} epochs done", file=sys.stderr)'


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


def _update(experiment: Experiment, design: str, targets: str) -> list[str]:
    rule, errors = experiment.run.plan.rule, f"errors = {design} @ theta - {targets}"
    if rule.uses_curvature:
        return [errors, *_direction(experiment.problem), *rule.code()]
    sequential = experiment.settings.update == "sequential"
    slope = f"errors @ {design}{'[:, j]' * sequential}"
    if experiment.problem.ridge:
        slope += f" + {'len(rows) / len(y) * ' * experiment.stochastic}ridge * theta"
    lines = [f"gradient = {_WEIGHTS[experiment.settings.cost].format('errors')} * ({slope})", *rule.code()]
    if not sequential:
        return [errors, *lines]
    vectors = re.compile(rf"\b({'|'.join(['theta', 'ridge', *rule.memory])})\b")
    entry = [errors, *(vectors.sub(r"\1[j]", line) for line in lines)]
    return ["for j in range(len(theta)):", *_indented(entry)]


def _direction(problem: gd.LeastSquares) -> Iterator[str]:
    yield "# H⁺g, without forming H. Columns of one length keep the digits."
    rows = "A"
    if problem.ridge:
        rows = "stacked"
        yield "stacked = np.vstack([A, np.diag(np.sqrt(ridge))])"
        yield "errors = np.append(errors, np.sqrt(ridge) * theta)"
    yield "lengths = 1" if problem.flat_directions.size else f"lengths = np.linalg.norm({rows}, axis=0)"
    yield f"direction = np.linalg.lstsq({rows} / lengths, errors)[0] / lengths"


def _result(name: str, experiment: Experiment) -> Iterator[str]:
    problem, weight = experiment.problem, _WEIGHTS[experiment.settings.cost]
    squares = "np.sum((A @ theta - y) ** 2)"
    if problem.ridge:
        squares = f"({squares} + ridge @ theta**2)"
    yield f"cost = {weight.format('y')} * {squares} / 2"
    entries = '"intercept": intercept, "coefficients": coefficients, "cost": cost'
    if name:
        entries = f'"run": {name!r}, {entries}'
    if problem.held_out:
        yield f"holdout_cost = {weight.format('y_held')} * np.sum((A_held @ theta - y_held) ** 2) / 2"
        entries += ', "holdout_cost": holdout_cost'
    yield f"return {{{entries}}}"
