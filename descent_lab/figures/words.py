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
        "no_webgl": _(
            "The 3D view needs WebGL, which this browser has turned off. The contours show the same path."
        ),
    }
