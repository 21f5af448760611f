"""Whether a row that is not typical of the data holds column names, or their units."""

import re
from itertools import pairwise

import numpy as np

from descent_lab.reading.arrays import Floats, cells_of
from descent_lab.reading.layout.shapes import EMPTY, NUMBER, TEXT, Row, value_columns
from descent_lab.reading.values.numbers import parse_numbers

# A symbol can only be a unit. A word such as "hours" is as likely to be a name.
_UNIT_SYMBOL = re.compile(
    r"(?i)[(\[<（].*[)\]>）]|\w{0,3}[°%‰²³µ℃$€£¥]\S{0,4}|\w{1,3}/[a-z]{1,3}\d?|[kmcnudgh]?(m[23]?|[gslvw]|wh|pa|hz|mol)"
    r"|h|k|hrs?|sec|yrs?|ft|lbs?|oz|mph|ppm|psi|m?bar|k?cal|deg ?[cf]?|usd|eur|gbp|cny|rmb|pts?|pcs"
    r"|[万千]?元|[厘毫千平]?方?米|公[斤里]|千?克|分钟?|秒|岁|[个件人度吨]"
)
_UNIT_WORD = re.compile(
    r"(?i)(hour|minute|second|day|week|month|year|point|unit|dollar|euro|met(er|re)|gram|degree|pound|mile)s"
    r"|in( \w+)?|[acfjnt]|min|mpg|rpm|percent|count|(int|float)\d*|integer|double|numeric|string|text|小时"
)
_ATTRIBUTE = re.compile(r"""(?i)@attribute\s+(['"]?)(.+?)\1\s""")


def repeats(cells: list[str]) -> bool:
    written = [cell for cell in cells if cell]
    return len(set(written)) < len(written)


def are_units(texts: list[str]) -> bool:
    symbols = sum(bool(_UNIT_SYMBOL.fullmatch(text[:40])) for text in texts)
    units = sum(bool(_UNIT_SYMBOL.fullmatch(text[:40]) or _UNIT_WORD.fullmatch(text[:40])) for text in texts)
    return units == len(texts) or (symbols > 0 and 2 * units >= len(texts))


def names_in(row: Row, spaced: bool, width: int) -> list[str]:
    """A header's cells, less the comment mark that numpy and Octave put in front."""
    names = [" ".join(cell.splitlines()) for cell in row.cells]
    # "#", "# of rooms" and "% fat" are names in their own right.
    is_name = re.match(r"[#%] ?of |% \w\w", names[0]) or (
        names[0] == "#" and not spaced and len(names) <= width
    )
    if row.remark and not is_name:
        names[0] = names[0].lstrip("#%/ ")
        names = names[not names[0] :]
    if spaced and len(names) > width and names[0].endswith(":"):
        del names[0]  # NIST opens the line with "Data:".
    if spaced and len(names) > width:
        # A unit in brackets belongs to the name before it.
        names = [name.replace("\n", " ") for name in re.split(r"\n(?![(\[])", "\n".join(names))]
    return names


def declared_names(above: list[Row], width: int) -> dict[int, str]:
    """Names that are given one a line, by their rows: in Weka's way, or after the number of columns."""
    lines = {row.index: " ".join(row.cells) for row in above}
    attributes = {row: found[2] for row, line in lines.items() if (found := _ATTRIBUTE.match(line))}
    if len(attributes) == width:
        return attributes
    counted = any(re.match(rf"(?i){width} col", line) for line in list(lines.values())[:-width])
    return dict(list(lines.items())[-width:]) if counted and not above[-width].has_values else {}


def numbers_are_names(row: Row, shape: str, below: list[Row]) -> bool | None:
    """Whether a row is years, or the 0, 1, 2 that pandas writes. None when it is hard to say."""
    columns = [column for column in value_columns(shape) if row.at([column]) == NUMBER == shape[column]]
    beneath = [[other.cells[column] for other in below if len(other.cells) > column] for column in columns]
    if not columns or not all(beneath):
        return False
    written = [cell for cell in row.cells if cell]
    if written == ["0"] == row.cells:
        # pandas' name for a lone column, or a first value.
        return None if len(beneath[0]) > 3 and all(_has_fraction(cell) for cell in beneath[0]) else False
    if written == [str(place) for place in range(len(written))] and (
        len(written) > 1 or row.shape[0] == EMPTY
    ):
        if any(own in (EMPTY, NUMBER) and own != usual for own, usual in zip(row.shape, shape, strict=False)):
            return True
        # pandas writes every float with a point, so bare whole numbers above them stand out.
        fractions = [all(re.search("[.,]", cell) for cell in cells) for cells in beneath]
        starts_at_zero = beneath[0][0].startswith("0") and beneath[0] == sorted(beneath[0])
        if (all(fractions) and not starts_at_zero) or (len(written) > 2 and any(fractions)):
            return True
        return None if any(fractions) and not _starts_the_series(written, beneath) else False
    years = [int(row.cells[column]) for column in columns if _is_year(row.cells[column])]
    steps = {abs(later - year) for year, later in pairwise(years)}
    if len(years) < len(columns) or not steps or min(steps) == 0:
        return None if _stands_out([row.cells[column] for column in columns], beneath) else False
    cells = [cell for column in beneath for cell in column]
    if 2 * sum(map(_is_year, cells)) >= len(cells):
        return False
    return True if max(steps) <= 10 else None


def _stands_out(cells: list[str], beneath: list[list[str]]) -> bool:
    """Whether rising whole numbers, like the wavelengths 450 and 600, are unlike every column below them."""
    if len(beneath[0]) < 4 or not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    numbers = [int(cell) for cell in cells]
    if len(numbers) < 2 or not numbers[0] or numbers != sorted(set(numbers)):
        return False
    distances, fractions = [], []
    for number, column in zip(numbers, beneath, strict=True):
        values = _values(column)
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        distances.append(max(low - number, number - high) / (high - low) if high > low else 0)
        fractions.append(all(re.search(r"[.,]\d", cell) for cell in column))
    unlike = [distance > 2 or fraction for distance, fraction in zip(distances, fractions, strict=True)]
    return all(unlike) and max(distances) > 0.5


def _starts_the_series(cells: list[str], beneath: list[list[str]]) -> bool:
    """Whether x goes up evenly from this row, and y comes from it as smoothly as it goes on."""
    x, *others = (np.diff(_values([cell, *column])) for cell, column in zip(cells, beneath, strict=False))
    smooth = all(abs(steps[0]) <= 2 * np.abs(steps[1:]).max(initial=0) for steps in others)
    return smooth and np.allclose(x, x[0], rtol=1e-3, atol=0)


def _values(cells: list[str]) -> Floats:
    return parse_numbers(cells_of([cell.replace(",", ".") for cell in cells]), "point")


def _has_fraction(cell: str) -> bool:
    return bool(re.search(r"[.,]\d*[1-9]", cell))


def are_mixed_names(row: Row, shape: str) -> bool:
    """Names like "hours, 2024" are part text and part whole number."""
    numbers = [cell for cell, letter in zip(row.cells, row.shape, strict=True) if letter == NUMBER]
    whole = all(number.isdigit() and len(number) <= 4 for number in numbers)
    # "about 5" is a slip in a row of data.
    words = TEXT in row.at(value_columns(shape)) and not re.search(r"\b\d", " ".join(row.texts))
    return len(row.shape) == len(shape) and whole and words


def _is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", cell))
