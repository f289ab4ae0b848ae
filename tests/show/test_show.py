import csv
import io
import json
import re
import unicodedata
from dataclasses import replace
from html.parser import HTMLParser
from math import inf, log2, prod

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import krimp
from krimp.answers.listing.contents import families
from krimp.answers.listing.names import names_of
from krimp.answers.listing.patterns import Filters, ranked, twin_columns
from krimp.base.spelling import legible, printable, spell, spell_label
from krimp.data.reading import Reading
from krimp.show.exports import patterns_export, to_csv, to_ct
from krimp.show.pictures import caption, to_image
from krimp.show.report import Report
from krimp.show.summary import figures, summary
from krimp.show.workbook import to_workbook

ROWS = [list("abc")] * 9 + [list("de")] * 6 + [list("ad"), list("b")]
FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)"]
MARKUP = ["<b>", "&amp;", "$x$", r"$\nosuch{$", "[red]"]
CONTROLS = ["\x1b[2Jx", "a\nb", "a\rb", "\x9b31m", "\u202eabc"]


@pytest.fixture(scope="module")
def table():
    return krimp.compress(ROWS, min_support=2)


@pytest.fixture(scope="module")
def hostile():
    labels = FORMULAS + MARKUP + CONTROLS
    rows = [[label, f"with {n}"] for n, label in enumerate(labels)] * 20
    table = krimp.compress(rows + [[label] for label in labels], min_support=2)
    assert table.itemsets == len(labels)
    return table


@pytest.fixture(scope="module")
def empty():
    return krimp.compress(ROWS, min_support="100%")


def test_a_saving_is_the_gain_on_the_standard_code_less_the_entry(table):
    spelled_out = log2(42 / 10) + log2(42 / 10) + log2(42 / 9)
    code = log2(18 / 9)
    best = table.to_frame().iloc[0]
    assert (set(best.pattern), best.length, best.usage, best.support) == (set("abc"), 3, 9, 9)
    assert best.bits == pytest.approx(code)
    assert best.saves == pytest.approx(9 * (spelled_out - code) - code - spelled_out)


def test_the_savings_account_for_the_total(table):
    frame = table.to_frame(singletons=True)
    supports = table.supports.values()
    standard_data = sum(support * log2(sum(supports) / support) for support in supports)
    assert frame.saves.sum() == pytest.approx(standard_data - table.total_bits)
    assert (frame.usage * frame.bits).sum() == pytest.approx(table.data_bits)
    assert frame.length.tolist() == [3, 2, 1, 1, 1]


def test_a_table_without_patterns_shows_in_every_form(empty):
    assert "Try a lower one" in str(empty)
    assert "Try a lower one" in empty._repr_html_()
    assert empty.to_frame().shape == (0, 9)
    assert (
        patterns_export(empty, Filters()).csv()
        == "pattern,length,usage,support,bits,saves,share,expected,lift\n"
    )
    assert to_image(empty.plot(), "png").startswith(b"\x89PNG")


def test_a_table_of_no_bits_shows():
    assert "0 bits" in repr(krimp.compress([["a"]], min_support=1))


def test_an_unfinished_table_says_so_in_every_form(table):
    stopped = replace(table, finished=False)
    for shown in (repr, str, lambda t: t._repr_html_(), lambda t: t.plot().get_suptitle()):
        assert "unfinished" in shown(stopped).lower()
        assert "unfinished" not in shown(table).lower()


def test_text_says_what_it_leaves_out(table):
    assert "c, b, a\n... and 1 more\n" in Report(table, top=1).text()
    assert "more" not in Report(table, top=2).text()


def test_text_wraps_between_items():
    labels = [f"item number {n}" for n in range(12)]
    text = Report(krimp.compress([labels] * 9, candidates=[labels])).text(70)
    listing = text.split("\n\n")[1]
    assert max(map(len, listing.splitlines())) <= 70
    assert sorted(re.findall(r"item number \d+", listing)) == sorted(labels)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text('a, "{}=\\\n\x1bé') | st.text(), min_size=1))
def test_a_spelled_itemset_is_printable_and_reads_back(labels):
    text = spell(labels)
    parts = re.findall(r'("(?:\\.|[^"\\])*"|.+?), ', f"{text}, ")
    assert printable(text) == text
    assert not {"Cc", "Cs", "Zl", "Zp"} & set(map(unicodedata.category, text))
    assert [json.loads(part) if part.startswith('"') else part for part in parts] == labels


def test_labels_stay_text_on_a_terminal(hostile):
    text = Report(hostile).text()
    assert text.replace("\n", "").isprintable()
    assert len(text.split("\n\n")[1].splitlines()) == 1 + hostile.itemsets
    assert all(label in text for label in FORMULAS + MARKUP if "\\" not in label)


def test_labels_stay_text_in_csv(hostile):
    text = patterns_export(hostile, Filters(singletons=True)).csv()
    cells = [row["pattern"] for row in csv.DictReader(io.StringIO(text))]
    assert len(cells) == hostile.itemsets + hostile.singletons
    assert all(cell.isprintable() and cell[0] not in "=+-@" for cell in cells)
    assert '"=1+1"' in cells


@given(st.lists(st.tuples(st.integers(0, 2**62), st.floats(), st.text('a ,"%é').map(spell_label))))
def test_csv_is_what_the_standard_library_writes(rows):
    header, expected = ["row", "%s", 'a, "b"'], io.StringIO()
    lines = [header, *((row, f"{bits:.3f}", text) for row, bits, text in rows)]
    csv.writer(expected, lineterminator="\n").writerows(lines)
    numbers, bits, texts = ([row[at] for row in rows] for at in range(3))
    columns = np.array(numbers, int), np.array(bits), texts
    assert to_csv(dict(zip(header, columns, strict=True))) == expected.getvalue()


def test_labels_stay_text_in_html(hostile):
    tags, texts = set(), []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.handle_data = texts.append
    parser.feed(hostile._repr_html_())
    assert tags == {"div", "table", "thead", "tbody", "tr", "th", "td", "span", "p"}
    assert all(spell_label(legible(label)) in "".join(texts) for label in hostile.supports)
    assert max(text.count("$") for text in texts) == 1


def test_labels_stay_text_in_a_plot(hostile):
    figure = hostile.plot()
    names = figure.axes[0].get_yticklabels()
    assert any("$x$" in name.get_text() for name in names)
    assert not any(name.get_parse_math() for name in names)
    assert b"<svg" in to_image(figure, "svg")


def test_the_plot_shows_the_frame(table):
    shares, savings = table.plot().axes
    frame = table.to_frame()
    found, expected, saves = (
        [bar.get_width() for bar in bars] for bars in shares.containers + savings.containers
    )
    assert (found, saves) == (frame.share.tolist(), frame.saves.tolist())
    assert expected == pytest.approx(frame.expected / len(ROWS))


@pytest.mark.filterwarnings("error")
def test_long_patterns_leave_room_for_the_bars():
    labels = [f"{n}{'w' * 500}" for n in range(30)]
    figure = krimp.compress([labels] * 9, candidates=[labels]).plot()
    figure.draw_without_rendering()
    assert figure.axes[0].get_position().width * figure.get_figwidth() > 3
    assert "(30 items)" in figure.axes[0].get_yticklabels()[0].get_text()


@pytest.mark.parametrize("top", [0, 201])
def test_a_plot_has_limits(table, top):
    with pytest.raises(krimp.KrimpError, match="1 to 200"):
        table.plot(top)


def test_ct_numbers_items_by_rank(table):
    assert to_ct(table) == (
        "ficct-1.0\n2 5 3 0\n0 1 2 (9,9)  \n3 4 (6,6)  \n"
        "0 (1,10)\n1 (1,10)\n2 (0,9)\n3 (1,7)\n4 (0,6)\n"
    )


def test_ct_keeps_the_numbers_of_a_db_file(table):
    numbered = replace(table, reading=Reading(numbering=tuple("edzcba")))
    assert to_ct(numbered) == (
        "ficct-1.0\n2 6 3 0\n3 4 5 (9,9)  \n0 1 (6,6)  \n"
        "0 (0,6)\n1 (1,7)\n2 (0,0)\n3 (0,9)\n4 (1,10)\n5 (1,10)\n"
    )


def test_ct_holds_an_evidence_table_whose_cover_gives_its_usages():
    table = krimp.compress(ROWS * 5)
    lines = [re.findall(r"\d+", line) for line in to_ct(table).splitlines()[2:]]
    labels = list(table.supports)
    left = [set(row) for row in ROWS * 5]
    assert table.itemsets
    for *numbers, usage, _ in lines:
        items = {labels[int(number)] for number in numbers}
        assert sum(items <= row for row in left) == int(usage)
        left = [row - items if items <= row else row for row in left]


@pytest.mark.parametrize("objective", ["evidence", "total", "data"])
def test_shares_and_lifts_are_those_of_the_rows(objective):
    rows = [set(row) for row in ROWS * 5]
    table = krimp.compress(ROWS * 5, objective=objective)
    frame = table.to_frame()
    assert len(frame)
    for entry in frame.itertuples():
        held = sum(set(entry.pattern) <= row for row in rows)
        chance = prod(sum(item in row for row in rows) / len(rows) for item in entry.pattern)
        expected = chance * len(rows)
        assert entry[-3:] == pytest.approx((held / len(rows), expected, held / expected))
    written = pd.read_csv(io.StringIO(patterns_export(table, Filters()).csv()))
    assert written.iloc[:, -3:].to_numpy() == pytest.approx(frame.iloc[:, -3:].to_numpy(), 1e-5)
    for shown in (str(table), table._repr_html_(), table.plot().axes[0].texts[0].get_text()):
        assert f"{frame.share[0]:.1%}" in shown
        assert f"{frame.lift[0]:.1f}" in shown
    assert f"{table.independent_bits:,.0f}" in str(table)
    assert figures(table)["independent_bits"] == table.independent_bits


def test_a_lift_beyond_any_float_shows_in_every_form():
    labels = [f"item {n}" for n in range(2001)]
    table = krimp.compress([labels] * 10 + [["other"]] * 90, candidates=[labels])
    assert table.to_frame().iloc[0][["expected", "lift"]].tolist() == [0, inf]
    assert patterns_export(table, Filters()).csv().endswith(",0.1,0,inf\n")
    assert "over 1,000" in str(table)
    assert "over 1,000" in table.plot().axes[0].texts[0].get_text()
    assert sheets(table)["Patterns"][1][-1] == "inf"


def test_filters_keep_what_they_name():
    table = krimp.compress([["Tea", "jam", "bun"]] * 9 + [["steak", "ale"]] * 6, min_support=2)

    def lengths(**filters):
        return [len(entry.items) for entry in ranked(table, Filters(**filters))]

    assert lengths(contains=["TEA"]) == [3, 2]
    assert lengths(contains=["tea", "al"]) == [2]
    assert (lengths(min_usage=6), lengths(min_usage=7)) == ([3, 2], [3])
    assert (lengths(min_length=3), lengths(min_length=4)) == ([3], [])
    assert (
        "There is no pattern containing 'gin'." in Report(table, Filters(contains=["gin"])).text()
    )


def test_match_tells_which_rows_contain_which_pattern(table):
    rows = pd.Series([list("abcde"), list("ab"), list("dez"), []], index=list("wxyz"))
    matches = table.match(rows)
    assert matches.columns.tolist() == list(map(spell, table.to_frame().pattern))
    assert matches.index.tolist() == list("wxyz")
    assert matches.to_numpy().tolist() == [[1, 1], [0, 0], [0, 1], [0, 0]]
    assert table.match(ROWS).sum().tolist() == table.to_frame().support.tolist()


def test_match_without_patterns_has_the_rows(empty):
    assert empty.match(ROWS).shape == (len(ROWS), 0)


def listed(*counted):
    rows = [list(items) for items, count in counted for _ in range(count)]
    return krimp.compress(rows + [["z"]] * 200, candidates=[list(items) for items, _ in counted])


def test_a_little_used_variant_is_folded_for_people_only():
    table = listed(("abcd", 60), ("abc", 12), ("efgh", 50), ("efg", 40), ("axy", 12))
    found = {
        "".join(sorted(main.items)): ["".join(sorted(variant.items)) for variant in variants]
        for main, variants, _ in families(table, ranked(table))
    }
    assert found == {"abcd": ["abc"], "efgh": [], "efg": [], "axy": []}
    for shown in (str(table), table._repr_html_()):
        assert "+ 1 variant, used 12 times" in shown
    assert re.search("~ [bc], [bc], a\n", Report(table).text())
    assert len(table.to_frame()) == 5


def test_items_of_every_row_make_no_variant():
    rows = [list("uvwxab")] * 90 + [list("uvwxcd")] * 20
    table = krimp.compress(rows, candidates=[rows[0], rows[-1]])
    assert [family.variants for family in families(table, ranked(table))] == [[], []]


def test_columns_that_repeat_each_other_are_named():
    rng = np.random.default_rng(0)
    port = rng.choice(list("SCQ"), 300)
    frame = pd.DataFrame({"port": port, "other": rng.permutation(port), "town": port + "town"})
    table = krimp.compress(frame)
    assert twin_columns(table) == [["port", "town"]]
    assert "'port' and 'town'" in summary(table)["Repeats"]


def test_a_long_question_and_its_answer_stay_whole():
    start = "When you think of all the long flights of the last five years, on which the "
    end = " was broken for most of the way, how did that make you feel about the airline?"
    answers = [f"I felt {'very ' * 40}{mood}" for mood in ("sad", "calm")]
    frame = pd.DataFrame({start + thing + end: answers * 30 for thing in ("seat", "screen")})
    table = krimp.compress(frame, min_support=2)
    picture = caption(table.patterns[0].items, names_of(table))
    for shown in (str(table).split("\n\n", 1)[1], Report(table, top=10).text(60), picture):
        words = " ".join(shown.split())
        assert start + "seat" + end in words
        assert any(f"= {answer}" in words for answer in answers)


def test_ticked_boxes_stand_together_behind_their_question():
    question = "Which of these desserts do you have at home? Please select all that you like."
    ticks = [True, True, False] * 20
    boxes = {f"{question}   - {dish}": np.where(ticks, dish, "") for dish in ("Flan", "Fudge")}
    table = krimp.compress(pd.DataFrame(boxes | {"age": ["old", "young"] * 30}), layout="table")
    assert re.search(f"    {re.escape(question)} = (Flan . Fudge|Fudge . Flan)\n", str(table))


def sheets(table):
    book = openpyxl.load_workbook(io.BytesIO(to_workbook(Report(table))))
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)
    return {sheet.title: list(sheet.values) for sheet in book}


def test_the_workbook_holds_the_frame(table):
    header, *rows = sheets(table)["Patterns"]
    frame = table.to_frame()
    assert header == ("rank", *frame.columns)
    assert np.array([row[2:] for row in rows]) == pytest.approx(frame.iloc[:, 1:].to_numpy())


def test_labels_stay_text_in_a_workbook():
    labels = [*FORMULAS, "007", "1e5", "1/2", "TRUE", "{=A1}", "mailto:x", "salt, coarse"]
    table = krimp.compress([labels] * 9 + [["z"]], candidates=[labels])
    assert sorted(item for _, item in sheets(table)["Items"][1:]) == sorted(labels)


def test_columns_that_only_share_their_counts_are_not_named():
    pairs = [("y", "y")] * 410 + [("y", "n"), ("n", "y")] * 127 + [("n", "n")] * 227
    table = krimp.compress(pd.DataFrame(pairs, columns=["man", "alone"]), min_support=20)
    assert max(pattern.support for pattern in table.patterns) == 410
    assert twin_columns(table) == []


@pytest.mark.parametrize("text", ["dinner? = Pumpkin", "dinner?=pumpkin", "gravy? = Yes", "- Pump"])
def test_an_item_is_found_as_the_listing_shows_it(text):
    pie, gravy = "Which pies are served at your dinner? - Pumpkin", "Do you have gravy?"
    table = krimp.compress(
        pd.DataFrame({pie: ["Pumpkin", None] * 50, gravy: ["Yes", "No"] * 50}), min_support=2
    )
    (entry,) = ranked(table, Filters(contains=[text]))
    assert set(entry.items) == {f"{pie}=Pumpkin", f"{gravy}=Yes"}
