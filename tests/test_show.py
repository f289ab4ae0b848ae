import csv
import io
import json
import re
from dataclasses import replace
from html.parser import HTMLParser
from math import log2

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import krimp
from krimp.reading.options import Reading
from krimp.show.csvfile import patterns_csv
from krimp.show.ct import to_ct
from krimp.show.plot import to_image
from krimp.show.spelling import spell, spell_label
from krimp.show.text import report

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
    standard_data = sum(table.standard_length(row) for row in ROWS)
    assert frame.saves.sum() == pytest.approx(standard_data - table.total_bits)
    assert (frame.usage * frame.bits).sum() == pytest.approx(table.data_bits)
    assert frame.length.tolist() == [3, 2, 1, 1, 1]


def test_a_table_without_patterns_shows_in_every_form(empty):
    assert "Try a lower one" in str(empty)
    assert "Try a lower one" in empty._repr_html_()
    assert empty.to_frame().shape == (0, 6)
    assert patterns_csv(empty) == "pattern,length,usage,support,bits,saves\n"
    assert to_image(empty.plot(), "png").startswith(b"\x89PNG")


def test_a_table_of_no_bits_shows():
    assert "0 bits" in repr(krimp.compress([["a"]], min_support=1))


def test_an_unfinished_table_says_so_in_every_form(table):
    stopped = replace(table, finished=False)
    for shown in (repr, str, lambda t: t._repr_html_(), lambda t: t.plot().get_suptitle()):
        assert "unfinished" in shown(stopped).lower()
        assert "unfinished" not in shown(table).lower()


def test_text_says_what_it_leaves_out(table):
    assert report(table, top=1).endswith("c, b, a\n... and 1 more")
    assert "more" not in report(table, top=2)


def test_text_wraps_between_items():
    labels = [f"item number {n}" for n in range(12)]
    text = report(krimp.compress([labels] * 9, candidates=[labels]), width=70)
    listing = text.split("\n\n")[1]
    assert max(map(len, listing.splitlines())) <= 70
    assert sorted(re.findall(r"item number \d+", listing)) == sorted(labels)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text('a, "{}=\\\n\x1bé') | st.text(), min_size=1))
def test_a_spelled_itemset_is_printable_and_reads_back(labels):
    text = spell(labels)
    parts = re.findall(r'("(?:\\.|[^"\\])*"|.+?), ', f"{text}, ")
    assert text.isprintable()
    assert [json.loads(part) if part.startswith('"') else part for part in parts] == labels


def test_labels_stay_text_on_a_terminal(hostile):
    text = report(hostile, top=None)
    assert text.replace("\n", "").isprintable()
    assert len(text.splitlines()) == 7 + hostile.itemsets
    assert all(label in text for label in FORMULAS + MARKUP if "\\" not in label)


def test_labels_stay_text_in_csv(hostile):
    text = patterns_csv(hostile, singletons=True)
    cells = [row["pattern"] for row in csv.DictReader(io.StringIO(text))]
    assert len(cells) == hostile.itemsets + hostile.singletons
    assert all(cell.isprintable() and cell[0] not in "=+-@" for cell in cells)
    assert '"=1+1"' in cells


def test_labels_stay_text_in_html(hostile):
    tags, texts = set(), []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.handle_data = texts.append
    parser.feed(hostile._repr_html_())
    assert tags == {"div", "table", "thead", "tbody", "tr", "th", "td", "span"}
    assert all(spell_label(label) in "".join(texts) for label in hostile.supports)
    assert max(text.count("$") for text in texts) == 1


def test_labels_stay_text_in_a_plot(hostile):
    figure = hostile.plot()
    names = figure.axes[0].get_yticklabels()
    assert any("$x$" in name.get_text() for name in names)
    assert not any(name.get_parse_math() for name in names)
    assert b"<svg" in to_image(figure, "svg")


def test_the_plot_shows_the_frame(table):
    saving, rows = table.plot().axes
    frame = table.to_frame()
    assert [bar.get_width() for bar in saving.patches] == frame.saves.tolist()
    assert [bar.get_width() for bar in rows.patches] == [*frame.support, *frame.usage]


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
