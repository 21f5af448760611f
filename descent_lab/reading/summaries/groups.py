"""Summaries that stand among the rows: subtotals, and a total that was sorted in with the rest."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from descent_lab.reading.arrays import Floats
from descent_lab.reading.summaries.evidence import AGAINST_TWO_ROWS, SURE, WORTH_ASKING, Suspects
from descent_lab.reading.summaries.ledger import Ledger, Tally

_LINK = 0.5  # what is asked of each subtotal, when all the groups have one
_ANY_MATCH = -1  # and when a grand total confirms them
_AGAINST_A_PLAIN_ROW = 1.5
_AGAINST_THE_MIDDLE = 0.5
# Looking ever further from each subtotal keeps the search linear in the rows.
_LONGEST_PLAIN_GROUP = 512
_REACHES = (1, 32, _LONGEST_PLAIN_GROUP, 20_000)
_OUTER_TOTALS = 3  # or other statistics, that may stand between two groups


class _Link(NamedTuple):
    place: int
    evidence: float
    skipped: int  # the rows after the link before, which this one does not cover


_Weigh = Callable[[Suspects, Tally], Floats]


def subtotals(ledger: Ledger) -> list[int]:
    """The places of rows that each summarise the rows since the one before."""
    places = (
        _confirmed_by_a_total(ledger)
        or _linked(ledger, Suspects.as_sums)
        or _linked(ledger, Suspects.as_means)
        or _set_apart(ledger)
    )
    # If most rows that are called "Average" summarise nothing, that is a level, and the others are chance.
    worded = ledger.labels.worded
    is_a_level = worded[places].any() and np.count_nonzero(worded) > 2 * len(places) + _OUTER_TOTALS
    return [] if is_a_level else places


def _confirmed_by_a_total(ledger: Ledger) -> list[int]:
    """With subtotals and a grand total, everything is counted three times."""
    third = ledger.totals[1] / 3
    ends = ledger.numbers(np.array([0, -1]))
    if len(third) < 2 or not np.isclose(ends, third, rtol=1e-9, atol=0).all(axis=1).any():
        return []
    links = list(_chain(ledger, Suspects.as_sums, _ANY_MATCH))
    # Rows that merely repeat add up too, but give no evidence.
    if len(links) < 2 or max(link.evidence for link in links) < _LINK:
        return []
    places = [link.place for link in links]
    return places if np.allclose(np.nansum(ledger.numbers(np.array(places)), axis=0), third) else []


def _linked(ledger: Ledger, weigh: _Weigh) -> list[int]:
    """Subtotals that close every group bear each other out. Any others must each be sure alone."""
    if not next(_chain(ledger, weigh, _LINK), None):
        return []
    # One row that adds up by chance breaks the chain, so the stronger links are tried first.
    for needed in (SURE, WORTH_ASKING, _LINK):
        links = list(_chain(ledger, weigh, needed))
        close_every_group = len(links) > 1 and links[-1].place >= len(ledger) - 1 - _OUTER_TOTALS
        if close_every_group and sum(link.evidence for link in links) >= SURE + _LINK * len(links):
            return _with_their_companions(links, len(ledger))
    return [link.place for link in _chain(ledger, weigh, _needed_alone(ledger))]


def _with_their_companions(links: list[_Link], rows: int) -> list[int]:
    """If as many rows follow each mean, and belong to no group, they are its deviation or the like."""
    gaps = {link.skipped for link in links[1:]}
    companions = min(gaps) if len(gaps) == 1 and links[-1].place + min(gaps) < rows else 0
    return [link.place + offset for link in links for offset in range(companions + 1)]


def _set_apart(ledger: Ledger) -> list[int]:
    """Where labels like "North Max" part the groups, any one statistic will do, if it fits them all."""
    stops = np.flatnonzero(ledger.labels.odd & ledger.labels.own)
    runs = [slice(start + 1, stop) for start, stop in pairwise([-1, *stops]) if stop - start > 2]
    if len(runs) < 2 or (quantiles := ledger.quantiles(runs)) is None:
        return []
    places = np.array([run.stop for run in runs])
    terms = np.stack([Tally.terms(ledger.numbers(run)).sum(axis=1) for run in runs], axis=1)
    evidence = Suspects(ledger, places).as_each_statistic(Tally(*terms), quantiles)
    return list(places.tolist()) if evidence.sum(axis=1).max() >= SURE else []


def summary_of_the_rest(ledger: Ledger) -> tuple[list[int], list[int]]:
    """The place of a row that is the sum or the mean of all the others, or else of one that may be."""
    places = np.arange(len(ledger))
    if len(ledger) > _LONGEST_PLAIN_GROUP:
        marked = np.flatnonzero(ledger.labels.worded | ledger.labels.odd)[:_LONGEST_PLAIN_GROUP]
        largest = [
            np.argmax(column > total / 3)
            for column, total in zip(ledger.columns, ledger.totals[1], strict=True)
        ]
        places = np.r_[0, marked, largest]
    suspects = Suspects(ledger, places)
    rest = Tally(*(ledger.totals[:, None] - Tally.terms(suspects.values)))
    # Only the largest row can be the sum, while any row might be the mean.
    as_sums = suspects.as_sums(rest) - _AGAINST_THE_MIDDLE - AGAINST_TWO_ROWS * (len(ledger) < 4)
    as_means = suspects.as_means(rest)
    margin = np.maximum(as_sums - SURE, as_means - _needed_alone(ledger)[places])
    if margin.max() >= 0:
        return [int(places[margin.argmax()])], []
    return [], [int(places[as_sums.argmax()])] if as_sums.max() >= WORTH_ASKING else []


def _needed_alone(ledger: Ledger) -> Floats:
    """The more rows there are like it, the likelier that one of them matches by chance."""
    labels = ledger.labels
    needed = np.full(len(ledger), SURE + _AGAINST_A_PLAIN_ROW + np.log10(len(ledger)))
    for alike in (labels.odd, labels.worded):
        if alike.any():
            needed[alike] = SURE + np.log10(alike.sum())
    return needed


def _chain(ledger: Ledger, weigh: _Weigh, needed: Floats | float) -> Iterator[_Link]:
    """Subtotals, for as long as one follows another."""
    start, needed = 0, np.broadcast_to(needed, len(ledger))
    while found := _next_subtotal(ledger, weigh, start, needed):
        yield found
        start = found.place + 1


def _next_subtotal(ledger: Ledger, weigh: _Weigh, start: int, needed: Floats) -> _Link | None:
    for near, far in pairwise(_REACHES):
        labels = ledger.labels.at(slice(start + near, start + far))
        lengths = near + np.flatnonzero(labels.worded | labels.odd | (far <= _LONGEST_PLAIN_GROUP))
        if not len(lengths):
            continue
        places = start + lengths
        suspects = Suspects(ledger, places)
        running = Tally.terms(ledger.numbers(slice(start, places[-1]))).cumsum(axis=1)
        for skipped in range(min(_OUTER_TOTALS + 1, lengths[-1])):
            before = running[:, skipped - 1 : skipped] if skipped else 0
            evidence = weigh(suspects, Tally(*(running[:, lengths - 1] - before)))
            found = np.flatnonzero((evidence >= needed[places]) & (lengths > skipped))
            if len(found):
                return _Link(int(places[found[0]]), float(evidence[found[0]]), skipped)
    return None
