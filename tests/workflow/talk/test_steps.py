"""The workflow's steps, called without Snakemake."""

import random
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import krimp
from krimp.model.elements import ElementArrays
from lib.experiment import bits_before
from lib.figures.style import drawing
from lib.job import Refusal
from lib.reports.render import render
from lib.tables import read_csv
from slides.check import check
from slides.compare import compare
from talk import mining
from talk.check_search import check_search
from talk.judge import FEWER, PRUNING, SANITIZE, SOURCE, verdicts
from talk.plot_curves import curve
from talk.plot_patterns import draw_patterns, read_names
from talk.write_table import results_table, sanitize_table

ROOT = Path(__file__).parents[3]
TOLERANCES = yaml.safe_load((ROOT / "config/config.yaml").read_text())["slides"][
    "tolerance_percent"
]


def random_database(seed):
    """Rows with two planted patterns, and an item that is in every row."""
    rng = random.Random(seed)
    return krimp.read(
        ["always", *rng.choice(["abcd", "cdef"]), *rng.sample("abcdefgh", rng.randrange(3))]
        for _ in range(80)
    )


def all_runs(database, min_support):
    runs = {}
    for source in ("All", "Closed"):
        for name, sanitized in [("Naive", "Naive+Sanit"), ("Naive&Prune", "All")]:
            options = {"candidates": source.lower(), "prune": name == "Naive&Prune"}
            runs[source, name] = krimp.compress(database, min_support=min_support, **options)
            runs[source, sanitized] = krimp.sanitize(runs[source, name], database)
    return runs


@pytest.mark.parametrize("seed", range(3))
def test_mining_equals_brute_force(seed):
    database = random_database(seed)
    rows = [set(row) for row in database]
    subsets = (frozenset(s) for k in range(1, 10) for s in combinations(database.labels, k))
    frequent = {s: n for s in subsets if (n := sum(s <= row for row in rows)) >= 5}
    closed = {
        s: n for s, n in frequent.items() if not any(s < t and n == m for t, m in frequent.items())
    }
    for source, expected in [("all", frequent), ("closed", closed)]:
        starts, items, supports = mining.mine(database, 5, source)
        listed = map(frozenset, krimp.Database(database.labels, starts, items))
        assert dict(zip(listed, supports, strict=True)) == expected
    assert mining.count(database, 5, memory_mb=2000).itemsets == len(frequent)


def test_a_refusal_names_a_count_and_the_lowest_min_support_that_fits(chess):
    with pytest.raises(Refusal, match=r"already [\d,]+ frequent itemsets") as refusal:
        mining.count(chess, 1, memory_mb=600)
    lowest = int(str(refusal.value).split("Min-support ")[1].split()[0])
    assert mining.count(chess, lowest, memory_mb=600).megabytes <= 600
    with pytest.raises(Refusal):
        mining.count(chess, lowest - 1, memory_mb=600)


def test_hopeless_min_supports_are_refused():
    database = krimp.read([range(100)] * 3)
    with pytest.raises(Refusal, match="No min-support fits"):
        mining.count(database, 2, memory_mb=2000)
    with pytest.raises(Refusal, match="the highest support is 3"):
        mining.count(database, 4, memory_mb=2000)


def test_the_search_check_notices_another_count_or_table():
    database = random_database(0)
    runs = {("All", "Naive"): krimp.compress(database, min_support=5, prune=False)}
    listed = {s: len(mining.mine(database, 5, s.lower()).supports) for s in ("All", "Closed")}
    frame = check_search(database, runs, listed, min_support=5)
    assert frame["search_itemsets"].tolist() == [listed["All"]]
    with pytest.raises(Refusal, match="pyfim lists"):
        check_search(database, runs, listed | {"Closed": 1}, min_support=5)
    table = runs["All", "Naive"]
    fewer = ElementArrays.of(table.elements[1:], table.columns)
    wrong = {("All", "Naive"): replace(table, arrays=fewer)}
    with pytest.raises(Refusal, match="another code table"):
        check_search(database, wrong, listed, min_support=5)


def compared(change):
    """The committed mushroom rows, changed, against the slides."""
    ours = read_csv(ROOT / "results/table.csv").query("dataset == 'mushroom'")
    return compare(change(ours), read_csv(ROOT / "config/slides.csv"), TOLERANCES)


def test_the_committed_table_reproduces_the_slides():
    comparison = compared(lambda ours: ours)
    assert comparison["within"].tolist() == [True] * 32
    check(comparison)


@pytest.mark.parametrize(
    ("size", "factor"), [("compress", 1.01), ("db", 0.99), ("c_items", 0.9), ("c_table", 1.08)]
)
def test_the_reproduction_check_fails_on_a_wrong_table(size, factor):
    with pytest.raises(Refusal, match=size):
        check(compared(lambda ours: ours.assign(**{size: ours[size] * factor})))


def test_the_reproduction_check_fails_on_a_missing_row():
    with pytest.raises(Refusal, match=r"Closed +All"):
        check(compared(lambda ours: ours.iloc[:-1]))


def judged(runs, factor=2):
    frame = verdicts({"d": runs}, far_fewer_factor=factor, no_effect_percent=0.1)
    return frame.set_index(["question", "source"])["verdict"]


def test_verdicts_follow_the_data():
    database = random_database(0)
    good, poor = (krimp.compress(database, min_support=n) for n in (5, 60))
    runs = all_runs(database, 5)

    def pruning(naive, pruned):
        changed = runs | {("All", "Naive"): naive, ("All", "Naive&Prune"): pruned}
        changed |= {("All", "Naive+Sanit"): naive, ("All", "All"): pruned}
        return judged(changed)[PRUNING.text, "All"]

    assert pruning(poor, good) == "saves bits"
    assert pruning(good, good) == "no effect"
    assert pruning(good, poor) == "costs bits"
    assert judged(runs)[FEWER.text, "All"] == "far fewer"
    assert judged(runs, factor=1000)[FEWER.text, "All"] == "fewer"
    assert judged(all_runs(database, 80))[FEWER.text, "All"] == "no fewer"
    for weak, verdict in [("Closed", "all itemsets"), ("All", "closed itemsets"), ("", "neither")]:
        mixed = {run: poor if run[0] == weak else good for run in runs}
        assert judged(mixed)[SOURCE.text, "both"] == verdict


def test_sanitize_is_judged_on_the_rows_that_it_keeps(noisy):
    runs = all_runs(noisy, 10)
    table, sanitized = runs["All", "Naive"], runs["All", "Naive+Sanit"]
    assert sanitized.noise_rows == (60,)
    # The noise row's cover is two singletons, among 62 codes in all.
    before = table.total_bits - 2 * np.log2(62)
    assert bits_before(table, sanitized) == pytest.approx(before)
    assert judged(runs)[SANITIZE.text, "All"] == "saves bits"
    clean = all_runs(noisy.take(np.arange(60)), 10)
    assert judged(clean)[SANITIZE.text, "All"] == "no effect"


def test_the_table_shows_the_rows_kept_wherever_they_differ(noisy):
    def lines(database):
        runs = {"d": all_runs(database, 10)}
        tables = {"table": results_table(runs, ["Naive", "All"]), "sanitize": sanitize_table(runs)}
        return render("talk/table.md.j2", **tables).splitlines()

    header, _, naive, sanitized = lines(noisy)[2:6]
    before = krimp.compress(noisy, min_support=10).total_bits - 2 * np.log2(62)
    assert header.startswith("| Source | Algo | Rows |")
    assert naive.startswith("| All | Naive | 61 |")
    assert sanitized.startswith("| All | All | 60 |")
    assert f"| {before:.0f}, so it saves" in sanitized
    assert "Rows" not in lines(noisy.take(np.arange(60)))[2]


@pytest.mark.parametrize("name", ["mushroom", "chess"])
def test_every_bundled_item_is_named_after_its_column(name):
    names = read_names(ROOT / f"workflow/data/{name}.names.csv")
    rows = krimp.read(ROOT / f"workflow/data/{name}.dat.gz")
    columns = {name.partition("=")[0] for name in names.values()}
    assert len(set(names.values())) == len(rows.labels)
    assert all({names[item].partition("=")[0] for item in row} == columns for row in rows)


def test_the_table_has_the_chosen_algorithms_in_the_slides_order(noisy):
    table = results_table({"d": all_runs(noisy, 10)}, ["Naive", "All"])
    assert table[["source", "algorithm", "c_items", "noise_rows"]].to_numpy().tolist() == [
        ["All", "Naive", 4, 0],
        ["All", "All", 2, 1],
        ["Closed", "Naive", 4, 0],
        ["Closed", "All", 2, 1],
    ]


def test_a_curve_gives_what_a_run_at_each_min_support_would():
    database = random_database(1)
    min_supports = np.arange(3, 81, 7)
    line = curve(krimp.compress(database, min_support=3), min_supports)
    tables = [krimp.compress(database, min_support=int(n)) for n in min_supports]
    assert line.bits == pytest.approx([table.total_bits for table in tables])
    assert line.elements.tolist() == [table.itemsets + table.singletons for table in tables]


def test_a_figure_keeps_labels_as_text_and_has_the_same_bytes_each_time(tmp_path, monkeypatch):
    labels = [r"$\nonsense$", "<b>", "a|b"]  # As math, the first would not even parse.
    table = krimp.compress([labels] * 20 + [["other"]] * 20, min_support=2)
    for name, epoch in [("a", "0"), ("b", "1000000000")]:
        monkeypatch.setenv("SOURCE_DATE_EPOCH", epoch)
        with drawing([f"{tmp_path}/{name}.png", f"{tmp_path}/{name}.pdf"]) as figure:
            draw_patterns(figure, "d", table, {"<b>": "bold"})
    shown = [label.get_text() for label in figure.axes[1].get_yticklabels()]
    assert shown == [r"$\nonsense$", "a|b", "bold"]
    for ending in ("png", "pdf"):
        assert (tmp_path / f"a.{ending}").read_bytes() == (tmp_path / f"b.{ending}").read_bytes()


def test_a_figure_shortens_a_question_and_never_its_answer():
    question = "In your opinion, " + "all things considered, " * 10 + "is it rude to recline?"
    answers = ["Yes, it is very rude, and I would say so to the crew", "No, not at all rude"]
    frame = pd.DataFrame({question: answers * 30, "Seat": ["aisle", "window"] * 30})
    with drawing([]) as figure:
        draw_patterns(figure, "d", krimp.compress(frame, min_support=2), {})
    shown = [label.get_text() for label in figure.axes[1].get_yticklabels()]
    assert {text.rpartition("=")[2] for text in shown} == {*answers, "aisle", "window"}
    assert max(map(len, shown)) < len(question)
