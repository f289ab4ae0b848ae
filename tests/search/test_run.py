"""Stopping, progress and the compile cache. Time is an injected clock."""

import itertools
import signal
import threading
from unittest.mock import patch

import pytest

import krimp
from helpers.databases import planted
from helpers.reference import Reference
from helpers.searches import assert_matches, itemsets_of
from krimp.engine.bits.engine import BitEngine
from krimp.engine.mining.cubes import in_order
from krimp.engine.rows.engine import RowEngine
from krimp.engine.signals import STOP
from krimp.search.run import Run

ROWS = planted(1, 30, 800, 8, 12)
# Every row lacks one item, so that all 2^40 itemsets are closed and mining them never ends.
ENDLESS = [[item for item in range(40) if item != missing] for missing in range(40)]
SEARCHES = [{"objective": "total"}, {"min_support": 1}, {"candidates": Reference(ROWS).closed(20)}]


@pytest.fixture(autouse=True)
def row_engine(monkeypatch):
    """Have each search come back to Python after each insertion, where tests can stop it."""
    monkeypatch.setattr("krimp.engine.mining.selection.GAINS_PER_ROUND", 1)
    monkeypatch.setattr("krimp.search.stages.BIT_BYTES", 0)
    monkeypatch.setattr("krimp.search.stages.BIT_BYTES_PER_OCCURRENCE", 0)


@pytest.fixture
def second_per_insertion(monkeypatch):
    """A clock that moves only when the table grows."""
    insertions = []
    note = RowEngine.note_insertion
    monkeypatch.setattr(RowEngine, "note_insertion", lambda at: insertions.append(1) or note(at))
    monkeypatch.setattr("krimp.search.run.clock", lambda: 1.0 + len(insertions))
    return insertions


@pytest.fixture
def second_per_look(monkeypatch):
    monkeypatch.setattr("krimp.search.run.clock", itertools.count(1).__next__)


@pytest.mark.parametrize("options", SEARCHES)
def test_the_time_limit_keeps_a_valid_table(second_per_insertion, options):
    table = krimp.compress(ROWS, max_seconds=5, threads=1, **options)
    assert len(second_per_insertion) == 5
    assert not table.finished
    assert table.total_bits < table.standard_bits
    assert_matches(table, Reference(ROWS), itemsets_of(table))


@pytest.mark.parametrize("options", [{}, {"objective": "total"}, {"min_support": 1}])
def test_the_time_limit_reaches_into_preparing(second_per_look, monkeypatch, tmp_path, options):
    monkeypatch.setattr("krimp.search.select.BRIEF", 0)
    monkeypatch.setattr("krimp.search.select.SAMPLE_ROWS", 100)
    monkeypatch.setattr("krimp.search.select._search", None)
    krimp.compress(ROWS, max_seconds=2, **options).save(tmp_path / "model.json")
    table = krimp.load(tmp_path / "model.json")
    assert (table.finished, table.rows, table.rules) == (False, len(ROWS), None)
    assert_matches(table, Reference(ROWS, "frequent", table.settings.objective, table.columns), [])
    assert table.score(ROWS).percentile.mean() == pytest.approx(50, abs=10)


def test_the_time_limit_leaves_time_for_a_table_of_many_items(second_per_insertion, monkeypatch):
    monkeypatch.setattr("krimp.search.select.MANY_ITEMS", len(krimp.read(ROWS).labels) - 3)
    monkeypatch.setattr("krimp.search.select.SECONDS_PER_ITEM", 1)
    assert not krimp.compress(ROWS, min_support=1, max_seconds=5, threads=1).finished
    assert len(second_per_insertion) == 2


@pytest.mark.parametrize(("sanitize", "insertions"), [(False, 5), (True, 3)])
def test_the_time_limit_leaves_time_for_sanitizing(
    second_per_insertion, monkeypatch, sanitize, insertions
):
    monkeypatch.setattr("krimp.search.select.SANITIZING_SECONDS", 2.5 / len(krimp.read(ROWS).items))
    table = krimp.compress(ROWS, min_support=1, max_seconds=5, sanitize=sanitize, threads=1)
    assert (table.finished, table.settings.sanitize) == (False, sanitize)
    assert len(second_per_insertion) == insertions


def test_the_time_limit_reaches_into_mining(second_per_look):
    with pytest.raises(krimp.KrimpError, match="out of time"):
        krimp.count(ENDLESS, 1, max_seconds=4)


def test_slow_mining_yields_the_high_supports_first(second_per_insertion, monkeypatch):
    monkeypatch.setattr("krimp.search.frequent.FIRST_STEPS", 1000)
    mined = []
    monkeypatch.setattr(
        "krimp.engine.mining.mining.in_order",
        lambda cubes, keep, highest: (
            mined.extend(cubes.records["support"][keep]) or in_order(cubes, keep, highest)
        ),
    )
    assert krimp.compress(ROWS, min_support=1, max_seconds=1).itemsets == 1
    assert min(mined) > 100


def test_the_time_limit_reaches_into_a_single_cube(second_per_look):
    # No subset of a lone row gains, and there are 2^60 to try.
    rows = [range(60)] + [[item] for item in range(60)] * 300
    with patch("krimp.engine.mining.ceilings.CEILING_STEPS", 1 << 50):
        assert not krimp.compress(rows, min_support=1, max_seconds=12).finished


@pytest.fixture
def ctrl_c_after_one_insertion(monkeypatch):
    note = RowEngine.note_insertion

    def interrupt(engine):
        note(engine)
        signal.raise_signal(signal.SIGINT)
        while not engine.state.signals[STOP]:
            pass

    monkeypatch.setattr(RowEngine, "note_insertion", interrupt)


@pytest.mark.parametrize("options", SEARCHES)
def test_ctrl_c_keeps_a_valid_table(ctrl_c_after_one_insertion, options):
    table = krimp.compress(ROWS, threads=1, keep_on_interrupt=True, **options)
    assert (table.finished, table.itemsets) == (False, 1)
    assert_matches(table, Reference(ROWS), itemsets_of(table))


@pytest.mark.parametrize("max_seconds", [None, 1000])
def test_ctrl_c_ends_an_estimators_fit(ctrl_c_after_one_insertion, max_seconds):
    with pytest.raises(KeyboardInterrupt):
        krimp.Slim(threads=1, max_seconds=max_seconds).fit(ROWS)


def test_ctrl_c_ends_the_bit_engines_growth(monkeypatch):
    def interrupt(engine, *args, **kwargs):
        number = insert(engine, *args, **kwargs)
        signal.raise_signal(signal.SIGINT)
        while not engine.ledger.signals[STOP]:
            pass
        return number

    insert = BitEngine.insert
    monkeypatch.undo()
    monkeypatch.setattr(BitEngine, "insert", interrupt)
    table = krimp.compress(ROWS, objective="total", threads=1, keep_on_interrupt=True)
    assert (table.finished, table.itemsets) == (False, 1)
    assert_matches(table, Reference(ROWS), itemsets_of(table))


def test_progress_names_support_patterns_and_bits(second_per_look, capsys):
    krimp.compress(ENDLESS, min_support=1, max_seconds=20, progress=True)
    shown = capsys.readouterr().err
    assert all(word in shown for word in ("support", "patterns", "bits"))


def test_no_progress_off_a_terminal(second_per_look, capsys):
    krimp.compress(ENDLESS, min_support=1, max_seconds=10)
    assert "bits" not in capsys.readouterr().err


def test_an_error_on_one_lane_stops_the_others():
    run = Run(threads=2)

    def work(lane):
        if lane:
            raise MemoryError
        while not run.stopped():
            pass

    with pytest.raises(MemoryError):
        run.watch(lambda: run.on_lanes(work, 2))


def test_a_search_leaves_no_thread_behind():
    krimp.compress(ROWS, min_support=5, threads=3)
    for thread in threading.enumerate():
        if thread.name == "krimp":
            thread.join(30)
            assert not thread.is_alive()


def test_a_few_very_long_rows_finish():
    table = krimp.compress([range(3000)] * 5, min_support=2)
    assert [len(pattern.items) for pattern in table.patterns] == [3000]
    assert table.candidates == 2**3000 - 1
