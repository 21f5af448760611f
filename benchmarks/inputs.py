"""Tables to time on. Each run draws new ones, so that nothing can have been tuned to them."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv


def write_table(folder: Path, rows: int, features: int) -> Path:
    """A CSV file of correlated features of unlike size, and a noisy linear target named y."""
    rng = np.random.default_rng()
    standard = rng.normal(size=(rows, features)) + 0.5 * rng.normal(size=(rows, 1))
    y = 40 + standard @ rng.normal(0, 5, features) + rng.normal(0, 3, rows)
    X = (standard + rng.uniform(1, 4, features)) * 10 ** rng.uniform(0, 3, features)
    columns = {f"x{index + 1}": X[:, index].round(3) for index in range(features)} | {"y": y.round(3)}
    path = folder / f"{rows}x{features}.csv"
    csv.write_csv(pa.table(columns), path)
    return path
