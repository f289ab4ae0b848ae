"""Telling the layouts apart, and asking where the rows leave it open."""

import random
from pathlib import Path

import pytest

from krimp.base.errors import KrimpError
from krimp.reading.source import read

SAMPLES = Path(__file__).parents[1] / "samples"
TABLE, BASKETS, NUMBERS, ONEHOT, PAIRS = (
    (SAMPLES / name).read_text("utf-8")
    for name in ("table.csv", "baskets.csv", "baskets.dat", "onehot.csv", "pairs.csv")
)
PADDED = "".join(line + "," * (4 - line.count(",")) + "\n" for line in BASKETS.splitlines())


@pytest.fixture
def read_text(tmp_path):
    def read_text(text, name="data.csv", **options):
        (tmp_path / name).write_text(text, "utf-8")
        return read(tmp_path / name, **options)

    return read_text


def body(text):
    return text.partition("\n")[2]


def random_table(header, *columns, separator=","):
    choose = random.Random(0).choice
    rows = [separator.join(choose(column) for column in columns) for _ in range(40)]
    return "\n".join([header, *rows]).lstrip()


def with_ids(text, name):
    header, *rows = text.splitlines()
    return "\n".join([f"{name},{header}", *(f"T{n},{row}" for n, row in enumerate(rows))])


@pytest.mark.parametrize(
    ("text", "layout", "first"),
    [
        ("caviar,truffles,,,\n" + PADDED, "baskets", "caviar truffles"),
        ("1,2,3\n", "baskets", "1 2 3"),
        ("a b c\nd e f\n", "baskets", "a b c"),
        ("1 2\n1 3\n2 3\n", "baskets", "1 2"),
        ("tea\nmilk\ntea\n", "baskets", "tea"),
        ("1,2,3\n2,3\n4\n", "baskets", "1 2 3"),
        ("caviar,truffles\n" + BASKETS, "baskets", "caviar truffles"),
        ("8,9\n1,2,3\n2\n1,3\n3,4,5,6\n", "baskets", "8 9"),
        ("1 4 7\n1 5 7\n2 4 8\n" * 5, "baskets", "1 4 7"),
        ("1 1 4 7\n1 1 5 7\n2 2 4 8\n" * 5, "baskets", "1 4 7"),
        ("colour,size\nred,big\n", "table", "colour=red size=big"),
        ("sex,smokes\n" + "f,no\nm,no\nf,yes\n" * 3, "table", "sex=f smokes=no"),
        ("a,b,c\n" + "y,y,n\nn,y,\nn,n,n\n" * 3, "table", "a=y b=y c=n"),
        ("x,y\n1,2\n2,3\n3,1\n", "table", "x=1 y=2"),
        ("x,y,note\n1,2,\n2,3,\n3,1,odd\n", "table", "x=1 y=2"),
        ("dent,a,b\n" + "dent,u,v\nno,w,x\n" * 3, "table", "dent=dent a=u b=v"),
        (",a,b\n0,u,v\n1,w,x\n2,u,x\n", "table", "a=u b=v"),
        ("a,b\n1,0\n0,1\n", "onehot", "a"),
        ("a,b,c\nTRUE,false,1.0\nFALSE,,0\n", "onehot", "a c"),
        ("a b c\n1 0 1\n0 0 1\n", "onehot", "a c"),
        ("10,20,30\n1,0,1\n0,0,1\n", "onehot", "10 30"),
        ("1 0 1\n0 0 1\n", "onehot", "0 2"),
        ("1.0e+00 0.0e+00 1.0e+00\n" * 2, "onehot", "0 2"),
        (with_ids(ONEHOT, "tid"), "onehot", "bread butter jam"),
        ("i1,i2,i3,i4,i5\n" + PADDED, "baskets", "bread butter jam"),
        ("Item 1,Item 2\n" + BASKETS, "baskets", "bread butter jam"),
        ("a,b\n1,NA\n" + "0,1\n" * 10, "onehot", "a"),
    ],
)
def test_plain_files_need_no_option(read_text, text, layout, first):
    database = read_text(text, "data.txt")
    assert (database.reading.layout, set(next(iter(database)))) == (layout, set(first.split()))


SPACED_TABLE = random_table("colour size", ["red", "blue"], ["big", "small"], separator=" ")
SPACED_CODES = random_table("", "012", "012", "012", "012", separator=" ")


@pytest.mark.parametrize(
    ("text", "message", "options", "rows"),
    [
        (body(TABLE), "(?s)line 1 .* looks like data.*--no-header", {"header": False}, 15),
        (random_table("", "ab", "cd", "ef"), "--no-header", {"header": False}, 40),
        ("a,b,c\nb,c,d\na,c,d\n", "--layout baskets", {"layout": "baskets"}, 3),
        ("2019,2020\n5,7\n6,8\n", "--header", {"header": True}, 2),
        (PAIRS, "--transaction .* --item", {"layout": "pairs"}, 12),
        (body(PAIRS), "--transaction .* --item", {"layout": "pairs"}, 12),
        ("1 5\n1 6\n2 5\n3 6\n3 7\n4 5\n", "--transaction .* --item", {"layout": "pairs"}, 4),
        ("a,b,c\n", "no rows below it", {"layout": "baskets"}, 1),
        (ONEHOT.replace("1", "#REF!", 1), "line 2 has '#REF!'", {"layout": "table"}, 12),
        (SPACED_CODES, "--layout table", {"layout": "table", "header": False}, 40),
        ("colour\n" + "red\nblue\n" * 5, "--header", {"header": True}, 10),
        ("whole milk\ntea\n", "--separator comma", {"separator": "comma"}, 2),
        ("a b c\n" * 30 + "a,b\n", "--separator space", {"separator": "space"}, 31),
        (TABLE + "Total,,35,1349,\n", "line 17 .* totals", {"layout": "table"}, 16),
        (TABLE.replace("\n", "\n,,count,EUR,\n", 1), "line 2 .* units", {"layout": "table"}, 16),
        ("id,a,b,c\n7,2,0,0\n8,0,1,0\n9,0,3,1\n", "--layout onehot", {"layout": "table"}, 3),
        ("Sales\n" + NUMBERS, "line 1 .*Sales.* title", {"layout": "baskets"}, 13),
        ("Sales\n\n" + BASKETS, "line 1 .*Sales.* title", {"layout": "baskets"}, 13),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unclear_file_names_the_option_that_settles_it(read_text, text, message, options, rows):
    with pytest.raises(KrimpError, match=message):
        read_text(text)
    assert len(read_text(text, **options)) == rows


@pytest.mark.parametrize("title", ["Sales\n", "Sales,,,,\n,,,,\n", "Sales\nMay\n\n"])
@pytest.mark.parametrize(
    ("text", "layout"), [(TABLE, None), (TABLE, "table"), (ONEHOT, None), (PAIRS, "pairs")]
)
def test_a_title_above_the_header_is_named(read_text, title, text, layout):
    with pytest.raises(KrimpError, match=r"line 1 \('Sales'\) looks like a title"):
        read_text(title + text, layout=layout)


def test_a_table_separated_by_spaces(read_text):
    with pytest.raises(KrimpError, match="--header"):
        read_text(SPACED_TABLE, "data.txt")
    assert "size=big" in read_text(SPACED_TABLE, "data.txt", header=True).labels
    with pytest.raises(KrimpError, match="--no-header"):
        read_text("5.1 3.5 setosa\n4.9 3.1 setosa\n" * 3, "data.txt")
    assert list(read_text('"a b" c\n', "data.txt")) == [("a b", "c")]


def test_asking_for_a_table_does_not_swallow_a_row_of_data(read_text):
    with pytest.raises(KrimpError, match="--no-header"):
        read_text(body(TABLE), layout="table")
    assert "0=ivy" in read_text(body(TABLE), layout="table", header=False).labels


def test_pairs_may_be_scattered_swapped_or_among_other_columns(read_text):
    expected = [{"a", "c"}, {"b"}]
    for text, options in [
        ("T9,a\nT2,b\nT9,c\nT9,a\n", {}),
        ("item,order\na,9\nb,2\nc,9\n", {}),
        ("order,item,price\n9,a,1\n2,b,1\n9,c,1\n", {"exclude": ["price"]}),
    ]:
        assert list(map(set, read_text(text, layout="pairs", **options))) == expected


def test_onehot_keeps_empty_rows_and_drops_unset_columns(read_text):
    database = read_text("a,b,c\n1,0,0\n0,0,0\n1,1,0\n")
    assert (list(database), database.labels) == ([("a",), (), ("a", "b")], ("a", "b"))


def test_onehot_on_request_takes_counts_and_words_but_nothing_else(read_text):
    assert list(read_text("a,b\n3,no\n0,Yes\n", layout="onehot")) == [("a",), ("b",)]
    with pytest.raises(KrimpError, match="line 3 has 'maybe' in the column 'b'"):
        read_text("a,b\n1,0\n1,maybe\n", layout="onehot")


def test_ids_before_baskets_are_left_out(read_text):
    text = body(with_ids("\n" + BASKETS * 2, ""))
    assert "left out: '0' (id)" in read_text(text).reading.describe()
    assert list(read_text(text)) == list(read_text(text, exclude=0)) == list(read_text(BASKETS * 2))


def order_lines(header, line):
    baskets = [row.split(",") for row in BASKETS.splitlines()] * 2
    lines = [line.format(id=5000 + n, item=item) for n, row in enumerate(baskets) for item in row]
    return "\n".join([header, *lines]).lstrip()


@pytest.mark.parametrize("name", ["order_id", "Nummer"])
def test_order_lines_are_recognised(read_text, name):
    text = order_lines(f"{name},product,qty", "{id},{item},2")
    with pytest.raises(KrimpError, match=f"--transaction {name} --item product"):
        read_text(text)


@pytest.mark.parametrize(
    ("header", "roles"),
    [("Artikel;Nummer", "transaction 'Nummer', item 'Artikel'"), ("", "transaction '1', item '0'")],
)
def test_adjacent_runs_show_a_transaction_in_the_second_column(read_text, header, roles):
    text = order_lines(header, "{item};{id}")
    with pytest.raises(KrimpError, match="--transaction"):
        read_text(text)
    database = read_text(text, layout="pairs")
    assert list(map(set, database)) == list(map(set, read_text(BASKETS * 2)))
    assert roles in database.reading.describe()


def test_pairs_sorted_by_item_are_not_turned_round(read_text):
    assert read_text("7,a\n8,a\n7,b\n9,b\n", layout="pairs").ids == ("7", "8", "9")
    text = "7,1\n8,1\n7,2\n9,2\n"
    with pytest.raises(KrimpError, match=r"(?s)--transaction 0 .* --transaction 1"):
        read_text(text, layout="pairs")
    assert read_text(text, transaction=0).ids == ("7", "8", "9")
    assert read_text(text, transaction=1).ids == ("1", "2")
    with pytest.raises(KrimpError, match="no column 'x' for --transaction"):
        read_text(text, transaction="x")


@pytest.mark.parametrize("wrong", ["f,No", "f,No,Rome,Italy"])
def test_many_broken_rows_do_not_turn_a_table_into_baskets(read_text, wrong):
    with pytest.raises(KrimpError, match=r"line 4 has . values, but the header has 3"):
        read_text("sex,smoker,city\n" + f"m,Yes,Rome\nf,No,Paris\n{wrong}\n" * 10)


@pytest.mark.parametrize(
    ("text", "message", "options"),
    [
        (PAIRS, "--transaction .* --item", {"layout": "pairs"}),
        (body(PAIRS), "--transaction .* --item", {"layout": "pairs"}),
        (TABLE, "the model is of baskets", None),
    ],
    ids=["pairs", "bare pairs", "table"],
)
def test_a_model_of_baskets_does_not_take_columns_for_baskets(read_text, text, message, options):
    trained = read_text(BASKETS)
    with pytest.raises(KrimpError, match=message):
        read_text(text, like=trained.reading)
    if options:
        database = read_text(text, like=trained.reading, **options)
        assert list(map(set, database)) == list(map(set, trained))


@pytest.mark.parametrize(
    ("text", "options"),
    [(TABLE, {}), (TABLE, {"header": True}), (ONEHOT, {}), (PAIRS, {"layout": "pairs"})],
    ids=["table", "header", "onehot", "pairs"],
)
def test_a_second_header_is_named(read_text, text, options):
    with pytest.raises(KrimpError, match=f"line {len(text.splitlines()) + 1} repeats the header"):
        read_text(text * 2, **options)


def test_a_repeated_column_name_is_numbered_as_pandas_does(read_text):
    assert read_text(TABLE.replace("light", "plant", 1)).reading.columns[:2] == ("plant", "plant.1")
