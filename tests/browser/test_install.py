"""Each way to install the app gives the whole of it, away from the checkout."""

import json
import shutil
import sys
import tomllib
from contextlib import contextmanager
from urllib.parse import urlsplit

import driving
import pytest
from browsing import go_to_end, verdict, view
from deploying import ROOT, STILL, CleanPython, Seal, copy_repository, open_page, run
from packaging.requirements import Requirement
from playwright.sync_api import expect

from descent_lab.teaching.samples import SAMPLES

THEME = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())["theme"]
# Something that only that page shows.
LANDMARKS = {"compare": "Rate sweep", "check": "Your exercise", "learn": "Next lesson"}
# A fresh server is slow to come by, so each way is entered by another deep link. The wheel gets all three.
FIRST_PAGES = {"wheel": "check", "git": "compare", "cloud": "learn"}


@pytest.fixture(scope="module")
def python(browser, tmp_path_factory):
    """Holds requirements.txt and nothing else. Each way of installing leaves it so."""
    clean = CleanPython(tmp_path_factory.mktemp("python"))
    clean.run("pip", "install", "-r", ROOT / "requirements.txt")
    yield clean
    shutil.rmtree(clean.bin.parent)


def wheel_of(source):
    # By way of the source archive, which must therefore be whole too.
    run(sys.executable, "-m", "build", cwd=source)
    (wheel,) = (source / "dist").glob("*.whl")
    return wheel


def git_url_of(source):
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "."], ["commit", "--message=Test"]):
        run(*git, *words, cwd=source)
    return f"git+{source.as_uri()}"


@contextmanager
def installed(python, source, package_of):
    python.run("pip", "install", package_of(source))
    shutil.rmtree(source)
    try:
        yield
    finally:
        python.run("pip", "uninstall", "--yes", "descent-lab")


@pytest.fixture(scope="module", params=FIRST_PAGES)
def way(request):
    return request.param


@pytest.fixture(scope="module")
def start(way, python, tmp_path_factory):
    """Starts a fresh server. As on Streamlit Community Cloud, "cloud" does not install the project."""
    source = copy_repository(tmp_path_factory.mktemp("source"))

    @contextmanager
    def fresh_server():
        seal, port = Seal(tmp_path_factory.mktemp("server")), driving.free_port()
        if way == "cloud":
            command = ["streamlit", "run", "app.py", f"--server.port={port}", "--server.headless=true"]
        else:
            command = ["descent-lab", f"--port={port}", "--no-browser"]
        folder = source if way == "cloud" else seal.home
        url = f"http://127.0.0.1:{port}/"
        with driving.running(command, url, env=python.env | seal.env, cwd=folder) as server:
            yield server
        assert seal.contacts() == []

    if way == "cloud":
        assert "descent-lab" not in python.run("pip", "list")
        yield fresh_server
    else:
        with installed(python, source, wheel_of if way == "wheel" else git_url_of):
            assert_declares_requirements(python)
            yield fresh_server


def assert_declares_requirements(python):
    """The environment has them already, so the install alone would not show one missing."""
    script = "import importlib.metadata as m, json; print(json.dumps(m.requires('descent-lab')))"
    declared = map(Requirement, json.loads(python.run("python", "-c", script)))
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    listed = {Requirement(line) for line in lines if not line.startswith("#")}
    assert {each for each in declared if not each.marker} == listed


def open_first(visit, server, path):
    page = visit(server.url + path, **STILL)
    expect(page.get_by_text(LANDMARKS[path], exact=True)).to_be_visible()
    # Had app.py been skipped, the links would be named after the pages' files, and be in the sidebar.
    expect(page.get_by_role("banner").get_by_role("link", name="Descend")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_test_id("stException")).to_have_count(0)
    assert urlsplit(page.url).path == f"/{path}"
    return page


@pytest.mark.parametrize("path", ["compare", "learn"])
@pytest.mark.parametrize("way", ["wheel"], indirect=True)
def test_a_deep_link_works_as_the_first_request(start, visit, path):
    with start() as server:
        page = open_first(visit, server, path)
        expect(page.locator(".gd-plot .main-svg").first).to_be_visible()
        page.close()


def test_the_whole_app_is_served(start, way, visit):
    """With usage statistics on, the page would ask another host for something, and `visit` would fail."""
    with start() as server:
        page = open_first(visit, server, FIRST_PAGES[way])
        open_page(page, "Descend")
        expect(verdict(page)).to_contain_text("height")
        go_to_end(page)
        expect(view(page, "surface").locator(".gd-plot canvas").first).to_be_visible()
        primary = page.locator(".gd-player").evaluate(
            "(player) => getComputedStyle(player).getPropertyValue('--st-primary-color')"
        )
        assert primary == THEME["light"]["primaryColor"]

        page.goto(server.url + "?lang=zh&sample=houses")
        expect(page.get_by_role("banner").get_by_role("link", name="对比")).to_be_visible()
        expect(page.get_by_role("textbox", name="学习率", exact=True)).to_be_visible()
        expect(verdict(page)).to_contain_text("price")
        page.close()


def test_every_sample_loads(start, way, python, tmp_path):
    script = "from descent_lab.samples import SAMPLES; print([each.load().rows for each in SAMPLES.values()])"
    folder = copy_repository(tmp_path) if way == "cloud" else tmp_path
    assert json.loads(python.run("python", "-c", script, cwd=folder)) == [
        sample.load().rows for sample in SAMPLES.values()
    ]
