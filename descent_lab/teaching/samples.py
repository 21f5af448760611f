"""The built-in data sets, each with the settings that it opens with."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from descent_lab.messages import Message
from descent_lab.reading import Source, Table, read_table, table_from_columns
from descent_lab.settings import DEFAULTS, Settings

_PACKAGE = Path(__file__).parents[1]
# The folder of app.py, pages/ and sample_data/: inside the package in a wheel, beside it in a checkout.
APP_FOLDER = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent

Window = tuple[tuple[float, float], tuple[float, float]]


@dataclass(frozen=True)
class Sample:
    title: Message
    credit: Message
    load: Callable[[], Table]
    settings: Settings = DEFAULTS
    window: Window | None = None
    """The ranges of θ0 and θ1 for the surface of the unscaled line."""


def _file(name: str) -> Callable[[], Table]:
    return cache(lambda: read_table([Source(name, (APP_FOLDER / "sample_data" / name).read_bytes())]))


@cache
def _age_and_height() -> Table:
    ages, heights = (np.loadtxt(APP_FOLDER / "sample_data" / name) for name in ("age_x.dat", "height_y.dat"))
    return table_from_columns({"age": ages, "height": heights})


@cache
def _tips() -> Table:
    from plotly.data import tips

    return table_from_columns(dict(tips()[["total_bill", "size", "sex", "smoker", "day", "time", "tip"]]))


@cache
def _gapminder() -> Table:
    from plotly.data import gapminder

    countries = gapminder(year=2007)
    countries["log10 gdpPercap"] = np.log10(countries["gdpPercap"])
    return table_from_columns(
        dict(countries[["continent", "pop", "gdpPercap", "log10 gdpPercap", "lifeExp"]])
    )


_GENERATED = Message("Generated data.")

# The keys appear in links, so they never change.
SAMPLES = {
    "age-height": Sample(Message("Age and height"), _GENERATED, _age_and_height),
    "course-exercise": Sample(
        Message("Age and height: course preset"),
        Message("Generated to give the numbers of the well-known course exercise."),
        _age_and_height,
        Settings(scale="none", learning_rate=0.07, epochs=1500),
        window=((-3, 3), (-1, 1)),
    ),
    "five-points": Sample(
        Message("Five points: SGD preset"),
        Message("Few enough to follow with a calculator."),
        _file("five_points.csv"),
        Settings(scale="none", learning_rate=0.001, epochs=500, batch_size=1, order="file"),
    ),
    "houses": Sample(
        Message("Houses: features of unlike size"), _GENERATED, _file("houses.csv"), Settings(target="price")
    ),
    "outlier": Sample(Message("Exam scores: one outlier"), _GENERATED, _file("outlier.csv")),
    "curve": Sample(Message("A thrown ball: a curve"), _GENERATED, _file("curve.csv"), Settings(degree=2)),
    "tips": Sample(
        Message("Restaurant tips"),
        Message("Bryant and Smith, Practical Data Analysis (1995), from plotly.data."),
        _tips,
        Settings(features=("total_bill",)),
    ),
    "gapminder": Sample(
        Message("Wealth and life expectancy"),
        Message("Gapminder (CC BY 4.0), 2007, from plotly.data."),
        _gapminder,
        Settings(features=("log10 gdpPercap",)),
    ),
}
FIRST_SAMPLE = "age-height"


def generated_line(slope: float, noise: float, rows: int, outliers: int) -> Table:
    """Points around y = 1 + slope·x. The draws are fixed, so each argument changes only what it names."""
    x, scatter = np.random.default_rng(0).uniform(0, 10, rows), np.random.default_rng(1).normal(size=rows)
    y = 1 + slope * x + noise * scatter
    y[:outliers] += np.copysign(8 + 4 * noise + 3 * abs(slope), scatter[:outliers])
    return table_from_columns({"x": x.round(3), "y": y.round(3)})
