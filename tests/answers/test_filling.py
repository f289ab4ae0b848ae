import gzip
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

import krimp
from helpers.databases import examples, grouped, seeds
from krimp import KrimpError, KrimpImputer
from krimp.answers.filling.filler import Filler
from krimp.cli import main

FRAME = pd.DataFrame(
    {
        "drink": ["tea", "beer"] * 30,
        "snack": pd.Categorical(["cake", "crisps"] * 30),
        "age": pd.array([n + (60, 0)[n % 2] for n in range(60)], "Int64"),
        "price": np.array([2.5, 4.25] * 30, "float32"),
        "warm": pd.array([True, False] * 30, "boolean"),
        "code": pd.Series(["007", "08"] * 30, dtype=object),
        "day": pd.to_datetime(["2020-01-01", "2020-01-02"] * 30),
    }
).set_axis([n // 2 for n in range(60, 0, -1)])


def as_frame(rows):
    cells = [{f"c{item // 10}": f"v{item}" for item in row} for row in rows]
    return pd.DataFrame(cells).sort_index(axis=1)


def hidden(frame, share, seed=0):
    return frame.mask(np.random.default_rng(seed).random(frame.shape) < share)


@pytest.fixture(scope="module")
def imputer():
    return KrimpImputer(bins=2).fit(FRAME)


def test_known_cells_the_index_and_the_dtypes_stay(imputer):
    gappy = FRAME.mask(np.arange(60)[:, None] % 7 == np.arange(7))
    before = gappy.copy()
    expected = FRAME.assign(age=np.where(gappy.age.isna(), np.where(FRAME.warm, 88, 29), FRAME.age))
    for each in (imputer, pickle.loads(pickle.dumps(imputer))):
        pd.testing.assert_frame_equal(each.transform(gappy), expected.astype({"age": "Int64"}))
    pd.testing.assert_frame_equal(gappy, before)


def test_a_column_without_any_value_takes_the_type_that_it_needs(imputer):
    row = FRAME[:1].assign(drink=np.nan, snack=pd.Categorical([None]), price=None, day=np.nan)
    assert imputer.transform(row).iloc[0].tolist() == FRAME.iloc[0].tolist()


def test_a_value_that_was_never_seen_stays_and_is_no_gap(imputer):
    filled = imputer.transform(FRAME[:1].assign(drink="rum", price=np.nan))
    assert (filled.drink.item(), filled.price.item()) == ("rum", 2.5)


@pytest.mark.parametrize("form", [np.array, list, iter])
@pytest.mark.parametrize(
    ("rows", "gap"), [([[1.5, 7], [2.5, 8]], np.nan), ([["a", "long"], ["b", "x"]], "")]
)
def test_arrays_and_lists_come_back_as_arrays(form, rows, gap):
    imputer = KrimpImputer().fit(form(rows * 20))
    assert imputer.transform(form([[rows[0][0], gap], [gap, rows[1][1]]])).tolist() == rows


def test_an_imputer_of_a_database_fills_frames_and_databases():
    frame = FRAME[["drink", "age"]].astype({"age": float})
    imputer, gappy = KrimpImputer().fit(krimp.read(frame, bins=2)), frame[:2].assign(age=np.nan)
    assert imputer.transform(gappy).age.tolist() == [88, 29]
    filled = imputer.transform(krimp.read(gappy, like=imputer.tables_[0].reading))
    assert list(map(set, filled)) == list(map(set, krimp.read(frame, bins=2)[:2]))


@examples(15)
@given(seeds)
def test_a_single_gap_gets_the_value_with_the_shortest_code(seed):
    frame = as_frame(grouped(seed, 5, 150, missing=0)[:-1])
    imputer = KrimpImputer(effort=0).fit(frame)

    def bits(rows):
        return sum(table.score(rows).bits.to_numpy() for table in imputer.tables_)

    shortest = np.min([bits(frame.assign(c2=value)) for value in frame.c2.unique()], axis=0)
    assert bits(imputer.transform(frame.assign(c2=None))) == pytest.approx(shortest)


@examples(15)
@given(seeds)
def test_the_vote_follows_its_definition(seed):
    frame = as_frame(grouped(seed, 6, 200, values=6))
    table = krimp.compress(frame, layout="table", effort=0)
    filler, rows = Filler([table]), krimp.read(hidden(frame[:20], 0.4), like=table.reading)
    voted, known = filler.vote(rows), frame.count()
    shortlists = iter(voted.shortlists)
    for row in rows:
        gaps = [name for name in filler.columns if not any(i.startswith(name) for i in row)]
        votes = {item: support / table.rows for item, support in table.supports.items()}
        for items, usage, _ in table.elements:
            if all(item in row or item[:2] in gaps for item in items):
                lift = np.prod([known[i[:2]] / table.supports[i] for i in items if i in row])
                votes |= {item: votes[item] + usage * lift for item in items}
        for name in gaps:
            best = max(vote for item, vote in votes.items() if item.startswith(name))
            assert votes[list(table.supports)[next(shortlists)[0]]] == pytest.approx(best)


@pytest.mark.parametrize("in_training", [0, 0.4])
def test_other_gaps_do_not_mislead(in_training):
    kinds = np.random.default_rng(0).choice(list("xyz"), 900, p=[0.7, 0.2, 0.1])
    frame = pd.DataFrame({f"c{n}": [f"{kind}{n}" for kind in kinds] for n in range(10)})
    imputer = KrimpImputer().fit(hidden(frame, in_training))
    one_cell_each = frame.where(np.arange(900)[:, None] % 10 == np.arange(10))
    pd.testing.assert_frame_equal(imputer.transform(one_cell_each), frame)


def test_mending_from_a_sample_knows_every_value(monkeypatch):
    monkeypatch.setattr("krimp.answers.filling.filler.MENDING_ROWS", 50)
    frame = pd.DataFrame({"drink": ["tea", "beer"] * 300, "snack": ["cake", "crisps"] * 300})
    frame.loc[7] = ["rum", "nuts"]
    gappy = frame.mask(np.arange(600)[:, None] % 21 == np.array([0, 1]))
    sizes, mended = [], Filler.mended

    def spy(filler, database):
        sizes.append((filler._tables[0].rows, min(filler._tables[0].supports.values())))
        return mended(filler, database)

    monkeypatch.setattr(Filler, "mended", spy)
    pd.testing.assert_frame_equal(KrimpImputer().fit_transform(gappy), frame)
    ((rows, rarest),) = sizes
    assert 50 < rows < 60
    assert rarest == 1


def test_rows_are_filled_alike_in_any_batch(monkeypatch):
    frame = hidden(as_frame(grouped(4, 6, 100)), 0.3)
    imputer = KrimpImputer().fit(frame)
    whole = imputer.transform(frame)
    assert whole.notna().all(axis=None)
    monkeypatch.setattr("krimp.answers.filling.filler._TRIED_ITEMS", 50)
    pd.testing.assert_frame_equal(imputer.transform(frame), whole)
    pd.testing.assert_frame_equal(imputer.transform(frame[7:8]), whole[7:8])


def test_tick_boxes_keep_their_blanks(tmp_path, capsys):
    frame = pd.DataFrame(
        {"pie": ["Apple", None, "Apple"] * 20, "drink": ["tea", "beer", None] * 20}
    )
    filled = KrimpImputer().fit_transform(frame)
    assert filled.pie.equals(frame.pie)
    assert filled.drink.notna().all()
    assert KrimpImputer().fit_transform(frame[["pie"]]).equals(frame[["pie"]])
    frame.to_csv(data := tmp_path / "data.csv", index=False)
    assert main(["fill", str(data), "--layout", "table"]) == 0
    printed = capsys.readouterr()
    assert printed.out.count("Apple") == 40
    assert "left the gaps in 'pie'" in printed.err


def test_baskets_and_paths_are_refused():
    with pytest.raises(KrimpError, match="krimp fill"):
        KrimpImputer().fit("data.csv")
    with pytest.raises(KrimpError, match="table"):
        Filler([krimp.compress([["a", "b"], ["c"]])])


FULL = "drink,snack,price\n" + '"tea, hot",café,2.50\nbeer,crisps,4.0\n' * 20
GAPPY = '"tea, hot",,2.50\n,"crisps",NA\n\n"",café\n'
FILLED = '"tea, hot",café,2.50\nbeer,"crisps",4.0\n\n"tea, hot",café,2.50\n'


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode("cp1252"),
        lambda text: text.rstrip().encode(),
        lambda text: text.replace(",", ";").replace(".", ",").encode(),
        lambda text: text.replace(",", "\t").encode(),
        lambda text: text.replace("hot", 'very\n""hot""').encode(),
    ],
)
def test_fill_changes_nothing_but_the_gaps(saved, tmp_path, capsys):
    data, output = tmp_path / "data.csv", tmp_path / "filled.csv"
    data.write_bytes(saved(FULL + GAPPY))
    assert main(["fill", str(data), "--missing", "NA", "--missing", "", "-o", str(output)]) == 0
    assert output.read_bytes() == saved(FULL + FILLED)
    assert "filled 5 cells in 3 columns" in capsys.readouterr().err


def test_fill_keeps_padding_titles_and_left_out_columns(tmp_path, capsys):
    lines = [f"{1000 + n}, {('tea', 'beer')[n % 2]}, {n + (60, 0)[n % 2]}, x" for n in range(60)]
    text = "\n".join(["Visits", "id, drink, age, note", *lines, "1060, tea, {}, \n"])
    (data := tmp_path / "data.csv.gz").write_bytes(gzip.compress(text.format("?").encode()))
    assert main(["fill", str(data), "--skip-line", "1", "--bins", "2", "--exclude", "note"]) == 0
    assert capsys.readouterr().out == text.format(88)


def test_fill_with_a_model_spells_values_as_the_file_does(tmp_path, capsys):
    model, data = tmp_path / "model.json", tmp_path / "new.csv"
    krimp.compress(FRAME[["drink", "price", "snack"]].replace("tea", "tea; hot")).save(model)
    data.write_text("snack;price;drink;note\ncake;;;\ncrisps;4,25;beer;good\n")
    assert main(["fill", str(data), "--model", str(model)]) == 0
    printed = capsys.readouterr()
    assert printed.out.splitlines()[1] == 'cake;2,5;"tea; hot";'
    assert "left the gaps in 'note'" in printed.err
    assert main(["fill", str(data), "--model", str(model), "--exclude", "price"]) == 0
    assert capsys.readouterr().out.splitlines()[1].startswith("cake;;")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("1 2 3\n2 3\n", [], "--layout table"),
        (FULL, ["-o", "{data}"], "it is an input"),
        (FULL, ["-o", "{data}.xlsx"], "use .csv"),
        (FULL, ["--effort", "-1"], "effort must be"),
        (FULL, ["--model", "{data}", "--bins", "3"], "--bins shapes the search"),
    ],
)
def test_fill_refuses(text, options, message, tmp_path, capsys):
    (data := tmp_path / "data.txt").write_bytes(text.encode())
    assert main(["fill", str(data), *(word.format(data=data) for word in options)]) == 2
    assert message in capsys.readouterr().err
    assert data.read_bytes() == text.encode()


def test_a_nearly_empty_column_keeps_its_blanks():
    other = ["grilled", "smoked", *[None] * 8] * 10
    frame = pd.DataFrame({"dish": ["other", "other", *["baked"] * 8] * 10, "specify": other})
    pd.testing.assert_frame_equal(KrimpImputer().fit_transform(frame), frame)


@pytest.mark.parametrize("kind", [object, "category"])
def test_a_category_that_is_spelled_as_a_mark_stays(kind):
    frame = pd.DataFrame({"region": ["NA", "EU", "APAC"] * 40, "units": [1, 2, 3] * 40})
    frame = frame.astype({"region": kind, "units": object})
    gappy = frame.copy()
    gappy.loc[5, "units"], gappy.loc[1, "region"] = "NA", None
    pd.testing.assert_frame_equal(KrimpImputer().fit_transform(gappy), frame)


def test_cells_that_hold_lists_and_sparse_columns_are_filled():
    tags, sizes = [["a", "b"], ["b", "c", "a"]] * 20, pd.arrays.SparseArray([1.5, 2.5] * 20)
    frame = pd.DataFrame({"kind": list("xy") * 20, "tags": tags, "size": sizes})
    gappy = frame.assign(tags=[None, *tags[1:]], size=pd.arrays.SparseArray([*sizes[:-1], np.nan]))
    pd.testing.assert_frame_equal(KrimpImputer().fit_transform(gappy), frame)
