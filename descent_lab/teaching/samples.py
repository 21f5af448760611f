"""The built-in data sets, each with the settings that it opens with."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from descent_lab.messages import LANGUAGES, Message, language, speaking
from descent_lab.reading import Source, Table, read_table, table_from_columns
from descent_lab.settings import DEFAULTS, Settings

_PACKAGE = Path(__file__).parents[1]
# The folder of app.py, pages/ and sample_data/: inside the package in a wheel, beside it in a checkout.
APP_FOLDER = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent

Window = tuple[tuple[float, float], tuple[float, float]]


@dataclass(frozen=True, eq=False)
class Sample:
    title: Message
    credit: Message
    read: Callable[[], Table]
    names: Mapping[str, Message]
    """What each column is called in other languages. Files, presets and links name them in English."""
    preset: Settings = DEFAULTS
    window: Window | None = None
    """The ranges of θ0 and θ1 for the surface of the unscaled line."""
    race: str = "batches"
    """The race that Compare opens on."""

    def load(self) -> Table:
        """The table, with its columns named in the current language."""
        return _translated(self, language.get())

    @property
    def settings(self) -> Settings:
        return self.localised(self.preset)

    def localised(self, settings: Settings) -> Settings:
        """These settings, naming their columns as `load` does, whichever language they were made in."""
        return _renamed(self.in_english(settings), self.names_in(language.get()))

    def in_english(self, settings: Settings) -> Settings:
        named = {settings.target, *(settings.features or ())} - {None}
        if named <= self.names.keys():  # no catalogue need be loaded
            return settings
        originals = {name: english for code in LANGUAGES for english, name in self.names_in(code).items()}
        return _renamed(settings, originals)

    def names_in(self, code: str) -> dict[str, str]:
        with speaking(code):
            return {} if code == "en" else {english: str(name) for english, name in self.names.items()}


@cache
def _translated(sample: Sample, code: str) -> Table:
    table, names = sample.read(), sample.names_in(code)
    if not names:
        return table
    columns = (replace(column, name=names.get(column.name, column.name)) for column in table.columns)
    return replace(table, columns=tuple(columns))


def _renamed(settings: Settings, names: Mapping[str, str]) -> Settings:
    target, features = settings.target, settings.features
    return settings.changed(
        {
            "target": target and names.get(target, target),
            "features": features and [names.get(feature, feature) for feature in features],
        }
    )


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
_AGE_AND_HEIGHT = {"age": Message("age"), "height": Message("height")}

# The keys appear in links, so they never change.
SAMPLES = {
    "age-height": Sample(Message("Age and height"), _GENERATED, _age_and_height, _AGE_AND_HEIGHT),
    "course-exercise": Sample(
        Message("Age and height: course preset"),
        Message("Generated to give the numbers of the well-known course exercise."),
        _age_and_height,
        _AGE_AND_HEIGHT,
        Settings(scale="none", learning_rate=0.07, epochs=1500),
        window=((-3, 3), (-1, 1)),
    ),
    "five-points": Sample(
        Message("Five points: SGD preset"),
        Message("Few enough to follow with a calculator."),
        _file("five_points.csv"),
        {},
        Settings(scale="none", learning_rate=0.001, epochs=500, batch_size=1, order="file"),
    ),
    "houses": Sample(
        Message("Houses: features of unlike size"),
        _GENERATED,
        _file("houses.csv"),
        {
            "area": Message("area"),
            "rooms": Message("rooms"),
            "age": Message("age of the house"),
            "price": Message("price"),
        },
        Settings(target="price"),
    ),
    "outlier": Sample(
        Message("Exam scores: one outlier"),
        _GENERATED,
        _file("outlier.csv"),
        {"hours": Message("hours of study"), "score": Message("exam score")},
    ),
    "curve": Sample(
        Message("A thrown ball: a curve"),
        _GENERATED,
        _file("curve.csv"),
        {"seconds": Message("time in seconds"), "metres": Message("height in metres")},
        Settings(degree=2),
    ),
    "wave": Sample(
        Message("A wave: overfitting"),
        _GENERATED,
        _file("wave.csv"),
        {},
        Settings(degree=9, holdout=12, holdout_from="end"),
        race="degrees",
    ),
    "tips": Sample(
        Message("Restaurant tips"),
        Message("Bryant and Smith, Practical Data Analysis (1995), from plotly.data."),
        _tips,
        {
            "total_bill": Message("total bill"),
            "size": Message("size of the party"),
            "sex": Message("sex"),
            "smoker": Message("smoker"),
            "day": Message("day of the week"),
            "time": Message("meal"),
            "tip": Message("tip"),
        },
        Settings(target="tip", features=("total_bill",)),
    ),
    "gapminder": Sample(
        Message("Wealth and life expectancy"),
        Message("Gapminder (CC BY 4.0), 2007, from plotly.data."),
        _gapminder,
        {
            "continent": Message("continent"),
            "pop": Message("population"),
            "gdpPercap": Message("GDP per head"),
            "log10 gdpPercap": Message("log10 of GDP per head"),
            "lifeExp": Message("life expectancy"),
        },
        Settings(target="lifeExp", features=("log10 gdpPercap",)),
    ),
}
FIRST_SAMPLE = "age-height"


def generated_line(slope: float, noise: float, rows: int, outliers: int) -> Table:
    """Points around y = 1 + slope·x. The draws are fixed, so each argument changes only what it names."""
    x, scatter = np.random.default_rng(0).uniform(0, 10, rows), np.random.default_rng(1).normal(size=rows)
    y = 1 + slope * x + noise * scatter
    y[:outliers] += np.copysign(8 + 4 * noise + 3 * abs(slope), scatter[:outliers])
    return table_from_columns({"x": x.round(3), "y": y.round(3)})
