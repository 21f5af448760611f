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
from descent_lab.wording.findings import explain
from descent_lab.wording.markup import html_table, tag
from descent_lab.wording.race import race_table

_STYLES = (Path(__file__).with_name("page.css"), Path(__file__).parents[1] / "wording" / "markup.css")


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


def _compressed(data: bytes) -> str:
    """In base64, so nothing in the data can close the element that holds it."""
    return base64.b64encode(gzip.compress(data, compresslevel=5, mtime=0)).decode()


def player_scripts(plotly: str) -> str:
    """`plotly` is the script element that holds or loads plotly.js."""
    imports = json.dumps({"imports": player.import_map()})
    return (
        f'{plotly}<script type="importmap">{imports}</script>'
        '<script type="module">import "player/offline.js";</script>'
    )


@cache
def own_scripts() -> str:
    """The scripts of a page that needs no other file."""
    plotly = _compressed(player.PLOTLY_JS.read_bytes())
    return player_scripts(f'<script type="application/gzip" id="plotly">{plotly}</script>')


def embedded_player(scene: Json) -> str:
    data = _compressed(json.dumps(scene, allow_nan=False).encode())
    return f'<div data-scene><script type="application/gzip">{data}</script></div>'


def run_section(experiment: Experiment, scene: Json) -> str:
    notes = [
        *verdict.data_notes(experiment),
        *(explain(finding, experiment) for finding in experiment.findings),
    ]
    return "".join(
        [
            tag("h1", verdict.verdict(experiment), f"gd-verdict gd-{experiment.run.status}"),
            tag("p", " ".join(map(str, [verdict.settings_summary(experiment) + ".", *notes])), "gd-aside"),
            embedded_player(scene),
            html_table(verdict.result_table(experiment), _("Result")),
        ]
    )


def offline_page(runs: Mapping[str, Experiment], clock: str) -> bytes:
    first = next(iter(runs.values()))
    if len(runs) == 1:
        title, body = verdict.verdict(first), run_section(first, run_scene(first))
    else:
        title = _("Race")
        body = (
            tag("h1", title, "gd-verdict")
            + embedded_player(race_scene(runs, clock))
            + html_table(race_table(runs), title)
        )
    return document(title, body, own_scripts()).encode()
