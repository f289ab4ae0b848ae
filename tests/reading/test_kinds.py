"""Each kind of file that people publish, in many spellings, and the advice where it is unclear."""

import json
import random
import shlex

import numpy as np
import pandas as pd
import pytest

from krimp.base.errors import KrimpError
from krimp.cli import main
from krimp.reading.request import Question
from krimp.reading.source import read, read_sheet

GOODS = ["ink", "glue", "red pen", "tape", "clips", "chalk", "ruler", "a4 pad"]
_random = random.Random(1)
BASKETS = [_random.sample(GOODS, _random.choice([1, 2, 2, 3, 4])) for _ in range(30)]
SETS = list(map(set, BASKETS))
WORDS = [[_random.choice(c) for c in (["elm", "oak"], ["dry", "wet"], ["n", "s"])] for _ in SETS]
TREES = [{f"tree={a}", f"soil={b}", f"side={c}"} for a, b, c in WORDS]
TABLE = ["tree,soil,side", *map(",".join, WORDS)]


def sets(database):
    return list(map(set, database))


def lines(line, header=None):
    return [header] * (header is not None) + [line(n, row) for n, row in enumerate(BASKETS)]


def padded(row, filler=""):
    return ",".join([*row, *[filler] * (4 - len(row))])


def marked(row, yes, no):
    return ",".join(yes if good in row else no for good in GOODS)


def order_lines(header, line):
    return [header, *(line(n, item) for n, row in enumerate(BASKETS) for item in row)]


@pytest.fixture
def save(tmp_path):
    def save(rows, name="data.csv", encoding="utf-8"):
        (tmp_path / name).write_text("\n".join(rows) + "\n", encoding)
        return tmp_path / name

    return save


def offers(data, **options):
    with pytest.raises(Question) as caught:
        read(data, **options)
    return caught.value.offers


HEAD = ",".join(GOODS)
READ = {
    "quoted lists": lines(lambda n, row: f'"{",".join(row)}"'),
    "quoted lists below a name": lines(lambda n, row: f'"{", ".join(row)}"', "bought"),
    "printed lists": lines(lambda n, row: str(row)),
    "printed tuples": lines(lambda n, row: f'"{tuple(row)}"', "bought"),
    "printed frozensets": lines(lambda n, row: f'{n},"{frozenset(row)}"', ",itemsets"),
    "printed arrays": lines(lambda n, row: f"{n},{np.array(row)}", "nr,bought"),
    "R's braces": lines(lambda n, row: f'"{n}","{{{",".join(row)}}}"', '"","items"'),
    "bare braces": lines(lambda n, row: f"{{{', '.join(row)}}}"),
    "an id and a bare list": lines(lambda n, row: f"{n + 7},{row}", "order,bought"),
    "JSON in a cell": lines(
        lambda n, r: '{},"{}"'.format(n, json.dumps(r).replace('"', '""')), "id,a"
    ),
    "semicolons in a cell": lines(lambda n, row: f"B{n},{';'.join(row)}", "sale,bought"),
    "bars in a cell": lines(lambda n, row: f"{'|'.join(row)},{n}", "bought,id"),
    "an id, a semicolon, a list": lines(lambda n, row: f"{n};{','.join(row)}"),
    "an id, a tab, a list": lines(lambda n, row: f"K{3 * n}\t{', '.join(row)}", "TID\tItems"),
    "a time and a list": lines(lambda n, row: f'2030-05-01 10:{n:02},"{",".join(row)}"', "at,what"),
    "an id, a colon, a list": lines(lambda n, row: f"T{n}: {', '.join(row)}"),
    "flags between colons": lines(
        lambda n, r: marked(r, "1", "0").replace(",", ":"), ":".join(GOODS)
    ),
    "JSON lines": lines(lambda n, row: json.dumps(row)),
    "JSON records": lines(lambda n, row: json.dumps({"id": n, "cart": row})),
    "a JSON list": [json.dumps(BASKETS, indent=1)],
    "ids before baskets": lines(lambda n, row: f"S-{n},{','.join(row)}"),
    "numbers before baskets": lines(lambda n, row: f"{n + 1},{','.join(row)}"),
    "dates before baskets": lines(lambda n, row: f"1/{n // 9 + 1}/2030,{','.join(row)}"),
    "counts before baskets": lines(lambda n, row: f"{len(row)},{','.join(row)}"),
    "an id and a count": lines(lambda n, r: f"{n},{len(r)},{padded(r)}", "no.,size,p1,p2,p3,p4"),
    "a heading": lines(lambda n, row: ",".join(row), "Items"),
    "names above ids": lines(lambda n, row: f"{n},{','.join(row)}", "Nr,Waren"),
    "padded with None": lines(lambda n, row: padded(row, "None")),
    "an id after slots": lines(lambda n, row: f"{padded(row)},{n}", "p1,p2,p3,p4,id"),
    "ticks": lines(lambda n, row: marked(row, "✓", ""), HEAD),
    "a padded heading": lines(lambda n, row: padded(row), "Transaction,,,"),
    "padded with NA": lines(lambda n, row: padded(row, "NA")),
    "padded with null": lines(lambda n, row: padded(row, "null"), "Item 1,Item 2,Item 3,Item 4"),
    "numbered by pandas": lines(lambda n, row: f"{n},{padded(row)}", ",0,1,2,3"),
    "numbered columns": lines(lambda n, row: padded(row), "0,1,2,3"),
    "t and ?": lines(lambda n, row: marked(row, "t", "?"), HEAD),
    "x and nothing": lines(lambda n, row: marked(row, "X", ""), HEAD),
    "1 and NaN": lines(lambda n, row: marked(row, "1.0", "NaN"), HEAD),
    "names and flags": lines(
        lambda n, r: f"{'ab' * n}c,{marked(r, 'TRUE', 'FALSE')}", f"who,{HEAD}"
    ),
    "R's row names": lines(lambda n, row: f"r{n},{marked(row, '1', '0')}", HEAD),
    "flags and remarks": lines(
        lambda n, r: f"{marked(r, '1', '0')},seen {n} times", f"{HEAD},note"
    ),
    "ARFF": [
        "% shop\n@RELATION shop",
        *(f"@ATTRIBUTE\t'{good}'{{0,1}} % flag" for good in GOODS),
        *lines(lambda n, row: marked(row, "1", "?"), "@DATA"),
    ],
    "sparse ARFF": [
        "@relation 'shop'% sparse",
        *(f"@attribute '{good}' integer [0,1]" for good in GOODS),
        *lines(lambda n, row: "{" + ",".join(f"{GOODS.index(g)} 1" for g in row) + "}", "@data"),
    ],
}
ASKED = {
    "a title": lines(lambda n, row: ",".join(row), "Stationery"),
    "a pivot table with returns": lines(
        lambda n, row: f"{n}," + marked(row, str(n % 3 + 1), "-1" if n == 4 else "0"),
        f"bill,{HEAD}",
    ),
    "a pivot table with gaps": lines(lambda n, row: marked(row, f"{n % 3 + 1}.0", ""), HEAD),
    "order lines": order_lines(
        "Sold,Price,Product Name,Order ID,Qty",
        lambda n, item: f"2030-01-{n // 4 + 1:02},{len(item)}.5,{item},CA-{n},{n % 3 + 1}",
    ),
    "in another language": order_lines("Menge;Beleg;Ware", lambda n, item: f"1;{n + 1000};{item}"),
    "without a header": order_lines("", lambda n, item: f"{n + 1000},{item},2.5"),
    "a customer on a day": order_lines(
        "customer_id,day,thing", lambda n, item: f"{n % 7},{n // 7 + 1}.3.2030,{item}"
    ),
    "with units": order_lines("receipt,thing,kg\nno.,,kg", lambda n, item: f"{n},{item},1.5"),
    "beside flags": order_lines(
        "receipt,article,a,b,c,d", lambda n, item: f"{n},{item},1,0,{n % 2},{len(item) % 2}"
    ),
    "a pivot table of weights": lines(lambda n, r: f"{n}," + marked(r, "1.25", "0"), f"id,{HEAD}"),
    "with a dash for a unit": order_lines("receipt,thing\n-,", lambda n, item: f"{n},{item}"),
    "with exponents": order_lines("receipt,thing", lambda n, item: f"{n + 100:.2E},{item}"),
    "with a title": order_lines("Sales\n\nreceipt,thing", lambda n, item: f"{n},{item}"),
    "with merged cells": order_lines(
        "Order,Product", lambda n, item: f"{n if item == BASKETS[n][0] else ''},{item}"
    ),
}


@pytest.mark.parametrize("kind", READ)
def test_read_with_no_option(save, kind):
    database = read(save(READ[kind]))
    assert sets(database) == SETS
    assert sets(read(save(READ[kind]), like=database.reading)) == SETS
    assert sets(read(BASKETS, like=database.reading)) == SETS
    assert sets(read(save(map(",".join, BASKETS[:4])), like=database.reading)) == SETS[:4]


@pytest.mark.parametrize("kind", ASKED)
def test_the_first_offer_is_right(save, kind):
    path = save(ASKED[kind])
    database = read(path, **offers(path)[0].options)
    assert sets(database) == SETS
    assert sets(read(path, like=database.reading)) == SETS


STRAYS = {
    "two headers": [TABLE[0], "Answer,Answer,Answer", *TABLE[1:]],
    "types and roles": [TABLE[0], "d,d,d", ",,class", *TABLE[1:]],
    "a title and totals": ["Trees, 2030", "", *TABLE, "Total,30,"],
    "comments": ["# trees", "# counted in May", *TABLE],
    "a note": [*TABLE, "Source: the county,,"],
    "a broken line": [*TABLE[:5], "elm,dry", *TABLE[5:]],
    "an open quote": [*TABLE[:5], 'elm,"dry,n', *TABLE[5:]],
    "joined files": [*TABLE[:9], TABLE[0], *TABLE[9:]],
}


@pytest.mark.parametrize("kind", STRAYS)
def test_stray_lines_can_be_skipped(save, kind):
    path = save(STRAYS[kind])
    assert sets(read(path, **offers(path)[0].options)) == TREES


@pytest.mark.parametrize("kind", [*ASKED, *STRAYS])
def test_each_offer_can_be_pasted(save, kind, capsys):
    path = str(save((ASKED | STRAYS)[kind]))
    assert main(["count", path, "--min-support", "9"]) == 2
    message = capsys.readouterr().err
    assert main(["preview", path, "--json"]) == 0
    asked = json.loads(capsys.readouterr().out)
    assert asked["readings"] and not asked["settled"]
    for reading in asked["readings"]:
        assert shlex.join(reading["options"]) in message
        assert main(["preview", path, "--json", *reading["options"]]) == 0
        assert json.loads(capsys.readouterr().out) == {"settled": True, "readings": [reading]}


def test_preview_shows_roles_and_rows(save, capsys):
    path = save(lines(lambda n, row: f'{n},{n / 4},"{",".join(row)}"', "id,kg,all"))
    assert main(["preview", str(path), "--bins", "2"]) == 0
    shown = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "Data 30 rows, 10 items" in shown
    assert "kg number, 2 bins '0.0', '0.25', '0.5' measurements" in shown
    assert "id left out: id '0', '1', '2' running numbers" in shown
    assert "running numbers: its numbers count the rows" in shown
    assert any(line.startswith("Row 1") and BASKETS[0][0] in line for line in shown)


def test_a_second_header_is_skipped_in_new_data_only_if_it_is_there(save):
    like = read(save(STRAYS["two headers"]), skip_line=2).reading
    assert sets(read(save(STRAYS["two headers"][:3]), like=like)) == TREES[:1]
    assert sets(read(save(TABLE[:3]), like=like)) == TREES[:2]


def test_short_lines_among_coded_answers_are_no_baskets(save):
    rows = [",".join(random.Random(n).choices("abc", k=6 - (n % 5 == 4))) for n in range(20)]
    with pytest.raises(KrimpError, match="line 5 lacks"):
        read(save(rows))
    assert len(read(save(rows), layout="table", header=False, missing="")[4]) == 5


@pytest.mark.parametrize(
    "values",
    [
        ["Yes, often", "Yes, rarely", "No", "No, never", "Yes"],
        ["Bonn, DE", "Ulm, DE", "Lyon, FR", "Nice, FR", "Graz"],
        ["1 Elm St, Bath, UK", "2 Oak St, Bath, UK", "Flat 1, 9 Ash St, York, UK", "York, UK"],
        ["$10,000 - $24,999", "$25,000 - $49,999", "$0 - $9,999", "$50,000+"],
        ["(0, 5]", "(5, 10]", "(10, 15]"],
        ["(1.5, 2.5)", "(2.5, 1.5)", "(2.5, 3.5)"],
        ["(none)", "(other)"],
    ],
)
def test_a_comma_does_not_make_a_list(values):
    assert read(pd.DataFrame({"x": values * 9})).labels == tuple(f"x={v}" for v in values)


def test_lists_among_other_columns():
    frame = pd.DataFrame({"has": map(";".join, BASKETS), "wants": BASKETS[::-1], "side": "n"})
    expected = {"side=n", *(f"has={g}" for g in SETS[0]), *(f"wants={g}" for g in SETS[-1])}
    assert sets(read(frame))[0] == expected
    assert sets(read(frame, exclude="wants"))[0] == {"side=n", *SETS[0]}
    assert f"has={frame.has[0]}" in read(frame, text="has")[0]
    assert read(pd.DataFrame({"x": ["a b", "c"]}), list="x").labels == ("a", "b", "c")
    assert sets(read([[",".join(row)] for row in BASKETS])) == SETS


def test_words_in_a_cell_may_be_items(save):
    rows = lines(lambda n, row: f"K{n}\t{' '.join(good[:3] for good in row)}")
    for path in (save(rows), save(["id\tall", *rows], "named.csv")):
        assert sets(read(path, **offers(path)[0].options))[0] == {good[:3] for good in SETS[0]}


def test_flags_depend_on_their_company():
    flags = {good: [int(good in row) for row in BASKETS] for good in GOODS}
    trees = pd.DataFrame(WORDS, columns=["tree", "soil", "side"])
    assert sets(read(trees.assign(ink=flags["ink"])))[0] == TREES[0] | {f"ink={flags['ink'][0]}"}
    assert sets(read(trees.assign(**flags)))[0] == TREES[0] | SETS[0]
    assert len(read(trees.assign(**flags), layout="table")[0]) == 11


def test_marks_are_missing_in_categories_only_if_numbers_use_them(save):
    path = save(["land,kg", "NA,1.5", "?,?", "DE,-9", "DE,n/a"])
    assert sets(read(path)) == [{"land=NA", "kg=1.5"}, set(), {"land=DE", "kg=-9"}, {"land=DE"}]
    assert sets(read(path, missing=["NA", -9]))[:3] == [{"kg=1.5"}, {"land=?"}, {"land=DE"}]


def test_ids_that_repeat_are_not_binned(save):
    rows = [f"{n % 28}.0,{n % 5}.5" for n in range(56)]
    assert read(save(["shop_id,kg", *rows]))[27] == ("shop_id=27", "kg=2.5")


def test_codes_stay_as_typed(save):
    assert read(save(["code,x", "12E3,u", "4711,u", "77A1,u", "5e1,u"]))[0] == ("code=12E3", "x=u")


def test_order_lines_with_more_columns_and_lines_of_no_order(save):
    path = save(["order,land,item,qty", "7,FR,ink,1", "8,DE,ink,1", ",DE,tape,1", "7,FR,glue,2"])
    sheet = read_sheet(path, transaction="order", item="item", columns="land")
    assert sets(sheet.database) == [{"land=FR", "ink", "glue"}, {"land=DE", "ink"}]
    assert (sheet.row_of.tolist(), sheet.database.ids) == ([0, 1, -1, 0], ("7", "8"))
    assert sheet.database.reading.describe().endswith("lack of a transaction: 1")
    assert read(path, transaction=["order", "land"], item="item").ids == ("7, FR", "8, DE")


def test_shuffled_order_lines_are_known_by_their_dates():
    rng = np.random.default_rng(0)
    sales = rng.integers(1000, 1300, 1000)
    days = [f"2030-01-{sale % 28 + 1:02}" for sale in sales]
    frame = pd.DataFrame({"a": days, "b": rng.choice(GOODS, 1000), "c": sales})
    assert offers(frame)[0].options == {"transaction": ("c",), "item": ("b",)}


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("season", [1990 + n // 4 for n in range(120)]),
        ("paid", [9000 - 250 * (n // 3) for n in range(120)]),
        ("total_bill", [n % 50 + 0.25 for n in range(120)]),
        ("customer_id", [n % 110 for n in range(120)]),
    ],
)
def test_a_table_with_repeats_is_no_order_lines(name, values):
    frame = pd.DataFrame(
        {"share": np.arange(120) / 7, name: values, "kind": (GOODS[:7] * 18)[:120]}
    )
    assert read(frame).reading.layout == "table"


def test_headers_of_surveys_and_of_years(save):
    path = save(["Id,Tea?,Rank these,", ",Response,ink,glue", "71,Yes,1,2", "54,No,2,1"])
    expected = ("Tea?=Yes", "Rank these ink=1", "Rank these glue=2")
    assert read(path)[0] == read(path, like=read(path).reading)[0] == expected
    assert "2031=6" in read(save(["land,2030,2031,2032,2033", "FR,5,6,7,9", "DE,1,6,2,2"]))[0]


def test_counts_beside_other_columns():
    frame = pd.DataFrame({good: [2 * (good in row) for row in BASKETS] for good in GOODS})
    frame = frame.assign(sex=["F", "M"] * 15, year=[2030, 2031] * 15)
    assert sets(read(frame, **offers(frame)[0].options))[0] == SETS[0] | {"sex=F", "year=2030"}


def test_equally_long_baskets_get_one_question_as_a_file_and_as_a_frame(save):
    path = save([",".join(random.Random(n).sample(GOODS, 3)) for n in range(20)])
    for data in (path, pd.read_csv(path, header=None)):
        assert offers(data)[0].options == {"layout": "baskets"}


def test_a_sheet_knows_its_missing_cells_and_bins_have_medians(save):
    rows = ["name;price", '" Ann ";NA', *(f" p{n % 2} ;{n},50" for n in range(15))]
    sheet = read_sheet(save(rows), bins=3)
    assert np.flatnonzero(sheet.missing("price")).tolist() == [0]
    typical = list(map(sheet.database.reading.typical, sheet.database.labels))
    assert typical == ["Ann", "p0", "p1", "2,50", "7,50", "12,50"]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "хлеб масло молоко"),
        ("gbk", "面包 牛奶 鸡蛋"),
    ],
)
def test_a_few_words_that_fit_two_alphabets_get_a_question(save, encoding, words):
    path = save([words, words.split()[0]], "data.txt", encoding)
    assert tuple(words.split()) in [offer.first_row for offer in offers(path)]


def test_wide_encodings_stray_bytes_and_odd_separators(save):
    assert sets(read(save(READ["quoted lists"], encoding="utf-32-le"))) == SETS
    assert sets(read(save(["\x1f".join(row) for row in BASKETS]), separator="\x1f")) == SETS
    path = save(["café,thé", "thé"])
    path.write_bytes(path.read_bytes() + "Käse\n".encode("cp1252"))
    assert read(path).labels == ("café", "thé", "Käse")
