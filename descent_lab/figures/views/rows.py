"""Which rows of the data are drawn, and how."""

from dataclasses import dataclass

import numpy as np

import gd_core as gd
from descent_lab.figures import style
from descent_lab.figures.packing import Json, Near
from descent_lab.figures.style import Array
from descent_lab.figures.tracks import Track
from descent_lab.messages import _
from gd_core.arrays import Ints

MOST_POINTS = 1500
CROWD = 300
# Each drawn point sends one number for each parameter.
_POINT_NUMBERS = 8000


@dataclass(frozen=True, eq=False)
class Rows:
    """Training rows, and after them held-out ones."""

    problem: gd.LeastSquares
    training: Ints
    """Indices among the problem's rows."""
    X: Array
    y: Array

    @classmethod
    def of(
        cls, problem: gd.LeastSquares, most: int = MOST_POINTS, wanted: list[Ints] | None = None
    ) -> "Rows":
        """All rows, or a fixed random sample with the extremes and the first of the `wanted` ones."""
        most = int(np.clip(_POINT_NUMBERS // problem.size, 40, most))
        held_out = problem.held_out
        held_X, held_y = (held_out.X, held_out.y) if held_out else (problem.X[:0], problem.y[:0])
        share = min(1, most / (problem.rows + len(held_y)))
        training = _sample(problem.X, problem.y, max(round(share * problem.rows), 16), wanted or [])
        held = _sample(held_X, held_y, max(round(share * len(held_y)), 16), [])
        X, y = np.vstack([problem.X[training], held_X[held]]), np.append(problem.y[training], held_y[held])
        return cls(problem, training, X, y)

    @property
    def parts(self) -> list[tuple[slice, bool]]:
        """The training rows and any held-out ones, each with whether it is drawn hollow."""
        split = len(self.training)
        return [(slice(split), False)] + [(slice(split, None), True)] * (split < len(self.y))

    @property
    def total(self) -> int:
        return self.problem.rows + (len(self.problem.held_out.y) if self.problem.held_out else 0)

    def marker(self, hollow: bool) -> Json:
        crowded = len(self.y) > CROWD
        look: Json = {
            "color": style.POINTS,
            "size": 4 if crowded else 7.5,
            "opacity": 0.45 if crowded else 0.8,
        }
        if hollow:
            look |= {"symbol": "circle-open", "opacity": 1, "line": {"width": 1 if crowded else 1.5}}
        return look

    def keys(self, color: str = style.POINTS) -> list[Json]:
        return [style.key(_("held out"), color, "ring")] if self.problem.held_out else []

    def note(self) -> str:
        if len(self.y) == self.total:
            return ""
        if self.problem.held_out:
            return _("{drawn:,} of {rows:,} rows drawn.", drawn=len(self.y), rows=self.total)
        return _("{drawn:,} of {rows:,} rows drawn, all fitted.", drawn=len(self.y), rows=self.total)

    def fitted(self, track: Track) -> Json:
        """The parts of a mark from which the player gets these rows' predictions."""
        return {"actual": self.y, "basis": [*map(Near, track.problem.basis(self.X).T)]}

    def among(self, batches: list[Ints]) -> Json:
        """The batches, end to end, as positions among the drawn rows."""
        rows = np.concatenate(batches)
        visible = np.isin(rows, self.training)
        starts = np.append(0, visible.cumsum())[np.cumsum([0, *map(len, batches)])]
        return {"starts": starts, "rows": np.searchsorted(self.training, rows[visible]).astype(np.uint16)}


def _sample(X: Array, y: Array, most: int, wanted: list[Ints]) -> Ints:
    if len(y) <= most:
        return np.arange(len(y))
    extremes = [find(values) for values in (X[:, 0], y) for find in (np.argmin, np.argmax)]
    first = np.unique(np.concatenate([extremes, *wanted])[: most // 4])
    sample = np.random.default_rng(0).choice(len(y), most, replace=False)
    return np.union1d(first, np.setdiff1d(sample, first, assume_unique=True)[: most - len(first)])
