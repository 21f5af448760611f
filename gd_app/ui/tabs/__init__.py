"""The tabs under the home page's player."""

from gd_app.experiment import Experiment
from gd_app.messages import _
from gd_app.ui.session import Session
from gd_app.ui.tabs import data, history, result, share, step
from gd_app.ui.widgets import open_tab, remembered


def show_tabs(session: Session, experiment: Experiment) -> None:
    tabs = {
        "step": (_("This step"), lambda: step.show(experiment)),
        "result": (_("Result"), lambda: result.show(experiment)),
        "history": (_("History"), lambda: history.show(experiment)),
        "data": (_("Data"), lambda: data.show(session, experiment)),
        "share": (_("Share"), lambda: share.show(session, experiment)),
    }
    tab, remember = remembered("tab", "step")
    with open_tab("tab", {key: label for key, (label, _show) in tabs.items()}, tab, remember):
        tabs[tab][1]()
