"""Candidate itemsets from miners' files and from Python."""

from pathlib import Path

import pytest

from krimp.base.errors import KrimpError
from krimp.reading.candidates import read_candidates
from krimp.reading.source import read

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture
def candidates(tmp_path):
    def candidates(text, data):
        (tmp_path / "sets.txt").write_text(text, "utf-8")
        return [set(row) for row in read_candidates(tmp_path / "sets.txt", read(data))]

    return candidates


def test_isc_numbers_map_back_through_the_db_file():
    found = read_candidates(SAMPLES / "baskets.isc", read(SAMPLES / "baskets.db"))
    assert list(found) == [("1",), ("1", "2"), ("3", "8")]


def test_isc_file_needs_its_db_file():
    with pytest.raises(KrimpError, match=r"baskets\.isc: .* must be that \.db file"):
        read_candidates(SAMPLES / "baskets.isc", read(SAMPLES / "baskets.dat"))


@pytest.mark.parametrize("support", ["", " (5)", "  (41.7)", " (5, 41.7%)", " #SUP: 5", "\t(5) "])
def test_supports_after_an_itemset_are_not_items(candidates, support):
    text = f"{support}\n1 2{support}\n3 8{support}\n"
    assert candidates(text, SAMPLES / "baskets.dat") == [{"1", "2"}, {"3", "8"}]


@pytest.mark.parametrize("text", ["1 2\n1 3\n1 5\n2 3\n2 5\n3 5\n", "1,2\n1,3\n1,5\n2,3\n2,5\n3,5"])
def test_itemsets_of_equal_length_are_not_taken_for_a_table(candidates, text):
    assert candidates(text, SAMPLES / "baskets.dat")[::5] == [{"1", "2"}, {"3", "5"}]


def test_labels_keep_their_spaces_commas_and_brackets(candidates):
    data = [["whole milk", "eggs (12)", "tea"]]
    assert candidates("whole milk\n", data) == [{"whole milk"}]
    assert candidates("tea,eggs (12)\ntea,eggs (12) (3)\n", data) == [{"tea", "eggs (12)"}] * 2
    assert candidates("x=(1,2] y=a (7)\n", [["x=(1,2]", "y=a"]]) == [{"x=(1,2]", "y=a"}]


def test_spaced_itemsets_when_only_other_labels_have_spaces(candidates):
    assert candidates("bread butter (5)\n", SAMPLES / "baskets.csv") == [{"bread", "butter"}]


def test_itemsets_from_python():
    database = read([[0, 1, 2]])
    assert list(read_candidates((s for s in [{1, 0}, (2, 9)]), database)) == [
        ("0", "1"),
        ("2", "9"),
    ]
    assert list(read_candidates({frozenset({1, 2}): 7}, database)) == [("1", "2")]
    assert list(read_candidates([], database)) == []
    assert read_candidates(database, database) is database


def test_candidates_that_cannot_be_meant(candidates):
    with pytest.raises(KrimpError, match="none of the candidates' items"):
        candidates("1 2\n", SAMPLES / "baskets.csv")
    with pytest.raises(KrimpError, match="no itemsets"):
        candidates("\n", SAMPLES / "baskets.csv")
    with pytest.raises(KrimpError, match="must be a path or an iterable"):
        read_candidates(5, read([[1]]))


@pytest.mark.parametrize("text", ["red pen ink #SUP: 2\n# so far\n", "1 2 #SUP: 2\n"])
def test_spmf_output_by_name_or_by_number(candidates, tmp_path, text):
    (tmp_path / "data").write_text("@ITEM=1=red pen\n@ITEM=2=ink\n1 2\n# more\n1 2\n")
    assert candidates(text, tmp_path / "data") == [{"red pen", "ink"}]


def test_old_isc_files_are_refused_by_name(candidates):
    with pytest.raises(KrimpError, match=r"version 1\.3"):
        candidates("ficfis-1.2\n3 1 2\n", SAMPLES / "baskets.db")
