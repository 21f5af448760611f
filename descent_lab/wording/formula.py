"""The method as LaTeX, in the chosen convention. No user's text enters it."""

from collections.abc import Iterable

import gd_core as gd
from descent_lab.experiment import Experiment
from descent_lab.wording.numbers import precise

# What stands before the sum, in the cost and in its gradient.
_FACTORS = {
    "half-mean": (r"\frac{1}{2m}", r"\frac{1}{m}"),
    "mean": (r"\frac{1}{m}", r"\frac{2}{m}"),
    "half-sum": (r"\frac{1}{2}", ""),
    "sum": ("", "2"),
}
_SCHEDULES = {
    gd.Schedule.INVERSE_TIME: r"\alpha = \frac{{\alpha_0}}{{1 + (k - 1) / {half_life:g}}}",
    gd.Schedule.STEP_DECAY: r"\alpha = \alpha_0 \cdot 0.5^{{\lfloor (k - 1) / {half_life:g} \rfloor}}",
}
NORMAL_EQUATION = r"X^\top X\,\theta = X^\top y"


def formulas(experiment: Experiment) -> list[str]:
    settings, plan = experiment.settings, experiment.run.plan
    in_cost, in_gradient = _FACTORS[settings.cost]
    x = "z" if experiment.scaled else "x"
    slopes = rf"\theta_1 {x}" if len(experiment.terms) == 1 else rf"\textstyle\sum_j \theta_j {x}_j"
    intercept = r"\theta_0 + " * settings.intercept
    squares, slope = r"\textstyle\sum e^2", rf"\textstyle\sum e\,{x}_j"
    if experiment.problem.ridge:
        penalty = r"\frac{m}{n} \lambda" if experiment.stochastic else r"\lambda"
        squares = rf"\left({squares} + {penalty} \sum_{{j \ge 1}} \theta_j^2\right)"
        slope = rf"\left({slope} + {penalty} \theta_j\right)"
    lines = [
        rf"\hat y = {intercept}{slopes}",
        r"e = \hat y - y",
        f"J = {in_cost} {squares}",
        f"g_j = {in_gradient} {slope}",
    ]
    if plan.schedule in _SCHEDULES:
        lines.append(_SCHEDULES[plan.schedule].format(half_life=plan.half_life))
    return lines + plan.rule.latex()


def matrix(rows: Iterable[Iterable[float]]) -> str:
    body = r" \\ ".join(" & ".join(rf"\text{{{precise(value)}}}" for value in row) for row in rows)
    return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"
