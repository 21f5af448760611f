"""One file, or a pair of files, to a table."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from descent_lab.messages import Message, Plural, Refusal
from descent_lab.reading.dataset.row_labels import has_label_name
from descent_lab.reading.doubts import Doubt, doubt_about_rows
from descent_lab.reading.given import Source
from descent_lab.reading.one_file import FileReader
from descent_lab.reading.pairing import opens_with_a_header, pair_up
from descent_lab.reading.quoting import brief, listed
from descent_lab.reading.source.separators import Role
from descent_lab.reading.summaries.search import find_summaries
from descent_lab.reading.table import Table
from descent_lab.reading.values.columns import Kind
from descent_lab.settings import ReadOptions

Progress = Callable[[float], None]
_NO_CHOICES = ReadOptions()


def read_table(
    sources: Sequence[Source], options: ReadOptions = _NO_CHOICES, progress: Progress | None = None
) -> Table:
    """Read one table, or an x file and a y file paired row by row."""
    if len(sources) not in (1, 2):
        raise Refusal(
            "{count} files were given. Give one table, or an x file and a y file.", count=len(sources)
        )

    def reread(changes: Mapping[str, Any]) -> Table:
        return read_table(sources, replace(options, **changes))

    doubts: list[Doubt] = []
    report = progress or (lambda _fraction: None)
    try:
        if len(sources) == 1:
            table = FileReader(sources[0], options, Role.TABLE, doubts, report).read()
        else:
            table = _read_pair(sources[0], sources[1], options, doubts, report)
    except Refusal:
        # A reading that fails settles its doubt in favour of another.
        for reading in (reading for doubt in doubts for reading in doubt.readings[1:]):
            with suppress(Refusal):
                return reread(reading.changes)
        raise
    return with_summaries(replace(table, doubts=tuple(doubts), reread=reread))


def _read_pair(
    x_file: Source, y_file: Source, options: ReadOptions, doubts: list[Doubt], report: Progress
) -> Table:
    y_reader = FileReader(y_file, options, Role.Y, doubts, lambda done: report(done / 4))
    y = y_reader.read()
    x_reader = FileReader(x_file, options, Role.X, doubts, lambda done: report((1 + 3 * done) / 4), beside=y)
    x = x_reader.read()
    if not y_reader.header and opens_with_a_header(y, x):
        y = replace(y_reader, options=replace(options, y_header="yes")).read()
    elif not x_reader.header and opens_with_a_header(x, y):
        x = replace(x_reader, options=replace(options, x_header="yes")).read()
    return pair_up(x, y, x_file.label, y_file.label)


def with_summaries(table: Table) -> Table:
    measures = [
        column.values
        for column in table.columns
        if column.kind is Kind.NUMBER and not has_label_name(column, table)
    ]
    found = find_summaries(table.columns, measures)
    summaries = []
    for rows, reason in (
        (found.matched, Message("This row is a total or a summary of other rows.")),
        (found.following, Message("This row stands below a closing total or summary.")),
    ):
        if rows:
            mask = np.zeros(table.rows, np.bool_)
            mask[rows] = True
            summaries.append((mask, reason))
    doubts = table.doubts
    if lines := tuple(table.lines[found.doubtful].tolist()):
        prompt = Plural(
            "Is line {lines}, “{text}”, data or a summary of other rows?",
            "Are lines {lines}, starting with “{text}”, data or summaries of other rows?",
            len(lines),
            lines=listed([str(line) for line in lines]),
            text=brief(" ".join(table.texts(found.doubtful[0]))),
        )
        doubts += (doubt_about_rows(prompt, lines),)
    return replace(table, summaries=tuple(summaries), doubts=doubts)
