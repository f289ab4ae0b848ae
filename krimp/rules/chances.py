"""What finished rules say about rows: their bits, the chances of their cells, and new rows."""

from collections.abc import Callable, Collection, Sequence
from math import log, log2

import numpy as np

from krimp.base.arrays import (
    BLOCK,
    NONE,
    Bools,
    Floats,
    Int32s,
    Int64s,
    as_sets,
    blocks,
    row_of_each,
    starts_of,
)
from krimp.base.threads import mapped
from krimp.data.database import Database
from krimp.model.ruletable import Rule, RuleTable
from krimp.rules import applying
from krimp.rules.applying import OpenCells, RuleArrays, Suggestions, SymbolRows, new_row_state

# The costs of empty columns are kept for as many lengths of a row as fit into this many numbers.
EMPTY_COSTS = 1 << 22
# Chance strays by so many standard deviations about once in two million times.
CLEAR_EXCESS = 5


def score(table: RuleTable, database: Database) -> Floats:
    """Each row's bits. An escape names one of the items, or says that it is a new one."""
    code, nats, escapes = table.derived(_arrays), np.empty(len(database)), np.diff(database.starts)

    def price(part: slice, rows: SymbolRows, empty: Floats) -> None:
        applying.price_each_row(code, new_row_state(code), rows, empty, nats[part])
        escapes[part] -= np.diff(rows.starts)

    _in_blocks(table, database, database.starts, price)
    escape_bits = log2((len(table.columns.labels) + 1) / table.escape)
    return np.asarray(nats / log(2) - log2(1 - table.escape) + escapes * escape_bits)


def value_bits(table: RuleTable, known: Database, gaps: OpenCells) -> Floats:
    """The bits of its row with each value of each gap, less a constant for each gap.

    The values are indices into the labels of `known`, and all of them are items of the table.
    The row's other gaps hold their values by their shares, unless being blank tells something.
    """
    code, numbers = table.derived(_arrays), _numbers(table, known.labels)
    rows, nats = _rows(code, known.starts, known.items, numbers), np.empty(len(gaps.values))
    values = numbers[gaps.values]
    shares = np.where(table.derived(_telling_blanks)[code.column_of[values]], 0, gaps.shares)
    gaps = gaps._replace(values=values, shares=shares)
    applying.price_values(code, new_row_state(code), rows, gaps, nats)
    return nats / log(2)


def likeliest_additions(table: RuleTable, database: Database, top: int) -> Suggestions:
    """Each row's likeliest further items, as indices into the columns' labels, and their rules."""
    code, merits, shape = table.derived(_arrays), table.derived(_merits), (len(database), top)
    best = Suggestions(np.full(shape, NONE), np.zeros(shape), np.full(shape, NONE))

    def suggest(part: slice, rows: SymbolRows, empty: Floats) -> None:
        own, odds = Suggestions._make(array[part] for array in best), np.zeros(len(code.bases))
        applying.suggest_items(code, new_row_state(code), rows, empty, merits, odds, own)

    # Every row takes a look at each symbol, which is far quicker than pricing an item.
    work = database.starts + np.arange(len(database) + 1) * len(code.bases) // 64
    _in_blocks(table, database, work, suggest)
    return best._replace(symbols=table.derived(_items)[best.symbols].astype(int))


def sample(
    table: RuleTable, rows: int, seed: Sequence[int], hidden: Collection[str] = ()
) -> Database:
    """Rows drawn by their chances, without the hidden items."""
    code, columns = table.derived(_arrays), table.columns
    is_shown = np.array([label not in hidden for label in columns.labels], bool)
    has_shown = np.logical_or.reduceat(is_shown, columns.item_starts[:-1])
    is_drawn = np.insert(is_shown, columns.item_starts[1:], columns.can_be_empty | ~has_shown)
    code = code._replace(bases=np.where(is_drawn, code.bases, -np.inf))
    step = max(1, BLOCK // max(len(columns), 1))

    def draw(first: int) -> tuple[Int64s, Int32s]:
        symbols = np.empty((min(step, rows - first), len(columns)), int)
        uniform = np.random.default_rng([*seed, first]).random(symbols.shape)
        applying.draw_rows(code, new_row_state(code), uniform, symbols)
        items = table.derived(_items)[symbols]
        return np.count_nonzero(items != NONE, axis=1), items[items != NONE]

    parts = mapped(draw, range(0, rows, step), rows * len(code.bases))
    lengths, items = map(np.concatenate, zip(*parts, strict=True))
    return Database(tuple(columns.labels), starts_of(lengths), items, reading=table.reading)


def _in_blocks(table: RuleTable, data: Database, work: Int64s, task: Callable[..., None]) -> None:
    """Give the task each block of rows, with room for the costs of empty columns."""
    code, numbers, width = table.derived(_arrays), _numbers(table, data.labels), len(table.columns)

    def run(part: tuple[int, int]) -> None:
        rows = _rows(code, data.starts[part[0] : part[1] + 1], data.items, numbers)
        lengths = min(np.diff(rows.starts).max() + 2, part[1] - part[0], EMPTY_COSTS // (width + 1))
        task(slice(*part), rows, np.zeros((max(lengths, 1), width + 1)))

    mapped(run, blocks(work), len(data) * width)


def _items(table: RuleTable) -> Int32s:
    """Each symbol's item, or NONE."""
    items = np.arange(len(table.columns.labels), dtype=np.int32)
    return np.insert(items, table.columns.item_starts[1:], NONE)


def _symbols(table: RuleTable) -> dict[str, int]:
    symbols = np.flatnonzero(table.derived(_items) != NONE).tolist()
    return dict(zip(table.columns.labels, symbols, strict=True))


def _numbers(table: RuleTable, labels: Sequence[str]) -> Int64s:
    symbols = table.derived(_symbols)
    return np.array([symbols.get(label, NONE) for label in labels], int)


def _rows(code: RuleArrays, starts: Int64s, items: Int32s, numbers: Int64s) -> SymbolRows:
    """The rows without what no symbol can write: unseen items, and second ones of a column."""
    starts, symbols = as_sets(starts - starts[0], numbers[items[starts[0] : starts[-1]]])
    cells = row_of_each(starts) * len(code.slopes) + code.column_of[symbols]
    is_first: Bools = np.diff(cells, prepend=NONE) > 0
    return SymbolRows(starts_of(is_first)[starts], symbols[is_first].astype(int))


def _arrays(table: RuleTable) -> RuleArrays:
    columns, rules, firsts = table.columns, table.rules, table.columns.symbol_starts
    column_of = row_of_each(firsts)
    sets = np.array([s for r in rules for s in (r.outcome, *r.conditions)], int).reshape(-1, 3)
    lows, ends = firsts[sets[:, 0]] + sets[:, 1], firsts[sets[:, 0]] + sets[:, 2] + 1
    set_starts = starts_of([1 + len(rule.conditions) for rule in rules])
    # For each symbol of each set: its rule, and the list that the rule belongs in.
    set_of = row_of_each(starts_of(ends - lows))
    symbols = (lows - starts_of(ends - lows)[:-1])[set_of] + np.arange(len(set_of))
    rule_of = row_of_each(set_starts)[set_of]
    lists = 2 * symbols + (set_of > set_starts[rule_of])
    rule_starts = starts_of(np.bincount(lists, minlength=2 * firsts[-1]))
    rule_starts, listed = as_sets(rule_starts, rule_of[np.argsort(lists)])
    return RuleArrays(
        firsts=firsts,
        slopes=columns.slopes,
        column_of=column_of,
        bases=columns.bases,
        lengthens=(columns.can_be_empty[column_of] & (table.derived(_items) != NONE)).astype(int),
        weights=np.array([rule.weight for rule in rules], float),
        set_starts=set_starts,
        lows=lows,
        ends=ends,
        rule_starts=rule_starts,
        rules=listed.astype(int),
        log_lengths=np.log1p(np.arange(len(columns) + 2)),
    )


def _telling_blanks(table: RuleTable) -> Bools:
    """By column, whether its blanks go with some answer, and so did not fall at random."""
    is_telling = np.zeros(len(table.columns), bool)
    for rule in table.rules:
        blank = _empty_in(table, rule)
        if len(rule.conditions) == len(blank) == 1 and abs(rule.counts.excess()) > CLEAR_EXCESS:
            is_telling[blank] = True
    return is_telling


def _merits(table: RuleTable) -> Floats:
    """A rule is a reason for an item if it is about items alone, and its plain counts agree."""
    return np.array(
        [r.weight * (r.counts.excess() > 0 and not _empty_in(table, r)) for r in table.rules], float
    )


def _empty_in(table: RuleTable, rule: Rule) -> list[int]:
    """The columns of which a rule names *none*."""
    sets = *rule.conditions, rule.outcome
    return [column for column, _, last in sets if last == table.columns.sizes[column]]
