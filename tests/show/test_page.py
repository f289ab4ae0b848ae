"""The page, in real browsers. Search, paper and phones are tried in Chromium and in Firefox."""

import itertools
from dataclasses import replace

import pandas as pd
import pytest

import krimp
from helpers.browsers import ChromiumTab, FirefoxTab, launched_chromium, launched_firefox
from helpers.findings import cafe, listed, smokers
from krimp.answers.listing.patterns import Filters, ranked
from krimp.show.page import BATCH, NUMBERED, to_page
from krimp.show.report import Report

PAIRS = 70
SHOWN = "tbody tr:visible"
WORDS = ["Weißbier", "パン", "ハンバーグ", "Dad\u2019s pie", "Crème", "ΟΔΟΣ", "steak", "tea"]


@pytest.fixture(scope="module")
def chromium():
    with launched_chromium() as browser:
        yield browser


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, tmp_path_factory):
    if request.param == "chromium":
        yield ChromiumTab(request.getfixturevalue("chromium"))
    else:
        with launched_firefox(tmp_path_factory.mktemp("firefox")) as client:
            yield FirefoxTab(client)


@pytest.fixture
def written(tmp_path):
    def write(found, title="shop", top=None, filters=Filters()):  # noqa: B008
        path = tmp_path / "report.html"
        path.write_text(to_page(Report(found, filters, top), title), "utf-8")
        return path

    return write


@pytest.fixture
def opened(chromium, written):
    """Opens a page in Chromium. It must load nothing else, and raise no error."""
    faults, pages = [], []

    def open_page(found, title="shop", top=None, **options):
        path = written(found, title, top)
        page = chromium.new_page(offline=True, **options)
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


@pytest.fixture(scope="module")
def shop():
    counts = {(f"left {n:03}", f"right {n:03}"): 10 + n for n in range(PAIRS)}
    return listed(counts | {("café", "bun", "jam", "tea"): 90, ("café", "bun", "jam", "rum"): 20})


@pytest.fixture(scope="module")
def coffee():
    return krimp.compress(cafe())


def first_items(page):
    return set(page.locator(SHOWN).first.locator("td > .items li").all_inner_texts())


def texts(tab, selector):
    return tab.value(f"[...document.querySelectorAll({selector!r})].map((e) => e.textContent)")


def boxes(tab, selector):
    """The left, top, right and bottom of each element."""
    sides = "(({ left, top, right, bottom }) => [left, top, right, bottom])"
    elements = f"[...document.querySelectorAll({selector!r})]"
    return tab.value(f"{elements}.map((e) => e.getBoundingClientRect()).map({sides})")


def test_the_page_gives_the_figures_of_the_frame(opened, shop):
    page, best = opened(shop), shop.to_frame().iloc[0]
    assert f"{shop.itemsets} patterns" in page.locator(".lead").inner_text()
    assert first_items(page) == set(best.pattern)
    row = page.locator(SHOWN).first.inner_text()
    assert best.lift > 1000
    assert all(text in row for text in (f"{best.share:.1%}", "over 1,000", "90 rows"))
    assert page.locator("g:not(.numbered) circle").count() == PAIRS + 1
    assert shop.reading.describe() in page.locator("dl").inner_text()


def test_the_page_gives_a_rule_s_crosstab(opened):
    page = opened(krimp.compress(smokers()))
    row = " ".join(page.locator(SHOWN).inner_text().split())
    assert row == "1 smoker yes ill yes 40.0% 80 of 200 15.0% 30 of 200 1.5\u00d7"
    assert page.locator("h1").inner_text() == "Patterns and rules in shop"


def test_a_long_list_grows_on_request(opened, shop):
    page = opened(shop)
    assert page.locator(SHOWN).count() == BATCH
    for _ in range(2):
        page.get_by_role("button", name="Show more").click()
    assert page.locator(SHOWN).count() == PAIRS + 1
    assert page.get_by_role("button", name="Show more").is_hidden()


def test_search_reaches_every_pattern_and_variant(tab, written, shop):
    tab.open(written(shop), 1000)
    tab.search("RIGHT 000")
    assert sorted(texts(tab, "tbody b")) == ["left 000", "right 000"]
    assert texts(tab, "#count") == [f"1 of {PAIRS + 1} match “RIGHT 000”"]
    assert len(texts(tab, "svg g:not(.out)")) == 1
    tab.search("cafe, rum")
    assert sorted(texts(tab, "details[open] mark")) == ["café", "rum"]
    tab.search("tea, rum")
    assert texts(tab, "tbody tr") == []


def test_search_reaches_both_lists_of_rules(tab, written, coffee):
    tab.open(written(coffee.rules), 1000)
    for text, title in (("toast", "What goes together"), ("bread", "What rarely goes together")):
        tab.search(text)
        assert texts(tab, ".list:not([hidden]) h2") == [title]
        assert texts(tab, "tbody b") == [text, "coffee"]


def test_the_words_of_a_search_must_be_in_one_item(tab, written):
    tab.open(
        written(listed({("toilet roll", "metal sign"): 9, ("toilet metal sign", "x"): 8})), 999
    )
    tab.search("toilet metal sign")
    assert sorted(texts(tab, "tbody b")) == ["toilet metal sign", "x"]


def test_a_value_is_searched_with_its_column_and_whole_words_come_first(tab, written):
    people = pd.DataFrame([("female", "sea")] * 40 + [("male", "air")] * 30, columns=["sex", "by"])
    tab.open(written(krimp.compress(people, min_support=2)), 1000)
    tab.search("sex=male")
    assert texts(tab, "tbody mark") == ["sex", "male"]
    assert len(texts(tab, "tbody tr")) == 1
    tab.search("male")
    assert texts(tab, "tbody b:has(mark)") == ["male", "female"]
    assert texts(tab, "tbody mark") == ["male", "male"]


@pytest.mark.parametrize(
    ("text", "item", "marked"),
    [
        ("WEISSBIER", "Weißbier", "Weißbier"),
        ("ssb", "Weißbier", "ßb"),
        ("パン", "パン", "パン"),
        ("ハン", "ハンバーグ", "ハン"),
        ("dad's", "Dad\u2019s pie", "Dad\u2019s"),
        ("creme", "Crème", "Crème"),
        ("οδός", "ΟΔΟΣ", "ΟΔΟΣ"),
    ],
)
def test_search_finds_what_contains_finds(tab, written, text, item, marked):
    table = listed({(word, f"n{n}"): 9 for n, word in enumerate(WORDS)})
    tab.open(written(table), 1000)
    tab.search(text)
    assert (texts(tab, "tbody b:has(mark)"), texts(tab, "tbody mark")) == ([item], [marked])
    assert [item in entry.items for entry in ranked(table, Filters(contains=[text]))] == [True]


def test_paper_has_every_row_and_variant_and_headings_on_each_sheet(tab, written, shop):
    tab.open(written(shop), 1000)
    sheets = tab.printed()
    assert all(f"left {n:03}" in "".join(sheets) for n in range(PAIRS))
    assert "rum" in "".join(sheets)
    with_rows = [sheet for sheet in sheets if "by chance" in sheet]
    assert len(with_rows) > 2
    assert all("No. Items Share Lift Strength" in sheet for sheet in with_rows)
    assert len(texts(tab, "tbody tr")) == BATCH
    assert texts(tab, "details[open]") == []


def test_paper_says_what_was_searched_for(tab, written, shop):
    tab.open(written(shop), 1000)
    tab.search("right 01")
    paper = "".join(tab.printed())
    assert f"10 of {PAIRS + 1} match “right 01”" in paper
    assert paper.count("by chance") == 10


def test_on_a_phone_each_heading_stands_over_its_figures(tab, written, shop, coffee):
    for found in (shop, coffee.rules):
        tab.open(written(found), 320)
        assert tab.value("document.documentElement.scrollWidth <= innerWidth && innerWidth < 640")
        headings = boxes(tab, ".list thead th")[:5]
        cells = boxes(tab, ".list tbody tr > *")[:5]
        assert [box[0] for box in headings] == [box[0] for box in cells]
        assert cells[2][1] >= cells[1][3]
        buttons = boxes(tab, ".list thead button")[2:5]
        assert all(one[2] < other[0] for one, other in itertools.pairwise(buttons))


def test_a_survey_fits_a_phone_with_whole_questions_and_answers(tab, written):
    question = 'Thinking of the "last" flight that you took, ' * 3 + "what was NOT good: {}?"
    answers = ["I would rather not say, " * 8 + "really", "w" * 200] * 30
    frame = pd.DataFrame({question.format(thing): answers for thing in ("seat", "food")})
    tab.open(written(krimp.compress(frame, min_support=2)), 320)
    assert tab.value("document.documentElement.scrollWidth <= innerWidth")
    assert set(texts(tab, "tbody .items b")) == set(answers)
    assert set(texts(tab, "tbody .items span")) == set(frame.columns)


@pytest.mark.parametrize("width", [320, 1000])
def test_no_number_of_the_chart_covers_another(tab, written, width):
    tab.open(written(listed({(f"a{n}", f"b{n}"): 10 for n in range(12)})), width)
    circles = boxes(tab, ".numbered circle")
    assert len(circles) == NUMBERED
    for one, other in itertools.combinations(circles, 2):
        assert max(abs(one[0] - other[0]), abs(one[1] - other[1])) >= 19.9


def test_the_keyboard_sorts_all_patterns_both_ways(opened, shop):
    page = opened(shop)
    for order, items in (("descending", {"café", "bun", "jam", "tea"}), ("ascending", None)):
        page.get_by_role("button", name="Share").press("Enter")
        assert first_items(page) == (items or {"left 000", "right 000"})
        assert page.locator(f"[aria-sort={order}]").inner_text() == "Share"


def test_sorting_after_scrolling_shows_the_first_row(opened, shop):
    page = opened(shop, viewport={"width": 1000, "height": 400})
    page.locator(SHOWN).last.scroll_into_view_if_needed()
    page.get_by_role("button", name="Share").dispatch_event("click")
    assert 0 < page.locator(SHOWN).first.bounding_box()["y"] < 100


@pytest.mark.parametrize("width", [320, 1000])
def test_going_back_by_keyboard_keeps_the_focus_in_sight(opened, width):
    mains = {(f"a{n}", f"b{n}", f"c{n}"): 60 for n in range(12)}
    table = listed(mains | {(f"a{n}", f"b{n}", f"d{n}"): 15 for n in range(12)})
    page = opened(table, viewport={"width": width, "height": 400})
    page.locator("summary").last.focus()
    for _ in range(11):
        page.keyboard.press("Shift+Tab")
        heading = page.locator("thead").bounding_box()
        assert page.locator("summary:focus").bounding_box()["y"] >= heading["y"] + heading["height"]


def test_a_dot_leads_to_its_pattern(opened, shop):
    page = opened(shop)
    page.locator(f"g[data-rank='{PAIRS + 1}']").dispatch_event("click")
    assert "left 000" in page.locator("tr:focus").inner_text()


def test_without_scripts_every_pattern_shows_in_line(opened, shop):
    page = opened(shop, java_script_enabled=False, viewport={"width": 320, "height": 640})
    assert page.locator(SHOWN).count() == PAIRS + 1
    assert page.locator("#search").is_hidden()
    first, last = (page.locator(SHOWN).nth(at).locator("td").last for at in (0, PAIRS))
    assert first.bounding_box()["x"] == last.bounding_box()["x"]


def test_labels_stay_text(opened):
    labels = ("<b>bold</b>", "</script>", "</title>", "a&amp;b", '" title="x', "{{ 1 }}", "<!--")
    page = opened(listed({labels: 9, ("other",): 3}), title="<i>shop</i>")
    assert first_items(page) == set(labels)
    assert page.title() == page.locator("h1").inner_text() == "Patterns in <i>shop</i>"
    page.fill("#search", "<b>")
    assert page.locator("tbody mark").all_inner_texts() == ["<b>"]


def test_a_question_keeps_its_direction_and_its_line_break(opened):
    frame = pd.DataFrame({"האם אתה מעשן?": ["כן", "לא"] * 9, "Age\nin years": ["old", "young"] * 9})
    page = opened(krimp.compress(frame, min_support=2))
    questions = page.locator("tbody tr:first-child .items span")
    assert set(questions.all_inner_texts()) == set(frame.columns)
    assert page.locator("tbody tr:first-child span:dir(rtl)").inner_text() == "האם אתה מעשן?"


def test_a_page_says_what_it_leaves_out(opened, shop, coffee):
    assert f"Not shown: {PAIRS + 2} patterns." in opened(shop, top=0).inner_text("header")
    assert "Not shown: 2 rules." in opened(coffee.rules, top=0).inner_text("header")


def test_a_page_without_findings_says_why(opened):
    table = krimp.compress([["a"], ["b"], ["a", "b"], []])
    assert "Nothing was found that goes together" in opened(table).inner_text("main")
    stopped = opened(replace(table, finished=False)).inner_text("header")
    assert "Unfinished" in stopped
    assert "chance" not in stopped


def test_a_single_item_is_not_called_a_pattern(written):
    table = krimp.compress([["a"], ["b"], ["a", "b"], []], min_support=2)
    page = written(table, filters=Filters(singletons=True)).read_text("utf-8")
    assert '<b dir="auto">a</b>' in page
    assert "strongest pattern" not in page
