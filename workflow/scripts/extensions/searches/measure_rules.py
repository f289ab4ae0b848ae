"""Range coding under the rule code. The chances come from its definition, not from the package."""

from typing import Any

import constriction
import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from krimp import Database
from krimp.base.arrays import Bools, Floats, Int32s, row_of_each
from krimp.model.ruletable import RuleTable, SymbolSet

# One distribution for each symbol to write, as every row has chances of its own.
FAMILY: Any = constriction.stream.model.Categorical(perfect=False)


def encode_by_rules(rules: RuleTable, database: Database) -> NDArray[np.uint32]:
    """Column by column, as a column's chances depend only on the earlier ones."""
    places = {
        item: (number, symbol)
        for number, column in enumerate(rules.columns)
        for symbol, item in enumerate(column.items)
    }
    # An item that no row has is in no column, and is never looked up.
    columns, own = np.array([places.get(label, (0, 0)) for label in database.labels]).T
    symbols = _empty_rows(rules)
    symbols[columns[database.items], row_of_each(database.starts)] = own[database.items]
    encoder = constriction.stream.queue.RangeEncoder()
    for number, column in enumerate(symbols):
        encoder.encode(column, FAMILY, _chances(rules, number, symbols[:number]))
    return np.asarray(encoder.get_compressed())


def decode_by_rules(rules: RuleTable, codes: NDArray[np.uint32]) -> list[set[str]]:
    decoder, symbols = constriction.stream.queue.RangeDecoder(codes), _empty_rows(rules)
    for number in range(len(symbols)):
        symbols[number] = decoder.decode(FAMILY, _chances(rules, number, symbols[:number]))
    return [
        {c.items[symbol] for c, symbol in zip(rules.columns, row, strict=True) if symbol != c.none}
        for row in symbols.T.tolist()
    ]


def _empty_rows(rules: RuleTable) -> Int32s:
    """For each column, the symbol *none* in every row."""
    return np.repeat(np.array([[column.none] for column in rules.columns], np.int32), rules.rows, 1)


def _chances(rules: RuleTable, number: int, earlier: Int32s) -> Floats:
    """For each row, the chance of each symbol of this column."""

    def holds(symbols: SymbolSet) -> Bools:
        own: Int32s = earlier[symbols.column]
        return (symbols.first <= own) & (own <= symbols.last)

    column = rules.columns[number]
    weights = np.tile(column.bases, (rules.rows, 1))
    if column.slope:
        lengths = sum(
            symbols != other.none
            for other, symbols in zip(rules.columns, earlier, strict=False)
            if sum(other.supports) < rules.rows
        )
        weights[:, :-1] += column.slope * np.log1p(lengths)[:, None]
    for conditions, outcome, weight, *_ in rules.rules:
        if outcome.column == number:
            meet = np.all([holds(condition) for condition in conditions], axis=0)
            weights[meet, outcome.first : outcome.last + 1] += weight
    return np.asarray(softmax(weights, axis=1))
