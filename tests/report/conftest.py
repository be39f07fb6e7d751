import re
import shutil
from contextlib import ExitStack
from functools import cache

import pytest

import basketsql

PROGRAMS = {"chromium": ["chromium", "chromium-browser"], "firefox": ["firefox-esr", "firefox"]}
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="package")
def shop(fixtures):
    with basketsql.mine(
        fixtures / "shop.csv", item="sku", label="product", value="quantity * unit_price", returns="keep"
    ) as result:
        yield result


@pytest.fixture(scope="module", params=PROGRAMS)
def browser(request, absent):
    program = next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)
    if not program:
        absent(f"{request.param} is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        if request.param == "chromium":
            yield playwright.chromium.launch(executable_path=program, args=QUIET)
        else:
            reloading = {"browser.sessionhistory.max_total_viewers": 0}  # After Back, as Chromium does here.
            yield playwright.firefox.launch(
                executable_path=program, channel="moz-firefox", firefox_user_prefs=reloading
            )


@pytest.fixture(scope="package")
def shop_page(shop, tmp_path_factory):
    """The bytes of the shop's report, made once for each set of options."""

    @cache
    def made(**options):
        file = tmp_path_factory.mktemp("shop") / "report.html"
        shop.report(file, **options)
        return file.read_bytes()

    return made


@pytest.fixture
def visit(browser, tmp_path, shop, shop_page):
    """Opens a result's report, or a page's bytes. The test fails if the page logs or fetches anything."""
    file, problems = tmp_path / "report.html", []

    def opened(result, width=1280, scripts=True, touch=False, **options):
        if result is shop:
            result = shop_page(**options)
        file.write_bytes(result) if isinstance(result, bytes) else result.report(file, **options)
        if not scripts:  # As a mail program does.
            file.write_bytes(re.sub(rb"(?s)<script.*?</script>", b"", file.read_bytes()))
        viewport = {"width": width, "height": 900}
        context = browser.new_context(viewport=viewport, has_touch=touch)
        page = stack.enter_context(context).new_page()
        page.set_default_timeout(20_000)
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: request.url == file.as_uri() or problems.append(request.url))
        page.goto(file.as_uri())
        if scripts:
            page.wait_for_selector("html.drawn")
        return page

    with ExitStack() as stack:
        yield opened
    assert not problems
