"""What `descent-lab check` reads and prints."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from descent_lab import limits
from descent_lab.cli.report import as_json
from descent_lab.disk import read_file, text_of
from descent_lab.experiment import Data, Pipeline, Progress
from descent_lab.reading import Source
from descent_lab.settings import Settings
from descent_lab.teaching.homework import Checked, check_work
from descent_lab.wording import checks, printouts

_MOST_BYTES = limits.MAX_FILE_MB * 2**20


def check_lines(
    arguments: Namespace, data: Data, settings: Settings, progress: Progress | None
) -> Iterable[str]:
    printed = arguments.got if arguments.log is None else _log_text(arguments.log)
    checked = check_work(Pipeline(), data, settings, printed, progress)
    return (
        [json.dumps(check_json(checked), allow_nan=False)] if arguments.json else checks.report_lines(checked)
    )


def _log_text(name: str) -> str:
    source = Source("-", sys.stdin.buffer.read(_MOST_BYTES)) if name == "-" else read_file(Path(name))
    return text_of(source)


def check_json(checked: Checked) -> dict[str, Any]:
    """The keys of `fit` for the right run, and the verdict's."""
    check = checked.check
    return as_json(checked.experiment) | {
        "verdict": check.verdict,
        "explanations": check.explanations,
        "conventions": check.conventions,
        "step_factors": check.step_factors,
        "first_wrong_epoch": check.first_wrong_epoch,
        "wrong_parameters": check.wrong_parameters,
        "indistinguishable": check.indistinguishable,
        "read_as": list(printouts.receipt(checked)),
        "next_step": checks.smallest_experiment(check),
    }
