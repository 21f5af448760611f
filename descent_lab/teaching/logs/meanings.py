"""What a column may be, by its label and its shape."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from descent_lab.teaching.logs.columns import Column, joined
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
    count, sizes = column.count, {known.size, len(known.terms) + 1}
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
        # After "a", the letters b and c are only the next ones.
        lettered = any(each.role is Role.EITHER for each in statement) and part.role is Role.INTERCEPT
        names = set() if lettered else {each.source.name for each in statement}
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
    """One θ from its named parts, the intercept first where a name says which that is."""
    if not any(each.role is Role.INTERCEPT for each in parts):  # then a feature's name labels its data
        parts = [each for each in parts if each.role is not Role.TERM]
    if not parts:
        return None
    # In "w, b found: 1.2 -3.6" the order is the student's, and so it is with "a" and "b".
    one_label = len({each.source.label for each in parts}) == 1
    if not one_label and not any(each.role is Role.EITHER for each in parts):
        parts = sorted(parts, key=lambda each: (each.role is not Role.INTERCEPT, each.source.name.number))
    column = joined(parts)
    column = replace(
        column,
        source=replace(column.source, closing=any(each.source.closing for each in parts)),
        rows=[_filled(row, known) for row in column.rows],
        counters=next((each.counters for each in parts if each.counters), None),
    )
    layouts = _layouts(parts, column.width, len(known.terms))
    return Quantity(column, layouts, tuple(parts)) if layouts else None


def _layouts(parts: list[Column], width: int, features: int) -> tuple[Layout, ...]:
    roles, layouts = [each.role for each in parts], layouts_for(width, features)
    if Role.INTERCEPT in roles and Role.EITHER not in roles:
        if width == 1:
            return ((0,),)
        return () if width <= features else layouts[:1] if roles[0] is Role.INTERCEPT else layouts[1:2]
    numbers = tuple(each.source.name.number for each in parts)
    if set(roles) == {Role.ENTRY} and width == len(numbers) <= features and max(numbers) <= features:
        return tuple(dict.fromkeys([*layouts, numbers]))
    return layouts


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
    if width > size:  # θ and the cost, in either order
        for first, cost in dict.fromkeys([(0, width - 1), (width - size, 0), (1, 0)]):
            theta = _as_theta(column.cells(slice(first, first + size)), known)
            yield Meaning((theta, Quantity(column.cells(slice(cost, cost + 1)))), guess=True)
    if width == 2 != size and len(column.rows) > 1:  # the training and the held-out cost
        yield Meaning((Quantity(column.cells(slice(1))),), guess=True)


def _of_a_list(column: Column, known: Known) -> Iterator[Meaning]:
    singly = column.regrouped(1)
    count, size = len(singly.rows), known.size
    counted = bool(singly.counters) and count > 1
    # pandas numbers the entries of a θ from 0.
    if singly.gap is None and count <= size + 2 and (not counted or singly.counters == list(range(count))):
        one_row = replace(
            singly.regrouped(count), counters=column.counters if len(column.rows) == 1 else None
        )
        yield from (replace(each, guess=each.guess or counted) for each in _of_rows(one_row, known))
    positive = not any(row[0].startswith("-") for row in singly.rows)
    if positive:
        # With as many as there are rows, they may be predictions.
        doubtful = count < max(_SURELY_A_LOG, size + 2) or count == known.rows
        yield Meaning((Quantity(singly),), guess=doubtful and not counted)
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
