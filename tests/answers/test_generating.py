import numpy as np
import pandas as pd
import pytest

import krimp
from krimp import KrimpError
from krimp.cli import main


@pytest.fixture(scope="module")
def patients():
    random, count = np.random.default_rng(0), 1500
    smokes = random.random(count) < 0.4
    return pd.DataFrame(
        {
            "id": np.arange(1000, 1000 + count),
            "note": [f"called on day {n} about visit {n * 7}" for n in range(count)],
            "smokes": smokes,
            "ill": np.where(random.random(count) < np.where(smokes, 0.6, 0.1), "ill", "well"),
            "town": ["Tiny"] * 4 + ["Small, upper"] * 5 + ["Large", None, "Large"] * 497,
            "age": random.integers(18, 91, count),
            "weight": random.normal(70 + 10 * smokes, 8).round(1),
            "savings": np.where(random.random(count) < 0.8, 0, random.integers(1, 9000, count)),
            "children": [9, *random.integers(0, 3, count - 1)],
        }
    )


@pytest.fixture(scope="module")
def made(patients):
    return krimp.find_rules(patients).sample(40_000)


def test_made_up_rows_have_the_types_shares_and_links_of_the_real_ones(patients, made):
    assert made.dtypes.to_dict() == patients.dtypes.drop(["id", "note"]).to_dict()
    ill = [each.ill.eq("ill").groupby(each.smokes).mean().tolist() for each in (made, patients)]
    assert ill[0] == pytest.approx(ill[1], abs=0.02)
    weights = [each.weight.groupby(each.smokes).mean().tolist() for each in (made, patients)]
    assert weights[0] == pytest.approx(weights[1], abs=1)
    assert made.town.isna().mean() == pytest.approx(patients.town.isna().mean(), abs=0.02)
    assert made.savings.eq(0).mean() == pytest.approx(patients.savings.eq(0).mean(), abs=0.02)
    assert made.weight.nunique() > 300
    assert made.weight.equals(made.weight.round(1))


def test_ids_free_text_rare_values_and_extremes_never_come_out(patients, made):
    assert {"id", "note"}.isdisjoint(made)
    assert set(made.town.dropna()) == {"Large", "Small, upper"}
    assert set(made.children) == {0, 1, 2}
    for name in "age", "weight":
        assert patients[name].min() < made[name].min() < made[name].max() < patients[name].max()
    assert made.savings.max() <= patients.savings.nlargest(5).min()


@pytest.mark.parametrize("rows", [25, 30, 45, 100])
def test_a_small_table_gives_no_ones_number_away(rows):
    random = np.random.default_rng(0)
    staff = pd.DataFrame({"team": random.choice(["a", "b"], rows)})
    staff["salary"] = random.integers(30_000, 90_000, rows)
    made = krimp.find_rules(staff).sample(2000).salary
    assert made.notna().all()
    assert made.isin(staff.salary).mean() < 0.01


def test_a_column_that_comes_out_empty_is_named(tmp_path, capsys):
    staff = pd.DataFrame({"team": ["a", "b"] * 10, "salary": np.arange(20) ** 2 + 0.5})
    krimp.compress(staff).save(model := tmp_path / "model.json")
    assert main(["generate", str(model), "--rows", "5"]) == 0
    assert "left empty, as too few rows share any value or bin: 'salary'" in capsys.readouterr().err


def test_ids_that_were_read_on_purpose_stay_out_too(patients):
    rules = krimp.find_rules(patients, columns=["note", "ill"], text="note")
    assert rules.sample(500).note.isna().all()


def test_a_seed_gives_its_own_rows_on_any_number_of_threads(patients, monkeypatch):
    rules = krimp.find_rules(patients)
    monkeypatch.setattr("krimp.rules.chances.BLOCK", 100)
    rows = rules.sample(200, seed=3)
    monkeypatch.setattr("krimp.base.threads.MANY_CELLS", 0)
    assert rules.sample(200, seed=3).equals(rows)
    assert not rules.sample(200, seed=4).equals(rows)


def test_baskets_are_lists_and_none_is_empty():
    baskets = [["tea", "cake"]] * 50 + [["beer"]] * 30 + [["rum"]] * 4 + [[]] * 60
    made = krimp.find_rules(baskets).sample(1000)
    assert len(made) == 1000
    assert all(type(basket) is list and basket for basket in made)
    assert {item for basket in made for item in basket} == {"tea", "cake", "beer"}


def lines(*texts):
    return "\n".join(texts) + "\n"


SOURCES = {
    "semicolons": lines("kind;price", *(f"{'ab'[n % 2]};{n},25 €" for n in range(90))),
    "no header": lines(*(f"{'ab'[n % 2]}\t{n}.5\t{'xyz'[n % 3]}" for n in range(90))),
    "words among numbers": lines(
        "kind,dose", *(f"k{n % 2},{(n % 4 and n) or 'none'}" for n in range(90))
    ),
    "baskets": lines(*["1 2 3", "2 4", "3"] * 30),
    "quoted baskets": lines(*['"salt, coarse",tea,jam', "tea,bread", "jam"] * 30),
    "one-hot": lines("tea,cake,beer", *["1,1,0", "0,0,1", "1,0,0"] * 30),
    "lists": lines("kind,pets", *['a,"cat,dog"', 'b,"dog,fish,cat"', 'a,"fish,dog"', "b,cat"] * 30),
    "two lists": lines(
        "had,has", *['"cat;dog",fish;cat', "dog;fish;cat,dog", "fish;dog,cat;dog"] * 30
    ),
    "a list alone": lines(
        "id,pets", *(f'{n},"{("cat,dog", "dog,fish,cat")[n % 2]}"' for n in range(90))
    ),
    "order lines": lines("order,product", *(f"{n // 2 + 500},p{n % 6}" for n in range(180))),
    "order lines and more": lines(
        "order,product,shop", *(f"{n // 2 + 500},p{n % 6},s{n // 2 % 2}" for n in range(180))
    ),
}
OPTIONS = {
    "no header": {"header": False, "layout": "table"},
    "lists": {"list": "pets"},
    "a list alone": {"list": "pets"},
    "two lists": {"list": ["had", "has"]},
    "order lines": {"transaction": "order", "item": "product"},
    "order lines and more": {"transaction": "order", "item": "product", "columns": "shop"},
}


@pytest.mark.parametrize("name", SOURCES)
def test_the_file_has_its_sources_layout(name, tmp_path, capsys):
    source, model, output = (tmp_path / each for each in ("real.csv", "model.json", "made.csv"))
    source.write_text(SOURCES[name], "utf-8")
    krimp.compress(source, **OPTIONS.get(name, {})).save(model)
    assert main(["generate", str(model), "--rows", "300", "--seed", "1", "-o", str(output)]) == 0
    assert "no formal guarantee of privacy" in capsys.readouterr().err
    table = krimp.load(model)
    made = krimp.read(output, like=table.reading)
    assert len(made) == 300
    assert set(made.labels) == set(table.supports)
    assert (made.reading.layout, made.reading.kept) == (table.reading.layout, table.reading.kept)
    in_python = krimp.read(table.rules.sample(300, seed=1), like=table.reading)
    assert list(map(set, made)) == list(map(set, in_python))
    assert name != "semicolons" or output.read_text("utf-8").count(" €\n") == 300


@pytest.mark.parametrize(
    ("data", "target", "rows", "message"),
    [
        ([["a", "b"], ["b"]] * 9, None, 0, "rows must be"),
        ([["a", "b"], ["b"]] * 9, None, 2.5, "rows must be"),
        ([["a", "b"], ["b"]] * 9, None, 10**12, "the limit"),
        ([["a", "b"], ["b"]] * 9, "a", 5, "target"),
        ([["a", "b"], ["b"]], None, 5, "no value occurs in 5 rows"),
    ],
)
def test_what_cannot_be_made_is_refused(data, target, rows, message):
    with pytest.raises(KrimpError, match=message):
        krimp.find_rules(data, target).sample(rows)
