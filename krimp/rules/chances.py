"""What finished rules say about rows: their bits, the chances of their cells, and new rows."""

from collections.abc import Collection, Sequence
from math import log, log2, sqrt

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
    code, numbers = table.derived(_arrays), _numbers(table, database.labels)
    escape_bits = log2((len(table.derived(_symbols)) + 1) / table.escape)
    width = len(table.columns) + 1

    def bits(part: tuple[int, int]) -> Floats:
        starts = database.starts[part[0] : part[1] + 1]
        rows, nats = _rows(code, starts, database.items, numbers), np.empty(len(starts) - 1)
        written = np.diff(rows.starts)
        lengths = max(1, min(written.max() + 1, len(nats), EMPTY_COSTS // width))
        applying.price_each_row(code, new_row_state(code), rows, np.zeros((lengths, width)), nats)
        escapes = np.diff(starts) - written
        return np.asarray(nats / log(2) - log2(1 - table.escape) + escapes * escape_bits)

    return np.concatenate([[], *mapped(bits, blocks(database.starts), len(database) * width)])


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
    """Each row's likeliest further items, as indices into `symbol_labels`, and a rule for each."""
    code, merits = table.derived(_arrays), table.derived(_merits)
    rows = _rows(code, database.starts, database.items, _numbers(table, database.labels))
    shape, step = (len(database), top), max(1, BLOCK // max(len(code.bases), 1))
    best = Suggestions(np.full(shape, NONE), np.zeros(shape), np.full(shape, NONE))

    def suggest(first: int) -> None:
        own = Suggestions._make(array[first : first + step] for array in best)
        part = rows._replace(starts=rows.starts[first:])
        applying.suggest_items(
            code, new_row_state(code), part, merits, np.zeros(len(code.bases)), own
        )

    mapped(suggest, range(0, len(database), step), len(database) * len(code.bases))
    return best


def sample(
    table: RuleTable, rows: int, seed: Sequence[int], hidden: Collection[str] = ()
) -> Database:
    """Rows drawn by their chances, without the hidden items."""
    code, step = table.derived(_arrays), max(1, BLOCK // max(len(table.columns), 1))
    is_drawn: list[bool] = []
    for column in table.columns:
        shown = [item not in hidden for item in column.items]
        is_drawn += [*shown, column.can_be_empty(table.rows) or not any(shown)]
    code = code._replace(bases=np.where(is_drawn, code.bases, -np.inf))
    numbers = np.full(len(code.bases), NONE, np.int32)
    numbers[list(table.derived(_symbols).values())] = np.arange(len(table.derived(_symbols)))

    def draw(first: int) -> tuple[Int64s, Int32s]:
        shape = min(step, rows - first), len(table.columns)
        uniform, symbols = (
            np.random.default_rng([*seed, first]).random(shape),
            np.empty(shape, int),
        )
        applying.draw_rows(code, new_row_state(code), uniform, symbols)
        items = numbers[symbols]
        return np.count_nonzero(items != NONE, axis=1), items[items != NONE]

    parts = mapped(draw, range(0, rows, step), rows * len(code.bases))
    lengths, items = map(np.concatenate, zip(*parts, strict=True))
    return Database(
        tuple(table.derived(_symbols)), starts_of(lengths), items, reading=table.reading
    )


def symbol_labels(table: RuleTable) -> list[str]:
    """Each symbol's item, and the empty text for *none*."""
    return [label for column in table.columns for label in (*column.items, "")]


def _symbols(table: RuleTable) -> dict[str, int]:
    return {label: symbol for symbol, label in enumerate(table.derived(symbol_labels)) if label}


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
    columns, rules = table.columns, table.rules
    firsts = starts_of([len(column.bases) for column in columns])
    lengthens = np.repeat([c.can_be_empty(table.rows) for c in columns], np.diff(firsts))
    lengthens[firsts[1:] - 1] = False
    sets = np.array([s for r in rules for s in (r.outcome, *r.conditions)], int).reshape(-1, 3)
    lows, ends = firsts[sets[:, 0]] + sets[:, 1], firsts[sets[:, 0]] + sets[:, 2] + 1
    set_starts = starts_of([1 + len(rule.conditions) for rule in rules])
    sizes = ends - lows
    sizes[set_starts[:-1]] = 0
    symbols = np.repeat(lows - starts_of(sizes)[:-1], sizes) + np.arange(sizes.sum())
    by_symbol = np.repeat(row_of_each(set_starts), sizes)[np.argsort(symbols, kind="stable")]
    rule_starts, rules_of = as_sets(
        starts_of(np.bincount(symbols, minlength=firsts[-1])), by_symbol
    )
    return RuleArrays(
        firsts=firsts,
        slopes=np.array([column.slope for column in columns], float),
        column_of=row_of_each(firsts),
        bases=np.array([base for column in columns for base in column.bases], float),
        lengthens=lengthens.astype(int),
        weights=np.array([rule.weight for rule in rules], float),
        set_starts=set_starts,
        lows=lows,
        ends=ends,
        rule_starts=rule_starts,
        rules=rules_of.astype(int),
    )


def _telling_blanks(table: RuleTable) -> Bools:
    """By column, whether its blanks go with some answer, and so did not fall at random."""
    is_telling = np.zeros(len(table.columns), bool)
    for rule in table.rules:
        sets = *rule.conditions, rule.outcome
        blank = [column for column, first, _ in sets if first == table.columns[column].none]
        if len(sets) == 2 and len(blank) == 1 and abs(_excess(rule)) > CLEAR_EXCESS:
            is_telling[blank] = True
    return is_telling


def _excess(rule: Rule) -> float:
    """By how many standard deviations a rule's plain count exceeds that of chance."""
    rows, conditions, outcome, both = rule.counts
    spread = conditions * outcome * (rows - conditions) * (rows - outcome)
    return (both * rows - conditions * outcome) * sqrt(rows / spread) if spread else 0.0


def _merits(table: RuleTable) -> Floats:
    """A rule is a reason for an item if it is about items alone, and its plain counts agree."""
    merits = np.array([rule.weight if _excess(rule) > 0 else 0 for rule in table.rules], float)
    for number, rule in enumerate(table.rules):
        if any(s.last == table.columns[s.column].none for s in (*rule.conditions, rule.outcome)):
            merits[number] = 0
    return merits
