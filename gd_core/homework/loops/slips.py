"""A student's loop, as a few choices. A slip is one wrong choice."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import combinations, product
from typing import Any, NamedTuple

from gd_core.options import Scale, Update
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares


class Slip(StrEnum):
    SEQUENTIAL_UPDATE = "sequential-update"
    MSE_GRADIENT = "mse-gradient"
    SUMMED_GRADIENT = "summed-gradient"
    WRONG_SIGN = "wrong-sign"
    OFF_BY_ONE = "off-by-one"
    NO_INTERCEPT = "no-intercept"
    SWAPPED_XY = "swapped-xy"
    LOST_FIRST_ROW = "lost-first-row"
    SAMPLE_STD = "sample-std"
    POPULATION_STD = "population-std"
    PER_ROW_UPDATES = "per-row-updates"
    START_AT_ONES = "start-at-ones"
    GRADIENT_NOT_RESET = "gradient-not-reset"
    STALE_ERROR = "stale-error"
    WRONG_COLUMN = "wrong-column"
    SKIPS_A_ROW = "skips-a-row"
    LAST_ROW_ONLY = "last-row-only"
    BROADCAST = "broadcast"
    TARGET_SCALED = "target-scaled"
    WHOLE_NUMBER_THETA = "whole-number-theta"
    HISTORY_NOT_COPIED = "history-not-copied"
    BLANK_CELL = "blank-cell"
    WHOLE_BATCH = "whole-batch"
    OTHER_EPOCHS = "other-epochs"
    OTHER_SCALING = "other-scaling"
    NO_PENALTY = "no-penalty"
    PENALISED_INTERCEPT = "penalised-intercept"
    SUMMED_PENALTY = "summed-penalty"
    STEP_FACTOR = "step-factor"


Slips = tuple[Slip, ...]

# Slips that decide the same thing, so that no loop makes two of them.
_RIVALS = (
    {Slip.SAMPLE_STD, Slip.POPULATION_STD, Slip.OTHER_SCALING},
    {Slip.SKIPS_A_ROW, Slip.LAST_ROW_ONLY},
    {Slip.NO_PENALTY, Slip.PENALISED_INTERCEPT, Slip.SUMMED_PENALTY},
    {Slip.PER_ROW_UPDATES, Slip.SUMMED_GRADIENT},
    {Slip.PER_ROW_UPDATES, Slip.LAST_ROW_ONLY},
    {Slip.PER_ROW_UPDATES, Slip.BROADCAST},
    {Slip.PER_ROW_UPDATES, Slip.WHOLE_BATCH},
)
RESCALING = {Slip.MSE_GRADIENT, Slip.SUMMED_GRADIENT, Slip.WRONG_SIGN}
"""Each is a step factor with a name of its own."""
_MOST_ENUMERATED = 3  # entries of θ, for trying every column with every entry
_MOST_SUBSTITUTED = 6  # for trying every column with one entry at a time
_PAIRED_FORMS = 4  # of one slip


class Loop(NamedTuple):
    """The slips that some code makes, and the form that each takes. θ0 is always the intercept."""

    slips: Slips = ()
    scale: Scale | None = None  # in place of the exercise's
    intercept_last: bool = False  # in a sequential update
    centred: bool = False  # with no intercept, the features are centred all the same
    on_the_mean: bool = False  # min–max scaling subtracts the mean
    target_scale: Scale | None = None
    skipped_row: int | None = None  # 0 or -1
    recounted: bool = False  # m does not count the skipped row
    columns: tuple[int, ...] | None = None  # the one that multiplies the errors, for each θj
    carried: float = 0.0  # the share of a gradient that stays in the next
    factors: tuple[float, ...] | None = None  # how many times the right step each θj takes
    start: tuple[float, ...] | None = None  # in place of the exercise's
    epochs: int | None = None  # in place of the exercise's
    noise: float = 0.0  # the share by which rounding moves θ at each step

    def makes(self, slip: Slip) -> bool:
        return slip in self.slips

    def and_also(self, other: "Loop") -> "Loop":
        forms = (
            mine if theirs == usual else theirs
            for mine, theirs, usual in zip(self, other, RIGHT, strict=True)
        )
        return Loop._make(forms)._replace(slips=self.slips + other.slips)

    def with_factors(self, factors: Iterable[float]) -> "Loop":
        others = tuple(slip for slip in self.slips if slip is not Slip.STEP_FACTOR)
        return self._replace(slips=(*others, Slip.STEP_FACTOR), factors=tuple(factors))


RIGHT = Loop()


def single_slips(problem: LeastSquares, plan: Plan) -> list[Loop]:
    """Each form of each slip that would change this exercise, but for those that are solved for."""
    newton, sgd = plan.rule.uses_curvature, plan.batch_size == 1
    width = problem.size + (not problem.intercept)
    whole_batch = plan.batch_size == problem.rows
    divisors = {Scale.STANDARD, Scale.STANDARD_SAMPLE}
    other_scales = [
        scale for scale in Scale if scale is not problem.scale and {scale, problem.scale} != divisors
    ]
    skipping = [{"skipped_row": 0}, {"skipped_row": -1}] + [
        {"skipped_row": -1, "recounted": True}
    ] * whole_batch
    mean_normalised = {"scale": Scale.MINMAX, "on_the_mean": True}
    forms: dict[Slip, Sequence[dict[str, Any]]] = {
        Slip.SEQUENTIAL_UPDATE: [{}] + [{"intercept_last": True}] * problem.intercept,
        Slip.NO_INTERCEPT: [{}] + [{"centred": True}] * (problem.scale is not Scale.NONE),
        Slip.SAMPLE_STD: [{"scale": Scale.STANDARD_SAMPLE}],
        Slip.POPULATION_STD: [{"scale": Scale.STANDARD}],
        Slip.START_AT_ONES: [{"start": (1.0,) * width}],
        Slip.GRADIENT_NOT_RESET: [{"carried": 1.0}] + [{"carried": 1 / plan.batch_size}] * (not sgd),
        Slip.WRONG_COLUMN: [{"columns": columns} for columns in _wrong_columns(width, problem.intercept)],
        Slip.SKIPS_A_ROW: skipping,
        Slip.TARGET_SCALED: [{"target_scale": scale} for scale in Scale if scale is not Scale.NONE],
        Slip.OTHER_SCALING: [*({"scale": scale} for scale in other_scales), mean_normalised],
        Slip.BLANK_CELL: [],
        Slip.OTHER_EPOCHS: [],
        Slip.STEP_FACTOR: [],
    }
    impossible = {
        Slip.SEQUENTIAL_UPDATE: newton or plan.update is Update.SEQUENTIAL or problem.size == 1,
        Slip.MSE_GRADIENT: not problem.convention.halved,
        Slip.SUMMED_GRADIENT: not problem.convention.averaged or sgd,
        Slip.NO_INTERCEPT: not problem.intercept or problem.size == 1,
        Slip.SWAPPED_XY: problem.X.shape[1] != 1,
        Slip.LOST_FIRST_ROW: problem.rows == 1,
        Slip.SAMPLE_STD: problem.scale is not Scale.STANDARD,
        Slip.POPULATION_STD: problem.scale is not Scale.STANDARD_SAMPLE,
        Slip.PER_ROW_UPDATES: newton or (sgd and not plan.shuffles(problem.rows)),
        Slip.START_AT_ONES: set(plan.start) == {1},
        Slip.SKIPS_A_ROW: problem.rows == 1,
        Slip.WHOLE_BATCH: whole_batch,
        Slip.LAST_ROW_ONLY: sgd,
        Slip.BROADCAST: sgd,
        Slip.NO_PENALTY: not problem.ridge,
        Slip.PENALISED_INTERCEPT: not (problem.ridge and problem.intercept),
        Slip.SUMMED_PENALTY: not (problem.ridge and problem.convention.averaged),
    }
    return [
        Loop((slip,), **form) for slip in Slip if not impossible.get(slip) for form in forms.get(slip, [{}])
    ]


def _wrong_columns(width: int, intercept: bool) -> list[tuple[int, ...]]:
    """The likeliest first. Column 0 is the ones, so choosing it is multiplying by none."""
    right, slopes, last = tuple(range(width)), width - 1, width - 1
    found = [(0,) * width, (0,) + (1,) * slopes, (1,) * width, (0,) + (last,) * slopes, (last,) * width]
    found += [right[::-1], (0, *right[:0:-1]), (0, *right[:-1]), (last, *right[:-1]), (*right[1:], 0)]
    if width <= _MOST_ENUMERATED:
        found += product(right, repeat=width)
    elif width <= _MOST_SUBSTITUTED:
        found += [(*right[:j], column, *right[j + 1 :]) for j, column in product(right, right)]
    if not intercept:
        found = [(0, *columns[1:]) for columns in found]
    return [columns for columns in dict.fromkeys(found) if columns != right and max(columns) < width]


def usual_forms(singles: Sequence[Loop]) -> list[Loop]:
    """The few likeliest forms of each slip."""
    by_slip: dict[Slips, list[Loop]] = {}
    for loop in singles:
        by_slip.setdefault(loop.slips, []).append(loop)
    return [loop for forms in by_slip.values() for loop in forms[:_PAIRED_FORMS]]


def pairs_of(singles: Sequence[Loop]) -> Iterator[Loop]:
    for first, second in combinations(usual_forms(singles), 2):
        both = {*first.slips, *second.slips}
        if len(both) == 2 and not any(both <= rivals for rivals in _RIVALS):
            yield first.and_also(second)
