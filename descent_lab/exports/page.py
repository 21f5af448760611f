"""A page with the player in it, that plays with no network."""

import json
from collections.abc import Mapping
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


def document(title: str, body: str, scripts: str) -> str:
    styles = "".join(path.read_text("utf-8") for path in _STYLES) + player.styles()
    return f"""<!doctype html>
<html lang="{language.get()}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(title)} · Descent Lab</title>
<style>{styles}</style>
</head>
<body><main>{body}</main>{scripts}</body>
</html>
"""


def player_scripts(plotly: str) -> str:
    """`plotly` is the script element that loads plotly.js."""
    return f'{plotly}<script type="module">{player.script("offline")}</script>'


def embedded_player(scene: Json) -> str:
    # With no "<" left in it, nothing in the data can close the script element.
    data = json.dumps(scene, allow_nan=False).replace("<", "\\u003c")
    return f'<div data-scene><script type="application/json">{data}</script></div>'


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
    plotly = f"<script>{player.PLOTLY_JS.read_text('utf-8')}</script>"
    return document(title, body, player_scripts(plotly)).encode()
