"""A student's path, playing beside the right one."""

import gd_core as gd
from descent_lab.figures.packing import Json
from descent_lab.figures.scene import beside_scene
from descent_lab.messages import _
from descent_lab.teaching.homework import Checked
from descent_lab.wording import printouts
from descent_lab.wording.checks import headline
from gd_core.homework.checking import slipped_path


def check_scene(checked: Checked) -> Json:
    """Where a slip explains costs or a final θ, its whole path is drawn too."""
    check = checked.check
    path = slipped_path(check) if check.verdict == gd.Verdict.EXPLAINED else None
    others = ({_("With the slip"): path} if path else {}) | {_("Your code"): check.trajectory}
    parting, note = None, ""
    if check.is_log and check.first_wrong:
        compared, line = check.first_wrong
        parting, note = int(compared.steps[line]), printouts.first_difference(check)
    return beside_scene(
        checked.experiment,
        others,
        name=_("Right code"),
        parting=parting,
        note=note,
        caption=headline(checked),
    )
