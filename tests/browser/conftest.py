import driving
import pytest
from browsing import require
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=driving.PATIENCE_SECONDS * 1000)
WITHOUT_WEBGL = """{
    const {getContext} = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
        return kind.includes("webgl") ? null : getContext.call(this, kind, ...rest);
    };
}"""


@pytest.fixture(scope="session")
def playwright():
    require(driving.CHROMIUM, "Chromium is not on PATH, and $CHROMIUM is not set")
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    with driving.launch(playwright) as launched:
        yield launched


@pytest.fixture(scope="session")
def server(browser):
    with driving.serving() as started:
        yield started


@pytest.fixture
def visit(browser, request):
    """Opens an address in a fresh browser profile. Any script error or outside request fails the test."""
    contexts, faults = [], []

    def check(sent):
        if not sent.url.startswith(("http://127.0.0.1:", "blob:", "data:", "file:")):
            faults.append(f"asked for {sent.url}")

    def open_page(address="", *, using=browser, webgl=True, **options):
        context = using.new_context(**{"viewport": {"width": 1440, "height": 900}, **options})
        context.set_default_timeout(driving.PATIENCE_SECONDS * 1000)
        contexts.append(context)
        if not webgl:
            context.add_init_script(WITHOUT_WEBGL)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack or error))
        page.on("request", check)
        # pytest shows these only if the test fails.
        page.on("console", lambda message: print("console:", message.text))
        page.on("requestfailed", lambda sent: print("failed:", sent.url[:200], sent.failure))
        page.goto(address if "://" in address else request.getfixturevalue("server").url + address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
