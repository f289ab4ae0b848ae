"""The rules that people are shown, each said the natural way round.

A weight means something only beside the other weights, so people get counts instead. A rule is
listed if its counts alone bear it out. The other rules correct the listed ones.
"""

import re
from functools import cache, partial
from math import log10, nan
from typing import NamedTuple

import numpy as np

from krimp.answers.significance import fisher
from krimp.base.spelling import some_of
from krimp.model.ruletable import Crosstab, Rule, RuleTable, SymbolSet

# The chance of a false finding that is shared among all possible rules of one condition.
LEVEL = 0.05
_YES_OR_NO = {"", "0", "1", "no", "yes", "n", "y", "false", "true"}
_BIN = re.compile(r"\((.+),(.+)[\])]")
_MOST_NAMED = 3


class ListedRule(NamedTuple):
    """A rule, as every listing shows it."""

    conditions: tuple[str, ...]
    outcome: str
    counts: Crosstab
    log_p: float
    """Of Fisher's test, to base 10."""
    kind: str
    """There are lists of "together", "apart" and "singly", and none of "blanks" or "correction"."""
    source: Rule
    items: tuple[str, ...]
    """The items that it names, or nothing if it also names a run of bins or a lack."""
    blanks: tuple[int, ...]
    """The columns whose blanks it is about."""

    @property
    def share(self) -> float:
        return _ratio(self.counts.both, self.counts.conditions)

    @property
    def otherwise(self) -> float:
        """The outcome's share of the rows that do not meet the conditions."""
        rows, conditions, outcome, both = self.counts
        return _ratio(outcome - both, rows - conditions)

    @property
    def lift(self) -> float:
        rows, conditions, outcome, both = self.counts
        return _ratio(both * rows, conditions * outcome)


def listed_rules(table: RuleTable) -> list[ListedRule]:
    """By falling saving. No two say the same.

    In a table, a rule without any exception either way only says that one column repeats
    another. Such rules come last.
    """
    first: dict[object, ListedRule] = {}
    for rule in table.derived(judged_rules):
        if rule.kind not in ("blanks", "correction"):
            first.setdefault((rule.conditions, rule.outcome), rule)
    may_repeat = table.reading.layout == "table" and table.target is None
    return sorted(first.values(), key=lambda r: may_repeat and abs(r.share - r.otherwise) == 1)


def judged_rules(table: RuleTable) -> list[ListedRule]:
    """Every rule with its kind, said the natural way round, by falling saving."""
    # Rounded, so that the last digits of a logarithm never decide between equals.
    rules = sorted((*table.rules, *table.singly), key=lambda rule: -round(rule.saves, 6))
    most = log10(LEVEL / table.columns.simple_rules(table.target is not None))
    voice, singly, judged = _Voice(table), set(table.singly), []
    rows, met, has, both = np.array([rule.counts for rule in rules], np.int64).reshape(-1, 4).T
    for rule, log_p in zip(rules, fisher(both, met, has, rows).tolist(), strict=True):
        form = voice.natural(rule)
        if log_p > most or rule.by_length or rule.counts.excess() * rule.weight <= 0:
            kind = "correction"
        elif voice.blanks(form):
            kind = "blanks"
        elif singly and rule in singly:
            kind = "singly"
        else:
            kind = "together" if form.counts.excess() > 0 else "apart"
        judged.append(voice.named(form, log_p, kind, rule))
    return judged


def code_rules(table: RuleTable) -> list[ListedRule]:
    """The rules of the code, each the way round that its weight is for."""
    voice, own = _Voice(table), set(table.rules)
    judged = (rule for rule in table.derived(judged_rules) if rule.source in own)
    return [voice.named(rule.source, rule.log_p, rule.kind, rule.source) for rule in judged]


class _Voice:
    """Chooses among the forms of a rule, which say the same crosstab, and names their sets."""

    def __init__(self, table: RuleTable) -> None:
        self._table, self._is_blank = table, cache(table.columns.is_blank)
        self._label = cache(partial(set_label, table))
        self._opposite = cache(partial(_opposite, table))
        places = {name: place for place, name in enumerate(table.reading.kept)}
        self._place = cache(lambda column: places.get(column_name(table, column), -1))

    def natural(self, rule: Rule) -> Rule:
        """Towards the target; failing that, what is likelier; failing that, the rarer outcome."""
        sets, said, weight, saves, (rows, met, has, both), _ = rule
        may_turn = not sets[1:] and self._table.target is None
        if may_turn and self._is_backwards(sets[0], said, met > has):
            sets, said, met, has = (said,), sets[0], has, met
        forms = [(sets, said, met, has, both)]
        if other := self._opposite(said):
            forms.append((sets, other, met, rows - has, met - both))
        if not sets[1:] and (other := self._opposite(sets[0])):
            forms += [((other,), said, rows - m, h, h - b) for _, said, m, h, b in forms]
        rules = [Rule(sets, said, weight, saves, Crosstab(rows, *n)) for sets, said, *n in forms]
        return max(rules, key=self._merit) if rules[1:] else rules[0]

    def named(self, form: Rule, log_p: float, kind: str, source: Rule) -> ListedRule:
        columns, sets = self._table.columns, (*form.conditions, form.outcome)
        items = tuple(columns[c].items[s] for c, s, last in sets if s == last < columns[c].none)
        *conditions, outcome = map(self._label, sets)
        about = log_p, kind, source, items if len(items) == len(sets) else (), self.blanks(form)
        return ListedRule(tuple(conditions), outcome, form.counts, *about)

    def blanks(self, form: Rule) -> tuple[int, ...]:
        """Whoever asks what predicts a target wants to hear that a blank does, as of any answer."""
        conditions = form.conditions if self._table.target is None else ()
        return tuple(named.column for named in (*conditions, form.outcome) if self._is_blank(named))

    def _is_backwards(self, condition: SymbolSet, outcome: SymbolSet, is_commoner: bool) -> bool:
        """Answers lead to blanks, left columns to right ones, and rare items to common ones."""
        if self._is_blank(condition) != self._is_blank(outcome):
            return self._is_blank(condition)
        left, right = sorted([condition.column, outcome.column], key=self._place)
        if self._place(left) < 0:
            return is_commoner
        # A first column of 0 and 1, such as "survived", is what the others are meant to predict.
        is_label = self._place(left) == 0 and _values(self._table, left) == {"0", "1"}
        if is_label and not _values(self._table, right) <= _YES_OR_NO:
            return condition.column == left
        return condition.column == right

    def _merit(self, form: Rule) -> tuple[bool, bool, int, int, str]:
        label, counts = self._label(form.outcome), form.counts
        is_target = label == self._table.target
        # On a tie the label decides, which puts yes before no, and 1 before 0.
        return is_target, counts.excess() > 0, -counts.outcome, -counts.conditions, label


def _opposite(table: RuleTable, symbols: SymbolSet) -> SymbolSet | None:
    """The other answers of the column, if they are one item, or a run that is the rarer half."""
    number, first, last = symbols
    column = table.columns[number]
    if last == column.none or (table.columns.can_be_empty[number] and not column.has_blanks):
        return None
    if column.none == 2:
        return SymbolSet(number, 1 - first, 1 - first)
    if column.ordered < column.none or (first == 0) == (last == column.none - 1):
        return None
    first, last = (last + 1, column.none - 1) if first == 0 else (0, first - 1)
    is_rare = 2 * sum(column.supports[first : last + 1]) < sum(column.supports)
    return SymbolSet(number, first, last) if first == last or is_rare else None


def _values(table: RuleTable, column: int) -> set[str]:
    start = len(column_name(table, column)) + 1
    return {item[start:].lower() for item in table.columns[column].items}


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


def _ratio(part: int, whole: int) -> float:
    return part / whole if whole else nan
