"""The lessons and the samples as static pages, for any web host or a USB stick."""

import shutil
from html import escape
from pathlib import Path

from descent_lab import player
from descent_lab.experiment import Pipeline
from descent_lab.exports.page import document, embedded_player, player_scripts, run_section
from descent_lab.figures.scene import opening_scene, run_scene
from descent_lab.messages import _
from descent_lab.teaching.lessons import LESSONS, Lesson
from descent_lab.teaching.samples import SAMPLES, Sample
from descent_lab.wording.markup import tag


def _lesson_page(lesson: Lesson) -> str:
    experiments = lesson.experiments()
    quiz, scene = lesson.quiz(*experiments), lesson.scene(experiments)
    return "".join(
        [
            tag("h1", lesson.title, "gd-verdict"),
            tag("p", quiz.setting, "gd-text"),
            tag("h2", quiz.question, "gd-heading"),
            f"<ul>{''.join(tag('li', option) for option in quiz.options)}</ul>",
            "<details>",
            tag("summary", _("Make your prediction, then play the answer")),
            tag("p", quiz.answer, "gd-text"),
            embedded_player(scene),
            "</details>",
            embedded_player(opening_scene(scene)),
        ]
    )


def _sample_page(sample: Sample) -> str:
    experiment = Pipeline().run(sample.load(), sample.settings)
    return run_section(experiment, run_scene(experiment, window=sample.window)) + tag(
        "p", sample.credit, "gd-aside"
    )


def write_gallery(folder: Path) -> Path:
    """Returns the index page. The pages share one copy of plotly.js."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(player.PLOTLY_JS, folder / player.PLOTLY_JS.name)
    scripts = f'<script src="{player.PLOTLY_JS.name}"></script>{player_scripts()}'
    home = _("All lessons and samples")
    back = f'<a href="index.html">← {escape(home)}</a>'
    shelves = {
        _("Lessons"): {
            f"lesson-{key}.html": (item.title, _lesson_page(item)) for key, item in LESSONS.items()
        },
        _("Samples"): {
            f"sample-{key}.html": (item.title, _sample_page(item)) for key, item in SAMPLES.items()
        },
    }
    contents = tag("h1", "Descent Lab", "gd-verdict")
    for shelf, pages in shelves.items():
        entries = "".join(
            f'<li><a href="{name}">{escape(str(title))}</a></li>' for name, (title, _body) in pages.items()
        )
        contents += f"{tag('h2', shelf, 'gd-heading')}<ol>{entries}</ol>"
        for name, (title, body) in pages.items():
            (folder / name).write_text(document(str(title), back + body, scripts), "utf-8")
    index = folder / "index.html"
    index.write_text(document(home, contents, ""), "utf-8")
    return index
