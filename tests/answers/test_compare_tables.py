"""Blanks, mirrors, the roles of pooled columns, and the ways to name the groups."""

import numpy as np
import pandas as pd
import pytest

import krimp
from krimp.cli import main


def by_pattern(found):
    return found.set_index(found.pattern.map(lambda items: ", ".join(sorted(items))))


@pytest.mark.parametrize(
    "answers",
    [
        ["yes", "no", "no"],
        [1, 0, 0],
        [n + 0.5 for n in range(30)],
        ["bus;tram", "bike", "tram;bike;bus"],
    ],
)
@pytest.mark.parametrize("beside", ["words", "flags"])
@pytest.mark.parametrize("apart", [False, True])
def test_more_blanks_are_a_finding_of_their_own_and_no_answer(answers, beside, apart):
    full = answers * (300 // len(answers))
    frame = pd.DataFrame(
        {"town": np.repeat(["a", "b"], 300), "asked": full + full[:90] + [None] * 210}
    )
    for n in (2, 3, 4, 5):
        frame[f"q{n}"] = (
            np.arange(600) % n == 0 if beside == "flags" else [f"w{i % n}" for i in range(600)]
        )
    rest = frame.drop(columns="town")
    found = krimp.compare(rest[:300], rest[300:]) if apart else krimp.compare(frame, by="town")
    assert found.pattern.tolist() == [("asked=(blank)",)]
    assert found.loc[0, ["group", "share_a", "share_b"]].tolist() == ["b", 0, 0.7]


@pytest.fixture
def ward():
    """Few smokers recover, nearly all of them cough, and each column has its own blanks."""
    rng = np.random.default_rng(0)
    smokes = rng.random(900) < 0.3
    frame = pd.DataFrame(
        {
            "recovered": (rng.random(900) < np.where(smokes, 0.2, 0.7)).astype(int),
            "smokes": np.where(smokes, "yes", "no"),
            "cough": np.where(
                smokes & (rng.random(900) < 0.95), "bad", rng.choice(["dry", "none"], 900)
            ),
        }
    )
    frame.loc[rng.random(900) < 0.2, "smokes"] = None
    frame.loc[rng.random(900) < 0.1 + 0.3 * frame.recovered, "cough"] = None
    return frame


def test_shares_and_rates_are_those_of_a_crosstab_of_the_rows_that_answered(ward):
    found = krimp.compare(ward, by="recovered")
    assert found.pattern.map(len).max() == 2
    for line in found.itertuples():
        cells = dict(item.split("=") for item in line.pattern)
        is_blank = "(blank)" in cells.values()
        rows = ward.fillna("(blank)") if is_blank else ward.dropna(subset=list(cells))
        holds = (rows[list(cells)] == pd.Series(cells)).all(axis=1)
        shares = pd.crosstab(holds, rows.recovered, normalize="columns").loc[True]
        rates = pd.crosstab(holds, rows.recovered, normalize="index")[int(line.group)]
        assert [line.share_0, line.share_1] == pytest.approx(shares.tolist())
        assert [line.rate_without, line.rate] == pytest.approx(rates.tolist())


def test_a_group_in_which_no_row_answered_has_no_share(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    drinks = ["tea"] * 40 + ["beer", "wine"] * 20 + [None] * 40
    frame = pd.DataFrame({"year": np.repeat(list("xyz"), 40), "drink": drinks, "at": "inn"})
    tea = by_pattern(krimp.compare(frame, by="year")).loc["drink=tea"]
    assert [tea.share_x, tea.share_y, np.isnan(tea.share_z)] == [1, 0, True]
    frame.to_csv("years.csv", index=False)
    for options in ([], ["--format", "csv"], ["-o", "years.svg"]):
        assert main(["compare", "years.csv", "--by", "year", *options]) == 0
    assert "nan" not in capsys.readouterr().out


def test_questions_that_are_skipped_together_are_one_finding(tmp_path, capsys):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.choice(["often", "never"], (400, 5)), columns=list("vwxyz"))
    frame.loc[:120, list("vwxy")] = None
    frame.loc[100:220:2, "z"] = None
    frame = frame.mask(rng.random(frame.shape) < 0.02).assign(flies=np.repeat(["no", "yes"], 200))
    found = krimp.compare(frame, by="flies")
    assert (len(found), found.explained_by.isna().sum()) == (5, 2)
    frame.to_csv(tmp_path / "survey.csv", index=False)
    main(["compare", str(tmp_path / "survey.csv"), "--by", "flies"])
    assert "+ 3 columns that these rows often leave blank too" in capsys.readouterr().out


@pytest.mark.parametrize("ticks", [["Peas"], [1.0], [1.0] * 99 + [0.0]])
def test_the_blank_of_a_tick_box_or_a_pivot_table_means_no(ticks):
    side = (ticks * 100)[:100] + [None] * 100 + ticks[:1] * 20 + [None] * 180
    frame = pd.DataFrame({"side": side} | {f"q{n}": np.arange(400) % n == 0 for n in (2, 4, 5, 10)})
    layout = "table" if ticks == ["Peas"] else "onehot"
    found = krimp.compare(frame, by=np.repeat(["a", "b"], 200), layout=layout)
    assert "side=(blank)" not in by_pattern(found).index
    assert found.loc[0, ["share_a", "share_b"]].tolist() == pytest.approx([0.5, 0.1], abs=0.006)


def test_who_ticks_no_box_of_a_question_has_skipped_it():
    question = "Which of these do you serve? Select all that apply."
    ticks = {"Peas": ["Peas", None] * 50, "Corn": [None, "Corn", "Corn", "Corn"] * 25}
    a = pd.DataFrame({f"{question} - {box}": cells for box, cells in ticks.items()}).assign(
        at="inn"
    )
    found = krimp.compare(a, a.reindex(range(300)).assign(at="inn"))
    assert found.pattern.tolist() == [(f"{question}=(blank)",)]


@pytest.mark.parametrize("form", ["table", "dummies", "baskets"])
def test_a_finding_comes_without_its_mirror(form):
    sex = pd.Series(["female"] * 70 + ["male"] * 30 + ["female"] * 10 + ["male"] * 90, name="sex")
    data = {"table": sex.to_frame(), "dummies": pd.get_dummies(sex), "baskets": [[s] for s in sex]}
    found = krimp.compare(data[form], by=["lived"] * 100 + ["died"] * 100)
    assert [item.removeprefix("sex=") for (item,) in found.pattern] == ["female"]
    assert found.loc[0, ["group", "rate", "rate_without"]].tolist() == ["lived", 70 / 80, 30 / 120]


def test_counts_that_only_happen_to_add_up_are_no_mirror():
    a = [["tea", "jam"]] * 20 + [["tea"]] * 60 + [["bun"]] * 20
    b = [["tea", "jam"]] * 10 + [["jam"]] * 80 + [["bun"]] * 10
    assert {"tea", "jam"} <= set(by_pattern(krimp.compare(a, b)).index)


@pytest.mark.parametrize("beside", [{"pet": ["cat", "dog"] * 100}, {}])
def test_roles_come_from_the_pool_whatever_the_order(beside):
    flags = {f"q{n}": (np.arange(200) % n == 0).astype(int) for n in (2, 4, 5, 10)}
    a = pd.DataFrame({"dose": [0, 1, 1, 1] * 50} | flags | beside)
    b = a.assign(dose=5 * a.dose)
    together = pd.concat([a, b])
    for found in (
        krimp.compare({"a": a, "b": b}),
        krimp.compare({"b": b, "a": a}),
        krimp.compare(together, by=np.repeat(["a", "b"], 200)),
    ):
        shares = by_pattern(found).loc[["dose=1", "dose=5"], ["share_a", "share_b"]]
        assert shares.to_numpy().tolist() == [[0.75, 0], [0, 0.75]]


@pytest.mark.parametrize(("name", "kind"), [("shop_id", int), ("shop", "category")])
def test_codes_are_not_binned_in_two_sources_either(name, kind):
    codes = [*range(101, 121)] * 10 + [*range(101, 121)] * 5 + [107] * 100
    frame = pd.DataFrame({name: pd.Series(codes, dtype=kind), "pay": ["cash", "card"] * 200})
    found = krimp.compare(frame[:200], frame[200:])
    assert found.pattern.tolist() == [(f"{name}=107",)]
    pd.testing.assert_frame_equal(krimp.compare(frame, by=np.repeat(["a", "b"], 200)), found)


def test_files_may_differ_in_their_decimal_marks_and_share_their_ids(tmp_path):
    frame = pd.DataFrame({"id": [f"P{n}" for n in range(200)], "mass": np.arange(200) % 50 + 0.25})
    frame.to_csv(tmp_path / "a.csv", index=False)
    frame.to_csv(tmp_path / "b.csv", index=False, sep=";", decimal=",")
    frame.assign(mass=frame.mass + 30).to_csv(tmp_path / "c.csv", index=False, sep=";", decimal=",")
    assert krimp.compare(tmp_path / "a.csv", tmp_path / "b.csv").empty
    found = krimp.compare(tmp_path / "c.csv", tmp_path / "a.csv")
    assert (
        found.pattern.tolist()
        == krimp.compare(frame, frame.assign(mass=frame.mass + 30)).pattern.tolist()
    )
    assert len(found)


def test_an_item_that_one_pivot_table_lacks_was_not_sold():
    a = pd.DataFrame({f"q{n}": (np.arange(100) % n == 0).astype(int) for n in (2, 3, 4, 5)})
    for first, second in ((a, a.drop(columns="q2")), (a.drop(columns="q2"), a)):
        assert by_pattern(krimp.compare(first, second)).difference["q2"] == 0.5


BASKETS = (
    [["whole milk", "oats"]] * 30
    + [["whole milk", "tea"]] * 10
    + [["tea"]] * 55
    + [["oats", "tea"]] * 5
)


@pytest.mark.parametrize("by", ["whole milk", "Whole Milk", "milk"])
@pytest.mark.parametrize("form", ["rows", "iterator", "database", "order lines"])
def test_baskets_with_an_item_are_compared_with_the_rest(form, by):
    lines = pd.DataFrame(
        [(n, i) for n, row in enumerate(BASKETS) for i in row], columns=["no", "what"]
    )
    data = {"rows": BASKETS, "iterator": iter(BASKETS), "database": krimp.read(BASKETS)}
    options = {} if form in data else {"transaction": "no", "item": "what"}
    found = krimp.compare(data.get(form, lines), by=by, **options)
    assert found.attrs["rows"] == {"with": 40, "without": 60}
    assert "whole milk" not in " ".join(by_pattern(found).index)
    oats = by_pattern(found).loc["oats"]
    assert [oats.share_with, oats.share_without, oats.rate] == pytest.approx(
        [0.75, 5 / 60, 30 / 35]
    )


def test_a_number_is_an_item_before_it_is_a_position():
    rows = [[7, 1, 2]] * 30 + [[8, 3]] * 20
    assert krimp.compare(rows, by=1).attrs["rows"] == {"with": 30, "without": 20}
    assert krimp.compare(rows, by=0).attrs["rows"] == {"7": 30, "8": 20}


def test_the_item_of_a_table_takes_its_column_and_its_blanks_along(ward):
    found = krimp.compare(ward, by="cough=bad")
    assert found.attrs["rows"] == {
        "with": (ward.cough == "bad").sum(),
        "without": ward.cough.isin(["dry", "none"]).sum(),
    }
    assert "cough" not in " ".join(by_pattern(found).index)


def test_a_tick_box_makes_two_groups(ward):
    ward["recovered"] = ward.recovered.map({1: "Recovered"})
    assert (
        krimp.compare(ward, by="recovered").attrs["rows"]["without"] == ward.recovered.isna().sum()
    )


def test_part_of_a_question_will_do_if_it_fits_one_column(ward):
    asked = ward.rename(columns=lambda name: f"Would you say, all in all, that the patient {name}?")
    found = krimp.compare(asked, by="Patient recovered")
    assert found.p_value.tolist() == krimp.compare(ward, by="recovered").p_value.tolist()
    with pytest.raises(krimp.KrimpError, match=r"could be any of .*cough.*recovered.*smokes"):
        krimp.compare(asked, by="the patient")
    with pytest.raises(krimp.KrimpError, match="did you mean 'whole milk'"):
        krimp.compare(BASKETS, by="hole milks")
