"""The benchmark's parts: that they measure the right thing, not what they measure."""

import sys
from pathlib import Path

import pytest
import yaml
from databases import planted

import krimp
from lib.benchmark.authors import total_bits
from lib.benchmark.cases import resample, time_case
from lib.benchmark.steps import bits_by_step
from lib.benchmark.timing import Timing, summarise, time_once
from lib.job import Refusal
from lib.reports.render import render
from lib.tables import read_csv

ROOT = Path(__file__).parents[1]
ROWS = planted(1, 30, 300, 8, 12)
CASE = {"source": "closed", "min_support": "5", "prune": "false", "copies": "1"}
# Stands in for the authors' program, and answers only if it is asked for this case.
MOCK = """#!/bin/sh
grep -q 'data-closed-5d' "$1" && grep -q '= nop' "$1" && echo 'Result: (1a,2u,3,4,5,678)'
exit 0
"""


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "rows.dat"
    path.write_text("".join(" ".join(map(str, row)) + "\n" for row in ROWS))
    return str(path)


def test_a_case_runs_both_programs_with_its_settings(data, tmp_path):
    program = tmp_path / "program"
    program.write_text(MOCK)
    program.chmod(0o755)
    figures = time_case(data, CASE, str(program), repeats=1, timeout=600)
    table = krimp.compress(data, min_support=5, candidates="closed", prune=False)
    assert figures["total_bits"] == pytest.approx(table.total_bits)
    assert (figures["candidates"], figures["authors_bits"]) == (table.candidates, 678)


def test_a_failure_of_the_authors_program_is_no_result():
    with pytest.raises(Refusal, match="no result"):
        total_bits("!! Run-time fatal exception")


def test_running_out_of_time_gives_no_output():
    timing = time_once([sys.executable, "-c", "while True: pass"], timeout=0.1)
    assert timing.output is None
    assert summarise([Timing(3, 10, "a"), Timing(1, 30, None), Timing(9, 20, "a")]) == (3, 30, None)


def test_resampled_rows_differ_by_one_item():
    database = krimp.read([range(10 * i, 10 * i + 10) for i in range(20)])
    grown = resample(database, 10)
    assert len(grown) == 200
    assert len(set(grown)) > 180
    assert all(max(len(set(row) & set(old)) for old in database) >= 9 for row in grown)


def test_the_last_of_slims_steps_is_the_default():
    bits = bits_by_step(krimp.read(ROWS))
    assert bits["rebuild"] == krimp.compress(ROWS).total_bits < bits["grow"]


def test_the_performance_page_shows_the_committed_measurements():
    tables = {path.stem: read_csv(path) for path in ROOT.glob("results/benchmark/*.csv")}
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text("utf-8"))
    page = render("performance.md.j2", config=config, **tables)
    assert page == (ROOT / "docs/performance.md").read_text("utf-8")
