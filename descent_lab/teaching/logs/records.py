"""Split a line into labelled fields. A log's lines differ only in their numbers, so they share a shape."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from descent_lab.teaching.logs.cleaning import LENGTH, NUMBER
from descent_lab.teaching.logs.labels import (
    CLOSING,
    OPENING,
    REFERENCE,
    Known,
    Name,
    Role,
    is_counter,
    names_in,
)

WHOLE, REAL = "\x01", "\x02"  # stand for the numbers in a line's shape
_DEEPEST = 20  # brackets
ELIDED = -1  # among a field's slots
_RUN = re.compile(
    rf"(?:[\[(] ?){{0,{_DEEPEST}}}[{WHOLE}{REAL}](?:(?:[\s,;|\[\]()]|\.\.\.)*[{WHOLE}{REAL}])*[\s\])]*"
)
_RUN_TOKEN = re.compile(rf"[\[\](){WHOLE}{REAL}]|\.\.\.")
_NOT_WORDS = re.compile(r"[^\w,]+|_")

Tree = list[Any]
"""The brackets of a run of numbers. Its leaves are slots: positions among the line's numbers."""


@dataclass(frozen=True)
class Field:
    name: Name
    label: str
    rows: tuple[tuple[int, ...], ...]  # of slots; several only in a matrix
    bracketed: bool = False
    reference: bool = False  # not the descent's own result
    opening: bool = False
    closing: bool = False

    @property
    def slots(self) -> list[int]:
        return [slot for row in self.rows for slot in row]


Record = tuple[Field, ...]


def shape_of(line: str) -> tuple[str, list[str]]:
    """The line with a mark in place of each number, and those numbers."""
    numbers = NUMBER.findall(line)
    marks = (WHOLE if number.isdigit() else REAL for number in numbers)
    words = NUMBER.split(line.replace(WHOLE, " ").replace(REAL, " "))
    shape = "".join(word + mark for word, mark in zip(words, marks, strict=False)) + words[-1]
    return " ".join(shape.split()), ["nan" if number.endswith("na") else number for number in numbers]


def words_of(text: str) -> str:
    return " ".join(_NOT_WORDS.sub(" ", text).split())


def records_of(shape: str, heading: str, known: Known) -> list[Record]:
    """A line of bare numbers takes its labels from `heading`. A label that comes again opens a new record."""
    fields = _under_header(shape, heading, known) or list(_fields(shape, heading, known))
    records: list[list[Field]] = [[]]
    for field in fields:
        repeats = field.name.role not in (Role.BARE, Role.OTHER, Role.UNKNOWN) and any(
            (field.name, field.label.strip(" ,")) == (other.name, other.label.strip(" ,"))
            for other in records[-1]
        )
        if repeats:
            records.append([])
        records[-1].append(field)
    return [tuple(record) for record in records if record]


def _under_header(shape: str, heading: str, known: Known) -> list[Field]:
    """The cells of a table's row. pandas leaves the index without a name."""
    count = shape.count(WHOLE) + shape.count(REAL)
    separator = next((mark for mark in (",", "|", "\t", ";") if mark in heading), None)
    names = [words_of(cell) for cell in heading.strip().strip("|").split(separator)]
    if len(names) not in (count, count - 1) and separator is None:
        names = [words_of(cell) for cell in re.split(r"\s{2,}", heading.strip())]
    if len(names) == count - 1 and shape.startswith(WHOLE):
        names.insert(0, "")
    if count < 2 or not heading or len(names) != count or heading.rstrip().endswith((":", "=", "..")):
        return []
    fields = []
    for slot, label in enumerate(names):
        counts = is_counter(label, "") or (slot == 0 and not label and shape.startswith(WHOLE))
        fields.append(Field(Name(Role.COUNTER) if counts else names_in(label, known)[-1], label, ((slot,),)))
    unknown = sum(field.name.role in (Role.UNKNOWN, Role.BARE) for field in fields)
    return fields if unknown < count else []


def _fields(shape: str, heading: str, known: Known) -> Iterator[Field]:
    runs = list(_RUN.finditer(shape))
    gaps = [words_of(text) for text in _RUN.split(shape)]
    if heading and _labels_what_follows(heading, known):
        gaps[0] = words_of(heading)
    slot, carried, reference, opening, closing = 0, "", False, False, False
    for run, before, after in zip(runs, gaps, gaps[1:], strict=False):
        label, carried = f"{carried} {before}".strip(), ""
        reference = reference or bool(REFERENCE.search(before))
        opening = bool(OPENING.search(before)) or (opening and not CLOSING.search(before))
        closing = closing or bool(CLOSING.search(before))
        marks = [mark for mark in run[0] if mark in (WHOLE, REAL)]
        tree = _tree(run[0], slot)
        if before == LENGTH:
            yield Field(Name(Role.OTHER), LENGTH, ((slot,),))
            tree = []
        elif marks[0] == WHOLE and is_counter(before, after if len(marks) == 1 else ""):
            yield Field(Name(Role.COUNTER), "", ((slot,),))
            tree = _without(tree, slot)
            carried = "" if tree or names_in(label, known)[0].role is Role.UNKNOWN else label
        slot += len(marks)
        for field in _named(tree, label, known) if tree else ():
            yield replace(field, reference=reference, opening=opening, closing=closing)


def _labels_what_follows(heading: str, known: Known) -> bool:
    label = words_of(heading)
    if heading.rstrip().endswith((":", "=")) or REFERENCE.search(label):
        return True
    return names_in(label, known)[0].role not in (Role.UNKNOWN, Role.OTHER) and not heading.rstrip().endswith(
        ".."
    )


def _tree(run: str, slot: int) -> Tree:
    """A bracket that closes what the run did not open is passed over."""
    open_lists: list[Tree] = [[]]
    for token in _RUN_TOKEN.findall(run):
        if token in "[(":
            if len(open_lists) < _DEEPEST:
                open_lists[-1].append([])
                open_lists.append(open_lists[-1][-1])
        elif token in "])":
            del open_lists[max(len(open_lists) - 1, 1) :]
        else:
            open_lists[-1].append(ELIDED if token == "..." else slot)
            slot += token != "..."
    return open_lists[0]


def _leaves(tree: Tree | int) -> list[int]:
    return [tree] if isinstance(tree, int) else [leaf for child in tree for leaf in _leaves(child)]


def _without(tree: Tree, slot: int) -> Tree:
    children = (child if isinstance(child, int) else _without(child, slot) for child in tree)
    return [child for child in children if child not in (slot, [])]


def _named(tree: Tree, label: str, known: Known) -> Iterator[Field]:
    names, bracketed = names_in(label, known), not isinstance(tree[0], int)
    arrays = [rows for rows in _arrays(tree, known) if any(slot != ELIDED for row in rows for slot in row)]
    slots = _leaves(tree)
    widths = [
        len(known.terms) if name.role is Role.SLOPES else known.size if name.role is Role.THETA else 1
        for name in names
    ]
    if len(names) > 1 and len(arrays) == 1 and len(arrays[0]) == 1 and sum(widths) == len(slots):
        for name, width in zip(names, widths, strict=True):
            yield Field(name, label, (tuple(slots[:width]),), bracketed)
            slots = slots[width:]
        return
    for index, rows in enumerate(arrays):
        fitting = [name for name, width in zip(names, widths, strict=True) if width == len(rows[0])]
        name = names[index] if len(names) == len(arrays) else (fitting or names)[0]
        if len(names) > 1 and not fitting and name.role is not Role.COST and len(rows[0]) == known.size:
            name = Name(Role.THETA)
        yield Field(name, label, rows, bracketed)


def _arrays(tree: Tree, known: Known) -> Iterator[tuple[tuple[int, ...], ...]]:
    """A list or a matrix; or several, as when a function returns θ and its history."""
    while len(tree) == 1 and not isinstance(tree[0], int):
        tree = tree[0]
    children = [tuple(_leaves(child)) for child in tree if child != []]
    widths = {len(child) for child in children if child != (ELIDED,)}
    leaves = tuple(leaf for child in children for leaf in child)
    if len(widths) == 1 and widths != {1}:
        yield tuple(children)
    elif widths == {1} or len(leaves) <= known.size + 3:
        yield (leaves,)
    else:
        for loose, alike in groupby(tree, lambda child: isinstance(child, int)):
            for part in [list(alike)] if loose else filter(None, alike):
                yield from _arrays(part, known)
