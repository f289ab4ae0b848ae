"""What the sets of symbols in a rule are called."""

import re
from collections.abc import Iterable

from krimp.base.spelling import some_of
from krimp.model.ruletable import RuleTable, SymbolSet

_BIN = re.compile(r"\((.+),(.+)[\])]")
_MOST_NAMED = 3


def set_label(table: RuleTable, symbols: SymbolSet) -> str:
    """An item's own label, or one such as `age <= 6`, `deck is blank` or `none of tea, coffee`."""
    column = table.columns[symbols.column]
    if symbols.first == column.none:
        return _none_label(table, symbols.column)
    item = column.items[symbols.first]
    name, low = table.reading.cell_of(item) or ("", "")
    if symbols.first >= column.ordered or not name:
        return item
    high = column.items[symbols.last][len(name) + 1 :]
    if (low_bin := _BIN.fullmatch(low)) and (high_bin := _BIN.fullmatch(high)):
        low, high, above, below = low_bin[1], high_bin[2], ">", "<"
    elif symbols.first == symbols.last:
        return item
    else:
        above, below = ">=", "<="
    if symbols.first == 0:
        return f"{name} <= {high}"
    if symbols.last == column.ordered - 1:
        return f"{name} {above} {low}"
    return f"{low} {below} {name} <= {high}"


def condition_labels(table: RuleTable, conditions: Iterable[SymbolSet]) -> tuple[str, ...]:
    return tuple(set_label(table, symbols) for symbols in merged(conditions))


def merged(conditions: Iterable[SymbolSet]) -> tuple[SymbolSet, ...]:
    """Two runs of one column, such as "above 20" and "up to 40", become one."""
    by_column: dict[int, SymbolSet] = {}
    for column, first, last in conditions:
        other = by_column.get(column, SymbolSet(column, first, last))
        by_column[column] = SymbolSet(column, max(first, other.first), min(last, other.last))
    return tuple(by_column.values())


def column_name(table: RuleTable, column: int) -> str:
    """Empty unless the column is one of a table."""
    reading, item = table.reading, table.columns[column].items[0]
    if reading.layout == "table" and reading.roles.get(item) == "flag":
        return item
    name, _ = reading.cell_of(item) or ("", "")
    return name


def _none_label(table: RuleTable, column: int) -> str:
    items = table.columns[column].items
    if len(items) == 1:
        return f"not {items[0]}"
    if name := column_name(table, column):
        return f"{name} is blank"
    return f"none of {some_of(items, _MOST_NAMED, str)}"
