"""Running the searches and engines beside the slow reference."""

from contextlib import ExitStack
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import strategies as st

import krimp
from helpers.reference import Reference
from krimp.engine.bits.engine import BitEngine
from krimp.engine.ledger import Pricing
from krimp.engine.rows.engine import RowEngine
from krimp.search.columns import find_columns
from krimp.search.run import Run
from krimp.search.select import distinct_rows

# Limits so low that small databases take the paths of large ones.
SQUEEZES = {
    "none": {},
    "few bitmaps": {
        "engine.rows.state.BITMAP_BYTES": 3000,
        "engine.rows.state.BITMAP_BYTES_PER_OCCURRENCE": 0,
    },
    "no bitmaps": {
        "engine.rows.state.BITMAP_BYTES": 0,
        "engine.rows.state.BITMAP_BYTES_PER_OCCURRENCE": 0,
    },
    "no bitmaps or kept rows": {
        "engine.rows.state.BITMAP_BYTES": 0,
        "engine.rows.state.BITMAP_BYTES_PER_OCCURRENCE": 0,
        "engine.mining.kept.MOST_ROWS": 0,
    },
    "few levels": {"engine.rows.state.MAX_LEVELS": 3, "engine.ledger.FIRST_ELEMENTS": 1},
    "brief rounds": {"engine.mining.selection.GAINS_PER_ROUND": 1},
    "often alone": {
        "engine.mining.selection.GAINS_PER_ROUND": 2,
        # By this clock each round takes a second, in which no lane gets a core.
        "engine.mining.selection.time": SimpleNamespace(
            monotonic=count().__next__, thread_time=lambda: 0
        ),
        "engine.mining.selection.TIMES_ALONE": 2,
    },
    "rows as lists": {"engine.rows.state.FEW_WORDS": 0, "engine.rows.state.ITEMS_PER_WORD": 999},
    "small chunks": {"engine.bits.state.CHUNK": 1, "engine.bits.state.FIRST_SLOTS": 1},
    "pairs by lists": {
        "engine.bits.state.WORDS_PER_PAIR": 0,
        "engine.growth.unions.MAX_INDEXED": 0,
    },
    "few pairs": {"engine.growth.unions.MAX_PAIRS": 3},
    "rows only": {"search.stages.BIT_BYTES": 0, "search.stages.BIT_BYTES_PER_OCCURRENCE": 0},
    "sample first": {
        "search.stages.MANY_ROWS": 0,
        "search.stages.SAMPLE_ROWS": 16,
    },
    "short windows": {"search.frequent.FIRST_STEPS": 50},
    "small stack": {"engine.mining.mining.FIRST_STACK": 8},
    "ceilings at once": {"engine.mining.ceilings.CEILING_STEPS": 0},
    "few kept rows": {"engine.mining.kept.MOST_ROWS": 40},
    "bitmaps at low supports": {"engine.mining.kept.LOW_SUPPORT": 0},
    "in parts": {"engine.mining.mining.PAGES": 4, "engine.mining.mining.PAGE_CUBES": 8},
}
squeezes = st.sampled_from(sorted(SQUEEZES))


def squeezed(name):
    stack = ExitStack()
    for constant, value in SQUEEZES[name].items():
        stack.enter_context(patch(f"krimp.{constant}", value))
    return stack


def reference_of(rows, order="frequent", objective="total", listed=None):
    """The reference, given the columns that the package finds; those have tests of their own."""
    columns = krimp.compress(rows, min_support="100%", candidates="closed").columns
    return Reference(rows, order, objective, columns, listed)


def assert_matches(table, reference, itemsets, rows=None):
    usages = reference.usages(itemsets, rows)
    assert table.elements == tuple(
        (tuple(sorted(e, key=reference.rank.get)), usages[e], reference.support(e))
        for e in reference.cover_order(itemsets)
    )
    assert (table.table_bits, table.data_bits) == pytest.approx(reference.sizes(itemsets, rows))
    assert table.standard_bits == pytest.approx(sum(reference.sizes([], rows)))


DATA = Path(__file__).parents[2] / "workflow" / "data"
ENGINES = {"rows": RowEngine, "bits": BitEngine}


def engine_for(kind, rows, objective, squeeze="none"):
    database = krimp.read(rows)
    items, indexed = distinct_rows(database, "frequent")
    pricing = Pricing(objective, find_columns(database, items, indexed))
    with squeezed(squeeze):
        return [database.labels[item] for item in items], ENGINES[kind](
            indexed, pricing, Run(threads=2)
        )


def itemsets_of(table):
    return {frozenset(e.items) for e in table.elements if len(e.items) > 1}
