"""What `show` and `check` return: each plays in a cell, prints as a report, and saves as a file."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import gd_core as gd
from descent_lab.disk import refuse_to_overwrite, writer
from descent_lab.experiment import Experiment
from descent_lab.exports import page
from descent_lab.figures.scene import run_scene
from descent_lab.messages import speaking
from descent_lab.notebook.keywords import as_keywords, explaining
from descent_lab.teaching.homework import Checked
from descent_lab.teaching.homework_scene import check_scene
from descent_lab.wording import checks, receipt
from descent_lab.wording.markup import printable, tag
from descent_lab.wording.report import run_report
from descent_lab.wording.verdict import verdict


class RunResult:
    def __init__(self, experiment: Experiment, lang: str, files: tuple[Path, ...]) -> None:
        self._experiment, self._lang, self._files = experiment, lang, files

    @property
    def run(self) -> gd.Run:
        """The run, as gd_core gives it. For a check, the right one."""
        return self._experiment.run

    def save(self, path: str | PathLike[str]) -> None:
        """Write a page that plays offline (.html), the history (.csv) or a numpy script (.py)."""
        file = Path(path).expanduser()
        with explaining(self._lang):
            if file.suffix.lower() == ".html":
                refuse_to_overwrite(file, self._files)
                file.write_text(page.document(self._title(), self._body(), page.own_scripts()), "utf-8")
            else:
                writer(file, self._files)(self._experiment)

    def __repr__(self) -> str:
        with speaking(self._lang):
            return "\n".join(map(printable, self._lines()))

    def _repr_html_(self) -> str:
        with speaking(self._lang):
            return page.cell(self._title(), self._body())

    def _title(self) -> str:
        return verdict(self._experiment)

    def _lines(self) -> Iterable[str]:
        return run_report(self._experiment, as_keywords)

    def _body(self) -> str:
        section = page.run_section(self._experiment, run_scene(self._experiment), as_keywords)
        return section + tag("p", " ".join(receipt.left_out(self._experiment)), "gd-aside")


class CheckResult(RunResult):
    """The fields are those of `descent-lab check --json`."""

    def __init__(self, checked: Checked, lang: str, files: tuple[Path, ...]) -> None:
        super().__init__(checked.experiment, lang, files)
        self._checked = checked
        found = checked.check
        self.verdict = str(found.verdict)
        self.explanations = [[str(slip) for slip in slips] for slips in found.explanations]
        self.conventions = [str(convention) for convention in found.conventions]
        self.step_factors = found.step_factors
        self.first_wrong_epoch = found.first_wrong_epoch
        self.wrong_parameters = found.wrong_parameters

    def _title(self) -> str:
        return checks.headline(self._checked)

    def _lines(self) -> Iterable[str]:
        return checks.report_lines(self._checked)

    def _body(self) -> str:
        return checks.report_html(self._checked, page.embedded_player(check_scene(self._checked)))
