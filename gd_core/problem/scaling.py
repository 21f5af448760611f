"""Feature scaling: descent sees (feature − centre) / spread."""

import math
from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats, row_blocks
from gd_core.options import Scale
from gd_core.problem.compression import Compression
from gd_core.problem.model import powers


@dataclass(frozen=True, eq=False)
class Scaling:
    centre: Floats
    spread: Floats


def scaling_of(summary: Compression, scale: Scale) -> Scaling:
    rows, features = len(summary.rows), len(summary.means)
    centre, spread = summary.means, summary.deviations
    if scale is Scale.NONE:
        centre, spread = np.zeros(features), np.ones(features)
    elif scale is Scale.STANDARD_SAMPLE:
        spread = spread * math.sqrt(rows / max(rows - 1, 1))
    elif scale is Scale.MINMAX:
        centre, highest = np.full(features, np.inf), np.full(features, -np.inf)
        for block in row_blocks(rows, features):
            values = np.ascontiguousarray(powers(summary.X[block], summary.degree).T)
            centre, highest = np.minimum(centre, values.min(axis=1)), np.maximum(highest, values.max(axis=1))
        spread = highest - centre
    # Centring with no intercept would change the model, and a constant has no spread to divide by.
    return Scaling(
        centre if summary.intercept else np.zeros(features), np.where(summary.constant, 1.0, spread)
    )
