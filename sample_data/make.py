"""Write the generated samples in this folder: python sample_data/make.py."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
HERE = Path(__file__).parent

# The moments (divisor n) of the well-known course exercise. Batch descent sees nothing else of the data.
MEAN_AGE, MEAN_HEIGHT = 4.923571972, 1.0646860546
VAR_AGE, VAR_HEIGHT, COVARIANCE = 2.9245336399673043, 0.013908586613727894, 0.18682261841798184


def standardised(values: Array) -> Array:
    return np.asarray((values - values.mean()) / values.std())


def age_and_height(rng: np.random.Generator) -> None:
    spread = standardised(np.sort(np.linspace(2, 8, 50) + rng.uniform(-0.1, 0.1, 50)))
    noise = standardised(rng.normal(size=50))
    noise = standardised(noise - spread * np.mean(noise * spread))
    explained = COVARIANCE / np.sqrt(VAR_AGE)
    height = MEAN_HEIGHT + explained * spread + np.sqrt(VAR_HEIGHT - explained**2) * noise
    np.savetxt(HERE / "age_x.dat", MEAN_AGE + np.sqrt(VAR_AGE) * spread, fmt="%.16e")
    np.savetxt(HERE / "height_y.dat", height, fmt="%.16e")


def write_csv(name: str, **columns: Array) -> None:
    table = np.column_stack(list(columns.values()))
    np.savetxt(HERE / name, table, fmt="%.10g", delimiter=",", header=",".join(columns), comments="")


def houses(rng: np.random.Generator) -> None:
    area = rng.uniform(35, 220, 80).round()
    rooms = np.clip(area / 42 + rng.normal(0.6, 0.8, 80), 1, 7).round()
    age = rng.uniform(0, 60, 80).round()
    price = 60 + 2.1 * area + 14 * rooms - 1.3 * age + rng.normal(0, 24, 80)
    write_csv("houses.csv", area=area, rooms=rooms, age=age, price=price.round())


def outlier(rng: np.random.Generator) -> None:
    hours = np.linspace(1, 10, 19)
    score = 38 + 5.5 * hours + rng.normal(0, 2.5, 19)
    score[-2] = 9
    write_csv("outlier.csv", hours=hours, score=score.round())


def curve(rng: np.random.Generator) -> None:
    seconds = np.linspace(0, 3, 41)
    metres = 1.8 + 16 * seconds - 4.9 * seconds**2 + rng.normal(0, 0.5, 41)
    write_csv("curve.csv", seconds=seconds, metres=metres.round(2))


def wave(rng: np.random.Generator) -> None:
    """Twelve rows to train on, then twelve between them to hold out."""
    x = np.append(np.linspace(-1, 1, 12), np.linspace(-0.95, 0.95, 12)).round(2)
    write_csv("wave.csv", x=x, y=(np.sin(2.8 * x) + rng.normal(0, 0.25, 24)).round(2))


if __name__ == "__main__":
    for seed, write in {0: age_and_height, 1: houses, 2: outlier, 3: curve, 32: wave}.items():
        write(np.random.default_rng(seed))
