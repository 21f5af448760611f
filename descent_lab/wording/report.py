"""A run as plain text, for a terminal or for `print`."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from descent_lab.experiment import Experiment
from descent_lab.messages import _
from descent_lab.parsing import as_typed
from descent_lab.settings import Settings
from descent_lab.wording import receipt, verdict
from descent_lab.wording.findings import explain, remedies
from descent_lab.wording.markup import text_table

Spelling = Callable[[Mapping[str, Any]], str]
"""Writes settings as they are typed: as flags or as keywords. For a value of None, the name alone."""

_MOST_DROPPED_LISTED = 200
_ROWS_PREVIEWED = 3


def run_report(experiment: Experiment, spell: Spelling) -> Iterator[str]:
    yield verdict.verdict(experiment)
    yield from map(str, verdict.data_notes(experiment))
    yield from advice(experiment, spell)
    yield ""
    yield from map(str.rstrip, text_table(verdict.result_table(experiment)))
    yield ""
    yield verdict.settings_summary(experiment)
    yield ""
    yield from _receipt(experiment)


def advice(experiment: Experiment, spell: Spelling | None) -> Iterator[str]:
    """Each finding and, where the reader can type settings, its fixes and the columns to add."""
    if spell:
        yield from receipt.offer(experiment, spell)
    for finding in experiment.findings:
        yield explain(finding, experiment)
        if spell:
            for label, changes in remedies(finding, experiment):
                yield f"  → {label}: {_to_type(changes, experiment.settings, spell)}"


def _to_type(changes: Mapping[str, Any], settings: Settings, spell: Spelling) -> str:
    """What to type, and what to leave out, to make these changes."""
    changed = settings.changed(changes)
    new = {
        name: getattr(changed, name) for name in changes if getattr(changed, name) != getattr(settings, name)
    }
    given = spell({name: value for name, value in new.items() if value is not None})
    dropped = spell({name: None for name, value in new.items() if value is None})
    return ", ".join(filter(None, [given, dropped and _("leave out {flags}", flags=dropped)]))


def _receipt(experiment: Experiment) -> Iterator[str]:
    dataset = experiment.dataset
    yield from map(str, experiment.table.receipt)
    yield receipt.usage(experiment)
    yield from receipt.left_out(experiment)
    for line, reason in dataset.dropped(_MOST_DROPPED_LISTED):
        yield _("Dropped line {line}: {reason}", line=line, reason=reason)
    if (unlisted := dataset.rows_dropped - _MOST_DROPPED_LISTED) > 0:
        yield _("The app's Data tab lists the other {count:,}.", count=unlisted)
    yield ""
    preview = experiment.table.preview(_ROWS_PREVIEWED)
    rows = zip(*preview.values(), strict=True)
    yield from text_table([list(preview), *([as_typed(cell) or "–" for cell in row] for row in rows)])
