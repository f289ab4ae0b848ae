import numpy as np
import pandas as pd
import pytest

import krimp
from krimp import KrimpError
from krimp.cli import main


@pytest.fixture(scope="module")
def baskets():
    """Four in five of those who buy toast take coffee, and three in ten of the others."""
    random, names = np.random.default_rng(0), np.array(["toast", "coffee", "bread", "tea", "jam"])
    has = random.random((6000, 5)) < [0.15, 0.3, 0.5, 0.2, 0.05]
    has[has[:, 0], 1] = random.random(has[:, 0].sum()) < 0.8
    return [names[row].tolist() for row in has]


@pytest.fixture(scope="module")
def model(baskets, tmp_path_factory):
    krimp.compress(baskets).save(path := tmp_path_factory.mktemp("suggest") / "model.json")
    return path


def test_chances_agree_with_the_counts_and_name_their_rule(baskets, model):
    found = krimp.load(model).rules.suggest([["toast"], ["coffee", "bread"], []], top=2)
    assert found.drop(columns="chance").to_numpy().tolist() == [
        [0, "coffee", "toast -> coffee"],
        [0, "bread", ""],
        [1, "toast", "toast -> coffee"],
        [1, "tea", ""],
        [2, "bread", ""],
        [2, "coffee", ""],
    ]
    for row, item, chance, _ in found.itertuples(index=False):
        basket = [{"toast"}, {"coffee", "bread"}, set()][row]
        alike = [item in each for each in baskets if set(each) - {item} == basket]
        assert chance == pytest.approx(np.mean(alike), abs=0.05)


def test_no_item_of_the_basket_is_suggested_and_unseen_ones_are_ignored(model):
    rules = krimp.load(model).rules
    found = rules.suggest([["toast", "tea", "caviar"]], top=10**9)
    assert found.item.tolist() == ["coffee", "bread", "jam"]
    pd.testing.assert_frame_equal(found, rules.suggest([["toast", "tea"]]))
    assert rules.suggest([["toast", "coffee", "bread", "tea", "jam"]]).empty


def test_baskets_get_the_same_suggestions_in_any_batch(baskets, model, monkeypatch):
    rules = krimp.load(model).rules
    whole = rules.suggest(baskets[:50])
    monkeypatch.setattr("krimp.rules.chances.BLOCK", 30)
    pd.testing.assert_frame_equal(rules.suggest(baskets[:50]), whole)


def test_order_lines_keep_their_transaction(baskets):
    lines = pd.DataFrame(
        [(n + 100, i) for n, b in enumerate(baskets) for i in b], columns=["no", "it"]
    )
    rules = krimp.find_rules(lines, transaction="no", item="it")
    found = rules.suggest(pd.DataFrame({"no": [7, 9], "it": ["jam", "toast"]}), top=1)
    assert found.transaction.tolist() == [7, 9]
    assert found.item[1] == rules.suggest([["toast"]]).item[0] == "coffee"


def test_the_command_lists_one_basket_and_writes_many_as_csv(model, tmp_path, capsys):
    assert main(["suggest", str(model), "toast", "caviar", "--top", "1"]) == 0
    printed = capsys.readouterr()
    assert printed.out.splitlines()[1].split()[1:] == ["coffee", "toast", "->", "coffee"]
    assert "'caviar'" in printed.err
    (data := tmp_path / "new.csv").write_text("toast\ncoffee,bread\n")
    assert main(["suggest", str(model), "--data", str(data), "-o", str(tmp_path / "out.csv")]) == 0
    written, found = pd.read_csv(tmp_path / "out.csv"), krimp.load(model).rules.suggest(data)
    pd.testing.assert_frame_equal(written.fillna(""), found.assign(row=found.row + 1), rtol=1e-5)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "either"),
        (["toast", "--data", "new.csv"], "either"),
        (["caviar"], "never seen 'caviar'"),
        (["toast", "--top", "0"], "from 1"),
        (["toast", "-o", "out.xlsx"], "use .csv"),
    ],
)
def test_the_command_refuses(words, message, model, capsys):
    assert main(["suggest", str(model), *words]) == 2
    assert message in capsys.readouterr().err


def test_a_table_and_a_model_without_rules_are_refused(baskets, tmp_path, capsys):
    table = pd.DataFrame({"drink": ["tea", "beer"] * 20, "snack": ["cake", "crisps"] * 20})
    with pytest.raises(KrimpError, match="krimp fill"):
        krimp.find_rules(table).suggest(table)
    krimp.compress(baskets, rules=False).save(model := tmp_path / "model.json")
    assert main(["suggest", str(model), "toast"]) == 2
    assert "has no rules" in capsys.readouterr().err
