"""What `descent-lab` does around Streamlit: its start, its origins, and the way plotly.js arrives."""

import os
import re
import socket
import subprocess
from urllib.parse import urlsplit

import driving
import pytest
from browsing import go_to_end, player
from deploying import STILL, knock
from playwright.sync_api import expect


def test_start_up_prints_one_line_and_takes_the_next_free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        first = taken.getsockname()[1]
        env = os.environ | {
            "STREAMLIT_SERVER_PORT": str(first),
            "STREAMLIT_SERVER_CORS_ALLOWED_ORIGINS": "https://friend.example",
        }
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with subprocess.Popen([driving.COMMAND, "--no-browser"], env=env, **pipes) as process:
            try:
                line = process.stdout.readline()
                port = int(re.fullmatch(r"Descent Lab is at http://127.0.0.1:(\d+) .*\n", line)[1])
                assert port > first
                assert knock(port, "/", host="lab.example", origin="https://friend.example") == 101
            finally:
                process.terminate()
            assert process.stdout.read() == ""


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        ("http://lab.example", 101),
        ("http://localhost:3000", 101),
        ("http://other.example", 403),
        ("null", 403),
    ],
)
def test_only_the_apps_own_pages_may_connect(server, origin, status):
    assert knock(urlsplit(server.url).port, "/", host="lab.example", origin=origin) == status


def test_plotly_is_fetched_once_while_streamlit_starts(visit):
    page = visit(**STILL)
    go_to_end(page)
    asked = page.evaluate("performance.getEntriesByType('resource').map(({name}) => name)")
    (plotly,) = [name for name in asked if re.search(r"/plotly[-.]", name)]
    assert asked.index(plotly) < next(place for place, name in enumerate(asked) if "_stcore/" in name)


def test_a_failed_fetch_of_plotly_is_tried_again(visit, server):
    page = visit(server.url + "_stcore/health", **STILL)
    answers = [
        lambda route: route.abort(),
        lambda route: route.fulfill(status=503, body="Busy"),
        lambda route: route.fulfill(body="// A proxy's own page"),
    ]
    page.route(
        re.compile(r"/plotly[-.]"), lambda route: (answers.pop(0) if len(answers) > 1 else answers[0])(route)
    )
    with page.expect_response(lambda response: "plotly.min.js" in response.url and response.ok):
        page.goto(server.url)
    expect(page.get_by_text("Trying again")).to_be_visible()
    expect(player(page)).to_have_count(0)
    page.unroute_all()
    go_to_end(page)
    expect(page.get_by_text("Trying again")).to_have_count(0)
