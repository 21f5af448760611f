"""`show` and `check`: the app's pipeline and player for a notebook, with no server and no network."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from descent_lab.disk import read_file, text_of
from descent_lab.experiment import Pipeline
from descent_lab.messages import Refusal
from descent_lab.notebook.data import may_be_y, take_data
from descent_lab.notebook.keywords import explaining, settings_from
from descent_lab.notebook.results import CheckResult, RunResult
from descent_lab.settings import DEFAULTS
from descent_lab.teaching.homework import as_homework, check_work


def show(X: Any, y: Any = None, *, lang: str = "en", **settings: Any) -> RunResult:
    """Fit by gradient descent. The result plays in a cell, and prints as a report.

        show(X, y, learning_rate=0.01, epochs=1500, scale="none")
        show(frame, target="price")
        show("data.csv")

    X may hold its own column of ones. The keywords are the command line's settings, such as `features`,
    `batch_size`, `rule`, `degree`, `ridge`, `holdout` and `preset`. Bad input raises ValueError.
    """
    with explaining(lang):
        given = take_data(X, y, settings_from(settings, DEFAULTS))
        return RunResult(Pipeline().run(given.data, given.settings), lang, given.files)


def check(X: Any, y: Any = None, history: Any = None, *, lang: str = "en", **settings: Any) -> CheckResult:
    """Judge your own gradient descent. The result plays your path beside the right one.

        check(X, y, history, learning_rate=0.01)
        check("data.csv", printed_text, learning_rate=0.01, epochs=1500)

    `history` is θ by epoch, costs, a final θ, or the text that your code printed. The data and the keywords
    are as for `show`, but no scaling and file order are assumed.
    """
    with explaining(lang):
        exercise = settings_from(settings, as_homework(DEFAULTS))
        if history is None and not may_be_y(y, X, exercise):
            y, history = None, y
        if history is None:
            raise Refusal(
                "Pass what your code gave as `history`: θ by epoch, costs, a final θ or printed text."
            )
        if _names_a_file(history):
            history = text_of(read_file(Path(history)))
        given = take_data(X, y, exercise)
        return CheckResult(check_work(Pipeline(), given.data, given.settings, history), lang, given.files)


def _names_a_file(history: Any) -> bool:
    # Printed text may be too long for a name.
    with suppress(OSError):
        return isinstance(history, Path) or (isinstance(history, str) and Path(history).is_file())
    return False
