"""The rules that people are shown, each said the natural way round.

A weight means something only beside the other weights, so people get counts instead. A rule is
listed if its counts alone bear it out. The other rules correct the listed ones.
"""

from functools import cache, partial
from math import log10, nan
from typing import Any, NamedTuple

from krimp.answers.listing.symbol_names import column_name, merged, set_label
from krimp.model.ruletable import Crosstab, RuleCosts, RuleTable, SymbolSet

# The chance of a false finding that is shared among all possible rules of one condition.
LEVEL = 0.05
_YES_OR_NO = {"", "0", "1", "no", "yes", "n", "y", "false", "true"}

# The columns of every export, and those that the export of all rules adds.
RULE_COLUMNS: dict[str, type] = {
    **dict.fromkeys(["conditions", "outcome"], object),
    "rows": int,
    **dict.fromkeys(["share", "otherwise", "lift"], float),
    **dict.fromkeys(["support", "answered"], int),
    **dict.fromkeys(["p_value", "saves"], float),
}
CODE_COLUMNS = {"weight": float, "listed": bool}


class ListedRule(NamedTuple):
    """A rule, as every listing shows it."""

    conditions: tuple[str, ...]
    outcome: str
    counts: Crosstab
    log_p: float
    """Of Fisher's test, to base 10."""
    saves: float
    number: int
    """Its place among the rules of the code."""
    items: tuple[str, ...] = ()
    """The items that it names, or nothing if it also names a run of bins or a lack."""
    blanks: tuple[int, ...] = ()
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

    @property
    def exported(self) -> tuple[Any, ...]:
        """What stands in `RULE_COLUMNS`."""
        rows, conditions, _, both = self.counts
        figures = conditions, self.share, self.otherwise, self.lift, both, rows
        return self.conditions, self.outcome, *figures, 10**self.log_p, self.saves


class _Form(NamedTuple):
    """One of the ways to say the same crosstab."""

    conditions: tuple[SymbolSet, ...]
    outcome: SymbolSet
    counts: Crosstab


def listed_rules(table: RuleTable) -> list[ListedRule]:
    """By falling saving. Rules about blanks are summed up instead.

    In a table, a rule without any exception either way only says that one column repeats
    another. Such rules come last.
    """
    rules = [rule for rule in table.derived(plain_rules) if not rule.blanks]
    if table.reading.layout == "table" and table.target is None:
        rules.sort(key=lambda rule: abs(rule.share - rule.otherwise) == 1)
    return rules


def plain_rules(table: RuleTable) -> list[ListedRule]:
    """The rules whose counts bear them out, by falling saving. No two say the same."""
    costs = RuleCosts.of(table.columns, table.rows, table.target is not None)
    most = log10(LEVEL / max(costs.simple_rules, 1))
    log_p, voice = table.derived(_log_p), _Voice(table)
    numbers = [
        number
        for number, rule in enumerate(table.rules)
        if log_p[number] <= most and _excess(rule.counts) * rule.weight > 0
    ]
    # Rounded, so that the last digits of a logarithm never decide between equals.
    numbers.sort(key=lambda number: -round(table.rules[number].saves, 6))
    first: dict[object, ListedRule] = {}
    for number in numbers:
        conditions, outcome, _, saves, counts = table.rules[number]
        form = voice.natural(_Form(merged(conditions), outcome, counts))
        first.setdefault(form[:2], voice.named(form, log_p[number], saves, number))
    return list(first.values())


def code_rules(table: RuleTable) -> list[tuple[ListedRule, float, bool]]:
    """Every rule as the code has it, with what stands in `CODE_COLUMNS`."""
    listed, voice = {rule.number for rule in table.derived(listed_rules)}, _Voice(table)
    lines = []
    for number, log_p in enumerate(table.derived(_log_p)):
        conditions, outcome, weight, saves, counts = table.rules[number]
        rule = voice.named(_Form(merged(conditions), outcome, counts), log_p, saves, number)
        lines.append((rule, weight, number in listed))
    return sorted(lines, key=lambda line: -round(line[0].saves, 6))


class _Voice:
    """Chooses among the forms of a table's rules, and names their sets."""

    def __init__(self, table: RuleTable) -> None:
        self._table = table
        self._label = cache(partial(set_label, table))
        self._opposite = cache(partial(_opposite, table))
        self._places = {name: place for place, name in enumerate(table.reading.kept)}
        self._place = cache(lambda column: self._places.get(column_name(table, column), -1))

    def natural(self, form: _Form) -> _Form:
        """Towards the target; failing that, what is likelier; failing that, the rarer outcome."""
        has_one = len(form.conditions) == 1
        if has_one and self._table.target is None and self._reads_backwards(form):
            form = _reversed(form)
        forms = [form]
        if other := self._opposite(form.outcome):
            rows, conditions, outcome, both = form.counts
            counts = Crosstab(rows, conditions, rows - outcome, conditions - both)
            forms.append(_Form(form.conditions, other, counts))
        if has_one and (other := self._opposite(form.conditions[0])):
            for _, said, (rows, conditions, outcome, both) in forms[:]:
                counts = Crosstab(rows, rows - conditions, outcome, outcome - both)
                forms.append(_Form((other,), said, counts))
        return max(forms, key=self._merit) if forms[1:] else form

    def named(self, form: _Form, log_p: float, saves: float, number: int) -> ListedRule:
        columns, sets = self._table.columns, (*form.conditions, form.outcome)
        items = tuple(columns[c].items[s] for c, s, last in sets if s == last < columns[c].none)
        # Whoever asks what predicts a target wants to hear that a blank does.
        asked = sets if self._table.target is None else sets[-1:]
        blanks = tuple(symbols.column for symbols in asked if self._is_blank(symbols))
        *conditions, outcome = map(self._label, sets)
        figures = form.counts, log_p, saves, number
        items = items if len(items) == len(sets) else ()
        return ListedRule(tuple(conditions), outcome, *figures, items, blanks)

    def _is_blank(self, symbols: SymbolSet) -> bool:
        column = self._table.columns[symbols.column]
        return column.has_blanks and symbols.first == column.none

    def _reads_backwards(self, form: _Form) -> bool:
        """Answers lead to blanks, left columns to right ones, and rare items to common ones."""
        if self._is_blank(form.conditions[0]) != self._is_blank(form.outcome):
            return self._is_blank(form.conditions[0])
        start, end = self._place(form.conditions[0].column), self._place(form.outcome.column)
        if min(start, end) < 0:
            return form.counts.conditions > form.counts.outcome
        if min(start, end) == 0 and self._has_label_first(form):
            return start == 0
        return start > end

    def _has_label_first(self, form: _Form) -> bool:
        """A first column of 0 and 1, such as "survived", is what the rest is meant to predict."""
        columns = sorted([form.conditions[0].column, form.outcome.column], key=self._place)
        first, other = (_values(self._table, column) for column in columns)
        return first == {"0", "1"} and not other <= _YES_OR_NO

    def _merit(self, form: _Form) -> tuple[bool, bool, int, int, str]:
        label, counts = self._label(form.outcome), form.counts
        is_target = label == self._table.target
        # On a tie the label decides, which puts yes before no, and 1 before 0.
        return is_target, _excess(counts) > 0, -counts.outcome, -counts.conditions, label


def _opposite(table: RuleTable, symbols: SymbolSet) -> SymbolSet | None:
    """The other answers of the column, if they are one item, or a run that is the rarer half."""
    number, first, last = symbols
    column = table.columns[number]
    if last == column.none or (column.can_be_empty(table.rows) and not column.has_blanks):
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


def _reversed(form: _Form) -> _Form:
    (condition,), said, (rows, conditions, outcome, both) = form
    return _Form((said,), condition, Crosstab(rows, outcome, conditions, both))


def _log_p(table: RuleTable) -> list[float]:
    if not table.rules:
        return []
    import numpy as np  # Showing a model that has no rules does without it.

    from krimp.answers.comparing.significance import fisher

    rows, conditions, outcome, both = np.array([rule.counts for rule in table.rules], np.int64).T
    return list(fisher(both, conditions, outcome, rows).tolist())


def _excess(counts: Crosstab) -> int:
    """Above 0 if the conditions make the outcome likelier."""
    return counts.both * counts.rows - counts.conditions * counts.outcome


def _ratio(part: int, whole: int) -> float:
    return part / whole if whole else nan
