"""The app behind nginx, configured as the manual says."""

import os
import re
import shlex
import shutil
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import driving
import numpy as np
import pytest
from browsing import go_to_end, player, require, verdict, wait_for_views
from deploying import (
    ROOT,
    STILL,
    Seal,
    download,
    fit_upload,
    knock,
    line_table,
    link_with_data,
    open_page,
)
from playwright.sync_api import expect

from descent_lab import limits, links
from descent_lab.experiment import Pipeline
from descent_lab.messages import Refusal
from descent_lab.reading import table_from_columns
from descent_lab.settings import DEFAULTS

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
NOBODY = 65534
MANUAL = (ROOT / "docs" / "hosting.md").read_text("utf-8")


@contextmanager
def nginx(site):
    """Serve `site` on a free port, never as root, and with nowhere to put a temporary file."""
    port, as_root = driving.free_port(), os.geteuid() == 0
    # Not under tmp_path, which only its owner may enter.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "spool").mkdir(mode=0o500)
        kinds = ("client_body", "proxy", "fastcgi", "scgi", "uwsgi")
        spools = "".join(f"{kind}_temp_path spool;" for kind in kinds)
        site = site.replace("listen 80;", f"listen 127.0.0.1:{port};")
        main = "daemon off; pid nginx.pid; error_log stderr; events {}"
        (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {spools} {site} }}")
        command = [NGINX, "-p", name, "-c", "nginx.conf"]
        if as_root:
            os.chown(folder, NOBODY, NOBODY)
            command = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", *command]
        with driving.running(command, f"http://127.0.0.1:{port}/lab/") as server:
            yield server


@contextmanager
def replica(folder):
    """The app, started with the manual's line. Yields its port."""
    seal, port = Seal(folder), driving.free_port()
    line = re.search(r"^STREAMLIT_SERVER_BASE_URL_PATH=.*", MANUAL, re.MULTILINE)[0]
    words = shlex.split(line.replace("8501", str(port)))
    command = ["env", *(driving.COMMAND if word == "descent-lab" else word for word in words)]
    with driving.running(command, f"http://127.0.0.1:{port}/lab/", env=seal.env):
        yield port
    assert seal.contacts() == []


def site_for(*ports):
    site = re.search(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)[1]
    return site.replace("server 127.0.0.1:8501;", "".join(f"server 127.0.0.1:{port};" for port in ports))


@pytest.fixture(scope="module")
def first_replica(browser, tmp_path_factory):
    require(NGINX, "nginx is not installed")
    with replica(tmp_path_factory.mktemp("replica")) as port:
        yield port


@pytest.fixture(scope="module")
def proxy(first_replica):
    with nginx(site_for(first_replica)) as server:
        yield server


def test_a_deep_link_plays_under_the_sub_path(proxy, visit):
    page = visit(proxy.url + "compare?sample=houses")
    expect(page.get_by_role("tab", name="Rate sweep")).to_be_visible()
    wait_for_views(page)
    expect(player(page)).to_have_attribute("data-step", re.compile("^[1-9]"))
    go_to_end(page)
    open_page(page, "Descend")
    expect(verdict(page)).to_contain_text("price")
    assert urlsplit(page.url).path.rstrip("/") == "/lab"
    # The address bar may leave out the last slash, and a reload has to work all the same.
    page.reload()
    expect(verdict(page)).to_contain_text("price")


def test_a_copied_link_opens_under_the_sub_path(proxy, visit):
    page = visit(proxy.url, permissions=["clipboard-read", "clipboard-write"], **STILL)
    fit_upload(page, line_table("hours", "marks", 3, 2), "marks")
    link, result = link_with_data(page), verdict(page).text_content()
    expect(page.get_by_text("Copied", exact=True)).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == link
    assert link.startswith(proxy.url.rstrip("/"))
    page.close()
    expect(verdict(visit(link, **STILL))).to_have_text(result)


def longest_link(base):
    x, y = np.random.default_rng(0).random((2, 1000))
    for rows in range(400, 0, -1):
        table = table_from_columns({"hours": x[:rows], "marks": y[:rows]})
        with suppress(Refusal):
            return links.link_with_data(base, Pipeline().run(table, DEFAULTS))
    raise AssertionError("no link fits")


def test_the_longest_link_passes(proxy, visit):
    link = longest_link(proxy.url)
    assert len(link) > limits.MAX_LINK_LENGTH - 50
    page = visit(link, **STILL)
    expect(verdict(page)).to_contain_text("marks")
    go_to_end(page)
    # From here on the link is also each request's Referer.
    assert "coefficient of hours" in download(page, "History (CSV)")


def test_the_socket_opens_under_a_public_name_and_port(proxy):
    name = "lab.example:8080"
    assert knock(urlsplit(proxy.url).port, "/lab/", host=name, origin=f"http://{name}") == 101


def test_a_large_upload_plays_and_downloads_through_a_proxy_to_two_replicas(first_replica, visit, tmp_path):
    file = line_table("hours", "marks", 3, 2, rows=320_000)
    assert len(file["buffer"]) > 2_000_000
    with replica(tmp_path) as second, nginx(site_for(first_replica, second)) as proxy:
        page = visit(proxy.url, **STILL)
        fit_upload(page, file, "marks")
        go_to_end(page)
        offline = download(page, "Offline page (HTML)")
        assert "marks" in offline
        assert offline.endswith("</html>\n")
        page.close()
