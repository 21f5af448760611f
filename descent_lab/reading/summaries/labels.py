"""What sets a row apart, other than its numbers. It supports the arithmetic, and never replaces it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from descent_lab.reading.arrays import Indices, Mask, matches, take
from descent_lab.reading.values.columns import Column

_SUM_WORD = r"(?i)\b(?:sub)?(?:total|sum)s?\b|[合总小][计計]"
_MEAN_WORD = r"(?i)\b(?:mean|average|avg|median)\b|^(?:over)?all$|平均"
_EXTREME_WORD = r"(?i)^(?:m(?:in|ax)(?:imum)?|highest|lowest)\W*$|^最[大小高低]"
_MOST_COLUMNS = 24


@dataclass(frozen=True)
class Labels:
    own: Mask  # the row has a text that no other row has
    odd: Mask  # it lacks a cell that most rows have, or has a text of its own where the others share theirs
    says_sum: Mask
    says_mean: Mask
    says_extreme: Mask

    @classmethod
    def of(cls, columns: Sequence[Column]) -> "Labels":
        own, odd, *says = np.zeros((5, len(columns[0].values)), np.bool_)
        for column in columns[:_MOST_COLUMNS]:
            gaps = np.isnan(column.values)
            if 0 < np.count_nonzero(gaps) <= len(gaps) / 2:
                odd |= gaps
            if column.levels is not None:
                rows, texts = np.flatnonzero(~gaps), column.levels
                which = column.values[rows].astype(np.int64)
                alone = np.bincount(which)[which] == 1
                own[rows] |= alone
                odd[rows] |= alone & (alone.sum() <= len(rows) / 2)
            elif column.cells is not None:
                # In a table of numbers alone, a label takes the place of one.
                rows = np.flatnonzero(gaps)
                texts, which = take(column.cells, rows), np.arange(len(rows))
                own[rows] |= matches(texts, r"\pL|%")
            else:
                continue
            for said, word in zip(says, (_SUM_WORD, _MEAN_WORD, _EXTREME_WORD), strict=True):
                said[rows] |= matches(texts, word)[which]
        return cls(own, odd, *says)

    def at(self, rows: Indices | Mask | slice) -> "Labels":
        return Labels(*(marks[rows] for marks in vars(self).values()))

    @property
    def worded(self) -> Mask:
        return self.says_sum | self.says_mean
