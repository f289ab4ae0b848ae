"""The page, in a real browser."""

import shutil
from dataclasses import replace

import pandas as pd
import pytest

import krimp
from krimp.answers.listing.ranking import Filters
from krimp.show.page import BATCH, to_page

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PAIRS = 120
SHOWN = "tbody tr:visible"

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on the PATH")


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a table's page from a file. The page must load nothing else, and raise no error."""
    faults, pages = [], []

    def open_page(table, title="shop", **options):
        path = tmp_path / "report.html"
        path.write_text(to_page(table, Filters(), top=None, title=title), "utf-8")
        page = browser.new_page(offline=True, **options)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda r: r.url == path.as_uri() or faults.append(r.url))
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults


def listed(counts):
    rows = [list(items) for items, count in counts.items() for _ in range(count)]
    return krimp.compress(rows, candidates=list(counts))


@pytest.fixture(scope="module")
def shop():
    counts = {(f"left {n:03}", f"right {n:03}"): 10 + n for n in range(PAIRS)}
    return listed(counts | {("café", "bun", "jam", "tea"): 90, ("café", "bun", "jam", "rum"): 20})


def first_items(page):
    return set(page.locator(SHOWN).first.locator("td > .items li").all_inner_texts())


def test_the_page_gives_the_figures_of_the_frame(opened, shop):
    page, best = opened(shop), shop.to_frame().iloc[0]
    assert f"{shop.itemsets} patterns" in page.locator(".lead").inner_text()
    assert first_items(page) == set(best.pattern)
    row = page.locator(SHOWN).first.inner_text()
    assert all(text in row for text in (f"{best.share:.1%}", f"{best.lift:,.0f}", "90 rows"))
    assert page.locator("circle").count() == PAIRS + 1
    assert shop.reading.describe() in page.locator("dl").inner_text()


def test_a_long_list_grows_on_request(opened, shop):
    page = opened(shop)
    assert page.locator(SHOWN).count() == BATCH
    for _ in range(2):
        page.get_by_role("button", name="Show more").click()
    assert page.locator(SHOWN).count() == PAIRS + 1
    assert page.get_by_role("button", name="Show more").is_hidden()


def test_search_reaches_every_pattern_and_variant(opened, shop):
    page = opened(shop)
    page.get_by_label("Search", exact=True).fill("RIGHT 000")
    assert first_items(page) == {"left 000", "right 000"}
    assert page.get_by_role("status").inner_text() == "Showing 1 of 1 that match"
    assert page.locator("svg g:not(.out)").count() == 1
    page.get_by_label("Search", exact=True).fill("cafe rum")
    assert page.get_by_text("rum", exact=True).is_visible()
    page.get_by_label("Search", exact=True).fill("tea rum")
    assert page.get_by_role("status").inner_text() == "No pattern matches"


def test_the_keyboard_sorts_all_patterns_both_ways(opened, shop):
    page = opened(shop)
    for order, number in (("descending", PAIRS - 1), ("ascending", 0)):
        page.get_by_role("button", name="Share").press("Enter")
        assert first_items(page) == {f"left {number:03}", f"right {number:03}"}
        assert page.locator(f"[aria-sort={order}]").inner_text() == "Share"


def test_a_dot_leads_to_its_pattern(opened, shop):
    page = opened(shop)
    page.locator(f"g[data-rank='{PAIRS + 1}']").dispatch_event("click")
    assert "left 000" in page.locator("tr:focus").inner_text()


def test_without_scripts_every_pattern_shows(opened, shop):
    page = opened(shop, java_script_enabled=False)
    assert page.locator(SHOWN).count() == PAIRS + 1
    assert page.locator("#search").is_hidden()


def test_labels_stay_text(opened):
    labels = (
        "<b>bold</b>",
        "</script>",
        "</title>",
        "a&amp;b",
        '" title="x',
        "{{ 1 + 1 }}",
        "<!--",
    )
    page = opened(listed({labels: 9, ("other",): 3}), title="<i>shop</i>")
    assert first_items(page) == set(labels)
    assert page.title() == page.locator("h1").inner_text() == "Patterns in <i>shop</i>"


def test_a_survey_fits_a_narrow_screen_with_whole_answers(opened):
    question = 'Thinking of the "last" flight that you took, ' * 3 + "how was the {}?"
    answers = ["I would rather not say, " * 8 + "really", "w" * 200] * 30
    frame = pd.DataFrame({question.format(thing): answers for thing in ("seat", "food")})
    page = opened(krimp.compress(frame, min_support=2), viewport={"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert set(page.locator("tbody .items b").all_inner_texts()) == set(answers)
    assert set(page.locator("tbody .items span").all_inner_texts()) == set(frame.columns)


def test_a_page_without_patterns_says_why(opened):
    table = krimp.compress([["a"], ["b"], ["a", "b"], []])
    assert "No items go together" in opened(table).inner_text("main")
    assert "Unfinished" in opened(replace(table, finished=False)).inner_text("header")
