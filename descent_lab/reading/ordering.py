"""Which of two files holds x, and whether a new file belongs with those in use."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import zip_longest

from descent_lab.messages import Refusal
from descent_lab.reading.dataset.row_labels import labels_rows
from descent_lab.reading.given import Source
from descent_lab.reading.one_file import FileReader
from descent_lab.reading.source.separators import Role
from descent_lab.reading.table import Table
from descent_lab.reading.values.columns import Kind
from descent_lab.settings import ReadOptions

_X_WORDS = re.compile(
    r"xs?|x(train|test|data|val\w*)|features?|inputs?|predictors?|independent|特征|自变量|输入"
)
_Y_WORDS = re.compile(
    r"ys?|y(train|test|data|val\w*)|labels?|targets?|outputs?|responses?|outcomes?|dependent|标签|目标|因变量|输出"
)


@dataclass(frozen=True)
class _File:
    """What a file's name and its table say about it. It is read only if its name does not settle things."""

    source: Source

    @property
    def stem(self) -> str:
        return re.sub(r"\.\w+$", "", re.split(r"[/\\]", self.source.name)[-1])

    @property
    def leaning(self) -> int:
        """1 for a name like ex2x or trainX, -1 for one like y_train, else 0."""
        parts = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\dA-Za-z_]+", self.stem)
        words = [part.lower() for part in parts]
        return any(map(_X_WORDS.fullmatch, words)) - any(map(_Y_WORDS.fullmatch, words))

    @cached_property
    def table(self) -> Table | None:
        """As one column, if it can be read as one."""
        try:
            return FileReader(self.source, ReadOptions(), Role.Y, []).read()
        except Refusal:
            return None  # Reading it in earnest will say what is wrong with it.

    @cached_property
    def width(self) -> int:
        if not (table := self.table):
            return 0
        return sum(
            column.kind is not Kind.TEXT and not labels_rows(column, table) for column in table.columns
        )

    @property
    def may_be_two_columns(self) -> bool:
        return bool(self.table and not self.table.headed and self.table.columns[0].spelling == "comma")


def order_pair(sources: Sequence[Source]) -> tuple[Source, ...]:
    """Two files as (x, y): by name, else the wider first, else as given."""
    if len(sources) != 2:
        return tuple(sources)
    return tuple(file.source for file in _ordered(*map(_File, sources)))


def place_file(in_use: Sequence[Source], added: Source) -> tuple[Source, ...]:
    """The files to use once one is added: it replaces its like, completes a pair, or stands alone."""
    if added.name in [source.name for source in in_use]:
        return tuple(added if source.name == added.name else source for source in in_use)
    new, *old = map(_File, [added, *in_use])
    if len(old) == 1:
        x, y = _ordered(old[0], new)
        return (x.source, y.source) if _belong_together(x, y) else (added,)
    if not old or (new.leaning <= 0 and new.width != 1):
        return (added,)
    if not new.leaning and new.may_be_two_columns and _is_unrelated(new, old[1]):
        return (added,)
    x_likeness, y_likeness = (SequenceMatcher(None, new.stem, file.stem).ratio() for file in old)
    return (added, in_use[1]) if (new.leaning or x_likeness - y_likeness) > 0 else (in_use[0], added)


def _ordered(first: _File, second: _File) -> tuple[_File, _File]:
    lead = _lead_by_name(first, second) or max(first.width, 1) - max(second.width, 1)
    lead = lead or first.may_be_two_columns - second.may_be_two_columns
    return (second, first) if lead < 0 else (first, second)


def _lead_by_name(first: _File, second: _File) -> int:
    """Names may also differ only by an x against a y, like linearx and lineary."""
    letters = zip_longest(first.stem.lower(), second.stem.lower())
    differences = [pair for pair in letters if pair[0] != pair[1]]
    return first.leaning - second.leaning or (differences == [("x", "y")]) - (differences == [("y", "x")])


def _belong_together(x: _File, y: _File) -> bool:
    if y.width != 1 or not x.table or x.leaning < 0 or y.leaning > 0:
        return False
    if _lead_by_name(x, y) > -y.leaning:  # The name of x says so.
        return True
    if x.width == 1 and not (x.may_be_two_columns or y.may_be_two_columns):
        return True
    has_own_target = x.width > 1 and x.table.headed and "y" in x.table.targets
    return not has_own_target and not _is_unrelated(x, y)


def _is_unrelated(one: _File, other: _File) -> bool:
    return not (one.table and other.table and one.table.rows == other.table.rows)
