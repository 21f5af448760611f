"""The app and an exported page play in Firefox and in WebKit, which Selenium drives on a virtual screen."""

import os
import re
import shutil
import subprocess

import driving
import pytest
from browsing import require
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from descent_lab import player
from descent_lab.exports.page import document
from descent_lab.teaching.samples import APP_FOLDER

# Selenium's own WebKit class makes this deprecated call.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")

# Whether each flat view has its figure, and something drawn on the canvas above it.
DRAWN = """return ["fit", "cost", "contours"].every((name) => {
    const view = document.querySelector(`[data-view=${name}]`), canvas = view.querySelector(".gd-overlay");
    const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return view.querySelector(".main-svg") && data.some(Boolean);
})"""
# What Safari 16.4 lacks, and a page of ours might well use.
TOO_NEW = re.compile(
    r"light-dark\(|context\.reset\(|\.groupBy\(|withResolvers|fromBase64|fromAsync|AbortSignal\.any|URL\.parse"
    r"|\.(union|intersection|difference|checkVisibility|showPopover)\(|requestIdleCallback|@scope|^\s*&"
    r"|\.(keys|values|entries)\(\)\.(map|filter|some|every|find|forEach|toArray)\(",
    re.MULTILINE,
)


def program(name):
    require(shutil.which(name), f"{name} is not on PATH")
    return shutil.which(name)


@pytest.fixture(scope="module")
def screen():
    """The environment of a program on a new virtual screen."""
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1440x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        yield os.environ | {"DISPLAY": f":{xvfb.stdout.readline().strip()}"}
        xvfb.terminate()


def firefox(env):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or program("firefox")
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"), env=env))


def webkit(env):
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=env)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request, screen, tmp_path_factory):
    with request.param(screen | {"HOME": str(tmp_path_factory.mktemp("home"))}) as started:
        started.set_window_size(1440, 1000)
        yield started


def assert_plays(driver, address):
    def until(selector):
        wait = WebDriverWait(driver, driving.PATIENCE_SECONDS)
        return wait.until(lambda _driver: driver.find_element(By.CSS_SELECTOR, selector), selector)

    driver.get(address)
    root = until('.gd-player[aria-busy=false]:not([data-step="0"])')
    driver.execute_script("arguments[0].click()", until(".gd-last"))
    until(f'.gd-player[data-playing=false][data-step="{root.get_attribute("data-steps")}"]')
    assert driver.execute_script(DRAWN)
    assert until(".gd-verdict").text.startswith("Converged")


def test_the_app_plays(driver, server):
    assert_plays(driver, server.url)


def test_an_exported_page_plays_from_disk(driver, command, tmp_path):
    command("fit", APP_FOLDER / "sample_data" / "five_points.csv", "--export", tmp_path / "run.html")
    assert_plays(driver, (tmp_path / "run.html").as_uri())


def test_an_exported_page_uses_nothing_known_to_be_too_new_for_safari():
    texts = {"styles": document("", "", ""), **player.mapped_modules()}
    code = {
        name: re.sub(r"/\*.*?\*/|(?<!:)//[^\n]*", "", text, flags=re.DOTALL) for name, text in texts.items()
    }
    assert {name: found[0] for name, text in code.items() if (found := TOO_NEW.search(text))} == {}
