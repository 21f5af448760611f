"""A visitor's data stays theirs: not with another visitor, on disk, in the address or on another host."""

import io
import re
import subprocess
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import driving
import numpy as np
import openpyxl
import pytest
from browsing import pick, require, text_file, type_into, verdict, wait_for_views
from deploying import STILL, Seal, download, fit_upload, knock, line_table, open_page, settle
from playwright.sync_api import expect
from starlette.formparsers import MultiPartParser

from descent_lab.exports import EXPORTS
from descent_lab.settings import SETTINGS


@pytest.fixture(scope="module")
def seal(tmp_path_factory):
    return Seal(tmp_path_factory.mktemp("server"))


@pytest.fixture(scope="module")
def sealed(browser, seal):
    """One server for most of these tests. Whatever they do, it must try to reach no host."""
    with driving.serving(env=seal.env, cwd=seal.home) as server:
        yield server
    assert seal.contacts() == []


def overhear(page):
    """Everything that the server pushes to this page, from a reload on."""
    heard = []
    page.on("websocket", lambda stream: stream.on("framereceived", lambda frame: heard.append(frame)))
    page.reload()
    return heard


def test_two_visitors_never_see_each_others_data(sealed, visit):
    # The two files have the same name and size, so a cache keyed on either would mix them up.
    pages = {name: visit(sealed.url, **STILL) for name in ("alpaca", "beluga")}
    heard = {name: overhear(page) for name, page in pages.items()}
    for name, page in pages.items():
        fit_upload(page, line_table(f"{name}_x", f"{name}_y", 3, 2), f"{name}_y")
    for (name, page), other in zip(pages.items(), reversed(pages), strict=True):
        for export in EXPORTS.values():
            content = download(page, str(export.label))
            assert name in content
            assert other not in content
        open_page(page, "Compare")
        expect(page.get_by_role("tab", name="Rate sweep")).to_be_visible()
        wait_for_views(page)
        assert name.encode() in b"".join(heard[name])
        assert other.encode() not in b"".join(heard[name])
        assert other not in page.content() + page.url

    # Nor does a copy of the address bar bring the data with it, even in the owner's own browser.
    third = pages["alpaca"].context.new_page()
    third.goto(pages["alpaca"].url)
    expect(
        third.get_by_test_id("stMain").get_by_text("Your own data is never kept in the address")
    ).to_be_visible()
    settle(third)
    assert "alpaca" not in third.content()


def test_offline_pages_that_differ_only_deep_inside_are_not_mixed_up(sealed, visit):
    """Streamlit files a large download under its length and three excerpts, and keeps the first to arrive."""
    rows = "\n".join(",".join(map(str, row)) for row in np.random.default_rng(0).random((50, 7)))
    for name in ("alpaca", "beluga"):
        page = visit(sealed.url, **STILL)
        # The heading has no room for the sixth feature's name.
        fit_upload(page, text_file("t.csv", f"a,b,c,d,e,{name},y\n{rows}"), "y =")
        assert re.search("alpaca|beluga", download(page, "Offline page"))[0] == name


def test_an_upload_never_enters_an_address(sealed, visit):
    page, addresses = visit(sealed.url, **STILL), []
    page.on("framenavigated", lambda frame: addresses.append(frame.url))
    page.on("request", lambda request: addresses.append(request.url))
    rows = "".join(f"{8675309 + row},{row * row},{3 * row + row % 2}\n" for row in range(12))
    fit_upload(page, text_file("secret_file.csv", "secret_a,secret_b,secret_c\n" + rows), "secret_c")
    pick(page, str(SETTINGS["target"].label), "secret_b")
    expect(verdict(page)).to_contain_text("secret_b =")
    type_into(page, "Learning rate", "0.125")
    for name in ("Compare", "Check", "Learn"):
        expect(page).to_have_url(re.compile("learning-rate=0.125"))
        settle(page)
        open_page(page, name)
        expect(page).to_have_url(re.compile(f"/{name.lower()}\\?.*sample=own"))
    assert [address for address in addresses if re.search("secret|86753|[?&]data=", address)] == []


def temporary_files(server, seal):
    """Those that the server holds open. psutil would leave out the nameless ones."""
    descriptors = Path(f"/proc/{server.pid}/fd")
    require(descriptors.is_dir(), "this needs Linux's /proc")
    targets = []
    for descriptor in descriptors.iterdir():
        with suppress(FileNotFoundError):
            targets.append(descriptor.readlink())
    return [target for target in targets if seal.temporary in target.parents]


def assert_nothing_on_disk(server, seal):
    assert temporary_files(server, seal) == []
    assert [path for folder in (seal.home, seal.temporary) for path in folder.rglob("*")] == []
    assert [path for path in seal.writes() if not path.is_relative_to(seal.temporary)] == []


def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [("hours", "from_workbook"), *((row, 2 * row) for row in range(20))]:
        book.active.append(row)
    book.save(saved)
    return text_file("book.xlsx", saved.getvalue())


def test_no_upload_remains_on_disk(sealed, seal, visit):
    large = line_table("hours", "from_large", 3, 2, rows=200_000)
    assert len(large["buffer"]) > MultiPartParser.spool_max_size
    page = visit(sealed.url, **STILL)
    files = {"from_small": line_table("hours", "from_small", 3, 2), "from_workbook": workbook()}
    for target, file in files.items():
        before = seal.writes()
        fit_upload(page, file, target)
        assert seal.writes() == before
        assert_nothing_on_disk(sealed, seal)
    fit_upload(page, large, "from_large")
    assert seal.writes() != before
    assert_nothing_on_disk(sealed, seal)


def eventually(condition):
    for _ in range(300):
        if condition():
            return True
        time.sleep(0.1)
    return False


def test_an_upload_that_is_cut_off_leaves_nothing_either(sealed, seal, visit):
    page = visit(sealed.url, **STILL)
    with page.expect_request("**/upload_file/**") as sent:
        fit_upload(page, line_table("hours", "marks", 3, 2), "marks")
    # The browser's own request again, with a longer file that never ends.
    address, size = urlsplit(sent.value.url), 2 * MultiPartParser.spool_max_size
    headers = {"content-type": "multipart/form-data; boundary=cut", "content-length": str(2 * size)}
    start = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="long.csv"\r\n\r\n'
    with closing(HTTPConnection(address.netloc, timeout=30)) as connection:
        connection.request("PUT", address.path, start + b"1" * size, sent.value.all_headers() | headers)
        assert eventually(lambda: temporary_files(sealed, seal))
    assert eventually(lambda: not temporary_files(sealed, seal))
    assert_nothing_on_disk(sealed, seal)


def test_the_seal_stops_and_logs_a_look_up(tmp_path):
    seal = Seal(tmp_path)
    # Only the event that a look-up would raise.
    script = "import sys; sys.audit('socket.getaddrinfo', 'lab.example', 80, 0, 0, 0)"
    done = subprocess.run([sys.executable, "-c", script], env=seal.env, capture_output=True, check=False)
    assert b"PermissionError" in done.stderr
    assert seal.contacts() == ["lab.example"]


def test_serving_the_network_and_refusing_another_site_contact_no_host(tmp_path):
    """At both of these moments Streamlit, left alone, asks a web service for this machine's address."""
    seal, port = Seal(tmp_path), driving.free_port()
    command = [driving.COMMAND, "--host=0.0.0.0", f"--port={port}", "--no-browser"]
    with driving.running(command, f"http://127.0.0.1:{port}/", env=seal.env):
        assert knock(port, "/", host="lab.example", origin="http://other.example") == 403
    assert seal.contacts() == []
