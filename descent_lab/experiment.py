"""Data + settings → run: the one pipeline behind the pages, the command line and the exports."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

import gd_core as gd
from descent_lab import limits
from descent_lab.faults import refusing
from descent_lab.messages import Refusal, _
from descent_lab.reading import Dataset, ReadOptions, Source, Table, read_table, select
from descent_lab.settings import COLUMNS, READING, Settings
from gd_core.rules import make_rule

Data = tuple[Source, ...] | Table
"""Files still to be read, or a table that needs no reading."""
Progress = Callable[[float], None]
Kept = TypeVar("Kept")

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class Experiment:
    dataset: Dataset
    settings: Settings
    run: gd.Run

    @property
    def table(self) -> Table:
        return self.dataset.table

    @property
    def problem(self) -> gd.LeastSquares:
        return self.run.problem

    @cached_property
    def terms(self) -> list[str]:
        """The name of what each coefficient multiplies."""
        powers = ["", *(str(power).translate(_SUPERSCRIPTS) for power in range(2, self.settings.degree + 1))]
        return [name + power for name in self.dataset.features for power in powers]

    @property
    def symbols(self) -> list[str]:
        """θ0, θ1, …, where θ0 is always the intercept."""
        return [f"θ{index}" for index in range(not self.settings.intercept, len(self.terms) + 1)]

    @property
    def parameters(self) -> list[str]:
        """What each entry of θ stands for."""
        return [_("intercept")] * self.settings.intercept + self.terms

    @property
    def scaled(self) -> bool:
        return self.settings.scale != "none"

    @property
    def stochastic(self) -> bool:
        return self.run.plan.batch_size < self.problem.rows

    def clock_at(self, steps: ArrayLike, clock: str) -> NDArray[np.float64]:
        """These step numbers as "steps", "epochs" or "rows" read."""
        rows = self.problem.rows
        epochs, extra_steps = np.divmod(steps, self.run.steps_per_epoch)
        rows_read = epochs * float(rows) + extra_steps * float(self.run.plan.batch_size)
        return np.asarray({"steps": steps, "epochs": rows_read / rows, "rows": rows_read}[clock], dtype=float)

    @cached_property
    def findings(self) -> list[gd.Finding]:
        return gd.diagnose(self.run, limits.MAX_WORK)


class Pipeline:
    """One user's pipeline. Each stage keeps its last result, so a change redoes only what follows from it."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Any]] = {}
        self._turns: defaultdict[str, Lock] = defaultdict(Lock)
        # Those that some stage still keeps, so that the runs of a race share them.
        self._problems: WeakValueDictionary[object, gd.LeastSquares] = WeakValueDictionary()

    def keep(self, stage: str, inputs: object, compute: Callable[[], Kept]) -> Kept:
        # Two threads of one visitor should not read the same file side by side.
        with self._turns[stage]:
            if stage not in self._kept or self._kept[stage][0] != inputs:
                # Let go first: two large results should not be in memory at once.
                self._kept.pop(stage, None)
                self._kept[stage] = (inputs, compute())
            return cast(Kept, self._kept[stage][1])

    def table(self, data: Data, settings: Settings, progress: Progress | None = None) -> Table:
        if isinstance(data, Table):
            return data
        options = ReadOptions(**settings.part(READING))
        return self.keep("table", (data, options), lambda: read_table(data, options, progress))

    def dataset(self, data: Data, settings: Settings) -> Dataset:
        table = self.table(data, settings)
        choice = settings.part((*COLUMNS, "intercept"))
        return self.keep("dataset", (table, choice), lambda: select(table, **choice))

    def problem(self, data: Data, settings: Settings, *, stage: str = "run") -> gd.LeastSquares:
        dataset = self.dataset(data, settings)
        if (count := len(dataset.features) * settings.degree) > limits.MAX_FEATURES:
            raise Refusal(
                "Degree {degree} makes {count:,} features, and the limit is {limit:,}. "
                "Lower the degree, or pick fewer columns.",
                degree=settings.degree,
                count=count,
                limit=limits.MAX_FEATURES,
            )
        shape = settings.part(("scale", "intercept", "cost", "degree"))
        if settings.holdout:
            shape |= settings.part(("holdout", "holdout_from", "seed"))
        inputs = (dataset, *shape.items())

        def factor() -> gd.LeastSquares:
            problem = self._problems.get(inputs) or gd.LeastSquares(dataset.X, dataset.y, **shape)
            return self._problems.setdefault(inputs, problem)

        with refusing():
            plain = self.keep(f"problem of {stage}", inputs, factor)
            if not settings.ridge:
                return plain
            return self.keep(
                f"ridge of {stage}", (plain, settings.ridge), lambda: plain.with_ridge(settings.ridge)
            )

    def run(
        self, data: Data, settings: Settings, progress: Progress | None = None, *, stage: str = "run"
    ) -> Experiment:
        problem = self.problem(data, settings, stage=stage)

        def descend() -> Experiment:
            with refusing():
                run = gd.fit(
                    problem,
                    make_rule(settings.rule, settings.learning_rate, beta=settings.beta),
                    epochs=settings.epochs,
                    batch_size=settings.batch_size,
                    order=settings.order,
                    seed=settings.seed,
                    start=settings.start,
                    update=settings.update,
                    schedule=settings.schedule,
                    half_life=settings.half_life,
                    work_limit=limits.MAX_WORK,
                    progress=progress,
                )
            return Experiment(self.dataset(data, settings), settings, run)

        return self.keep(stage, (problem, settings), descend)
