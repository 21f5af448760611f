"""Choose, among a printout's quantities, the log and the closing lines that are to be judged."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise, product

import numpy as np

from descent_lab.messages import Refusal
from descent_lab.teaching.logs.columns import Column, columns_of, joined
from descent_lab.teaching.logs.labels import Known, Role
from descent_lab.teaching.logs.meanings import Meaning, Quantity, labelled, unlabelled
from gd_core.homework.digits import Typed
from gd_core.homework.printout import Logged, Reading, Series, When

MOST_LINES = 20_000
_MOST_CHARACTERS = 16_000_000
_MOST_READINGS = 6
_LONGER_THAN_A_PREVIEW = 8  # rows, such as those of the data


@dataclass
class Printout:
    readings: list[Reading] = field(default_factory=list)  # the likeliest first
    lines: dict[Series, list[int]] = field(default_factory=dict)  # where each series stands, from 1
    numbered_lines: list[int] = field(default_factory=list)  # all that hold numbers


def read_printout(text: str, known: Known, most_lines: int = MOST_LINES) -> Printout:
    """It has no readings if nothing in the text could be θ or a cost."""
    if len(text) > _MOST_CHARACTERS or text.strip().count("\n") >= most_lines:
        raise _too_long()
    words = set(re.findall(r"[^\W\d]\w*", text.lower()))
    known = replace(known, terms_printed=len(known.terms) > 1 and words >= set(map(str.lower, known.terms)))
    printout = Printout()
    columns, printout.numbered_lines = columns_of(text, known)
    meanings = list(_meanings([each for each in columns if not each.source.reference], known))
    if not meanings:
        meanings = [replace(each, guess=True) for each in _meanings(columns, known)]
    if re.search(r"\d,\d", text) and not re.search(r"\d\.\d|\d,\d+,\d", text):  # decimal commas, perhaps
        with_points = columns_of(re.sub(r"(?<=\d),(?=\d)", ".", text), known)[0]
        meanings = [replace(each, guess=each.guess or each.quantities[0].is_log) for each in meanings[:2]]
        meanings += [replace(each, guess=True) for each in islice(_meanings(with_points, known), 2)]
    for meaning in meanings[:_MOST_READINGS]:
        series = {_series(quantity): quantity.lines for quantity in meaning.quantities}
        printout.readings.append(Reading(tuple(series), meaning.guess))
        printout.lines |= series
    return printout


def _too_long() -> Refusal:
    return Refusal(
        "A log may have up to {most:,} lines. Print every 10th or 100th epoch, or give its beginning.",
        most=MOST_LINES,
    )


def _meanings(columns: list[Column], known: Known) -> Iterator[Meaning]:
    named = labelled(columns, known)
    bare = _side_by_side([each for each in columns if each.role is Role.BARE], known)
    # The longest bare logs, and the last bare θ.
    logs = sorted((each for each in bare if each.count > known.size), key=lambda each: -each.count)
    alone = [each for each in bare if each.count == known.size]
    chosen = [*logs[:2], *alone[-1:]] or ([] if named else bare[-1:])
    choices = [_beside(named, column, known) for column in chosen]
    found = False
    for parts in islice(product(*filter(None, choices)), _MOST_READINGS):
        quantities = _telling([*named, *(quantity for part in parts for quantity in part.quantities)])
        partial = all(each.layouts and len(each.layouts[0]) < known.size for each in quantities)
        for meaning in _by_counter(quantities, partial or any(part.guess for part in parts)):
            found = True
            yield meaning
    if not found or (not named and any(each.role in (Role.UNKNOWN, Role.TERM) for each in columns)):
        for column in _unknown(columns, known):
            for meaning in unlabelled(column, known)[:2]:
                yield from _by_counter(list(meaning.quantities), guess=True)


def _unknown(columns: list[Column], known: Known) -> list[Column]:
    """Numbers under labels that mean nothing here: all of the longest as one table, and then each."""
    unknown = [each for each in columns if each.role in (Role.UNKNOWN, Role.TERM, Role.BARE)]
    most = max((len(each.rows) for each in unknown), default=0)
    longest = [each for each in unknown if len(each.rows) == most]
    longest_alone = sorted(longest, key=lambda each: each.width != known.size)[:2]
    return [joined(longest)] * (len(longest) > 1) + longest_alone if longest else []


def _side_by_side(bare: list[Column], known: Known) -> list[Column]:
    """`print(w)` and `print(b)` make two columns of one θ."""
    for first, second in pairwise(bare):
        if len(first.rows) == len(second.rows) and first.width + second.width == known.size > 2:
            return [joined([first, second]) if each is first else each for each in bare if each is not second]
    return bare


def _beside(named: list[Quantity], column: Column, known: Known) -> list[Meaning]:
    """Beside labelled numbers, a few bare ones may be anything, and so may be left out."""
    meanings = unlabelled(column, known)
    if not named:
        return meanings
    interleaved = any(set(column.lines) & set(each.lines) for each in named)
    has_theta = any(each.layouts and len(each.layouts[0]) >= known.size for each in named)
    closes = not has_theta and column.lines[0] > max(each.lines[-1] for each in named)
    belongs = interleaved or closes or len(column.rows) >= _LONGER_THAN_A_PREVIEW
    if belongs and meanings and not meanings[0].guess:
        return meanings[:1]
    return [*(replace(each, guess=True) for each in meanings[:2]), Meaning(())]


def _telling(quantities: list[Quantity]) -> list[Quantity]:
    """At most a path, a log of costs, a final θ, a final cost and a start."""
    logs = sorted((each for each in quantities if each.is_log), key=lambda each: -len(each.column.rows))
    once = sorted((each for each in quantities if not each.is_log), key=lambda each: each.lines[0])
    starts = [each for each in once if each.column.source.opening and each.layouts and not _is_zero(each)]
    once = [each for each in once if not each.column.source.opening]
    if any(each.layouts for each in once):  # two costs before a result are tests of the cost function
        logs = [each for each in logs if each.layouts or each.column.counters or len(each.column.rows) > 2]
    logs = [each for each in logs if each.layouts][:1] + [each for each in logs if not each.layouts][:1]
    # What stands above a log that runs down the page is its set-up.
    top = min((each.lines[0] for each in logs if len(each.lines) > 1), default=0)
    found = logs + _results([each for each in once if each.lines[0] >= top])
    return found + starts[:1] if found else []


def _results(once: list[Quantity]) -> list[Quantity]:
    """The final θ and its cost. A later θ is more often another method's, printed for comparison."""
    thetas = [each for each in once if each.layouts]
    thetas.sort(key=lambda each: (-len(each.layouts[0]), not each.column.source.closing, _is_zero(each)))
    line = thetas[0].lines[0] if thetas else 0
    costs = [
        each for each in once if not each.layouts and (each.column.source.closing or each.lines[0] >= line)
    ]
    return thetas[:1] + costs[:1]


def _is_zero(quantity: Quantity) -> bool:
    return not Typed.parse(quantity.column.rows).values.any()


def _by_counter(quantities: list[Quantity], guess: bool) -> Iterator[Meaning]:
    """Where an epoch has several lines, they may be its updates; or its last line may stand for it."""
    steps = [np.diff(each.column.counters or [0]) for each in quantities]
    if any((each < 0).any() for each in steps):
        raise Refusal("The epoch numbers start again, so this holds several runs. Give one of them.")
    if all(each.all() for each in steps):
        yield from [Meaning(tuple(quantities), guess)] * bool(quantities)
        return
    uncounted = (replace(each, column=replace(each.column, counters=None)) for each in quantities)
    yield Meaning(tuple(uncounted), guess=True)
    lasts = [[*np.flatnonzero(each).tolist(), -1] for each in steps]
    yield Meaning(
        tuple(
            replace(each, column=each.column.only(rows)) if each.column.counters else each
            for each, rows in zip(quantities, lasts, strict=True)
        ),
        guess=True,
    )


def _series(quantity: Quantity) -> Series:
    column = _trimmed(quantity.column)
    if len(column.rows) > MOST_LINES + 1:
        raise _too_long()
    once = When.START if column.source.opening else When.END
    return Series(
        kind=Logged.THETA if quantity.layouts else Logged.COST,
        typed=Typed.parse(column.rows),
        when=When.DURING if quantity.is_log else once,
        layouts=quantity.layouts,
        counters=np.array(column.counters) if column.counters else None,
        gap=column.gap,
        length=column.length,
    )


def _trimmed(column: Column) -> Column:
    """Without the rows at the end of a log that are no further epochs."""
    rows = column.rows
    if column.gap is not None or len(rows) < 4:
        return column
    written = [place for place, row in enumerate(rows) if any(cell.strip("0.e+-") for cell in row)]
    # A history that was made full of zeros drops to them at once. A perfect fit's cost fades to them.
    drops = len(written) > 1 and Typed.parse([rows[written[-1]]]).digits.max() > 2
    end = written[-1] + 1 if drops else len(rows)
    if not column.counters:
        again = (place for place in range(2, end - 1) if rows[place : place + 2] == rows[:2] != [rows[0]] * 2)
        end = next(
            (place for place in again if rows[place:end] == rows[: end - place]), end
        )  # a cell run twice
        if end > 3 and rows[end - 1] == rows[end - 2] != rows[end - 3]:  # the result, printed after the loop
            end -= 1
    return column.only(list(range(end)))
