"""Debian's Chromium and Firefox, behind the few calls that tests in both need."""

import base64
import io
import shutil
from contextlib import contextmanager

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def launched_chromium():
    if CHROMIUM is None:
        pytest.skip("needs chromium on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@contextmanager
def launched_firefox(folder):
    """Playwright drives only a Firefox of its own make, so Mozilla's driver is used."""
    if FIREFOX is None:
        pytest.skip("needs firefox on the PATH")
    driver = pytest.importorskip("marionette_driver.marionette")
    client = driver.Marionette(
        bin=FIREFOX, port=0, headless=True, workspace=str(folder), gecko_log=str(folder / "log")
    )
    try:
        client.start_session()
        yield client
    finally:
        client.cleanup()


class ChromiumTab:
    def __init__(self, browser):
        self._page = browser.new_page(offline=True)

    def open(self, path, width):
        self._page.set_viewport_size({"width": width, "height": 700})
        self._page.goto(path.as_uri())

    def value(self, expression):
        return self._page.evaluate(expression)

    def search(self, text):
        self._page.fill("#search", text)

    def printed(self):
        return _sheets(self._page.pdf())


class FirefoxTab:
    def __init__(self, client):
        self._client = client

    def open(self, path, width):
        """Firefox keeps its window about 500 pixels wide at least."""
        self._client.set_window_rect(width=width, height=800)
        self._client.navigate(path.as_uri())

    def value(self, expression):
        return self._client.execute_script(f"return {expression}")

    def search(self, text):
        box = self._client.find_element("id", "search")
        box.clear()
        box.send_keys(text)

    def printed(self):
        # The driver has no method for this command of the WebDriver standard.
        return _sheets(base64.b64decode(self._client._send_message("WebDriver:Print", {}, "value")))


def _sheets(pdf):
    """The text of each sheet of paper."""
    pages = pytest.importorskip("pypdf").PdfReader(io.BytesIO(pdf)).pages
    return [" ".join(page.extract_text().split()) for page in pages]
