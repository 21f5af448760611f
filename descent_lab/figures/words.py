"""The player's own words, in the visitor's language."""

from descent_lab.messages import _


def words() -> dict[str, str]:
    return {
        "first": _("To the start (Home)"),
        "back": _("Step back (←)"),
        "play": _("Play (Space)"),
        "pause": _("Pause (Space)"),
        "forward": _("Step forward (→)"),
        "last": _("To the end (End)"),
        "position": _("Position in the run"),
        "speed": _("Speed"),
        "picture": _("Save a picture of this step"),
        "video": _("Record a video clip"),
        "fullscreen": _("Full screen"),
        "reset": _("Reset view"),
        "log": _("Log scale"),
        "residuals": _("Residuals"),
        "edit": _("Edit points"),
        "editing": _("Click to add a point, drag one to move it, click one to delete it."),
        "full": _("The editor takes {most} points. Delete one to add another.", most="{most}"),
        "undo": _("Undo"),
        "downhill": _("Downhill arrows"),
        "window": _("Handout's window"),
        "predicted": _("Predicted against actual"),
        "enlarge": _("Enlarge this view"),
        "shrink": _("Show all views"),
        "handle": _(
            "Handle of the line: drag it or press ↑ and ↓, then let go or press Enter to start there"
        ),
        "probing": _("Arrow keys move a point, and Enter starts there."),
        "turning": _("Arrow keys turn it."),
        "not_to_scale": _("not to scale"),
        "cost": _("cost"),
        "huge": _("too large"),
        "rate": _("rate"),
        "dial": _("Rate dial"),
        "no_webgl": _(
            "The 3D view needs WebGL, which this browser has turned off. The contours show the same path."
        ),
    }
