"""All the summaries of a table, from the innermost subtotals outwards."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from descent_lab.reading.arrays import Floats, Indices, Mask
from descent_lab.reading.summaries.closing import Block, closing_block
from descent_lab.reading.summaries.groups import subtotals, summary_of_the_rest
from descent_lab.reading.summaries.labels import Labels
from descent_lab.reading.summaries.ledger import Ledger
from descent_lab.reading.values.columns import Column

_MOST_COLUMNS = 12
_MOST_LEVELS = 4
_OUTSIZED = 1.5


@dataclass
class Summaries:
    """Rows of the table."""

    matched: list[int] = field(default_factory=list)
    following: list[int] = field(default_factory=list)  # labelled rows below a closing summary
    doubtful: list[int] = field(default_factory=list)


def find_summaries(columns: Sequence[Column], measures: Sequence[Floats]) -> Summaries:
    """`measures` are the values of those columns that could be added up."""
    found, measures = Summaries(), measures[-_MOST_COLUMNS:]
    if not measures:
        return found
    with np.errstate(all="ignore"):
        ledger = whole = Ledger.of(measures, Labels.of(columns))
        for _ in range(_MOST_LEVELS):
            groups = max(_subtotals_either_way(ledger), key=len)
            if len(groups) < 2:
                break
            found.matched += groups
            ledger, groups = ledger.without(groups), []
        for opening in (False, True):
            turned = ledger.upside_down() if opening else ledger
            block = closing_block(turned)
            # Sorted data starts with small values, which may pass for a deviation or a count.
            if block and (not opening or block.has_sum_or_mean or len(block.matched) > 1):
                _take_block(found, turned, block, opening=opening)
                ledger = ledger.without(found.matched + found.following)
        # A lone subtotal counts only now, since it may have been the first row of a block.
        sure, unsure = (ledger.rows[places].tolist() for places in summary_of_the_rest(ledger))
        lone = sure or groups
        found.matched += [row for row in lone if row not in found.matched + found.following]
        ledger = ledger.without(lone)
        found.matched += _brought_forward(whole, found.matched, ledger)
        found.doubtful += unsure + _labelled_but_unmatched(ledger)
    found.doubtful = sorted(set(found.doubtful) - set(found.matched))
    return found


def _subtotals_either_way(ledger: Ledger) -> Iterator[list[int]]:
    """Below their groups, and above them."""
    for turned in (ledger, ledger.upside_down()):
        yield turned.rows[subtotals(turned)].tolist()


def _take_block(found: Summaries, ledger: Ledger, block: Block, *, opening: bool) -> None:
    (found.doubtful if block.doubtful else found.matched).extend(ledger.rows[block.matched].tolist())

    # Beside a lone total, rows like the data may be a last group, or were added after it was summed.
    def are_like_data(places: Indices) -> bool:
        return len(block.matched) == 1 and bool(_in_range(ledger, places, block.start).all())

    if not are_like_data(block.passed_over):
        found.doubtful += ledger.rows[block.passed_over].tolist()
    if not opening:
        unsure = len(block.following) > 1 and are_like_data(block.following)
        (found.doubtful if unsure else found.following).extend(ledger.rows[block.following].tolist())


def _in_range(ledger: Ledger, places: Indices, stop: int) -> Mask:
    """Whether each cell is near the values above a row. A gap is not."""
    above, values = ledger.numbers(slice(stop)), ledger.numbers(places)
    low, high = np.fmin.reduce(above), np.fmax.reduce(above)
    return np.asarray((values >= low - 2 * (high - low)) & (values <= high + 2 * (high - low)))


def _brought_forward(whole: Ledger, matched: list[int], rest: Ledger) -> list[int]:
    """Rows that repeat the total above them, at the top of a new page. A group of one is not so large."""
    below = np.array([row + 1 for row in matched if row + 1 < len(whole)], np.int64)
    repeated = below[(whole.numbers(below) == whole.numbers(below - 1)).all(axis=1)]
    if not len(repeated) or not len(others := rest.without(repeated.tolist())):
        return []
    largest = np.array([np.fmax.reduce(np.abs(column)) for column in others.columns])
    outsized = (np.abs(whole.numbers(repeated)) >= _OUTSIZED * largest).all(axis=1)
    return [row for row in repeated[outsized].tolist() if row not in matched]


def _labelled_but_unmatched(ledger: Ledger) -> list[int]:
    """A total can be out of date or cover rows that are not shown, and an average can be weighted."""
    labels = ledger.labels
    if not labels.worded.any() or np.count_nonzero(~labels.worded) < 3:
        return []
    places = np.flatnonzero(labels.worded)
    values = np.abs(ledger.numbers(places))
    largest = [np.fmax.reduce(np.abs(column[~labels.worded])) for column in ledger.columns]
    outsized = 2 * (values >= _OUTSIZED * np.array(largest)).sum(axis=1) >= (~np.isnan(values)).sum(axis=1)
    closes_with_a_mean = (places == len(ledger) - 1) & labels.says_mean[places] & labels.own[places]
    return list(ledger.rows[places[(labels.says_sum[places] & outsized) | closes_with_a_mean]].tolist())
