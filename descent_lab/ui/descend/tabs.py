"""The tabs under the home page's player."""

from descent_lab.experiment import Experiment
from descent_lab.messages import _
from descent_lab.ui.descend import data, history, result, share, step
from descent_lab.ui.session import Session
from descent_lab.ui.widgets import open_tab, remembered


def show_tabs(session: Session, experiment: Experiment) -> None:
    tabs = {
        "step": (_("This step"), lambda: step.show(experiment)),
        "result": (_("Result"), lambda: result.show(session, experiment)),
        "history": (_("History"), lambda: history.show(experiment)),
        "data": (_("Data"), lambda: data.show(session, experiment)),
        "share": (_("Share"), lambda: share.show(session, experiment)),
    }
    tab, remember = remembered("tab", "step")
    with open_tab("tab", {key: label for key, (label, _show) in tabs.items()}, tab, remember):
        tabs[tab][1]()
