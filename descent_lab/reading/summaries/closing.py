"""The block of summaries that closes a table: a total, or a list of statistics."""

from dataclasses import dataclass

import numpy as np

from descent_lab.reading.arrays import Floats, Indices, Mask
from descent_lab.reading.summaries.evidence import AGAINST_TWO_ROWS, SURE, WORTH_ASKING, Suspects
from descent_lab.reading.summaries.ledger import Ledger, Tally

_LONGEST_BLOCK = 16
_COUNTS_IN_A_BLOCK = 0.5
_AGAINST_A_CHOICE = 1
_AGAINST_OTHER_ROWS = 1.5


@dataclass(frozen=True)
class Block:
    """Places in a ledger."""

    evidence: float
    start: int  # where the rows that it summarises end
    matched: Indices
    passed_over: Indices  # above the first that matched, yet not among the rows that it summarises
    following: Indices  # below it, and no statistic that is known here
    has_sum_or_mean: bool = True
    doubtful: bool = False


def closing_block(ledger: Ledger) -> Block | None:
    """Each of the last rows is tried as the first that is not data, and the best account wins."""
    tail = np.arange(max(len(ledger) - _LONGEST_BLOCK, 2), len(ledger))
    if not len(tail):
        return None
    suspects = Suspects(ledger, tail)
    evidence = _evidence(ledger, suspects, tail)
    has_numbers = np.asarray(~np.isnan(suspects.values).all(axis=1))
    blocks = [
        _block(ledger, tail[cut:], evidence[:, cut, cut:], has_numbers[cut:]) for cut in range(len(tail))
    ]
    best = max(filter(None, blocks), key=lambda block: block.evidence, default=None)
    if best and best.evidence >= SURE:
        return best
    if len(ledger) > 3 and (as_sum := evidence[0, -1, -1]) >= WORTH_ASKING:
        return Block(as_sum, tail[-1], tail[-1:], tail[:0], tail[:0], doubtful=True)
    return None


def _evidence(ledger: Ledger, suspects: Suspects, tail: Indices) -> Floats:
    """By statistic, the sum and the mean first; by the row at which the data ends; and by row."""
    terms = Tally.terms(suspects.values)
    from_each_on = terms[:, ::-1].cumsum(axis=1)[:, ::-1]
    run = Tally(*(ledger.totals[:, None] - from_each_on)[:, :, None])
    runs = [slice(stop) for stop in tail] if suspects.labels.own.any() else []
    quantiles = ledger.quantiles(runs)
    return suspects.as_each_statistic(run, None if quantiles is None else quantiles[:, :, None])


def _block(ledger: Ledger, places: Indices, evidence: Floats, has_numbers: Mask) -> Block | None:
    best, statistic = evidence.max(axis=0), evidence.argmax(axis=0)
    # A count, say, tells little alone, but it belongs with the rows below it.
    matched = (best >= _COUNTS_IN_A_BLOCK) | ((best >= 0) & ledger.labels.odd[places])
    if not matched.any():
        return None
    others, first = places[~matched & has_numbers], places[matched][0]
    if len(others) >= places[0] or not ledger.labels.own[others].all():
        return None
    # Each statistic counts once, and any further row had a dozen to choose from.
    each = [best[matched & (statistic == kind)].max() for kind in set(statistic[matched].tolist())]
    strongest, *rest = sorted(each, reverse=True)
    total = strongest + sum(max(further - _AGAINST_A_CHOICE, 0) for further in rest)
    passed_over, following = others[others < first], others[others > first]
    worded = ledger.labels.worded[first]
    total -= _AGAINST_OTHER_ROWS * (2 * len(passed_over) + (0 if worded else np.sqrt(len(following))))
    total -= AGAINST_TWO_ROWS * (places[0] == 2 and not worded)
    return Block(
        total, places[0], places[matched], passed_over, following, bool(statistic[matched].min() < 2)
    )
