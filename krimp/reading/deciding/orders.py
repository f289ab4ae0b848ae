"""Order lines: a line for each item of each row, and a key that groups them."""

import re
from collections.abc import Iterable
from itertools import filterfalse

import numpy as np

from krimp.base.arrays import Int64s
from krimp.base.errors import KrimpError
from krimp.base.spelling import regex
from krimp.data.reading import LEFT_OUT, first_few
from krimp.reading import dates, numbers
from krimp.reading.cells import EMPTY, SAMPLE_ROWS, Column, NamedColumns, filled, grouped_by
from krimp.reading.deciding import signs
from krimp.reading.deciding.signs import ORDER_WORDS
from krimp.reading.request import Options, Roles, Unclear
from krimp.reading.thresholds import A_FEW, GLANCE, MANY_ROWS, MOST, NEARLY_ALL

Key = tuple[str, ...]

# Enough lines to see keys repeat even where they are in random order.
LINES = 50_000
# A key repeats in this share of the lines; in the smaller one if it has further marks of a key.
REPEATS, FEW_REPEATS = 0.25, 0.05
# Larger groups, or more columns that change within a group, are more likely a table's.
LARGEST_ORDER, MOST_CHANGING = 25, 5
# An order has an item once, so this share of its further lines brings a new one.
ALWAYS_NEW = 0.98
# The numbers of orders mostly follow each other in steps no larger than this.
ORDER_STEP = 5
MOST_CHOICES = 6
# Patterns for whole names, as `signs.words_of` spells them.
_ID = "( ?(id|no|nr|num|number|code|key|ref|#))"
_ORDERS = f"(?!total |.* (of|per|since) )(.* )?({ORDER_WORDS})s?{_ID}?"
_BUYERS = f"(customer|member|user|client|visitor|patient|household|card)( name|.*{_ID})?"
_GOODS = "(line)?item|product|article|sku|stock|description|good|title|movie|page|tag|track"
_ITEMS = f"((.* )?({_GOODS})s?( ?name| ?purchased|{_ID})?|code)"
_AMOUNTS = r".*\b(qty|quantity|count|price|amount|total|cost|line|type|rating|year|age)\b.*"
_HAS_DIGIT, _YEAR = regex("[0-9]"), regex("(18|19|20)[0-9]{2}")
_CODE = regex(r"(?=.*[0-9])[-+#/.\w]+")


def _is_named(pattern: str, name: str) -> bool:
    return re.fullmatch(pattern, signs.words_of(name)) is not None


def is_named_once(column: Column) -> bool:
    """Whether only the first line of each order has its key, as with a sheet's merged cells."""
    there = filled(column)
    return bool(there[0] and not there.all() and len(grouped_by([column])[1]) == there.sum())


class OrderEvidence:
    """The first lines of a table, as evidence of which columns are keys and which are items."""

    def __init__(self, columns: NamedColumns) -> None:
        self.columns = columns
        self.count = min(LINES, len(next(iter(columns.values())).codes))
        firsts = {name: column.cells(slice(0, 3)) for name, column in columns.items()}
        self.dates = [name for name in columns if any(map(dates.is_time, firsts[name]))]
        self.is_pair = len(columns) == 2
        self.items_named = {name for name in columns if _is_named(_ITEMS, name)}
        self._groups: dict[Key, tuple[Int64s, Int64s]] = {}

    def groups(self, *key: str) -> tuple[Int64s, Int64s]:
        if key not in self._groups:
            heads = [self.columns[name].take(slice(0, self.count)) for name in key]
            fill_down = _is_named(_ORDERS, key[0]) and is_named_once(heads[0])
            self._groups[key] = grouped_by(heads, fill_down)
        return self._groups[key]

    def repeats(self, *key: str) -> int:
        """How many lines have a key that an earlier line has."""
        codes, firsts = self.groups(*key)
        return int(np.count_nonzero(codes != EMPTY)) - len(firsts)

    def are_adjacent(self, name: str) -> bool:
        codes = self.groups(name)[0]
        adjacent = np.count_nonzero((codes[1:] == codes[:-1]) & (codes[1:] != EMPTY))
        return bool(adjacent > MOST * self.repeats(name))

    def variety(self, key: Key, name: str) -> float:
        """The share of the repeats of a key that bring a new value of this column."""
        codes, firsts = self.groups(*key)
        values, kinds = self.groups(name)
        pairs = np.unique((codes * (len(kinds) + 1) + values + 1)[codes != EMPTY])
        return (len(pairs) - len(firsts)) / max(1, self.repeats(*key))

    def determines(self, key: str, name: str) -> bool:
        """Whether a column has many values, yet one for each key, as an order's date has."""
        (codes, firsts), (values, kinds) = self.groups(key), self.groups(name)
        changes = np.count_nonzero((values != values[firsts][codes]) & (codes != EMPTY))
        return 2 < len(kinds) <= len(firsts) and int(changes) <= FEW_REPEATS * self.repeats(key)

    def likely_keys(self) -> list[Key]:
        """The columns that could be transactions, the likeliest first."""
        if orders := self._named_keys(_ORDERS):
            return sorted(orders, key=lambda key: -len(self.groups(*key)[1]))
        keys: list[Key] = []
        for buyer in self._named_keys(_BUYERS):
            visits = [
                (*buyer, date) for date in self.dates[:1] if self.variety(buyer, date) > A_FEW
            ]
            keys += [*filter(self._is_key, visits), buyer]
        return keys or [(name,) for name in self.columns if self._looks_like_key(name)]

    def _named_keys(self, pattern: str) -> list[Key]:
        return [(n,) for n in self.columns if _is_named(pattern, n) and self._is_key((n,))]

    def _is_key(self, key: Key) -> bool:
        """Whether keys repeat more often than a few in a table would by accident."""
        name, values = key[0], self.columns[key[0]].values[:GLANCE]
        if sum(map(numbers.is_fraction, values)) > A_FEW * len(values):
            return False
        share = self.repeats(*key) / self.count
        if share < FEW_REPEATS or len(self.groups(*key)[1]) < 2:
            return False
        if share >= REPEATS or self.count == LINES or (len(key) == 1 and self.are_adjacent(name)):
            return True
        others = (other for other in self.columns if other != name)
        return _is_named(_ORDERS, name) and any(self.determines(name, other) for other in others)

    def _looks_like_key(self, name: str) -> bool:
        """For a column whose name does not tell. Tables are often sorted by a year or a price."""
        values = list(filterfalse(numbers.is_mark, self.columns[name].values[: GLANCE // 2]))
        is_numbered = all(map(_HAS_DIGIT.search, values))
        is_pair, is_first = self.is_pair, name == next(iter(self.columns))
        is_other = _is_named(_AMOUNTS, name) or (all(map(_YEAR.fullmatch, values)) and not is_pair)
        if len(values) <= (2 if is_numbered else MANY_ROWS) or is_other:
            return False
        is_long = is_numbered and min(map(len, values)) > 3
        if not any((is_long, is_pair, self.items_named, is_first and is_numbered)):
            return signs.names_ids(name) and self._is_key((name,)) and self.are_adjacent(name)
        if not self._is_key((name,)):
            return False
        if self.are_adjacent(name):
            return self._runs_like_key(name, is_first or is_pair)
        return self._is_scattered_key(name, is_long, is_first)

    def _runs_like_key(self, name: str, stands_out: bool) -> bool:
        cells = self.columns[name].cells(slice(SAMPLE_ROWS))
        steps = np.diff(np.unique([float(cell) for cell in cells if cell.isdecimal()]))
        if self.items_named or signs.names_ids(name) or len(steps) < 3:
            return True
        # Sorted measurements leave gaps, and a few of them are equal by chance.
        by_chance = (steps == 1).mean() < MOST and 3 * self.repeats(name) < self.count
        return not by_chance and (stands_out or bool(np.median(steps) <= ORDER_STEP))

    def _is_scattered_key(self, name: str, is_long: bool, is_first: bool) -> bool:
        if not is_long or name in self.dates:
            return self.is_pair and signs.names_ids(name)
        is_plain = self.is_pair and len(self.columns[name].values) >= MANY_ROWS
        sorted_by = filter(self.are_adjacent, self.columns if is_first else ())
        is_by_item = any(self.variety((name,), other) > ALWAYS_NEW for other in sorted_by)
        return is_plain or is_by_item or any(self.determines(name, other) for other in self.dates)

    def is_strong(self, key: Key, item: str) -> bool:
        """Whether these are order lines beyond much doubt. In many a table, a date repeats too."""
        name, column = key[0], self.columns[key[0]]
        has_items = item in self.items_named
        largest = np.bincount(self.groups(*key)[0] + 1)[1:].max()
        if self.is_pair or largest > max(MANY_ROWS, self.count / 2):
            return self.is_pair
        if has_items and (names_transactions(name) or column.share(dates.has_clock) > MOST):
            return True
        is_code = name not in self.dates and column.share(_CODE.fullmatch) > MOST
        if not is_code or _is_named(_ORDERS, name):
            return is_code
        changing = sum(self.variety(key, other) > A_FEW for other in self.columns)
        is_small = self.count <= LARGEST_ORDER * len(self.groups(*key)[1])
        return is_small and (has_items or changing <= MOST_CHANGING)

    def items(self, key: Key) -> list[str]:
        """The columns that could be the items of these transactions, the likeliest first."""
        others = [name for name in self.columns if name not in key]
        found = [n for n in others if self._could_be_item(n, len(others) == 1)]
        found = [name for name in found if self.variety(key, name) >= 0.5]
        named = [name for name in found if name in self.items_named]
        return named or sorted(found, key=lambda name: -len(self.groups(name)[1]))

    def _could_be_item(self, name: str, is_alone: bool) -> bool:
        values, kinds = self.columns[name].values, len(self.groups(name)[1])
        is_numeric = numbers.is_numeric(values)
        if is_numeric and any(map(numbers.is_fraction, values)):
            return False
        recur = kinds <= NEARLY_ALL * self.count
        if is_alone or name in self.items_named:
            return recur or self.count < 2 * MANY_ROWS
        is_other = _is_named(_AMOUNTS, name) or name in self.dates
        return recur and kinds > 2 and not is_other and (not is_numeric or signs.names_ids(name))

    def readings(self, keys: Iterable[Key]) -> list[tuple[Key, str]]:
        """The likeliest keys with their likeliest items."""
        found: list[tuple[Key, str]] = []
        for key in keys:
            size = self.count / max(1, len(self.groups(*key)[1]))
            # Where each key has every value, as each year has every country, it is a table.
            is_named = _is_named(_ORDERS, key[0]) or _is_named(_BUYERS, key[0])
            items = [
                n for n in self.items(key) if is_named or size < NEARLY_ALL * len(self.groups(n)[1])
            ]
            found += [(key, item) for item in items[: 1 if found else 2]]
        return found[:3]


def names_transactions(name: str) -> bool:
    return _is_named(_ORDERS, name) or _is_named(_BUYERS, name) or name.lower() == "id"


def doubt(columns: NamedColumns, *others: Options) -> Unclear | None:
    """The question whether a table is order lines, if anything speaks for that."""
    lines = OrderEvidence(columns) if len(columns) > 1 else None
    if not lines or not (found := lines.readings(lines.likely_keys())):
        return None
    strong = [each for each in found if lines.is_strong(*each)]
    choices = ({"transaction": key, "item": item} for key, item in strong or found)
    cause = f"these {'look like' if strong else 'may be'} order lines, with a line for each item"
    return Unclear(cause, *choices, *others, is_weak=not strong)


def key_and_items(columns: NamedColumns, given: Roles) -> Roles:
    """The given roles, with a transaction and an item if they lack one."""
    columns = {name: column for name, column in columns.items() if given.get(name) not in LEFT_OUT}
    key = tuple(name for name in columns if given.get(name) == "transaction")
    items = [name for name in columns if given.get(name) in ("item", "list")]
    return given if key and items else _completed(columns, key, items) | given


def _completed(columns: NamedColumns, key: Key, items: list[str]) -> Roles:
    rest = [name for name in columns if name not in (*key, *items)]
    if len(rest) < (not key) + (not items):
        raise KrimpError(f"pairs need a transaction and an item, not just {first_few(columns)}")
    found = _possible(OrderEvidence(columns), key, items, rest)
    if len(found) == 1:
        return {found[0][1]: "item"} | dict.fromkeys(found[0][0], "transaction")
    choices: list[Options] = [{"transaction": each, "item": item} for each, item in found]
    choices = choices or [{"item" if key else "transaction": name} for name in rest[:MOST_CHOICES]]
    raise Unclear(
        f"name the transaction and the item among {first_few(rest, 2 * MOST_CHOICES)}", *choices
    )


def _possible(
    lines: OrderEvidence, key: Key, items: list[str], rest: list[str]
) -> list[tuple[Key, str]]:
    """The keys and items that go with those that are given."""
    if not key and lines.is_pair:
        key = (rest[0] if items else _transaction_of_pair(lines, *rest),)
    if key and len(lines.columns) == len(key) + 1:
        return [(key, next(name for name in lines.columns if name not in key))]
    keys = [key] if key else list(filter(set(items).isdisjoint, lines.likely_keys()))
    return [(each, items[0]) for each in keys] if items else lines.readings(keys)


def _transaction_of_pair(lines: OrderEvidence, first: str, second: str) -> str:
    """The one with a telling name; else the first, unless only the second has adjacent repeats."""
    telling = list(filter(names_transactions, (first, second)))
    if len(telling) == 1:
        return telling[0]
    if lines.are_adjacent(first) or not lines.are_adjacent(second):
        return first
    # Lines may be sorted by item too, so the values must also look like a transaction's.
    numbered = [n for n in (first, second) if all(map(_HAS_DIGIT.search, lines.columns[n].values))]
    if len(numbered) == 1:
        return numbered[0]
    if lines.repeats(second) < lines.repeats(first):
        return second
    name = first_few([second])
    cause = f"the lines are grouped by {name}, which could be the transaction or the item"
    raise Unclear(cause, {"transaction": first}, {"transaction": second})
