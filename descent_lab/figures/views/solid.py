"""What the 3D views share: a unit space for Plotly to draw in, and axes for the player to write beside it.

WebGL has seven digits, too few for a θ such as 1.7e9 ± 1, and Plotly's 3D labels are slow and lie at a slant.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from descent_lab.figures import style
from descent_lab.figures.packing import Json
from descent_lab.figures.style import Array
from descent_lab.wording.numbers import brief

_MOST_LETTERS = 26


@dataclass(frozen=True, eq=False)
class Space:
    """Places data so that all on show has −1 ≤ u, v ≤ 1 and 0 ≤ height ≤ 1."""

    centre: Array
    moves: Array
    """Two rows: the change in the data for one unit of u, and for one of v."""
    bottom: float
    top: float

    @classmethod
    def box(cls, low: Array, high: Array, bottom: float, top: float) -> "Space":
        return cls((low + high) / 2, np.diag((high - low) / 2), bottom, top)

    def places(self, points: Array) -> Array:
        return np.asarray((points - self.centre) @ np.linalg.inv(self.moves))

    def heights(self, values: Array) -> Array:
        return (values - self.bottom) / (self.top - self.bottom)


def round_ticks(low: float, high: float, most: int = 5) -> dict[float, str]:
    """Multiples of 1, 2 or 5 times a power of ten, with their labels."""
    rough = (high - low) / most
    if not rough > 0:
        return {}
    power = 10 ** np.floor(np.log10(rough))
    step = power * next(factor for factor in (1, 2, 5, 10) if factor * power >= rough * 0.999)
    digits = int(np.log10(max(abs(low), abs(high), step) / step)) + 2
    values = (np.ceil(low / step) + np.arange(most + 1)) * step + 0.0
    return {float(value): style.with_minus(brief(value, digits)) for value in values if value <= high}


def _short(title: str) -> str:
    return title if len(title) <= _MOST_LETTERS else title[: _MOST_LETTERS - 1] + "…"


def _floor_axis(space: Space, axis: int, title: str, halves: Array, reach: tuple[float, float]) -> Json:
    """A line across the floor for each tick."""
    ticks = []
    low, high = space.centre - halves, space.centre + halves
    for value, text in round_ticks(low[axis], high[axis], 8).items():
        ends = np.array([low, high])
        ends[:, axis] = value
        first, last = space.places(ends)
        with np.errstate(divide="ignore"):
            crossings = np.sort((np.outer([-1, 1], reach) - first) / (last - first), axis=0)
        shares = np.array([max(0, *crossings[0]), min(1, *crossings[1])])
        if shares[0] < shares[1]:
            ticks.append({"text": text, "ends": (first + shares[:, None] * (last - first)).tolist()})
    return {"title": _short(title), "ticks": ticks}


def _floor_edge(space: Space, halves: Array, reach: tuple[float, float]) -> Array:
    """The corners of the floor, in order: where two of its limits meet within all the others."""
    limits = np.vstack([(space.moves / halves).T, np.diag(np.reciprocal(reach, dtype=float))])
    sides = np.vstack([limits, -limits])
    pairs = [pair for pair in map(np.array, combinations(sides, 2)) if abs(np.linalg.det(pair)) > 1e-12]
    corners = np.array([np.linalg.solve(pair, np.ones(2)) for pair in pairs])
    corners = corners[(corners @ sides.T <= 1 + 1e-6).all(axis=1)]
    order = np.argsort(np.arctan2(*corners.T))
    return np.asarray(corners[np.append(order, order[0])])


def solid_spec(
    space: Space,
    titles: list[str],
    halves: Array,
    *,
    floor: float = 0,
    reach: tuple[float, float] = (2, 2),
    **parts: object,
) -> Json:
    """A Solid, as player/types.d.ts describes it.

    The floor spreads `halves` each way from the centre, but in u and v no further than `reach`.
    """
    lowest = space.bottom + floor * (space.top - space.bottom)
    levels = round_ticks(lowest, space.top, 5)
    return {
        "centre": space.centre,
        "moves": space.moves,
        "toPlace": np.linalg.inv(space.moves),
        "bottom": space.bottom,
        "top": space.top,
        "floor": floor,
        "edge": _floor_edge(space, halves, reach),
        "axes": [_floor_axis(space, axis, titles[axis], halves, reach) for axis in (0, 1)],
        "ruler": {"title": _short(titles[2]), "ticks": [[value, text] for value, text in levels.items()]},
        "lines": [],
        "spots": [],
        **parts,
    }


def solid_layout() -> Json:
    """The player sets the camera and the proportions."""
    # For an axis that is merely not `visible`, Plotly still cuts each label into triangles.
    hidden = dict.fromkeys(("showgrid", "zeroline", "showspikes"), False)
    axis = {"range": [-2, 2], "tickvals": [], "title": {"text": ""}, **hidden}
    scene = {"xaxis": axis, "yaxis": axis, "zaxis": axis, "hovermode": False, "dragmode": False}
    return style.layout(scene=scene, margin=dict.fromkeys("lrtb", 0))
