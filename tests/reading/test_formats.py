"""What is particular to encodings, spreadsheets, Parquet, ARFF, JSON and polars."""

import decimal
import gzip
import random
import uuid
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pyarrow import parquet

from krimp.base.errors import KrimpError
from krimp.reading import limits
from krimp.reading.source import read

RUSSIAN = "картофель капуста морковь сметана яйца рыба"
POLISH = "śledź mąka żółtko gęś ćwikła źdźbło"
JAPANESE = "牛乳 たまご りんご お茶 豆腐 みそ"


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        *((encoding, RUSSIAN) for encoding in ("koi8-r", "cp866", "cp1251")),
        *((encoding, POLISH) for encoding in ("iso8859-2", "cp1250")),
        *((encoding, JAPANESE) for encoding in ("euc-jp", "cp932")),
        ("gbk", "面包 牛奶 鸡蛋 苹果 大米 茶叶"),
        ("euc-kr", "우유 계란 사과 김치 두부 라면"),
        ("cp1252", "Käse crème jalapeño don\u2019t €5 tea"),
        ("cp1252", "Größe tea jam figs oil rice"),
    ],
)
def test_an_encoding_is_found(write, encoding, words):
    rows = [random.Random(n).sample(words.split(), 1 + n % 4) for n in range(30)]
    assert set(read(write(map(",".join, rows), encoding=encoding)).labels) == set(words.split())


def test_padding_is_stripped_outside_quotes_only(write):
    path = write(["said,n", '"a ""b"" , c" ,1', '"d', '""e"" , f" ,2'])
    assert read(path).labels[:2] == ('said=a "b" , c', 'said=d\n"e" , f')


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    for row in (["post", "sum", "area"], [501, 0.1 + 0.2, "north"], [10115, 0.3], [7, "#DIV/0!"]):
        book.active.append(row)
    return book


def test_a_sheet_is_read_as_it_shows(book, tmp_path):
    for cell, form in (("A2", "00000"), ("A3", "00000"), ("A4", "000\\-00")):
        book.active[cell].number_format = form
    book.active.merge_cells("C2:C3")
    for state in ("hidden", "veryHidden"):
        book.create_sheet(state).append(["a", 1])
        book[state].sheet_state = state
    book.save(tmp_path / "a.xlsx")
    assert list(read(tmp_path / "a.xlsx")) == [
        ("post=00501", "sum=0.3", "area=north"),
        ("post=10115", "sum=0.3", "area=north"),
        ("post=000-07", "sum=#DIV/0!"),
    ]
    assert read(tmp_path / "a.xlsx", sheet="hidden")[0] == ("a", "1")


@pytest.mark.parametrize("cell", ["C3", "D2", "A5"])
def test_a_formula_without_a_value_is_named(book, tmp_path, cell):
    book.active[cell] = "=A2*2"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(KrimpError, match=f"formula in {cell} has no stored value"):
        read(tmp_path / "a.xlsx")


KEY = uuid.UUID(int=7)
TYPES = {
    str(KEY): lambda: pa.array([KEY.bytes], pa.uuid()),
    '{"a": 1}': lambda: pa.array(['{"a": 1}'], pa.json_()),
    "1.5": lambda: pa.array([decimal.Decimal("1.50")], pa.decimal32(5, 2)),
    "2030-02": lambda: pa.array(pd.Series([pd.Period("2030-02")])),
    "12000-01-01": lambda: pa.array(np.array(["12000-01-01"], "datetime64[D]")),
}


@pytest.mark.parametrize("value", TYPES)
def test_the_rarer_types_of_arrow(value, tmp_path):
    table = pa.table({"x": TYPES[value]()})
    parquet.write_table(table, tmp_path / "a.parquet")
    assert read(table).labels == read(tmp_path / "a.parquet").labels == (f"x={value}",)


def test_the_types_that_only_polars_has():
    columns = [pl.Series("a", [KEY], pl.Object), pl.Series("b", [2**70], pl.Int128)]
    assert read(pl.DataFrame(columns)).labels == (f"a={KEY}", f"b={2**70}")


def test_parquet_in_parts_or_with_a_named_index_is_read_as_its_frame(tmp_path):
    frame = pd.DataFrame({"who": list("pqpq"), "bird": ["owl", "jay"] * 2, "soil": list("ddww")})
    frame.to_parquet(tmp_path / "parts", partition_cols=["soil"])
    frame.set_index("who").to_parquet(tmp_path / "a.parquet")
    assert list(read(tmp_path / "parts")) == list(read(frame))
    assert list(read(tmp_path / "a.parquet")) == list(read(frame.set_index("who")))
    assert "who=p" in read(tmp_path / "a.parquet", like=read(frame).reading).labels
    (tmp_path / "empty").mkdir()
    with pytest.raises(KrimpError, match="only Parquet files"):
        read(tmp_path / "empty")


ARFF = [
    "  @RELATION r",
    " @attribute 'wing span' REAL",
    "\t@attribute \"is it\" {a, 'b, c'}",
    "@data",
]


def test_arff_with_tabs_quotes_and_remarks(write):
    path = write([*ARFF, "1.50\t'b, c' % why", "% none", "?, a", "{0 2}"])
    assert list(map(set, read(path))) == [
        {"wing span=1.5", "is it=b, c"},
        {"is it=a"},
        {"wing span=2", "is it=a"},
    ]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("1,a,{3}", "weight"),
        ("{0 1}, {3}", "weight"),
        ("1,'5%s'", "'5%s'"),
        ("x,a", "'x'"),
        ("1", "1 value"),
        ("{7 1}", "pairs"),
    ],
)
def test_a_bad_line_of_arff_is_named(write, line, problem):
    with pytest.raises(KrimpError, match=f"line 6 .*{problem}"):
        read(write([*ARFF, "1,a", line]))


def test_json_lines_may_begin_with_empty_objects(write):
    assert list(read(write(["{ }", "{}", '{"k": "v"}'], "a.jsonl"))) == [(), (), ("k=v",)]


@pytest.mark.parametrize("form", ["[]\n{}", '["a"]\n{}', "[[],\n{}]"])
def test_too_many_empty_lists_are_refused_before_they_are_parsed(tmp_path, monkeypatch, form):
    for limit in ("rows", "lists and objects of JSON"):
        monkeypatch.setitem(limits.LIMITS, limit, 100_000)
    for parser in ("formats._loaded", "delimited.cells_of_lines"):
        monkeypatch.setattr(f"krimp.reading.sources.{parser}", None)
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(form.format("[]\n" * 300_000).encode()))
    with pytest.raises(KrimpError, match="more than 100,000"):
        read(tmp_path / "a.jsonl.gz")


@pytest.mark.parametrize("method", [zipfile.ZIP_LZMA, zipfile.ZIP_BZIP2, zipfile.ZIP_DEFLATED])
def test_a_damaged_zip_gets_a_message(tmp_path, method):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w", method) as archive:
        archive.writestr("a.csv", "".join(f"{n} {n * n}\n" for n in range(999)))
    content = path.read_bytes()
    path.write_bytes(content[:60] + bytes(range(200, 240)) + content[100:])
    with pytest.raises(KrimpError, match=r"damaged|cannot be read"):
        read(path)


def test_header_is_a_truth_value_and_not_a_line_number(write):
    path = write(["tree,kg", "elm,1", "oak,2"])
    assert len(read(path, header=np.False_)) == 3
    with pytest.raises(KrimpError, match="header must be True, False or None, not 0"):
        read(path, header=0)


def test_an_empty_database_gets_a_message():
    database = read([["a", "b"], []])
    for rows, message in ((database[:0], "no rows"), ([[], []], "no items")):
        with pytest.raises(KrimpError, match=message):
            read(rows)


def test_an_opendocument_sheet(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = (map(cell.format, row) for row in (["tree", "soil"], ["elm", "dry"]))
    table = "".join(f"<table:table-row>{''.join(row)}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path := tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="a">{table}</table:table>')
    assert list(read(path)) == [("tree=elm", "soil=dry")]


def test_a_formula_whose_stored_value_is_the_empty_text_is_a_blank(book, tmp_path):
    book.active["C3"] = '=""'
    book.save(tmp_path / "a.xlsx")
    with (
        zipfile.ZipFile(tmp_path / "a.xlsx") as old,
        zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'r="C3"', b'r="C3" t="str"'))
    assert read(tmp_path / "b.xlsx")[1] == ("post=10115", "sum=0.3")
