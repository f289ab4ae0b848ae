"""The search for rules: its sizes against the slow reference, its findings against crosstabs."""

import json
import pickle
from contextlib import ExitStack
from itertools import count
from random import Random
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact

import krimp
from helpers import rule_reference as reference
from helpers.databases import examples, grouped, planted, seeds
from krimp import KrimpError

# Limits so low that small databases take the paths of large ones.
SQUEEZES = {
    "none": {},
    "screened in bitmaps": {"state.MOST_SUMS": 0, "layout.DENSE": 0},
    "screened in lists": {"state.MOST_SUMS": 0, "layout.DENSE": 1000},
    "little work": {"table.WORK": 300_000},
    "no work": {"table.WORK": 0, "table.WORK_PER_OCCURRENCE": 0},
    "few groups": {"state.MOST_GROUPS": 6},
    "few chances": {"state.MOST_CHANCES": 0},
}
SMOKERS = pd.DataFrame(
    [("yes", "yes")] * 80 + [("yes", "no")] * 120 + [("no", "yes")] * 30 + [("no", "no")] * 170,
    columns=["smoker", "ill"],
)


def squeezed(name):
    stack = ExitStack()
    for constant, value in SQUEEZES[name].items():
        stack.enter_context(patch(f"krimp.rules.search.{constant}", value))
    return stack


def survey(seed, rows=250):
    """Numbers, categories, a tick box, blanks, and a question that only some are asked."""
    random = np.random.default_rng(seed)
    age = random.normal(45, 15, rows).round(1)
    drives = np.where(random.random(rows) < np.where(age > 35, 0.9, 0.3), "yes", "no")
    car = np.where(age > 55, "saloon", random.choice(["van", "coupe", "saloon"], rows))
    frame = pd.DataFrame({"age": age, "drives": drives, "car": car})
    frame["children"] = (age // 25).clip(0, 3) * (random.random(rows) < 0.8)
    frame = frame.mask(random.random(frame.shape) < 0.08)
    frame["car"] = frame["car"].mask(drives == "no")
    return frame.assign(member=np.where(random.random(rows) < age / 100, "member", None))


def baskets_of_any_length(seed, rows=400, items=24):
    random = np.random.default_rng(seed)
    chances = random.beta(1, 2, (rows, 1)) * random.uniform(0.2, 1, items)
    return [np.flatnonzero(row).tolist() for row in random.random(chances.shape) < chances]


def databases(seed):
    return Random(seed).choice(
        [
            survey(seed),
            baskets_of_any_length(seed, 150),
            planted(seed, 14, 150, 4, 8),
            grouped(seed, 5, 200),
            [row for row in grouped(seed, 4, 200, missing=0) if len(row) > 1],
        ]
    )


def named(rules, rule):
    """The items in each of the rule's sets, the outcome last."""
    sets = (*rule.conditions, rule.outcome)
    return [rules.columns[column].items[first : last + 1] for column, first, last in sets]


def linked_columns(rules):
    return [
        {rules.columns[s.column].items[0].split("=")[0] for s in (*rule.conditions, rule.outcome)}
        for rule in rules.rules
    ]


def assert_matches_the_reference(rules, database):
    rows = list(database)
    assert rules.data_bits == pytest.approx(reference.data_bits(rules, rows), rel=1e-9)
    assert rules.table_bits == pytest.approx(reference.table_bits(rules))
    for rule in rules.rules:
        assert rule.counts == reference.crosstab(rules, rule, rows)


@examples(40)
@given(seeds, st.sampled_from(sorted(SQUEEZES)))
def test_sizes_and_counts_are_those_of_the_reference(seed, squeeze):
    database = krimp.read(databases(seed))
    with squeezed(squeeze):
        rules = krimp.find_rules(database)
    assert_matches_the_reference(rules, database)
    # A column that is never empty keeps a little chance for that.
    assert rules.total_bits < rules.standard_bits + len(rules.columns) / 4


@examples(15)
@given(seeds, st.sampled_from(sorted(SQUEEZES)))
def test_threads_and_the_order_of_rows_do_not_matter(seed, squeeze):
    database = krimp.read(databases(seed))
    shuffled = database[np.random.default_rng(seed).permutation(len(database))]
    with squeezed(squeeze):
        assert krimp.find_rules(database, threads=1) == krimp.find_rules(shuffled, threads=3)


@examples(15)
@given(seeds)
def test_pairs_are_counted_alike_in_bitmaps_and_in_lists(seed):
    found = []
    for squeeze in "screened in bitmaps", "screened in lists":
        with squeezed(squeeze):
            found.append(krimp.find_rules(databases(seed)))
    assert found[0] == found[1]


def test_one_rule_says_that_smokers_are_more_often_ill():
    rules = krimp.find_rules(SMOKERS)
    assert linked_columns(rules) == [{"smoker", "ill"}]
    assert rules.standard_bits == pytest.approx(739.4, abs=0.05)
    assert rules.table_bits == pytest.approx(5.32, abs=0.01)
    assert rules.data_bits == pytest.approx(716.2, abs=0.5)


def one_link(seed):
    """Ten columns of two to five values. One value makes another more or less likely."""
    random = np.random.default_rng(seed)
    rows, sizes = int(random.choice([200, 1000, 5000])), random.integers(2, 6, 10)
    columns = [random.choice(size, rows, p=random.dirichlet([3] * size)) for size in sizes]
    changed = (columns[0] == 0) & (random.random(rows) < random.uniform(3, 20) / rows**0.5)
    columns[1][changed] = 0 if seed % 2 else random.integers(1, sizes[1], changed.sum())
    frame = pd.DataFrame({f"q{n}": np.array(list("abcde"))[c] for n, c in enumerate(columns)})
    table = [
        [((columns[0] == 0) == a) @ ((columns[1] == 0) == b).astype(int) for b in (0, 1)]
        for a in (0, 1)
    ]
    return frame, fisher_exact(table).pvalue


@pytest.mark.parametrize("squeeze", ["none", "screened in lists", "no work"])
def test_every_clear_link_among_ten_columns_is_found(squeeze):
    clear = [frame for frame, p_value in map(one_link, range(200)) if p_value < 1e-8]
    assert len(clear) > 50
    with squeezed(squeeze):
        found = [linked_columns(krimp.find_rules(frame, threads=1)) for frame in clear]
    assert all({"q0", "q1"} in links for links in found)


def independent(seed):
    random = np.random.default_rng(seed)
    rows, width = int(random.choice([30, 200, 2000])), int(random.choice([5, 12, 40]))
    if seed % 2:
        held = random.random((rows, width)) < random.uniform(0.02, 0.7, width)
        return [np.flatnonzero(row).tolist() for row in held]
    words = {f"q{n}": random.choice(list("abcd")[: 2 + n % 3], rows) for n in range(width - 1)}
    return pd.DataFrame(words | {"size": random.normal(size=rows)})


def test_at_most_one_in_fifty_independent_datasets_has_a_rule():
    assert sum(len(krimp.find_rules(independent(seed), threads=1)) > 0 for seed in range(400)) <= 8


def test_longer_rows_give_a_slope_and_hardly_a_rule():
    rules = krimp.find_rules(baskets_of_any_length(0, 3000))
    assert [column.slope > 0 for column in rules.columns] == [False] * 10 + [True] * 14
    assert sum(rule.outcome.column >= 14 for rule in rules.rules) <= 2


@pytest.mark.parametrize("squeeze", ["none", "screened in lists"])
def test_items_that_avoid_each_other_are_found_among_many_rare_ones(squeeze):
    random = Random(0)
    rows = [[f"x{random.randrange(20_000)}" for _ in range(9)] for _ in range(3000)]
    for row in rows:
        row += random.choice([["cans"], ["bottles"], [], [], [], [], [], [], []])
    rows += [["bottles", "cans"], *[["rare", "rarer"]] * 6]
    with squeezed(squeeze):
        rules = krimp.find_rules(rows)
    signs = {frozenset(sum(named(rules, rule), ())): rule.weight > 0 for rule in rules.rules}
    assert not signs[frozenset(["cans", "bottles"])]
    assert signs[frozenset(["rare", "rarer"])]


def test_a_rule_takes_further_conditions_where_one_is_not_enough():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.choice(["no", "yes"], (2000, 5)), columns=list("abcde"))
    rare = (frame.a == "yes") & (frame.b == "yes") & (frame.c == "no")
    frame["alarm"] = np.where(random.random(2000) < np.where(rare, 0.9, 0.1), "on", "off")
    rules = krimp.find_rules(frame, "alarm")
    assert [set(named(rules, rule)[:-1]) for rule in rules.rules] == [
        {("a=yes",), ("b=yes",), ("c=no",)}
    ]


def test_a_target_is_predicted_from_a_finer_run_of_bins():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"age": random.uniform(0, 80, 1500).round(1)})
    frame["saved"] = np.where(random.random(1500) < np.where(frame.age <= 10, 0.9, 0.3), "y", "n")
    rules = krimp.find_rules(frame, "saved")
    (rule,) = rules.rules
    assert (rules.target, rule.outcome.column) == ("saved", 1)
    assert min(rule.counts.conditions, 1500 - rule.counts.conditions) == pytest.approx(188, abs=15)
    assert_matches_the_reference(rules, krimp.read(frame, like=rules.reading))


def test_with_an_item_as_the_target_every_rule_is_about_that_item():
    rules = krimp.find_rules(survey(0, 1000), "SALOON")
    assert rules.target == "car=saloon"
    assert {named(rules, rule)[-1] for rule in rules.rules} == {("car=saloon",)}


def test_a_column_that_repeats_the_target_hides_no_other_link():
    frame = SMOKERS.assign(treated=SMOKERS.ill, side=["left", "right"] * 200)
    rules = krimp.find_rules(frame, "ill")
    assert linked_columns(rules) == [{"treated", "ill"}]
    (link,) = rules.singly
    assert named(rules, link)[0][0].startswith("smoker=")
    assert link.counts == reference.crosstab(rules, link, list(krimp.read(frame)))
    assert link.saves == pytest.approx(739.4 - 716.2 - rules.table_bits, abs=0.1)
    assert pickle.loads(pickle.dumps(rules)) == rules


def test_blanks_that_columns_share_hide_no_link_to_the_target():
    frame = pd.concat([SMOKERS.assign(treated=SMOKERS.ill), pd.DataFrame(index=range(150))])
    frame.iloc[::9, 0] = None
    rules = krimp.find_rules(frame, "ill")
    (link,) = rules.singly
    assert named(rules, link)[0][0].startswith("smoker=")
    assert link.counts == reference.crosstab(rules, link, list(krimp.read(frame)))


@pytest.mark.parametrize(("cell", "message"), [("DE", "every row has"), (None, "blank in every")])
def test_a_target_that_never_varies_is_refused(cell, message):
    with pytest.raises(KrimpError, match=message):
        krimp.find_rules(SMOKERS.assign(country=cell), "country")


@pytest.mark.parametrize("seed", range(3))
def test_random_baskets_of_very_unequal_lengths_list_only_the_planted_link(seed):
    random = np.random.default_rng(seed)
    lengths = random.geometric(0.25, 3000).clip(max=25)
    rows = [[f"i{item}" for item in random.choice(30, n, replace=False)] for n in lengths]
    for row in rows[:150]:
        row += ["salt", "pepper"] if random.random() < 0.5 else [random.choice(["salt", "pepper"])]
    rules = krimp.find_rules(rows)
    listed = rules.to_frame()
    assert sum(rule.by_length for rule in rules.rules) > 3
    assert [{*rule.conditions, rule.outcome} for rule in listed.itertuples()] == [
        {"salt", "pepper"}
    ]


def test_neighbours_in_the_alphabet_that_never_meet_are_substitutes_and_no_column():
    rules = krimp.find_rules([["milk 1l"], ["milk 2l"], [], [], []] * 100)
    assert rules.to_frame()[["rows", "share", "otherwise"]].to_numpy().tolist() == [[100, 0, 0.25]]


def test_an_item_is_told_from_those_that_it_never_meets():
    rules = krimp.find_rules([["coffee"], ["tea"]] * 100 + [[]] * 20, "tea")
    assert [(named(rules, rule), rule.counts.both) for rule in rules.rules] == [
        ([("coffee",), ("tea",)], 0)
    ]


@pytest.mark.parametrize(
    ("target", "message"),
    [("height", "no column or item; the columns are"), ("r", "could be"), ("age", "left out")],
)
def test_a_target_that_cannot_be_is_refused(target, message):
    with pytest.raises(KrimpError, match=message):
        krimp.find_rules(survey(0), target, exclude="age")


@pytest.mark.parametrize("rows", [[["a"]], [["a", "b"]] * 5, [["a"], []], [["a"], ["b"]] * 50])
def test_data_with_nothing_to_predict_has_no_rules(rows):
    rules = krimp.find_rules(rows)
    assert (len(rules), rules.finished) == (0, True)
    assert_matches_the_reference(rules, krimp.read(rows))


@pytest.mark.parametrize("ticks", [1, 5, 9])
def test_a_search_that_runs_out_of_time_gives_a_valid_code(monkeypatch, ticks):
    monkeypatch.setattr("krimp.search.run.clock", count().__next__)
    database = krimp.read(grouped(0, 12, 300))
    rules = krimp.find_rules(database, max_seconds=ticks)
    assert not rules.finished
    assert_matches_the_reference(rules, database)


def test_only_the_default_search_has_rules():
    assert krimp.compress(SMOKERS).rules == krimp.find_rules(SMOKERS)
    for options in {"rules": False}, {"objective": "total"}, {"min_support": 5}:
        assert krimp.compress(SMOKERS, **options).rules is None


def test_rules_come_back_from_a_model_file_and_from_a_pickle(tmp_path):
    table = krimp.compress(survey(0))
    table.save(tmp_path / "model.json")
    assert len(table.rules) > 2
    assert krimp.load(tmp_path / "model.json").rules == table.rules
    assert pickle.loads(pickle.dumps(table)) == table
    assert pickle.loads(pickle.dumps(table.rules)) == table.rules


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda rules: rules.pop("columns"), "the rules are incomplete"),
        (lambda rules: rules.update(rows=0), "figures of the rules"),
        (lambda rules: rules["columns"][0]["bases"].pop(), "a column of the rules"),
        (lambda rules: rules["rules"][0].update(outcome=[1, 0, 3]), "a rule is not valid"),
        (lambda rules: rules["rules"][0].update(conditions=[[1, 0, 0]]), "a rule is not valid"),
        (lambda rules: rules["rules"][0].update(counts=[400, 1, 1, 2]), "a rule is not valid"),
        (lambda rules: rules["rules"][0].update(weight="high"), "a rule is not valid"),
    ],
)
def test_damage_to_stored_rules_is_named(tmp_path, damage, message):
    path = tmp_path / "model.json"
    krimp.compress(SMOKERS).save(path)
    model = json.loads(path.read_text("utf-8"))
    damage(model["rule_table"])
    path.write_text(json.dumps(model), "utf-8")
    with pytest.raises(KrimpError, match=message):
        krimp.load(path)
