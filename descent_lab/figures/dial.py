"""The rate dial: a short path for each of its rates, for the player to show without asking for more."""

import numpy as np

import gd_core as gd
from descent_lab.figures.landscape import Landscape
from descent_lab.figures.packing import Json, Near
from descent_lab.figures.style import LARGEST, Array
from descent_lab.figures.timing import timeline
from descent_lab.figures.tracks import packed_weights
from descent_lab.messages import _
from descent_lab.wording.numbers import brief
from gd_core.advice.ladder import Previews, as_if_rate_given, preview_rates

_RATES = 40
# For each rate. This keeps the dial under 100 kB.
_NUMBERS = 420
# With more parameters than this, the dial leaves the fit view alone.
_MOST_SIZE = 7


def previews_of(run: gd.Run) -> Previews:
    """Each frame of each rate sends its cost, its place and the fit's weights."""
    size = run.problem.size
    frames = min(100, _NUMBERS // (4 + size * (size <= _MOST_SIZE)))
    return preview_rates(run.problem, as_if_rate_given(run), _RATES, frames)


def dial(previews: Previews, landscape: Landscape) -> Json:
    paths, limit = previews.trajectories, previews.limit
    steps = max((path.steps for path in paths), key=len).astype(float)

    def to_full_length(values: Array | None) -> Array:
        assert values is not None
        return values[np.minimum(np.arange(len(steps)), len(values) - 1)]

    thetas = np.array([to_full_length(path.thetas) for path in paths])
    costs = np.array([to_full_length(path.costs) for path in paths]).clip(max=LARGEST)
    problem = landscape.problem
    return {
        "rates": previews.rates,
        "labels": [brief(rate, 6) for rate in previews.rates],
        "limit": limit and {"rate": limit, "text": _("limit {rate}", rate=brief(limit))},
        "note": _("preview: the first {steps:,} steps", steps=previews.last_step) * previews.shortened,
        "timeline": timeline([steps], "steps"),
        "lengths": [len(path.steps) for path in paths],
        "costs": Near(costs),
        "path": landscape.packed(thetas[..., landscape.pair]),
        "weights": packed_weights(problem, thetas) if problem.size <= _MOST_SIZE else None,
    }
