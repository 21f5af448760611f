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
_RULES = {
    "plain": [r"\theta \leftarrow \theta - \alpha\,g"],
    "momentum": [r"v \leftarrow 0.9\,v + g", r"\theta \leftarrow \theta - \alpha\,v"],
    "adam": [
        r"u \leftarrow 0.9\,u + 0.1\,g",
        r"v \leftarrow 0.999\,v + 0.001\,g^2",
        r"\theta \leftarrow \theta - \alpha\,\frac{u / (1 - 0.9^t)}{\sqrt{v / (1 - 0.999^t)} + 10^{-8}}",
    ],
    "newton": [r"\theta \leftarrow \theta - \alpha\,H^{+} g"],
}
_SCHEDULES = {
    gd.Schedule.INVERSE_TIME: r"\alpha = \frac{{\alpha_0}}{{1 + k / {half_life:g}}}",
    gd.Schedule.STEP_DECAY: r"\alpha = \alpha_0 \cdot 0.5^{{\lfloor k / {half_life:g} \rfloor}}",
}
NORMAL_EQUATION = r"X^\top X\,\theta = X^\top y"


def formulas(experiment: Experiment) -> list[str]:
    settings, plan = experiment.settings, experiment.run.plan
    in_cost, in_gradient = _FACTORS[settings.cost]
    x = "z" if experiment.scaled else "x"
    slopes = rf"\theta_1 {x}" if len(experiment.terms) == 1 else rf"\textstyle\sum_j \theta_j {x}_j"
    intercept = r"\theta_0 + " * settings.intercept
    lines = [
        rf"\hat y = {intercept}{slopes}",
        r"e = \hat y - y",
        rf"J = {in_cost} \textstyle\sum e^2",
        rf"g_j = {in_gradient} \textstyle\sum e\,{x}_j",
    ]
    if plan.schedule in _SCHEDULES:
        lines.append(_SCHEDULES[plan.schedule].format(half_life=plan.half_life))
    return lines + _RULES[settings.rule]


def matrix(rows: Iterable[Iterable[float]]) -> str:
    body = r" \\ ".join(" & ".join(rf"\text{{{precise(value)}}}" for value in row) for row in rows)
    return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"
