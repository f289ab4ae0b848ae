"""Rules as the JSON values of a model file or a pickle, checked when they are loaded."""

from itertools import pairwise
from typing import Any

from krimp.base.errors import KrimpError
from krimp.data.reading import Reading
from krimp.model.checks import is_count, is_finite, require
from krimp.model.ruletable import Crosstab, Rule, RuleColumn, RuleTable, Skip, SymbolSet

_HEAD = ("rows", "data_bits", "finished", "target")


def rules_to_json(table: RuleTable) -> dict[str, Any]:
    """All but the reading, which the rules share with the patterns."""
    return {name: getattr(table, name) for name in _HEAD} | {
        "columns": [column._asdict() for column in table.columns],
        "rules": [rule._asdict() for rule in table.rules],
        "skips": table.skips,
        "singly": [rule._asdict() for rule in table.singly],
    }


def rules_from_json(stored: Any, reading: Reading) -> RuleTable:
    try:
        columns = tuple(RuleColumn(**_with_tuples(record)) for record in stored["columns"])
        rules, singly = (tuple(_rule(**r) for r in stored[key]) for key in ("rules", "singly"))
        skips = tuple(_skip(*skip) for skip in stored["skips"])
        head = {name: stored[name] for name in _HEAD}
        table = RuleTable(columns, rules, reading=reading, skips=skips, singly=singly, **head)
        _check(table)
    except (AttributeError, KeyError, TypeError):
        raise KrimpError("the rules are incomplete") from None
    return table


def _with_tuples(record: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(v) if isinstance(v, list) else v for key, v in record.items()}


def _rule(conditions: Any, outcome: Any, counts: Any, **figures: Any) -> Rule:
    sets = tuple(SymbolSet(*condition) for condition in conditions)
    return Rule(sets, SymbolSet(*outcome), counts=Crosstab(*counts), **figures)


def _skip(answer: str, rows: int, columns: Any) -> Skip:
    return Skip(answer, rows, tuple(columns))


def _check(table: RuleTable) -> None:
    """Compiled code trusts these numbers as indices."""
    require(
        is_count(table.rows - 1)
        and is_finite(table.data_bits)
        and isinstance(table.finished, bool)
        and isinstance(table.target, str | None),
        "the figures of the rules are not valid",
    )
    items = [item for column in table.columns for item in column.items]
    require(
        all(_is_column(column, table.rows) for column in table.columns)
        and all(isinstance(item, str) for item in items)
        and len(set(items)) == len(items),
        "a column of the rules is not valid",
    )
    require(
        all(_is_rule(rule, table) for rule in (*table.rules, *table.singly))
        and all(a.outcome.column <= b.outcome.column for a, b in pairwise(table.rules)),
        "a rule is not valid",
    )
    require(
        all(skip.answer in items and is_count(skip.rows) for skip in table.skips)
        and all(is_count(at, len(table.columns)) for skip in table.skips for at in skip.columns),
        "the skipped questions are not valid",
    )


def _is_column(column: RuleColumn, rows: int) -> bool:
    return (
        all(isinstance(part, tuple) for part in (column.items, column.supports, column.bases))
        and 0 < len(column.items) == len(column.supports) == len(column.bases) - 1
        and all(is_count(support - 1) for support in column.supports)
        and sum(column.supports) <= rows
        and is_count(column.ordered, len(column.items) + 1)
        and isinstance(column.has_blanks, bool)
        and all(map(is_finite, (*column.bases, column.slope)))
    )


def _is_rule(rule: Rule, table: RuleTable) -> bool:
    rows, conditions, outcome, both = rule.counts
    return (
        all(
            is_count(column, len(table.columns))
            and is_count(last, table.columns[column].none + 1)
            and is_count(first, last + 1)
            for column, first, last in (*rule.conditions, rule.outcome)
        )
        and len(rule.conditions) > 0
        and all(condition.column < rule.outcome.column for condition in rule.conditions)
        and all(map(is_finite, (rule.weight, rule.saves)))
        and all(map(is_count, rule.counts))
        and conditions + outcome - rows <= both <= min(conditions, outcome)
        and rows <= table.rows
    )
