import gzip
import pickle
import re
from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from sklearn.datasets import load_digits
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline

import krimp
from helpers.databases import examples, grouped, seeds
from krimp import KrimpError, KrimpImputer
from krimp.answers.filling.filler import Filler
from krimp.answers.filling.gaps import PASSES
from krimp.cli import main
from krimp.rules import applying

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
# Of those with tea and with beer. From 60 rows the rules leave the other bin a few percent.
MEAN_AGES, LEEWAY = [89, 30], 2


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
    ages = np.where(gappy.age.isna(), np.where(FRAME.warm, *MEAN_AGES), FRAME.age)
    for each in (imputer, pickle.loads(pickle.dumps(imputer))):
        filled = each.transform(gappy)
        pd.testing.assert_frame_equal(filled.assign(age=FRAME.age), FRAME)
        assert filled.age.dtype == "Int64"
        assert (abs(filled.age - ages) <= gappy.age.isna() * LEEWAY).all()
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
    assert imputer.transform(gappy).age.tolist() == pytest.approx(MEAN_AGES, abs=LEEWAY)
    filled = imputer.transform(krimp.read(gappy, like=imputer.tables_[0].reading))
    assert list(map(set, filled)) == list(map(set, krimp.read(frame, bins=2)[:2]))


@examples(15)
@given(seeds)
def test_a_single_gap_gets_the_value_with_the_shortest_code(seed):
    frame = as_frame(grouped(seed, 5, 150, missing=0)[:-1])
    imputer = KrimpImputer(effort=0).fit(frame)

    def bits(rows):
        return sum(table.score(rows).to_numpy() for table in imputer.tables_)

    shortest = np.min([bits(frame.assign(c2=value)) for value in frame.c2.unique()], axis=0)
    assert bits(imputer.transform(frame.assign(c2=None))) == pytest.approx(shortest)


@pytest.mark.parametrize("in_training", [0, 0.4])
def test_other_gaps_do_not_mislead(in_training):
    kinds = np.random.default_rng(0).choice(list("xyz"), 900, p=[0.7, 0.2, 0.1])
    frame = pd.DataFrame({f"c{n}": [f"{kind}{n}" for kind in kinds] for n in range(10)})
    imputer = KrimpImputer().fit(hidden(frame, in_training))
    one_cell_each = frame.where(np.arange(900)[:, None] % 10 == np.arange(10))
    pd.testing.assert_frame_equal(imputer.transform(one_cell_each), frame)


def test_rows_are_filled_alike_in_any_batch(monkeypatch):
    frame = hidden(as_frame(grouped(4, 6, 100)), 0.3)
    imputer = KrimpImputer().fit(frame)
    whole = imputer.transform(frame)
    assert whole.notna().all(axis=None)
    monkeypatch.setattr("krimp.base.arrays.BLOCK", 50)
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
    assert "left the gaps in 'pie' (one value among blanks" in printed.err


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
        lambda text: f"\ufeff{text}".encode("utf-16-be"),
        lambda text: f"\ufeff{text}".encode("utf-32-be"),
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
    filled = capsys.readouterr().out
    assert filled in [text.format(MEAN_AGES[0] - less) for less in range(LEEWAY + 1)]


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


def fill(frame, folder, *options):
    """The frame after `krimp fill`, with every cell as typed."""
    frame.to_csv(data := folder / "data.csv", index=False)
    assert main(["fill", str(data), "-o", str(folder / "out.csv"), *map(str, options)]) == 0
    return pd.read_csv(folder / "out.csv", dtype=str, keep_default_na=False)


@pytest.mark.parametrize("bins", [5, 20])
@pytest.mark.parametrize("spread", ["normal", "exponential"])
def test_a_number_that_nothing_predicts_gets_its_mean(spread, bins, tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({name: random.choice(list("abc"), 900) for name in ("ward", "shift")})
    frame["pulse"] = (70 + 10 * getattr(random, spread)(size=900)).round(1)
    frame.loc[::9, "pulse"] = np.nan
    by_command = fill(frame, tmp_path, "--bins", bins).pulse.astype(float)
    for filled in by_command, KrimpImputer(bins=bins).fit_transform(frame).pulse:
        assert filled[::9].tolist() == pytest.approx([frame.pulse.mean()] * 100, abs=0.051)


def test_a_rating_gets_its_median_and_a_code_its_likeliest_value():
    ratings = [1] * 40 + [3] * 25 + [5] * 35
    frame = pd.DataFrame({"rating": ratings, "shop_id": ratings, "kind": pd.Categorical(ratings)})
    for name, expected in ("rating", 3), ("shop_id", 1), ("kind", 1):
        alone = frame[[name]].assign(side=["left", "right"] * 50)
        gappy = alone.mask(np.arange(100)[:, None] == [0, -1])
        assert KrimpImputer().fit(alone).transform(gappy)[name][0] == expected


def test_linked_numbers_that_are_all_missing_get_about_their_means():
    random = np.random.default_rng(0)
    rows = random.normal(size=(2000, 1)) + random.normal(0, 0.1, (2000, 4))
    assert abs(KrimpImputer().fit(rows).transform(np.full((1, 4), np.nan))).max() < 0.25


def test_a_word_among_numbers_is_filled_in_where_it_is_likelier():
    frame = pd.DataFrame({"kind": list("aab") * 60, "dose": [f"${n}.50" for n in range(180)]})
    frame.loc[frame.kind == "b", "dose"] = "none"
    filled = KrimpImputer().fit(frame).transform(frame[1:3].assign(dose=None)).dose.tolist()
    assert re.fullmatch(r"\$[89]\d\.\d", filled[0])
    assert filled[1] == "none"


def test_a_blank_that_tells_something_counts_for_the_other_gaps():
    random = np.random.default_rng(0)
    is_busy = random.random(1000) < 0.4
    frame = pd.DataFrame({name: random.choice(list("abc"), 1000) for name in ("hobby", "town")})
    frame["job"] = np.where(is_busy, "nurse", "retired")
    frame.loc[random.random(1000) < np.where(is_busy, 0.7, 0.05), "hobby"] = None
    rows = pd.DataFrame({"hobby": [None, "a"], "town": "a", "job": None})
    assert KrimpImputer().fit(frame).transform(rows).job.tolist() == ["nurse", "retired"]


def survey():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({f"q{n}": random.choice(["yes", "no"], 600) for n in range(6)})
    frame["flies"] = random.choice(["never", "yearly", "monthly"], 600, p=[0.2, 0.6, 0.2])
    frame.loc[frame.flies == "never", "q0":"q4"] = None
    frame.loc[::20, "q2":"q5"] = None
    return frame


@pytest.mark.parametrize("way", ["command", "model", "imputer"])
def test_gaps_that_an_answer_explains_stay(way, tmp_path, capsys):
    frame = survey()
    if way == "imputer":
        filled = KrimpImputer().fit_transform(frame).fillna("")
    elif way == "model":
        krimp.compress(frame).save(tmp_path / "model.json")
        filled = fill(frame[:25], tmp_path, "--model", tmp_path / "model.json")
    else:
        filled = fill(frame, tmp_path)
    never = filled.flies == "never"
    assert (filled.loc[:, "q0":"q4"] == "").eq(never, axis=0).all(axis=None)
    assert (filled.q5 != "").all()
    said = rf"left {5 * never.sum()} gaps in 'q0'.*'flies=never'"
    assert way == "imputer" or re.search(said, capsys.readouterr().err)


@pytest.mark.parametrize("options", [[], ["--text", "region"], ["--missing", "NA"]])
def test_a_categorys_mark_is_overwritten_only_if_it_is_named(options, tmp_path, capsys):
    frame = pd.DataFrame({"region": ["NA", "EU", "APAC"] * 20, "units": ["1", "2", "3"] * 20})
    filled = fill(frame.assign(units=["NA", *frame.units[1:]]), tmp_path, *options)
    is_named = "--missing" in options
    assert (filled.region == "NA").sum() == (0 if is_named else 20)
    assert is_named or filled.equals(frame)
    assert ("--missing NA fills it" in capsys.readouterr().err) != is_named


@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame])
def test_numbers_come_back_whole_for_the_next_step(form):
    pixels, digits = (each[:300] for each in load_digits(return_X_y=True))
    odd = np.array([np.arange(300.0), np.full(300, np.nan), [1, 2, *[np.nan] * 8] * 30]).T
    gappy = form(hidden(pd.DataFrame(np.hstack([pixels, odd])), 0.1))
    pipeline = make_pipeline(KrimpImputer(), RidgeClassifier()).fit(gappy, digits)
    filled, known = np.asarray(pipeline[0].transform(gappy)), ~np.isnan(np.asarray(gappy))
    assert np.isfinite(filled).all()
    assert (filled[known] == np.asarray(gappy)[known]).all()
    assert (filled[:, 0] == 0).all()


def test_a_wide_row_is_priced_once_a_pass_however_many_gaps_it_has(monkeypatch):
    frame, rows, price = hidden(as_frame(grouped(0, 120, 60)), 0.2), [], applying.price_values
    imputer = KrimpImputer().fit(frame)

    def spy(code, state, known, *others):
        rows.append(len(known.starts) - 1)
        price(code, state, known, *others)

    monkeypatch.setattr(applying, "price_values", spy)
    assert imputer.transform(frame).notna().all(axis=None)
    assert sum(rows) == len(frame) * PASSES * len(imputer.tables_)


def test_the_order_of_the_rows_changes_no_cell(tmp_path):
    frame = as_frame(grouped(1, 6, 15_000))
    frame["size"] = np.random.default_rng(1).normal(frame.c0.eq("v1") * 2).round(2)
    frame = hidden(frame, 0.05)
    order = np.random.default_rng(2).permutation(len(frame))
    shuffled = fill(frame.iloc[order], tmp_path).set_axis(order).sort_index()
    assert shuffled.to_numpy().tolist() == fill(frame, tmp_path).to_numpy().tolist()


@pytest.mark.parametrize("form", [pl.DataFrame, lambda rows: pl.DataFrame(rows).to_arrow(), list])
def test_large_integers_and_dates_stay_as_they_are(form):
    rows = [{"key": 2**60 + n % 2 + 1, "day": date(2020, 1, 1 + n % 2)} for n in range(40)]
    gappy = [rows[0] | {"key": None}, rows[1] | {"day": None}, *rows[2:]]
    filled = KrimpImputer().fit_transform(form(gappy))
    assert filled.to_dict("records") == rows
    assert type(filled.day[2]) is date


@pytest.mark.parametrize("has_rules", [True, False])
def test_a_model_fills_in_with_rules_or_without(has_rules, tmp_path):
    kinds = np.random.default_rng(0).choice(list("xyz"), 300, p=[0.7, 0.2, 0.1])
    frame = pd.DataFrame({f"c{n}": [f"{kind}{n}" for kind in kinds] for n in range(6)})
    krimp.compress(frame, rules=has_rules).save(model := tmp_path / "model.json")
    one_cell_each = frame.where(np.arange(300)[:, None] % 6 == np.arange(6))
    assert fill(one_cell_each, tmp_path, "--model", model).equals(frame)
