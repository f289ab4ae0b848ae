"""Files of every layout, as programs write them and as people save them."""

import gzip
import io
import subprocess
import sys
from pathlib import Path

import pytest

from krimp.base.errors import KrimpError
from krimp.reading import limits
from krimp.reading.source import read
from krimp.reading.sources import digits

SAMPLES = Path(__file__).parents[1] / "samples"
BASKETS = [set(row.split(",")) for row in (SAMPLES / "baskets.csv").read_text("utf-8").splitlines()]


def sets(database):
    return [set(row) for row in database]


def sample(name):
    return (SAMPLES / name).read_text("utf-8")


@pytest.fixture
def save(tmp_path):
    def save(content, name="data.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("name", "layout"),
    [("baskets.csv", None), ("baskets.spmf", None), ("onehot.csv", None), ("pairs.csv", "pairs")],
)
def test_every_layout_gives_the_same_rows(name, layout):
    database = read(SAMPLES / name, layout=layout)
    assert sets(database) == BASKETS
    assert set(database.labels) == set().union(*BASKETS)


def test_db_file_is_mapped_back_to_its_original_items():
    database = read(SAMPLES / "baskets.db")
    assert sets(database) == sets(read(SAMPLES / "baskets.dat"))
    assert database.reading.numbering == ("1", "2", "3", "8", "7", "5", "6", "4")


def test_db_file_without_translation_keeps_its_numbers(save):
    assert sets(read(save("fic-1.6\nmi: nR=2\n2: 0 3\n1: 1\n"))) == [{"0", "3"}, {"1"}]


HABITS = {
    "gzip": lambda text: gzip.compress(text.encode()),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "decomposed accents": lambda text: text.replace("è", "e\u0300"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "padding": lambda text: text.replace(",", " , ").replace("\n", " \n"),
    "semicolons": lambda text: text.replace(",", ";"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "dos end mark": lambda text: text + "\x1a",
}
CSV_HABITS = {
    "trailing separators": lambda text: text.replace("\n", ",,\n"),
    "rows of separators": lambda text: text + ",,,\n,,,\n",
    "quotes": lambda text: '"' + text.replace(",", '" , "').replace("\n", '"\n"')[:-1],
    "sep line": lambda text: "sep=;\n" + text.replace(",", ";"),
}


@pytest.mark.parametrize("habit", HABITS | CSV_HABITS)
@pytest.mark.parametrize("name", ["baskets.csv", "table.csv", "onehot.csv", "pairs.csv"])
def test_saving_habits_do_not_change_a_csv_file(save, name, habit):
    layout = "pairs" if name == "pairs.csv" else None
    changed = save((HABITS | CSV_HABITS)[habit](sample(name)))
    assert sets(read(changed, layout=layout)) == sets(read(SAMPLES / name, layout=layout))


@pytest.mark.parametrize("habit", [habit for habit in HABITS if habit != "decimal commas"])
@pytest.mark.parametrize("name", ["baskets.dat", "baskets.spmf", "baskets.db"])
def test_saving_habits_do_not_change_a_spaced_file(save, name, habit):
    assert sets(read(save(HABITS[habit](sample(name)), name))) == sets(read(SAMPLES / name))


@pytest.mark.parametrize("longest_first", [False, True])
def test_baskets_padded_by_a_spreadsheet(save, longest_first):
    rows = sorted(BASKETS, key=len, reverse=longest_first)
    text = "".join(",".join(sorted(row)) + "," * (5 - len(row)) + "\n" for row in rows)
    assert sets(read(save(text))) == rows


def test_numbers_stay_as_typed_and_count_once_in_a_row(save):
    path = save("7\t007  7 0\n12345678 00\n", "data.dat")
    assert sets(read(path)) == [{"7", "007", "0"}, {"12345678", "00"}]
    assert read(path).supports.tolist() == [1] * 5


def test_long_numbers_and_a_late_word(save, monkeypatch):
    monkeypatch.setattr(digits, "PIECE_BYTES", 16)
    for last in ("4006381333931", "tea", "3"):
        database = read(save("1 2 3\n2\n" * 200 + f"1 {last}", "data.dat"))
        assert sets(database) == [{"1", "2", "3"}, {"2"}] * 200 + [{"1", last}]
        assert database.lines[-1] == 401


def test_lines_count_blank_lines_headers_and_quoted_line_breaks(save):
    assert read(save("\n1 2\n\n3\n", "data.dat")).lines.tolist() == [2, 4]
    assert read(save('note,size\n"a\nb",1\n\nc,2\n')).lines.tolist() == [2, 5]
    assert read(SAMPLES / "pairs.csv", layout="pairs").lines[:3].tolist() == [2, 5, 7]


def test_hashtags_are_items_but_spmf_comments_are_not(save):
    assert sets(read(save("#a #b\n#b\n", "tags.txt"))) == [{"#a", "#b"}, {"#b"}]
    assert sets(read(save("# made up\n1 2\n% more\n2\n", "data.txt"))) == [{"1", "2"}, {"2"}]


def test_standard_input(monkeypatch):
    packed = gzip.compress(sample("baskets.csv").encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(packed)))
    assert sets(read("-")) == BASKETS


def test_explicit_separator_and_encoding(save):
    path = save("chleb:masło, 82%\nmasło, 82%\n".encode("cp1250"))
    database = read(path, separator=":", encoding="cp1250")
    assert sets(database) == [{"chleb", "masło, 82%"}, {"masło, 82%"}]
    assert sets(read(path, like=database.reading, separator=":")) == sets(database)


def test_the_summary_says_how_the_file_was_read(save):
    text = sample("table.csv").replace(",", ";").replace(".", ",").replace("ivy", "é")
    assert read(save(text.encode("cp1252")), exclude="sold").reading.describe() == (
        "table of 4 columns with a header, semicolon-separated, decimal commas, cp1252; "
        "binned: 'price'; left out: 'sold' (excluded)"
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        (",,\n", "empty"),
        (bytes(range(256)), "not a text file"),
        (b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00", "cut off or damaged"),
        (gzip.compress(b"1 2 3\n" * 99, mtime=0)[:-9], "cut off"),
        ("a,b\n" * 99 + "c\0", "line 100 has a NUL"),
        ('a,b\nc,"d\ne,f\n', "line 2 is not valid CSV"),
        (sample("table.csv")[:-12], "line 16 has 3 values, but the header has 5"),
        (sample("table.csv").replace("13.75", "13,75"), "line 3 has 6 values"),
        (sample("baskets.db")[:-13], "promises 12 rows but it has 11"),
        (sample("baskets.db")[:-3], "line 16 is not a length"),
        (sample("baskets.db").replace("1: 4", "1: 9"), "no item for the numbers '9'"),
        (sample("baskets.db").replace("b?=0", "b?=1"), "weighted rows"),
        (sample("baskets.isc"), "itemsets, not data"),
        ("@relation x\n@attribute a {t}\n@data\nu\n", "ARFF file cannot be read.*line 4"),
        ('[["a", "b"],\n ["b"', "line 2 is not valid in a JSON list"),
        ('{"a": 1}\n{"a": \n', "line 2 is not valid in a JSON list"),
        ('{"T1": ["a"], "T2": ["b"]}', "one object"),
        ("<!DOCTYPE html>\n<p>Not found", "HTML"),
        ("3 -1 4 5 -1 -2\n4 -1 -2\n", "sequences"),
        ("@ITEM=3=x\n3 -1 4 5 -1 -2\n", "sequences"),
        ("3:5:5\n3 4:9:4 5\n4:1:1\n", "utilities"),
        ("fic-1.3\n2 3 2 4.5 0\n0 1\n0\n", "version 1.5"),
        (b"ficfis-1.3\n\0\0\1\0", r"binary \.bisc"),
        (b"PAR1\0\0\0", "Parquet file is cut off"),
        (b"\xd0\xcf\x11\xe0\0", "not a spreadsheet"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_get_a_message_with_their_name(save, content, message):
    with pytest.raises(KrimpError, match=rf"data\.csv: .*{message}"):
        read(save(content))


@pytest.mark.parametrize("name", ["absent.csv", ".", "a\0b"])
def test_paths_that_cannot_be_read(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(KrimpError, match=r"cannot be read|not a file name"):
        read(name)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layout": "wide"}, "layout must be"),
        ({"header": "yes"}, "header must be"),
        ({"bins": 1}, "bins must be"),
        ({"bins": 2.5}, "bins must be"),
        ({"separator": "::"}, "separator must be"),
        ({"encoding": "klingon"}, "not a known text encoding"),
        ({"encoding": "ascii"}, "line 1 is not ascii"),
        ({"exclude": ["cheese"]}, "no column 'cheese'"),
        ({"layout": "pairs"}, "name the transaction and the item"),
        ({"skip_line": 0}, "skip_line must be"),
        ({"skip_line": 99}, "no line 99"),
        ({"sheet": "May"}, "only a spreadsheet"),
        ({"layout": "table", "item": "tea"}, "only pairs"),
        ({"like": "model.json"}, "like must be"),
    ],
)
def test_impossible_options(options, message):
    with pytest.raises(KrimpError, match=message):
        read(SAMPLES / "onehot.csv", **options)


def test_limits(save, monkeypatch):
    too_long = " ".join(map(str, range(limits.LIMITS["items in a row"] + 1)))
    with pytest.raises(KrimpError, match="line 2 has more than 100,000 items in a row"):
        read(save(f"1 2\n{too_long}\n"))
    for limit in ("different items", "different values", "rows", "cells", "bytes"):
        with monkeypatch.context() as patch:
            patch.setitem(limits.LIMITS, limit, 7)
            for name in ("baskets.dat", "baskets.csv", "table.csv"):
                with pytest.raises(KrimpError, match=f"more than 7 {limit}"):
                    read(SAMPLES / name)
    monkeypatch.setitem(limits.LIMITS, "bytes", 1000)
    with pytest.raises(KrimpError, match="more than 1,000 bytes"):
        read(save(gzip.compress(b"1 2\n" * 1000)))


def test_a_file_of_item_numbers_needs_no_library_but_numpy():
    script = (
        "import sys; from krimp.reading.source import read; read(sys.argv[1]);"
        "print({'chardet', 'pandas', 'scipy', 'pyarrow'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, SAMPLES / "baskets.dat"]
    assert subprocess.check_output(command, text=True).strip() == "set()"
