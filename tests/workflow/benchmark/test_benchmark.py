"""The benchmark's parts: that they measure the right thing, not what they measure."""

import io
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

import krimp
from benchmark.generate_input import (
    LONGEST_ROW,
    MOST_ITEMS,
    generate,
    hidden_groups,
    resample,
    write_baskets,
)
from benchmark.judge import AT_THE_LIMITS, HARD, LARGE, REFERENCE, TENFOLD, judge
from benchmark.quality.task import load_task
from benchmark.timing import authors as time_authors
from benchmark.timing import cases as time_cases
from benchmark.timing.timer import Timer, Timing
from helpers.databases import planted
from krimp.reading.limits import LIMITS
from lib.job import Refusal
from lib.reports.render import render
from lib.tables import read_csv

ROOT = Path(__file__).parents[3]
ONCE = Timer(repeats=1, repeat_seconds=0, timeout=600)
OPTIONS = "--min-support 5 --candidates closed --no-prune"
# Stands in for the authors' program, and answers only if it is asked for this case.
MOCK = """#!/bin/sh
grep -q 'data-closed-5d' "$1" && grep -q '= nop' "$1" && echo 'Result: (1a,2u,3,4,5,678)'
exit 0
"""
TIMES = """part,dataset,options,total_bits,milliseconds,megabytes,finished
krimp,mushroom,--min-support 406,1,500,100,True
krimp,chess,--min-support 1500,1,1000,100,True
default,connect,,1,4000,100,True
connect,tenfold/connect,,1,52000,900,True
wide,generated/wide-200.csv,,,1000,100,False
hard,letrecog,--min-support 1,1,40000,1500,True
hard_chess,chess,--min-support 319,,330000,900,False
limits,generated/long-20.dat,--max-seconds 15,1,25000,1000,True
"""
PROCESSES = """part,case,milliseconds,megabytes,finished
reading_alone,long-20.dat,9000,800,True
"""
AUTHORS = """dataset,options,total_bits,milliseconds,megabytes,finished
mushroom,--min-support 406,1,16000,100,True
chess,--min-support 1500,1,2000,100,True
"""


@pytest.fixture
def data(tmp_path):
    write_baskets(krimp.read(planted(1, 30, 300, 8, 12)), tmp_path / "rows.dat")
    return str(tmp_path / "rows.dat")


def test_our_case_runs_with_its_options(data):
    figures = time_cases.time_case(data, OPTIONS, ONCE)
    table = krimp.compress(data, min_support=5, candidates="closed", prune=False)
    assert figures["total_bits"] == pytest.approx(table.total_bits)
    assert figures["candidates"] == table.candidates


def test_a_count_too_large_for_a_table_is_left_out(tmp_path):
    generate(path := tmp_path / "equal-5.dat")
    figures = time_cases.time_case(str(path), "--min-support 2", ONCE)
    assert (figures["candidates"], figures["itemsets"]) == (None, 1)


def test_the_authors_case_runs_with_the_same_options(data, tmp_path):
    program = tmp_path / "mock"
    program.write_text(MOCK)
    program.chmod(0o755)
    assert time_authors.time_case(str(program), data, OPTIONS, ONCE)["total_bits"] == 678
    with pytest.raises(Refusal, match="no result"):
        time_authors.time_case(str(program), data, "--min-support 5", ONCE)


@pytest.mark.parametrize("options", ["", "--min-support 5 --sanitize"])
def test_the_authors_program_is_never_set_beside_another_search(options):
    with pytest.raises(Refusal, match="no search like"):
        time_authors.orders(options)


def test_a_process_out_of_time_has_no_output_and_a_failed_one_no_timing():
    endless = [sys.executable, "-c", "while True: pass"]
    assert Timer(3, 6, timeout=0.1).process(endless).output is None
    with pytest.raises(ChildProcessError, match="broken"):
        ONCE.process([sys.executable, "-c", "raise SystemExit('broken')"])


@pytest.mark.parametrize(
    ("seconds", "expected"),
    [([3, 1, 1.5, 9], (1.5, 30)), ([4, 3, 1], (3.5, 20)), ([7, 1], (7, 10))],
)
def test_runs_are_repeated_only_while_they_are_cheap(seconds, expected):
    runs = (Timing(time, 10 * count, "") for count, time in enumerate(seconds, 1))
    assert Timer(3, 6, 120).repeat(lambda: next(runs))[:2] == expected


def test_resampled_rows_differ_by_one_item_and_keep_their_columns():
    database = krimp.read([[100 * column + row for column in range(10)] for row in range(20)])
    grown = resample(database, 10)
    assert len(grown) == 200
    assert len(set(grown)) > 150
    assert all(max(len(set(row) & set(old)) for old in database) >= 9 for row in grown)
    assert all(sorted(int(item) // 100 for item in row) == list(range(10)) for row in grown)


def test_hidden_groups_are_ten_with_a_fifth_of_noise():
    rows = hidden_groups(rows=200, columns=2000, values=100).T
    agreement = (rows[:, None] == rows).mean(axis=2)
    assert len({tuple(row) for row in agreement > 0.3}) == 10
    assert agreement[(agreement > 0.3) & (agreement < 1)].mean() == pytest.approx(0.64, abs=0.01)


@pytest.mark.parametrize(
    ("name", "layout", "longest"),
    [
        ("groups-300.csv", "table", 20),
        ("numbers-300.csv", "table", 20),
        ("equal-5.dat", "baskets", 5000),
    ],
)
def test_generated_files_are_read_as_meant(name, layout, longest, tmp_path):
    generate(tmp_path / name)
    database = krimp.read(tmp_path / name)
    assert (database.reading.layout, {len(row) for row in database}) == (layout, {longest})


def test_targets_are_judged_from_what_was_measured_and_nothing_else():
    texts = {"times": TIMES, "authors": AUTHORS, "processes": PROCESSES}
    verdicts = judge({name: read_csv(io.StringIO(text)) for name, text in texts.items()})
    assert verdicts[["what", "figure", "met"]].fillna(-1).round(6).to_numpy().tolist() == [
        ["Krimp's speed over that of the authors' program, geometric mean", 8, False],
        ["Krimp's speed over that of the authors' program, worst case", 2, False],
        ["Krimp on letrecog at min-support 1", 2.5, True],
        ["Krimp on chess at min-support 319", -1, False],
        ["The most memory in any hard setting", -1, False],
        ["Default search, connect", 4, True],
        ["Default search, 200 rows of 5,000 columns", -1, False],
        ["At the limit of items in a row", 1, True],
        ["At the limit of items in a row, --max-seconds 15", 16, True],
        ["Ten times the rows, connect", 13, False],
        ["Ten times the rows, connect", 9, True],
    ]


def test_every_configured_task_has_its_code_and_its_section():
    config = yaml.safe_load((ROOT / "config/benchmark.yaml").read_text("utf-8"))
    for name in config["benchmark"]["quality"]:
        assert all(hasattr(load_task(name), part) for part in ("ours", "baselines", "goals"))
        assert (ROOT / f"workflow/scripts/benchmark/sections/{name}.md.j2").is_file()


def test_generated_orders_have_items_that_are_new_in_the_second_year(tmp_path):
    generate(path := tmp_path / "orders-20000.csv")
    first_sold = pd.read_csv(path).groupby("item")["date"].min()
    assert (first_sold >= "2020-12-31").sum() == 20


def test_every_case_that_a_target_names_is_configured():
    lines = pd.read_csv(ROOT / "config/benchmark.csv", keep_default_na=False).itertuples()
    cases = [(dataset, line.options) for line in lines for dataset in line.datasets.split()]
    named = {REFERENCE, *HARD, *AT_THE_LIMITS.values(), *sum(TENFOLD.values(), ())}
    named |= {case for case, *_ in LARGE.values()}
    assert len(cases) == len(set(cases))
    assert named <= set(cases)


def test_the_cases_at_the_limits_are_at_those_of_the_reader():
    cases = (ROOT / "config/benchmark.csv").read_text("utf-8")
    assert f"groups-{LIMITS['cells'] // 20 - 1}.csv" in cases  # The header counts.
    assert f"short-{LIMITS['rows']}.dat" in cases
    assert (LIMITS["different items"], LIMITS["items in a row"]) == (MOST_ITEMS, LONGEST_ROW)


def test_the_performance_page_shows_the_committed_measurements():
    tables = {path.stem: read_csv(path) for path in ROOT.glob("results/benchmark/*.csv")}
    config = yaml.safe_load((ROOT / "config/benchmark.yaml").read_text("utf-8"))
    page = render("benchmark/report.md.j2", config=config, **tables)
    assert page == (ROOT / "docs/performance.md").read_text("utf-8")
