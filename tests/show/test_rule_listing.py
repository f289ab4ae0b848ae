"""Which rules people are shown, how they are said, and what is said about chance."""

import io
import pickle
import re
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.stats import fisher_exact

import krimp
from helpers.findings import cafe, crossed, listed, smokers
from krimp.answers.listing.contents import contents
from krimp.answers.listing.patterns import Filters
from krimp.answers.listing.rules import set_label
from krimp.data.reading import Reading
from krimp.model.elements import ElementArrays
from krimp.model.ruletable import Crosstab, Rule, RuleColumn, RuleColumns, SymbolSet
from krimp.ruleset import RuleSet
from krimp.show.page import to_page
from krimp.show.report import Report
from krimp.show.summary import summary
from krimp.show.workbook import LONGEST_CELL, to_workbook

NOTHING = "Nothing was found that goes together more than chance explains"


def said(rules):
    """Each listed rule with its two shares, in percent."""
    return {
        (*r.conditions, r.outcome): (round(100 * r.share), round(100 * r.otherwise))
        for r in rules.to_frame().itertuples()
    }


def every_form(found):
    return str(found), found._repr_html_(), to_page(Report(found), "t")


def sheets(found):
    book = openpyxl.load_workbook(io.BytesIO(to_workbook(Report(found))))
    return {sheet.title: list(sheet.values) for sheet in book}


def passengers(rows=3000):
    """The label comes first. Women and small children survive, and some ages are unknown."""
    rng = np.random.default_rng(2)
    sex, age = rng.choice(["female", "male"], rows, p=[0.35, 0.65]), rng.integers(0, 80, rows)
    deck = rng.choice(list("ABC"), rows)
    chance = np.where((sex == "female") | (age <= 9), 0.8, 0.2) - 0.15 * (deck == "C")
    age = np.where(rng.random(rows) < 0.1, np.nan, age)
    return pd.DataFrame(
        {"survived": (rng.random(rows) < chance).astype(int), "sex": sex, "age": age, "deck": deck}
    )


def survey(rows=900):
    """Those who never fly skip six questions. Others skip a few at random."""
    rng = np.random.default_rng(3)
    flies = rng.choice(["never", "yearly", "weekly"], rows, p=[0.2, 0.5, 0.3])
    answers = rng.choice(["yes", "no"], (6, rows)).astype(object)
    answers[1] = np.where(rng.random(rows) < 0.5, answers[0], answers[1])
    answers[(flies == "never") | (rng.random((6, rows)) < 0.03)] = None
    return pd.DataFrame({"flies": flies} | {f"q{n}": answers[n] for n in range(6)})


def test_smokers_are_ill_more_often():
    table = krimp.compress(smokers())
    assert said(table.rules) == {("smoker=yes", "ill=yes"): (40, 15)}
    assert "200  40.0%      15.0%   1.5  smoker=yes -> ill=yes" in str(table)
    assert all("40.0%" in form and NOTHING not in form for form in every_form(table))


def test_a_table_reads_from_left_to_right_towards_the_rarer_outcome():
    counts = {("m", "high"): 620, ("m", "low"): 1380, ("f", "high"): 110, ("f", "low"): 890}
    people = crossed(counts, ["sex", "income"])
    assert said(krimp.compress(people).rules) == {("sex=m", "income=high"): (31, 11)}
    assert said(krimp.find_rules(people[["income", "sex"]])) == {("income=low", "sex=f"): (39, 15)}


def test_baskets_read_from_the_rarer_item_in_two_lists():
    table = krimp.compress(cafe())
    assert set(said(table.rules)) == {("toast", "coffee"), ("bread", "coffee")}
    together, apart = str(table.rules).split("What rarely goes together")
    assert "toast -> coffee" in together
    assert "bread -> coffee" in apart


def test_a_first_column_of_zeros_and_ones_is_the_outcome():
    counts = {(1, "female"): 233, (0, "female"): 81, (1, "male"): 109, (0, "male"): 468}
    table = krimp.compress(crossed(counts, ["survived", "sex"]))
    assert said(table.rules) == {("sex=female", "survived=1"): (74, 19)}
    assert "survived=0" not in str(table).split("What goes together")[1]
    numbered = smokers().replace({"yes": "1", "no": "0"}).assign(town=["a", "b"] * 200)
    assert said(krimp.find_rules(numbered, layout="table")) == {("smoker=1", "ill=1"): (40, 15)}


@pytest.mark.parametrize("target", ["survived=1", "survived=0"])
def test_all_is_said_towards_a_target_item(target):
    rules = krimp.find_rules(passengers(), target)
    assert set(rules.to_frame().outcome) == {target}
    assert any(re.fullmatch(r"age (<=|>) (8|9|10)", c) for rule in said(rules) for c in rule)
    assert f"What predicts '{target}'" in str(rules)


def test_links_that_a_stronger_rule_accounts_for_have_a_list_of_their_own():
    frame = passengers().assign(alive=lambda known: known.survived.map({0: "no", 1: "yes"}))
    rules = krimp.find_rules(frame, "survived=1")
    kinds = {r.conditions: r.kind for r in rules.to_frame().itertuples()}
    assert (kinds["alive=yes",], kinds["sex=female",]) == ("together", "singly")
    assert len(rules.to_frame(all=True)) == len(rules) == 1
    assert all("Also linked to it" in form for form in every_form(rules))


def meets(frame, label):
    """Whether each row is in the set with this label, and whether it answered."""
    if run := re.fullmatch(r"(?:\S+ <=? )?(\w+) (?:<=|>=?) \S+", label):
        return frame.eval(label), frame[run[1]].notna()
    column, value = label.split("=")
    return frame[column].astype(str) == value, frame[column].notna()


@pytest.mark.parametrize(
    ("frame", "target"), [(passengers(), None), (passengers(), "survived"), (survey(), None)]
)
def test_the_figures_are_those_of_a_crosstab_of_the_rows_that_answered(frame, target):
    rules = krimp.find_rules(frame, target).to_frame()
    assert (rules.answered < len(frame)).any()
    for rule in rules.itertuples():
        sets, answered = zip(
            *(meets(frame, x) for x in (*rule.conditions, rule.outcome)), strict=True
        )
        keep = np.all(answered, axis=0)
        met, has = np.all(sets[:-1], axis=0)[keep], sets[-1].to_numpy()[keep]
        assert (rule.answered, rule.rows, rule.support) == (len(met), met.sum(), has[met].sum())
        shares = has[met].mean(), has[~met].mean(), has[met].mean() / has.mean()
        assert (rule.share, rule.otherwise, rule.lift) == pytest.approx(shares)
        side = "greater" if rule.lift > 1 else "less"
        tail = fisher_exact(pd.crosstab(met, has), alternative=side).pvalue
        assert rule.p_value == pytest.approx(2 * tail, rel=1e-6, abs=0)


def linked_table(seed):
    """Ten columns of two to five values, some with blanks, of which two are linked."""
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([200, 400, 1000, 3000]))
    sizes = rng.integers(2, 6, 10)
    values = np.array([rng.choice(k, rows, p=rng.dirichlet([4] * k)) for k in sizes])
    cause, effect = rng.choice(10, 2, replace=False)
    changed = (values[cause] == 0) & (rng.random(rows) < rng.uniform(7, 16) / rows**0.5)
    values[effect, changed] = 0 if seed % 2 else rng.integers(1, sizes[effect], changed.sum())
    cells = np.array(list("pqrst"), object)[values]
    cells[rng.random((10, rows)) < rng.choice([0, 0, 0.1], (10, 1))] = None
    return pd.DataFrame(cells.T, columns=[f"c{n}" for n in range(10)]), f"c{cause}", f"c{effect}"


def test_no_clear_link_is_hidden():
    clear = 0
    for seed in range(200):
        frame, cause, effect = linked_table(seed)
        pair = frame[[cause, effect]].dropna() == "p"
        if fisher_exact(pd.crosstab(pair[cause], pair[effect])).pvalue < 1e-8:
            clear += 1
            text = str(krimp.compress(frame, layout="table", effort=0)).split("\n\n", 1)[1]
            assert any(f"{cause}=" in x and f"{effect}=" in x for x in text.splitlines()), seed
    assert clear > 60


def by_hand(*rules):
    columns = tuple(RuleColumn((item,), (500,), bases=(0.0, 0.0)) for item in "ab")
    sets = (SymbolSet(0, 0, 0),), SymbolSet(1, 0, 0)
    made = (Rule(*sets, weight, 9.0, Crosstab(1000, 500, 500, both)) for weight, both in rules)
    return RuleSet(RuleColumns.of(columns, 1000), tuple(made), 1000, 1900.0)


@pytest.mark.parametrize(("weight", "both"), [(-1.0, 400), (1.0, 100), (1.0, 255)])
def test_a_rule_that_its_counts_do_not_bear_out_is_only_exported(weight, both):
    rules = by_hand((weight, both))
    assert rules.to_frame().empty
    assert rules.to_frame(all=True)[["weight", "kind"]].values.tolist() == [[weight, "correction"]]
    assert all(NOTHING not in form and "exports" in form for form in every_form(rules))
    assert [len(sheets(rules)[name]) for name in ("Rules", "All rules")] == [1, 2]


def test_two_rules_that_say_the_same_are_listed_once():
    assert len(by_hand((1.0, 400), (2.0, 400)).to_frame()) == 1


def test_sets_are_named_as_people_would():
    bins = tuple(f"age={b}" for b in ("(-inf,6]", "(6,20]", "(20,40]", "(40,inf)"))
    columns = [
        RuleColumn(bins, (1,) * 4, 4, True),
        RuleColumn(("kids=0", "kids=1", "kids=2", "kids=5"), (1,) * 4, 4),
        RuleColumn(("tea", "coffee"), (1, 1)),
    ]
    reading = Reading("table", roles={"age": "number", "kids": "number"})
    table = RuleSet(RuleColumns.of(columns, 9), (), 9, 0.0, reading=reading)
    labels = {
        (0, 0, 0): "age <= 6",
        (0, 0, 1): "age <= 20",
        (0, 1, 1): "6 < age <= 20",
        (0, 1, 2): "6 < age <= 40",
        (0, 2, 3): "age > 20",
        (0, 4, 4): "age is blank",
        (1, 0, 0): "kids=0",
        (1, 0, 1): "kids <= 1",
        (1, 2, 3): "kids >= 2",
        (2, 2, 2): "none of tea, coffee",
    }
    assert {symbols: set_label(table, SymbolSet(*symbols)) for symbols in labels} == labels


def test_skipped_questions_become_one_sentence():
    frame = survey()
    rules = pickle.loads(pickle.dumps(krimp.find_rules(frame)))
    never = (frame.flies == "never").sum()
    sentence = f"6 columns are blank in (nearly) all of the {never} rows with 'flies=never'"
    assert summary(rules)["Blanks"] == sentence
    assert [{label[:2] for label in rule} for rule in said(rules)] == [{"q0", "q1"}]
    assert "leave out the rows in which one of its columns is blank" in str(rules)


def test_a_link_to_a_blank_is_said_with_its_shares():
    counts = {("a", None): 150, ("a", "x"): 75, ("a", "y"): 75}
    frame = crossed(counts | {("b", None): 40, ("b", "x"): 180, ("b", "y"): 180}, ["ward", "test"])
    text = str(krimp.find_rules(frame))
    assert "'test is blank' in 50.0% of the rows with 'ward=a', against 10.0%" in text
    assert NOTHING not in text


def test_one_line_says_that_longer_rows_have_more_of_everything():
    rng = np.random.default_rng(4)
    flags = rng.random((4000, 60)) < rng.choice([0.05, 0.1, 0.2, 0.4], (4000, 1))
    assert "more of everything" in summary(krimp.find_rules(flags))["Length"]
    assert "Length" not in summary(krimp.find_rules(rng.random((4000, 60)) < 0.2))


def test_a_rule_is_folded_only_under_a_pattern_that_is_shown():
    rng = np.random.default_rng(5)
    groups = {("gin", "tonic"): 0.1, ("ham", "egg"): 0.05}
    rows = [
        [i for g, share in groups.items() if rng.random() < share for i in g] for _ in range(999)
    ]
    table = krimp.compress([*rows, ["gin"], ["ham"]])
    shown = contents(table, Filters(), 1)
    assert [rule.outcome for rule in shown.families[0].rules] == ["gin"]
    assert [rule.outcome for rule in shown.rules["together"]] == ["ham"]
    assert "tonic -> gin: 100% against 0.1%" in Report(table, top=1).text()
    assert "What goes together" not in str(table)
    assert len(table.rules.to_frame()) == 2


def test_a_pattern_without_lift_is_exported_but_not_listed():
    rows = [["a", "b"]] * 10 + [["a"]] * 40 + [["b"]] * 40
    talks = krimp.compress(rows, candidates=[["a", "b"]], objective="data")
    elements = listed({("a", "b"): 10}).elements[:1]
    elements += tuple(e._replace(usage=40) for e in talks.elements if len(e.items) == 1)
    talks = replace(talks, arrays=ElementArrays.of(elements, talks.columns))
    assert "A lift below 1" in str(talks)
    table = replace(talks, settings=replace(talks.settings, objective="evidence"))
    assert table.to_frame().lift.tolist() == pytest.approx([0.36])
    assert all("0.36" not in form and "exports" in form for form in every_form(table))
    assert "1 pattern</strong>" not in every_form(table)[2]


@pytest.mark.parametrize(
    "options", [{"rules": False}, {"min_support": "90%"}, {"max_seconds": 1e-9}], ids=str
)
def test_without_a_whole_search_for_rules_no_link_is_denied(options):
    table = krimp.compress(smokers(), **options)
    assert table.itemsets == 0
    for form in (*every_form(table), table.plot().get_suptitle()):
        assert "No pattern" in form
        assert "chance explains" not in form


def test_noise_is_said_to_be_chance_in_every_form():
    flips = np.random.default_rng(0).random((300, 8)) < 0.5
    for found in (krimp.compress(flips), krimp.find_rules(flips)):
        assert all(NOTHING in form for form in every_form(found))
    assert NOTHING not in str(replace(found, finished=False))
    assert list(found.to_frame(all=True).dtypes)[-2:] == [object, float]


def test_the_workbook_holds_the_frames():
    table = krimp.compress(passengers())
    book = sheets(table)
    assert list(book) == ["Patterns", "Items", "Rules", "All rules", "Summary"]
    for name, every in (("Rules", False), ("All rules", True)):
        (header, *rows), frame = book[name], table.rules.to_frame(all=every)
        assert header == tuple(frame.columns)
        assert [row[0] for row in rows] == [", ".join(c) for c in frame.conditions]
        numbers = np.array([row[2:10] for row in rows], float)
        assert numbers == pytest.approx(frame.iloc[:, 2:10].to_numpy(float))


@pytest.mark.parametrize(
    "label", ["👩\u200d👩\u200d👧", "می\u200cروم", "山田\u3000太郎", "10\u202fkg", "\U0001fae9"]
)
def test_joiners_and_spaces_of_other_scripts_stay_as_typed(label):
    table = krimp.compress([[label, "x"]] * 30 + [["y"]] * 70)
    for form in (*every_form(table), *every_form(table.rules), sheets(table)["Patterns"][1][1]):
        assert label in form


def test_half_an_emoji_and_a_very_long_label_leave_the_workbook_whole():
    table = listed({("a", "b"): 9})
    names = {"a": "cut \ud83d", "b": "😀" * LONGEST_CELL}
    elements = [e._replace(items=tuple(map(names.get, e.items))) for e in table.elements]
    book = sheets(replace(table, arrays=ElementArrays.of(elements, ())))
    half, long = sorted(item for _, item in book["Items"][1:])
    assert half == "cut \\ud83d"
    assert LONGEST_CELL - 2 <= len(long.encode("utf-16-le")) / 2 <= LONGEST_CELL


def test_a_target_of_which_only_the_blanks_are_predicted_says_so():
    eats = ["yes"] * 200 + ["no"] * 100
    cooked = ["rare", "medium"] * 100 + [None] * 100
    rules = krimp.find_rules(pd.DataFrame({"eats": eats, "cooked": cooked}), "cooked")
    assert "Nothing was found that predicts 'cooked', but for its blanks." in str(rules)
    assert "--all" in str(rules)
    assert (len(rules.to_frame()), len(rules.to_frame(all=True))) == (0, 1)


def test_only_rules_that_the_export_has_are_said_to_be_in_it():
    eats = ["yes"] * 200 + ["no"] * 100
    cooked = ["rare", "medium"] * 100 + [None] * 70 + ["rare", "medium"] * 15
    rules = krimp.find_rules(pd.DataFrame({"eats": eats, "cooked": cooked}), "cooked")
    linked = tuple(rule._replace(saves=1.0) for rule in rules.rules)
    assert "Blanks" in summary(rules)
    assert summary(replace(rules, singly=linked))["Blanks"] == summary(rules)["Blanks"]


def test_the_page_speaks_of_one_pattern_in_the_singular():
    table = krimp.compress([["tea", "jam"]] * 30 + [[]] * 70, rules=False)
    page = to_page(Report(table), "")
    assert "In it is <strong>1 pattern</strong>: a set of items" in page
