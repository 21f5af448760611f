"""What a column may be, by its label and its shape."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from descent_lab.teaching.logs.columns import Column
from descent_lab.teaching.logs.labels import OF_THETA, Known, Role
from gd_core.homework import digits
from gd_core.homework.printout import Layout, layouts_for

_SURELY_A_LOG = 4  # bare numbers


@dataclass(frozen=True, eq=False)
class Quantity:
    """θ, if it has layouts; else the cost."""

    column: Column
    layouts: tuple[Layout, ...] = ()
    parts: tuple[Column, ...] = ()  # the columns that a θ was put together from

    @property
    def is_log(self) -> bool:
        return len(self.column.rows) > 1

    @property
    def lines(self) -> list[int]:
        return sorted({line for part in self.parts or [self.column] for line in part.lines})


@dataclass(frozen=True, eq=False)
class Meaning:
    quantities: tuple[Quantity, ...]
    guess: bool = False


def labelled(columns: list[Column], known: Known) -> list[Quantity]:
    """The costs and the θ that labels name."""
    found = [
        Quantity(each.regrouped(1))
        for each in columns
        if each.role is Role.COST and (each.width == 1 or len(each.rows) == 1)
    ]
    parts = [
        _by_epoch(each, known) for each in columns if each.role in OF_THETA and not _counts_rows(each, known)
    ]
    parts.sort(key=lambda each: len(each.rows))
    for _, alike in groupby(parts, lambda each: len(each.rows)):
        found += filter(None, (_theta(statement, known) for statement in _statements(list(alike), known)))
    return found


def _counts_rows(column: Column, known: Known) -> bool:
    """m is the slope to some, and the number of rows to others."""
    return column.source.label.endswith("m") and all(row == [str(known.rows)] for row in column.rows)


def _by_epoch(column: Column, known: Known) -> Column:
    """With a row for each time, whether it was printed a number to a line, or all times in one list."""
    count, sizes = len(column.rows) * column.width, {known.size, len(known.terms) + 1}
    if column.role is Role.SLOPES:
        sizes.add(len(known.terms))
    if column.role not in (Role.THETA, Role.SLOPES):
        return column.regrouped(1) if len(column.rows) == 1 else column
    if len(column.rows) == 1 and column.role is Role.SLOPES and len(known.terms) == 1 and count > 2:
        return column.regrouped(1)
    vertical = column.width == 1 and not column.counters
    if vertical and column.role is Role.THETA and count % known.size == 0:
        return column.regrouped(known.size)
    if vertical and len(known.terms) > 1 and count in sizes:
        return column.regrouped(count)
    return column


def _statements(parts: list[Column], known: Known) -> Iterator[list[Column]]:
    """A name that comes again, or one that is a whole θ, begins another."""
    statement: list[Column] = []
    for part in parts:
        names = {each.source.name for each in statement}
        whole = any(each.width > len(known.terms) for each in [part, *statement])
        if statement and (
            part.source.name in names or whole or (part.source.opening and not statement[0].source.opening)
        ):
            yield statement
            statement = []
        statement.append(part)
    if statement:
        yield statement


def _theta(parts: list[Column], known: Known) -> Quantity | None:
    features = len(known.terms)
    intercepts = [each for each in parts if each.role is Role.INTERCEPT and each.width == 1]
    slopes = [
        each
        for each in parts
        if each.role is not Role.INTERCEPT and (intercepts or each.role is not Role.TERM)
    ]
    slopes.sort(key=lambda each: each.source.name.number)
    either = any(each.role is Role.EITHER for each in slopes)
    ordered = parts if either else [*intercepts, *slopes]
    if not ordered:
        return None
    rows = [
        _filled([cell for row in cells for cell in row], known)
        for cells in zip(*(each.rows for each in ordered), strict=True)
    ]
    width = len(rows[0])
    layouts = layouts_for(width, features)
    if intercepts and not slopes:
        layouts = ((0,),)
    elif intercepts:
        layouts = layouts[: 1 + either] if width > features else ()
    elif (
        width == features
        and all(each.role is Role.ENTRY for each in slopes)
        and slopes[0].source.name.number == 0
        and slopes[0].source.label[-2:] != "w0"
    ):
        layouts = (*layouts, tuple(range(width)))
    if (
        len(parts) == 2
        and parts[0].source.label == parts[1].source.label
        and parts[1] in intercepts
        and layouts
    ):
        # One label for both, as in "w, b found": the line is one θ with its slopes first.
        rows, layouts = [[*row[1:], row[0]] for row in rows], ((*layouts[0][1:], 0),)
    counters = next((each.counters for each in ordered if each.counters), None)
    source = replace(parts[0].source, closing=any(each.source.closing for each in parts))
    column = replace(parts[0], source=source, rows=rows, counters=counters)
    return Quantity(column, layouts, tuple(ordered)) if layouts else None


def _filled(row: list[str], known: Known) -> list[str]:
    """A θ whose middle numpy elided, with a mark for each entry left out."""
    if digits.ELIDED not in row:
        return row
    place = row.index(digits.ELIDED)
    return [*row[:place], *[digits.ELIDED] * (known.size - len(row) + 1), *row[place + 1 :]]


def unlabelled(column: Column, known: Known) -> list[Meaning]:
    """What numbers with no telling label may be, the likeliest first."""
    column = _without_settings(column, known)
    if len(column.rows) == 1 or column.width == 1:
        return list(_of_a_list(column, known))
    filled = replace(column, rows=[_filled(row, known) for row in column.rows])
    meanings = list(_of_rows(filled, known))
    if len(column.rows) == known.size < column.width:  # a row for each entry of θ
        rows = [list(row) for row in zip(*column.rows, strict=True)]
        gap = next((place for place, row in enumerate(rows) if digits.ELIDED in row), None)
        rows = [row for row in rows if digits.ELIDED not in row]
        across = Column(column.source, rows, column.lines[:1] * len(rows), gap=gap)
        meanings += [replace(each, guess=True) for each in _of_rows(across, known)]
    return meanings


def _without_settings(column: Column, known: Known) -> Column:
    """Lines such as "3 50 0.01 2.5" repeat the epochs and the rate."""
    if len(column.rows) < 2 or digits.ELIDED in column.rows[0]:
        return column
    settings = [
        place
        for place, cell in enumerate(column.rows[0])
        if float(cell) in (known.rate, known.epochs) and all(row[place] == cell for row in column.rows)
    ]
    if not settings or len(settings) == column.width:
        return column
    return replace(
        column,
        rows=[[cell for place, cell in enumerate(row) if place not in settings] for row in column.rows],
    )


def _as_theta(column: Column, known: Known) -> Quantity:
    return Quantity(column, layouts_for(column.width, len(known.terms)))


def _of_rows(column: Column, known: Known) -> Iterator[Meaning]:
    size, width = known.size, column.width
    if (theta := _as_theta(column, known)).layouts:
        yield Meaning((theta,), guess=width < size)
    if width > size:
        first, last = (
            _as_theta(column.cells(slice(size)), known),
            _as_theta(column.cells(slice(-size, None)), known),
        )
        yield Meaning((first, Quantity(column.cells(slice(-1, None)))), guess=True)
        yield Meaning((last, Quantity(column.cells(slice(1)))), guess=True)
    if width > size + 1:
        yield Meaning(
            (_as_theta(column.cells(slice(1, size + 1)), known), Quantity(column.cells(slice(1)))), guess=True
        )
    if width == 2 != size and len(column.rows) > 1:  # the training and the held-out cost
        yield Meaning((Quantity(column.cells(slice(1))),), guess=True)


def _of_a_list(column: Column, known: Known) -> Iterator[Meaning]:
    singly = column.regrouped(1)
    count, size = len(singly.rows), known.size
    counted = bool(singly.counters) and count > 1
    whole = (
        singly.gap is None and count <= size + 2 and singly.counters in (None, list(range(count)))
    ) or count == 1
    if whole:
        one_row = replace(
            singly.regrouped(count), counters=column.counters if len(column.rows) == 1 else None
        )
        yield from (replace(each, guess=each.guess or counted) for each in _of_rows(one_row, known))
    positive = not any(row[0].startswith("-") for row in singly.rows)
    if positive:
        yield Meaning((Quantity(singly),), guess=not counted and (count < _SURELY_A_LOG or count <= size + 1))
    if count > size and len(known.terms) == 1:
        yield Meaning((_as_theta(singly, known),), guess=size > 1 or positive)
    if singly.gap is None and not counted and count > size > 1:
        if count % size == 0:
            yield Meaning((_as_theta(singly.regrouped(size), known),), guess=True)
        if len(column.rows) > size + 1:  # costs, and then θ, an entry to a line
            final = singly.only(list(range(count - size, count))).regrouped(size)
            yield Meaning(
                (Quantity(singly.only(list(range(count - size)))), _as_theta(final, known)), guess=True
            )
