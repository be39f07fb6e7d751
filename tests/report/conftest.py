import shutil
from contextlib import ExitStack

import pytest

import basketsql

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="package")
def shop(fixtures):
    with basketsql.mine(
        fixtures / "shop.csv", item="sku", label="product", value="quantity * unit_price", returns="keep"
    ) as result:
        yield result


@pytest.fixture(scope="module")
def browser(absent):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        absent("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a result's report. The test fails if the page logs anything or asks for anything but itself."""
    file, problems = tmp_path / "report.html", []

    def opened(result, width=1280, scripts=True, **options):
        result.report(file, **options)
        context = browser.new_context(viewport={"width": width, "height": 900}, java_script_enabled=scripts)
        page = stack.enter_context(context).new_page()
        page.set_default_timeout(20_000)
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("request", lambda request: request.url == file.as_uri() or problems.append(request.url))
        page.goto(file.as_uri())
        if scripts:
            page.wait_for_selector("html.drawn")
        return page

    with ExitStack() as stack:
        yield opened
    assert not problems
