"""What the browser tests do on a page."""

import csv

AS_PRINTED = """() => {
    for (const { media } of document.styleSheets[0].cssRules) if (media?.[0] === "print") media.appendMedium("screen");
}"""


def column(page, name):
    return page.locator(f"td[data-column={name}]").all_text_contents()


def click_on(page, shape):
    """Plotly covers its shapes with a layer of its own, so go by position."""
    shape.scroll_into_view_if_needed()
    box = shape.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.wait_for_selector(".hovertext")
    page.mouse.down()
    page.mouse.up()


def downloaded(page):
    button = page.get_by_role("button", name="Download CSV")
    if page.context.browser.browser_type.name == "chromium":
        with page.expect_download() as download:
            button.press("Enter")
        content = download.value.path().read_bytes()
    else:  # Playwright is not told of Firefox's downloads.
        page.evaluate("() => { URL.createObjectURL = (blob) => ((window.saved = blob), 'data:,') }")
        page.evaluate("() => { HTMLAnchorElement.prototype.click = () => {} }")
        button.press("Enter")
        content = bytes(page.evaluate("async () => [...new Uint8Array(await saved.arrayBuffer())]"))
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(content.decode("utf-8-sig").splitlines()))
