"""Each way to install the app gives the whole of it, away from the checkout."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from urllib.parse import urlsplit

import driving
import psutil
import pytest
from browsing import go_to_end, verdict, view
from deploying import ROOT, STILL, CleanPython, Seal, copy_repository, fit_upload, line_table, open_page, run
from packaging.requirements import Requirement
from playwright.sync_api import expect

from descent_lab.teaching.samples import SAMPLES

THEME = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())["theme"]
DOCKERFILE = [
    line.split(maxsplit=1)
    for line in (ROOT / "Dockerfile").read_text().replace("\\\n", "").splitlines()
    if line and not line.startswith("#")
]


@pytest.fixture(scope="module")
def requirements_only(browser, tmp_path_factory):
    clean = CleanPython(tmp_path_factory.mktemp("python"))
    clean.run("pip", "install", "-r", ROOT / "requirements.txt")
    yield clean
    shutil.rmtree(clean.bin.parent)


@pytest.fixture
def python(requirements_only):
    """Holds requirements.txt and nothing else."""
    yield requirements_only
    requirements_only.run("pip", "uninstall", "--yes", "descent-lab")


@pytest.fixture
def source(tmp_path_factory):
    return copy_repository(tmp_path_factory.mktemp("source"))


@pytest.fixture
def seal(tmp_path):
    sealed = Seal(tmp_path)
    yield sealed
    assert sealed.contacts() == []


def listens_on(server):
    return [each.laddr.ip for each in psutil.Process(server.pid).net_connections() if each.status == "LISTEN"]


def assert_whole(visit, server, first_page):
    """It enters by a deep link. With usage statistics on, `visit` would see a request to another host."""
    page = visit(server.url + first_page, reduced_motion="reduce")
    # Had the main script been skipped, the links would be named after files, and be in the sidebar.
    expect(page.get_by_role("banner").get_by_role("link", name="Descend")).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_role("dialog").or_(page.get_by_test_id("stException"))).to_have_count(0)
    assert urlsplit(page.url).path == f"/{first_page}"

    open_page(page, "Descend")
    expect(verdict(page)).to_contain_text("height")
    go_to_end(page)
    expect(view(page, "surface").locator(".gd-plot canvas").first).to_be_visible()
    primary = page.locator(".gd-player").evaluate(
        "(player) => getComputedStyle(player).getPropertyValue('--st-primary-color')"
    )
    assert primary == THEME["light"]["primaryColor"]
    return page


def test_a_wheel_holds_everything(python, source, seal, visit):
    # By way of the source archive, which must therefore be whole too.
    run(sys.executable, "-m", "build", cwd=source)
    python.run("pip", "install", *(source / "dist").glob("*.whl"))
    shutil.rmtree(source)

    # The environment has the requirements already, so the install alone would not show one missing.
    script = """
import importlib.metadata, json, descent_lab
from descent_lab.teaching.samples import SAMPLES
assert "<iframe" in descent_lab.show([1, 2, 4], [1, 3, 3], lang="zh")._repr_html_()
rows = [each.load().rows for each in SAMPLES.values()]
print(json.dumps([importlib.metadata.requires("descent-lab"), rows]))"""
    declared, rows = json.loads(python.run("python", "-c", script))
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    listed = {Requirement(line) for line in lines if not line.startswith("#")}
    assert {each for each in map(Requirement, declared) if not each.marker} == listed
    assert rows == [sample.load().rows for sample in SAMPLES.values()]

    with driving.serving("descent-lab", env=python.env | seal.env, cwd=seal.home) as server:
        assert listens_on(server) == ["127.0.0.1"]
        assert_whole(visit, server, "check").close()


@contextmanager
def streamlit_run(script, python, source, seal):
    """As Streamlit Community Cloud does it: from the repository's root, with the project not installed."""
    port = driving.free_port()
    command = ["streamlit", "run", script, f"--server.port={port}", "--server.headless=true"]
    with driving.running(
        command, f"http://127.0.0.1:{port}/", env=python.env | seal.env, cwd=source
    ) as server:
        yield server


def test_plain_streamlit_serves_this_machine_only(python, source, seal, visit):
    with streamlit_run("app.py", python, source, seal) as server:
        assert listens_on(server) == ["127.0.0.1"]
        assert_whole(visit, server, "compare").close()


def test_the_clouds_script_serves_the_network_with_a_lower_limit(python, source, seal, visit):
    with streamlit_run("cloud/streamlit_app.py", python, source, seal) as server:
        assert listens_on(server) == ["0.0.0.0"]
        page = assert_whole(visit, server, "learn")
        limit = page.evaluate("getComputedStyle(document.body).getPropertyValue('--gd-file-limit')")
        assert limit == '"Up to 20 MB"'
        fit_upload(page, line_table("hours", "marks", 3, 2), "marks")
        page.close()


def instructions(wanted):
    return [argument for name, argument in DOCKERFILE if name == wanted]


def build_image(python, context, folder):
    """Do the Dockerfile's COPY and RUN lines, in order, in an empty folder."""
    for name, argument in DOCKERFILE:
        if name == "COPY":
            *sources, target = argument.split()
            for source in sources:
                copy = shutil.copytree if (context / source).is_dir() else shutil.copy
                copy(context / source, folder / target)
        elif name == "RUN":
            run("sh", "-c", argument, cwd=folder, env=os.environ | python.env)


def test_the_dockerfile_starts_on_its_port_reports_its_health_and_stops(
    python, source, seal, visit, tmp_path_factory
):
    folder, port = tmp_path_factory.mktemp("app"), driving.free_port()
    build_image(python, source, folder)
    env = python.env | dict(line.split("=") for line in instructions("ENV"))
    env |= {"PORT": str(port), "STREAMLIT_SERVER_BASE_URL_PATH": "lab"}
    # As on Hugging Face.
    env["STREAMLIT_SERVER_ENABLE_XSRF_PROTECTION"] = "false"
    (start,), (check,) = instructions("CMD"), instructions("HEALTHCHECK")

    def health():
        command = json.loads(check.partition(" CMD ")[2])
        return subprocess.run(command, env=env, cwd=folder, capture_output=True, check=False).returncode

    url = f"http://127.0.0.1:{port}/lab/"
    with driving.running(json.loads(start), url, env=env | seal.env, cwd=folder) as server:
        assert health() == 0
        assert listens_on(server) == ["0.0.0.0"]
        page = visit(url, **STILL)
        fit_upload(page, line_table("hours", "marks", 3, 2), "marks")
        assert not any("xsrf" in cookie["name"] for cookie in page.context.cookies())
        process = psutil.Process(server.pid)
        process.send_signal(signal.SIGTERM)
        # A container's first process ignores a signal that it does not handle, so dying of it will not do.
        assert process.wait(driving.PATIENCE_SECONDS) == 0
        assert health() == 1
    assert seal.writes() == []


def test_the_image_does_not_run_as_root():
    assert instructions("USER") == ["65534:65534"]


def test_dockerignore_lets_in_just_what_is_copied():
    let_in = re.findall(r"^!([^/\n]+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    assert set(let_in) == {source for line in instructions("COPY") for source in line.split()[:-1]}
