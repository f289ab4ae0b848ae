from math import log2
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import krimp
from helpers.reference import Reference

VISITS = Path(__file__).parents[1] / "fixtures" / "visits.csv"
ROWS = [list("abc")] * 9 + [list("de")] * 6 + [list("ad"), list("b")]


@pytest.fixture(scope="module")
def table():
    return krimp.compress(ROWS, min_support=2)


def baskets(items, least):
    return st.lists(st.sets(st.sampled_from(items), min_size=least), min_size=1, max_size=12)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(baskets("abcdef", 1), baskets("abcdefxy", 0), st.booleans())
def test_covers_and_scores_follow_the_definition(rows, new_rows, prune):
    table = krimp.compress(rows * 3, min_support=1, prune=prune)
    reference = Reference(rows * 3)
    itemsets = [frozenset(e.items) for e in table.elements if len(e.items) > 1]
    usages, items = reference.usages(itemsets), set(reference.items)
    usage_total = usages.total() + len(itemsets) + len(items) + 1
    support_total = 3 * sum(map(len, rows)) + len(items) + 1

    for row, score in zip(new_rows, table.score(new_rows, cover=True).itertuples(), strict=True):
        [cover], unseen = reference.covers(itemsets, [row]), sorted(row - items)
        assert score.cover == table.cover(row)
        assert list(map(set, score.cover)) == cover + [{item} for item in unseen]
        assert score.unseen == len(unseen)
        naming = len(unseen) * log2(len(items) + 1)
        bits = sum(log2(usage_total / (usages[frozenset(e)] + 1)) for e in score.cover)
        standard = sum(log2(support_total / (reference.support({item}) + 1)) for item in row)
        assert score.bits == pytest.approx(bits + naming)
        assert score.standard_bits == pytest.approx(standard + naming)
        assert score.noise == (standard < bits - 1e-6)


def test_an_unseen_item_costs_more_than_any_known_one(table):
    *known, unseen = table.score([[item] for item in "abcde?"]).bits
    assert unseen > max(known) > 0


def test_rows_that_break_the_patterns_are_noise(table):
    assert table.score([list("abc"), list("ce"), []]).noise.tolist() == [False, True, False]


def test_a_table_without_patterns_finds_no_noise():
    assert not krimp.compress(ROWS, min_support="100%").score(ROWS).noise.any()


def test_a_row_scores_the_same_alone_as_among_others(table):
    rows = [list("abcx"), list("e"), list("ad")]
    assert table.score(rows).bits.tolist() == [table.score([row]).bits[0] for row in rows]


def test_a_single_row_that_holds_many_patterns():
    table = krimp.compress([[2 * n, 2 * n + 1] for n in range(30)] * 20, min_support=2)
    assert len(table.score([range(60)], cover=True).cover[0]) == 30


def test_scores_of_a_file_name_its_lines(table, tmp_path):
    (tmp_path / "new.dat").write_text("a b c\n\n\nd e\n")
    assert table.score(tmp_path / "new.dat").line.tolist() == [1, 4]


def test_scores_of_a_frame_keep_its_index_and_the_training_bins():
    frame = pd.read_csv(VISITS, index_col="id")
    table = krimp.compress(frame, min_support=2, bins=2)
    scores = table.score(frame.loc[[4, 2]], cover=True)
    assert scores.index.tolist() == [4, 2]
    assert scores.cover[4] == table.cover(frame.loc[4]) == table.cover(dict(frame.loc[4]))
    assert scores.cover[4] == [("drink=tea", "age=(27,inf)", "snack=cake")]


def test_cover_reads_items_as_the_reader_does():
    table = krimp.compress([[1, 2]] * 5 + [[3]], min_support=2)
    assert table.cover(item for item in (2.0, " 1", None, 1, 9)) == [("2", "1"), ("9",)]


@pytest.mark.parametrize("row", ["abc", 7, None])
def test_cover_refuses_what_is_no_row(table, row):
    with pytest.raises(krimp.KrimpError, match="a list of items"):
        table.cover(row)


def test_cover_reads_a_list_of_cells_as_score_does():
    table = krimp.compress(pd.DataFrame({"age": [30] * 9, "city": "Rome"}), min_support=2)
    [cover] = table.score([[30, "Rome"]], cover=True).cover
    assert table.cover([30, "Rome"]) == table.cover(["age=30", "city=Rome"]) == cover
    assert list(map(set, cover)) == [{"age=30", "city=Rome"}]


@pytest.mark.parametrize("ids", [[9, 9, 4], ["09", "09", "4"]])
def test_scores_of_pairs_join_back_on_the_transaction(ids, tmp_path):
    lines = pd.DataFrame({"item": list("aba"), "order": ids})
    lines.to_csv(tmp_path / "lines.csv", index=False)
    table = krimp.compress(lines, layout="pairs", min_support=1)
    for data in (lines, tmp_path / "lines.csv"):
        index = table.score(data).index
        assert (index.name, index.tolist()) == ("order", ids[1:])


def test_cover_takes_a_whole_transaction_for_a_model_of_pairs():
    table = krimp.compress([(1, "a"), (2, "b")], layout="pairs", min_support=1)
    assert sorted(table.cover(["a", "b"])) == [("a",), ("b",)]
