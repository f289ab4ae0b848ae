"""The items of a table, and new rows that are read like the training data."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from krimp.base.errors import KrimpError
from krimp.data.reading import Reading
from krimp.reading.source import read

SAMPLES = Path(__file__).parents[1] / "samples"
TABLE = SAMPLES / "table.csv"


def sets(database):
    return [set(row) for row in database]


def frame_of(path):
    return pd.read_csv(path, keep_default_na=False, na_values=[""])


@pytest.fixture
def save(tmp_path):
    def save(text, name="data.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return save


def test_text_stays_as_typed_and_an_empty_cell_gives_no_item(save):
    path = save("land,code,version\nNA,007,1.10\n,7,1.1\nnull,,x\nNA,7,y\nNA,7,z\n")
    assert sets(read(path))[:3] == [
        {"land=NA", "code=007", "version=1.10"},
        {"code=7", "version=1.1"},
        {"land=null", "version=x"},
    ]


def test_quantile_bins_are_equally_full():
    database = read(pd.DataFrame({"x": np.arange(1, 101) / 2}), bins=4)
    assert database.labels == ("x=(-inf,12.5]", "x=(12.5,25]", "x=(25,37.5]", "x=(37.5,inf)")
    assert database.supports.tolist() == [25] * 4


@pytest.mark.parametrize(("common", "edge"), [(0, 0.0), (99, 20.0)])
def test_a_dominant_value_gets_a_bin_of_its_own(common, edge):
    database = read(pd.DataFrame({"x": [common] * 900 + list(range(1, 21))}))
    assert database.reading.edges == {"x": (edge,)}


def test_what_is_not_binned():
    frame = pd.DataFrame(
        {
            "month": [n % 12 for n in range(30)],
            "zip": [f"{n:05}" for n in range(30)],
            "shop": pd.Categorical(range(30)),
            "size": np.arange(30) / 4,
        }
    )
    assert list(read(frame).reading.edges) == ["size"]
    assert "size=0.25" in read(frame, bins=0).labels


def test_a_word_among_numbers_is_an_item_unless_it_says_missing():
    labels = read(pd.DataFrame({"x": [*map(str, range(20)), "NA", "inf"]}), bins=2).labels
    assert set(labels) == {"x=(-inf,9]", "x=(9,inf)", "x=inf"}


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1234.50,1500\n2.0,7\n",
        'x,y\n"1,234.5","1,500"\n2e0,7\n',
        "x;y\n1.234,5;1.500\n2,0;7\n",
        "x;y\n1\xa0234,5;1500\n+2;7,00\n",
    ],
)
def test_a_number_has_one_label_however_it_is_spelled(save, text):
    assert sets(read(save(text))) == [{"x=1234.5", "y=1500"}, {"x=2", "y=7"}]


def test_amounts_are_binned_but_otherwise_stay_as_typed():
    frame = pd.DataFrame({"price": [f"${n}.50" for n in range(20)], "tax": ["7%", "19 %"] * 10})
    labels = {"price=(-inf,10]", "price=(10,inf)", "tax=7%", "tax=19 %"}
    assert set(read(frame, bins=2).labels) == labels


def test_long_numbers_are_not_rounded_together():
    assert len(read(pd.DataFrame({"card": [2**60, 2**60 + 1]})).labels) == 2


def test_ids_are_left_out_unless_asked_for():
    frame = pd.DataFrame({"n": range(30), "name": [f"p{n}" for n in range(30)], "kind": "a"})
    assert read(frame).reading.describe().endswith("left out: 'n', 'name' (id)")
    assert read(frame).labels == ("kind=a",)
    assert read(frame, text="n")[7] == ("n=7", "kind=a")
    assert read(frame, columns="n,name")[7] == ("n=(5,11]", "name=p7")


def test_a_frame_and_its_csv_file_give_the_same_items(tmp_path):
    frame = pd.DataFrame(
        {
            "count": [1, None, 3],
            "nullable": pd.array([1, 2, None], "Int64"),
            "flag": [True, False, True],
            "maybe": [True, None, False],
            "share": np.array([0.1, 0.25, 1e-7], np.float32),
            "kind": pd.Categorical(["a", None, " b"]),
            "day": pd.to_datetime(["2024-01-02", None, "2024-01-03"]),
        }
    )
    frame.to_csv(tmp_path / "frame.csv")
    assert sets(read(frame)) == sets(read(tmp_path / "frame.csv"))
    assert sets(read(frame))[1] == {"nullable=2", "flag=False", "share=0.25"}


def test_columns_of_one_name_stay_apart():
    assert read(pd.DataFrame([["u", "v"]], columns=["a", "a "])).labels == ("a=u", "a.1=v")


@pytest.mark.parametrize(
    ("name", "options", "header"),
    [
        ("table.csv", {"exclude": "sold", "bins": 3}, 1),
        ("table.csv", {"layout": "table", "header": False}, 0),
        ("table.csv", {"layout": "baskets", "header": True, "exclude": "price"}, 1),
        ("onehot.csv", {}, 1),
        ("baskets.csv", {}, 0),
        ("baskets.csv", {"exclude": 0}, 0),
        ("baskets.dat", {}, 0),
    ],
)
def test_each_row_alone_gives_the_items_it_gave_in_training(save, name, options, header):
    trained = read(SAMPLES / name, **options)
    like = Reading.from_json(json.loads(json.dumps(trained.reading.to_json())))
    assert like == trained.reading
    lines = (SAMPLES / name).read_text("utf-8").splitlines()
    for line, expected in zip(lines[header:], sets(trained), strict=True):
        assert sets(read(save("\n".join([*lines[:header], line]), "new"), like=like)) == [expected]
    assert sets(read(list(trained), like=like)) == sets(trained)


@pytest.mark.parametrize(
    ("name", "layout"), [("table.csv", None), ("onehot.csv", None), ("pairs.csv", "pairs")]
)
def test_files_frames_and_arrays_can_stand_in_for_each_other(name, layout):
    path, frame = SAMPLES / name, frame_of(SAMPLES / name)
    expected = sets(read(path, layout=layout))
    assert sets(read(path, like=read(frame, layout=layout).reading)) == expected
    like = read(path, layout=layout).reading
    for batch in (frame, frame[frame.columns[::-1]], frame.to_numpy(), frame.to_dict("records")):
        assert sets(read(batch, like=like)) == expected


def test_the_models_column_order_says_which_column_is_the_transaction():
    frame = pd.DataFrame({"who": ["x", "x", "y"], "what": ["a", "b", "a"]})
    like = read(frame, layout="pairs").reading
    assert sets(read(frame[["what", "who"]], like=like)) == [{"a", "b"}, {"a"}]


@pytest.mark.parametrize("name", ["onehot.csv", "pairs.csv", "baskets.spmf"])
def test_a_model_reads_its_items_in_any_layout(save, name):
    like = read(SAMPLES / name, layout="pairs" if name == "pairs.csv" else None).reading
    expected = sets(read(SAMPLES / "baskets.csv"))
    assert sets(read(SAMPLES / "baskets.csv", like=like)) == expected
    assert sets(read(SAMPLES / "onehot.csv", like=like, layout="onehot")) == expected
    assert sets(read(save("whole milk\n"), like=like)) == [{"whole milk"}]
    assert sets(read(save("jam,tea\n"), like=like)) == [{"jam", "tea"}]


def test_new_numbers_fall_into_the_stored_bins(save):
    like = read(TABLE, exclude=["plant", "light", "sold"]).reading
    assert sets(read(save("pots;extra;price\n2,0;x;-4\n9;y;9,5\n"), like=like)) == [
        {"pots=2", "price=(-inf,5]"},
        {"pots=9", "price=(9,13]"},
    ]


def test_a_new_onehot_column_is_a_new_item():
    like = read(pd.DataFrame({"a": [True]})).reading
    assert sets(read(pd.DataFrame({"a": [0], "z": [1]}), like=like)) == [{"z"}]


def test_missing_columns_are_named(save):
    like = read(TABLE).reading
    with pytest.raises(KrimpError, match="missing: 'price'"):
        read(frame_of(TABLE).drop(columns="price"), like=like)
    with pytest.raises(KrimpError, match="a row of the model needs 5 cells"):
        read(np.ones((1, 3)), like=like)
    with pytest.raises(KrimpError, match="--no-header"):
        read(save("ivy,sun,1,3,\n" * 2), like=like)
    assert "price=(-inf,5]" in read(save("ivy,sun,1,3,\n"), like=like, header=False).labels


def test_new_rows_may_all_be_empty():
    assert list(read([[], []], like=read(TABLE).reading)) == [(), ()]


@pytest.mark.parametrize(
    "wrong",
    [
        [],
        {"colour": "red"},
        {"layout": "wide"},
        {"layout": "table"},
        {"header": 1},
        {"separator": ",,"},
        {"columns": ["a", "a"]},
        {"columns": [1]},
        {"edges": {"a": [1.0]}},
        {"columns": ["a"], "numeric": ["a"], "edges": {"a": [2.0, 1.0]}},
        {"columns": ["a"], "numeric": ["a"], "edges": {"a": [float("nan")]}},
    ],
)
def test_a_stored_reading_is_checked(wrong):
    with pytest.raises(KrimpError, match="reading option"):
        Reading.from_json(wrong)


@pytest.mark.parametrize(
    ("other", "expected"),
    [("800", "1200"), ("2.500", "1200"), ("0.125", "1.2"), ("1234.567", "1.2")],
)
def test_among_semicolons_a_point_groups_thousands_unless_a_value_rules_it_out(
    save, other, expected
):
    database = read(save(f"Stadt;Miete\nBonn;1.200\nKöln;950\nBonn;{other}\n"))
    assert sets(database)[0] == {"Stadt=Bonn", f"Miete={expected}"}


@pytest.mark.parametrize(("trained", "expected"), [("950", "x=1200"), ("9.5", "x=1.2")])
def test_a_model_settles_the_decimal_mark_only_if_its_data_showed_one(save, trained, expected):
    like = read(save(f"x;y\n{trained};a\n7;b\n")).reading
    assert expected in read(save("x;y\n1.200;a\n"), like=like).labels


@pytest.mark.parametrize("scale", [1e-9, 1, 1e6])
def test_bin_edges_are_short_and_split_the_data_as_its_quantiles_do(scale):
    database = read(pd.DataFrame({"x": np.random.default_rng(0).normal(size=200) * scale}))
    assert database.supports.tolist() == [40] * 5
    assert all(len(str(edge)) <= 10 for edge in database.reading.edges["x"])


@pytest.mark.parametrize("debt", ["-$950.50", "$-950.50", "\u2212€ 950.50", "($950.50)"])
def test_a_negative_amount_is_binned(debt):
    frame = pd.DataFrame({"x": [debt, *(f"${n}.50" for n in range(20))]})
    assert sets(read(frame, bins=2))[0] == {"x=(-inf,10]"}
    assert sets(read(frame, bins=0))[0] == {f"x={debt}"}


def test_a_pivot_table_may_lack_what_was_not_sold(save):
    like = read(save("order,tea,jam,pie,bun,ham\n1,1,0,0,1,0\n2,0,1,1,0,0\n3,1,0,0,0,1\n")).reading
    later = save("order,tea,pie,gin,bun\n7,1,0,0,1\n8,0,1,1,0\n")
    for source in (later, pd.read_csv(later)):
        assert sets(read(source, like=like)) == [{"tea", "bun"}, {"pie", "gin"}]
    assert sets(read(save("order,tea,pie,bun\n7,1,0,1\n"), like=like)) == [{"tea", "bun"}]
    assert sets(read(save("tea,jam\npie,gin\n"), like=like)) == [{"tea", "jam"}, {"pie", "gin"}]


def test_order_lines_are_not_taken_for_baskets_by_a_model_of_flags(save):
    like = read(pd.DataFrame({"tea": [1, 0], "jam": [0, 1], "pie": [1, 1]})).reading
    lines = "".join(f"{n // 2},{('tea', 'jam', 'pie')[n % 3]},2024-01-02\n" for n in range(40))
    with pytest.raises(KrimpError, match="--transaction order --item item"):
        read(save("order,item,day\n" + lines), like=like)


def test_a_header_that_lacks_a_column_is_not_offered_as_data(save):
    like = read(save("plant,light,pots\nivy,sun,1\nfern,shade,2\n")).reading
    with pytest.raises(KrimpError, match=r"missing: 'light'$"):
        read(save("plant,pots,shop\nivy,1,east\nfern,2,west\n"), like=like)


def test_a_later_file_may_mark_its_gaps_otherwise(save):
    like = read(save("deck,age\nA,1.5\n,2.5\nB,\n")).reading
    assert sets(read(save("deck,age\nNA,2.5\nB,NA\n"), like=like)) == [{"age=2.5"}, {"deck=B"}]
    assert sets(read(save("deck,age\nNA,2.5\n"), like=like)) == [{"deck=NA", "age=2.5"}]


def test_a_later_file_may_be_separated_as_its_lists_are(save):
    frame = pd.DataFrame({"size": [1.5, 2.5, 3.5, 4.5] * 3, "tags": ["a;b", "b;c", "c", "c;a"] * 3})
    first = read(save(frame.to_csv(index=False)))
    later = save(frame.to_csv(index=False, sep=";", decimal=","))
    assert sets(read(later, like=first.reading)) == sets(first)


@pytest.mark.parametrize("gaps", [0, 0.2])
def test_threads_read_the_same_rows(monkeypatch, gaps):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(5000, 3))).assign(kind=rng.choice(list("abc"), 5000))
    frame = frame.mask(rng.random(frame.shape) < gaps)
    alone = read(frame)
    monkeypatch.setattr("krimp.base.threads.MANY_CELLS", 0)
    monkeypatch.setattr("krimp.reading.items.BLOCK", 1)
    together = read(frame)
    assert (list(together), together.reading) == (list(alone), alone.reading)
    assert list(map(len, together)) == frame.count(axis=1).tolist()
