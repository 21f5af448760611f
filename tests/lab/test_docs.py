"""The manual's examples run, and what it lists is what there is."""

import re
import shlex

import pytest

from descent_lab import limits
from descent_lab.settings import SETTINGS, public_name
from descent_lab.teaching.presets import PRESETS
from descent_lab.teaching.samples import APP_FOLDER

PAGES = {
    path: path.read_text("utf-8")
    for path in sorted([*APP_FOLDER.glob("*.md"), *APP_FOLDER.glob("docs/*.md")])
}


def page(name):
    return PAGES[APP_FOLDER / "docs" / name]


def examples(language):
    return [
        pytest.param(block, id=f"{path.name}-{number}")
        for path, text in PAGES.items()
        for number, block in enumerate(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))
    ]


@pytest.mark.parametrize("example", examples("python"))
def test_python_examples_run(example, capsys):
    exec(example, {})
    assert "assert" in example or capsys.readouterr().out


@pytest.mark.parametrize("example", examples("console"))
def test_commands_print_what_the_manual_shows(example, command, monkeypatch):
    monkeypatch.chdir(APP_FOLDER)
    typed, shown = example.removeprefix("$ descent-lab ").split("\n", 1)
    assert command(*shlex.split(typed))[1].startswith(shown.removesuffix("...\n"))


def test_links_between_pages_lead_somewhere():
    for path, text in PAGES.items():
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (path.parent / name).resolve() if name else path
            assert target.exists(), f"{path.name}: {name}"
            if anchor:
                headings = re.findall("^#+ (.*)", PAGES[target], re.MULTILINE)
                assert anchor in [
                    re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings
                ]


def test_every_limit_setting_and_preset_is_listed():
    listed = {
        name: int(value.replace(",", ""))
        for name, value in re.findall(r"`(MAX_\w+)` \| ([\d,]+)", page("limits.md"))
    }
    assert listed == {name: value for name, value in vars(limits).items() if name.startswith("MAX_")}
    assert all(re.search(f"`--(no-)?{public_name(name)}`", page("command-line.md")) for name in SETTINGS)
    assert all(f"`{key}`" in page("app.md") for key in PRESETS)
