"""Which of two files holds x."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from descent_lab.messages import Refusal
from descent_lab.reading.files import read_file
from descent_lab.reading.options import ReadOptions, Source
from descent_lab.reading.source.separators import Role

_X_WORDS = re.compile(
    r"xs?|x(train|test|data|val\w*)|features?|inputs?|predictors?|independent|特征|自变量|输入"
)
_Y_WORDS = re.compile(
    r"ys?|y(train|test|data|val\w*)|labels?|targets?|outputs?|responses?|outcomes?|dependent|标签|目标|因变量|输出"
)


def order_pair(sources: Sequence[Source]) -> tuple[Source, ...]:
    """Two files as (x, y): by name, else the wider first, else as given."""
    if len(sources) != 2:
        return tuple(sources)
    first, second = sources
    stems = [re.sub(r"\.\w+$", "", re.split(r"[/\\]", source.name)[-1]) for source in sources]
    lead = _leaning(stems[0]) - _leaning(stems[1]) or _by_one_letter(*stems) or _width(first) - _width(second)
    return (second, first) if lead < 0 else (first, second)


def _leaning(name: str) -> int:
    """1 for a name like ex2x or trainX, -1 for one like y_train, else 0."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\dA-Za-z_]+", name)]
    return any(map(_X_WORDS.fullmatch, words)) - any(map(_Y_WORDS.fullmatch, words))


def _by_one_letter(first: str, second: str) -> int:
    """1 for names that differ only by an x against a y, like linearx and lineary; -1 for the reverse."""
    differences = [pair for pair in zip_longest(first.lower(), second.lower()) if pair[0] != pair[1]]
    return (differences == [("x", "y")]) - (differences == [("y", "x")])


def _width(source: Source) -> int:
    try:
        return len(read_file(source, ReadOptions(), Role.X).columns)
    except Refusal:
        return 1  # Reading the pair will say what is wrong with it.
