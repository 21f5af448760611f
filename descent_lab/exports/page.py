"""A page with the player in it, that plays with no network."""

import base64
import gzip
import json
from collections.abc import Mapping
from functools import cache
from html import escape
from pathlib import Path

from descent_lab import player
from descent_lab.experiment import Experiment
from descent_lab.figures.packing import Json
from descent_lab.figures.scene import race_scene, run_scene
from descent_lab.messages import _, language
from descent_lab.wording import verdict
from descent_lab.wording.markup import html_table, tag
from descent_lab.wording.race import race_notes, race_table
from descent_lab.wording.report import Spelling, advice

_STYLES = (Path(__file__).with_name("page.css"), Path(__file__).parents[1] / "wording" / "markup.css")
_FRAME_STYLE = "display: block; width: 100%; height: 860px; border: 0"


def document(title: str, body: str, scripts: str, css_class: str = "") -> str:
    styles = player.styles() + "".join(path.read_text("utf-8") for path in _STYLES)
    return f"""<!doctype html>
<html lang="{language.get()}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(title)} · Descent Lab</title>
<style>{styles}</style>
</head>
<body class="{css_class}"><main>{body}</main>{scripts}</body>
</html>
"""


def cell(title: str, body: str) -> str:
    """A whole page in a frame, so that cells cannot disturb one another or their notebook."""
    page = escape(document(title, body, own_scripts(), "gd-cell"))
    frame = (
        f'<iframe title="{escape(title)}" allowfullscreen style="{_FRAME_STYLE}" srcdoc="{page}"></iframe>'
    )
    # Where a notebook is not trusted, the frame and the style are both removed, which leaves this line.
    untrusted = tag("p", _("{verdict} (Run this cell to play it.)", verdict=title), "gd-untrusted")
    return f"<div>{frame}{untrusted}<style>.gd-untrusted {{ display: none }}</style></div>"


def _packed(text: str, kind: str) -> str:
    """In base64, so nothing in the text can close the element. bootstrap.js unpacks it."""
    data = base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
    return f'<script type="application/gzip" class="{kind}">{data}</script>'


@cache
def player_scripts() -> str:
    """All but plotly.js."""
    modules = _packed(json.dumps(player.mapped_modules()), "gd-modules")
    return f"{modules}<script>{player.source('bootstrap.js')}</script>"


@cache
def own_scripts() -> str:
    """The scripts of a page that needs no other file."""
    return _packed(player.PLOTLY_JS.read_text("utf-8"), "gd-plotly") + player_scripts()


def embedded_player(scene: Json) -> str:
    holder = f"<div data-scene>{_packed(json.dumps(scene, allow_nan=False), 'gd-scene')}</div>"
    if not scene.get("dial"):
        return holder
    note = tag("span", _("The player shows another rate. The text on this page is about the original run."))
    back = tag("button", _("Back to that run"))
    return f'{holder}<p class="gd-aside gd-other-rate" hidden>{note} {back}</p>'


def run_section(experiment: Experiment, scene: Json, spell: Spelling | None = None) -> str:
    """With `spell`, it says what to type for each fix."""
    summary = [verdict.settings_summary(experiment) + ".", *map(str, verdict.data_notes(experiment))]
    return "".join(
        [
            tag("h1", verdict.verdict(experiment), f"gd-verdict gd-{verdict.mood(experiment)}"),
            tag("p", " ".join(summary), "gd-aside"),
            *(tag("p", line.strip(), "gd-aside") for line in advice(experiment, spell)),
            embedded_player(scene),
            html_table(verdict.result_table(experiment), _("Result")),
        ]
    )


def _race_section(title: str, runs: Mapping[str, Experiment], clock: str) -> str:
    return "".join(
        [
            tag("h1", title, "gd-verdict"),
            tag("p", " ".join(race_notes(runs)), "gd-aside"),
            embedded_player(race_scene(runs, clock)),
            html_table(race_table(runs), title),
        ]
    )


def offline_page(runs: Mapping[str, Experiment], clock: str) -> bytes:
    first = next(iter(runs.values()))
    if len(runs) == 1:
        title, body = verdict.verdict(first), run_section(first, run_scene(first))
    else:
        title = _("A race to fit {target}", target=first.dataset.target)
        body = _race_section(title, runs, clock)
    return document(title, body, own_scripts()).encode()
