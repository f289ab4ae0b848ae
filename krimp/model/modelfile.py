"""Tables and rules as versioned JSON, for model files and pickles. All is checked when it loads."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from decimal import Decimal
from itertools import chain, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from krimp.base.arrays import Int64s, starts_of
from krimp.base.errors import KrimpError
from krimp.base.output import FilePath
from krimp.base.settings import Settings
from krimp.base.typed import MOST, reader
from krimp.data.reading import Reading
from krimp.model.elements import Columns, Element, ElementArrays
from krimp.model.plaintable import PlainTable
from krimp.model.ruletable import MOST_CONDITIONS, Rule, RuleColumn, RuleColumns, RuleTable

FORMAT = "krimp-model"
VERSION = 3
_MAX_DIGITS = 100_000

# The parts of a model and of its rules, and what is said if one has a wrong type or value.
_PARTS = {
    "rows": "rows is not a count",
    "candidates": "candidates is not a count",
    "finished": "finished is neither true nor false",
    "settings": "the settings are not valid",
    "reading": "the reading is not valid",
    "noise_rows": "noise_rows are not ascending row indices",
    "columns": "a column is not a list of items",
    "percentiles": "the percentiles are not ascending pairs of numbers",
    "norms": "the norms are not ascending lengths, each with its bits and their spread",
    "elements": "an element lacks valid items, usage or support",
    "history": "a step holds something other than counts and sizes",
    "rule_table": "the rules are incomplete",
}
_FIGURES = ("rows", "data_bits", "finished", "target")
_RULE_PARTS = dict.fromkeys(_FIGURES, "the figures of the rules are not valid") | {
    "columns": "a column of the rules is not valid",
    "rules": "a rule is not valid",
    "singly": "a rule is not valid",
    "skips": "the skipped questions are not valid",
}

_encode = json.JSONEncoder(ensure_ascii=False).encode


def to_bytes(table: PlainTable) -> bytes:
    arrays = table.arrays
    labels, by_column = _labels(arrays.labels), np.argsort(arrays.column_of, kind="stable")
    columns = _lists(labels[by_column], starts_of(np.bincount(arrays.column_of)))
    elements = _records(
        items=_lists(labels[arrays.ranks], arrays.starts),
        usage=_texts(arrays.usages),
        support=_texts(arrays.supports),
    )
    members = {
        "format": _encode(FORMAT),
        "version": VERSION,
        "rows": table.rows,
        "candidates": Decimal(table.candidates),
        "finished": _encode(table.finished),
        "settings": _encode(asdict(table.settings)),
        "reading": _encode(table.reading.to_json()),
        "noise_rows": _encode(table.noise_rows),
        "columns": f"[{', '.join(columns)}]",
        "percentiles": _encode(table.percentiles),
        "norms": _encode(table.norms),
        "elements": elements,
        "history": [_encode(step._asdict()) for step in table.history],
        "rule_table": "null" if table.rule_table is None else _rule_members(table.rule_table),
    }
    # A lone surrogate has no UTF-8 form, and its backslash escape is valid JSON.
    return "".join([*_laid_out(members), "\n"]).encode(errors="backslashreplace")


def rules_to_text(table: RuleTable) -> str:
    """Rules on their own. In a model, they share the reading with the patterns."""
    head = {"version": VERSION, "reading": _encode(table.reading.to_json())}
    return "".join(_laid_out(head | _rule_members(table)))


def _rule_members(table: RuleTable) -> dict[str, Any]:
    columns = table.columns
    return {name: _encode(getattr(table, name)) for name in _FIGURES} | {
        "columns": _records(
            items=_lists(_labels(columns.labels), columns.item_starts),
            supports=_lists(_texts(columns.supports), columns.item_starts),
            ordered=_texts(columns.ordered),
            has_blanks=_texts(columns.has_blanks),
            bases=_lists(_texts(columns.bases), columns.symbol_starts),
            slope=_texts(columns.slopes),
        ),
        "rules": [_encode(rule._asdict()) for rule in table.rules],
        "skips": _encode(table.skips),
        "singly": [_encode(rule._asdict()) for rule in table.singly],
    }


# There may be a million records, so they are written a field at a time, as arrays of JSON texts.


def _labels(labels: Iterable[str]) -> NDArray[np.object_]:
    return np.fromiter(map(json.encoder.encode_basestring, labels), object)


def _texts(values: NDArray[Any]) -> NDArray[np.object_]:
    distinct, places = np.unique(values, return_inverse=True)
    return np.array(list(map(_encode, distinct.tolist())), object)[places]


def _lists(texts: NDArray[np.object_], starts: Int64s) -> list[str]:
    """No list is empty, and no JSON text has a line break."""
    parts = np.array([", "], object).repeat(2 * len(texts))
    parts[::2], parts[2 * starts[1:] - 1] = texts, np.array("]\n[", object)
    return ("[" + "".join(parts.tolist())).split("\n")[:-1]


def _records(**fields: Iterable[str]) -> list[str]:
    line = "{" + ", ".join(f'"{name}": %s' for name in fields) + "}"
    return list(map(line.__mod__, zip(*fields.values(), strict=True)))


def _laid_out(members: dict[str, Any], margin: str = "") -> Iterator[str]:
    """One element, step or rule to a line, so that models can be read, searched and compared."""
    for number, (key, value) in enumerate(members.items()):
        yield f'{"," if number else "{"}\n{margin}  "{key}": '
        if isinstance(value, dict):
            yield from _laid_out(value, f"{margin}  ")
        elif isinstance(value, list):
            yield f"[\n{margin}    " if value else "["
            yield from (f",\n{margin}    ".join(value), f"\n{margin}  ]")
        else:
            yield str(value)
    yield f"\n{margin}}}"


def from_bytes(content: bytes, name: FilePath) -> PlainTable:
    try:
        model = json.loads(content, parse_int=_integer)
    except json.JSONDecodeError as error:
        raise KrimpError(
            f"{name} is not a krimp model, or is cut short: no valid JSON in line {error.lineno}"
        ) from None
    except (ValueError, RecursionError):
        model = None
    if not isinstance(model, dict) or model.get("format") != FORMAT:
        raise KrimpError(f"{name} is not a krimp model")
    if model.get("version") not in range(1, VERSION + 1):
        raise KrimpError(
            f"{name} is a model of version {model.get('version')!r:.20}, "
            f"and this krimp reads versions 1 to {VERSION}"
        )
    if model["version"] < 2:
        if isinstance(model.get("settings"), dict):
            model["settings"] |= {"effort": 1.0, "ties": "lexicographic"}
        model |= {"columns": [], "percentiles": []}
    if model["version"] < 3:
        model |= {"rule_table": None, "norms": []}
    try:
        return _table(model)
    except KrimpError as error:
        raise KrimpError(f"{name} is a damaged model: {error}") from None


def _integer(digits: str) -> int:
    """`int` and `str` stop at 4,300 digits, which the subsets of one long row can pass."""
    if len(digits) > _MAX_DIGITS:
        raise ValueError(digits)
    return int(digits if len(digits) < 20 else Decimal(digits))


def _table(model: dict[str, Any]) -> PlainTable:
    types = PlainTable.__annotations__ | {"elements": tuple[Element, ...], "columns": Columns}
    found = _typed(model, types | {"candidates": object, "rule_table": dict | None}, _PARTS)
    points, norms, rules = found["percentiles"], found["norms"], found["rule_table"]
    _require_each(
        _PARTS,
        candidates=type(found["candidates"]) is int and found["candidates"] >= 0,
        settings=0 <= (found["settings"].min_support or 0) < MOST,
        noise_rows=_ascend([*found["noise_rows"], found["rows"]]),
        columns=all(found["columns"]),
        percentiles=all(len(point) == 2 for point in points)
        and all(a[0] < b[0] and a[1] <= b[1] for a, b in pairwise(points)),
        norms=len(norms) != 1
        and all(0 <= a[0] < b[0] and min(a[2], b[2]) > 0 for a, b in pairwise(norms)),
        elements=all(element.items for element in found["elements"]),
    )
    found["rule_table"] = None if rules is None else rules_from_json(rules, found["reading"])
    arrays = _arrays(found.pop("elements"), found.pop("columns"), found["settings"])
    table = PlainTable(arrays, **found)
    _check_counts(table)
    return table


def _arrays(elements: tuple[Element, ...], columns: Columns, settings: Settings) -> ElementArrays:
    """Covers depend on the order: itemsets in cover order, then each item once."""
    labels = {e.items[0] for e in elements if len(e.items) == 1}
    _require(all(labels.issuperset(e.items) for e in elements), "an itemset holds an unknown item")
    _require(len({e.items for e in elements}) == len(elements), "an element is listed twice")
    if columns or settings.objective == "evidence":
        listed = sorted(chain.from_iterable(columns))
        _require(listed == sorted(labels), "the columns do not hold each item once")
    arrays = ElementArrays.of(elements, columns)
    _require(all(map(_ascend, arrays.itemsets)), "an itemset is not in item order")
    keys = [
        (-len(e.items), -e.support, [] if settings.ties == "listed" else ranks)
        for e, ranks in zip(elements, arrays.itemsets, strict=False)
    ]
    is_ordered = keys == sorted(keys) and all(len(e.items) > 1 for e in elements[: len(keys)])
    _require(is_ordered, "the elements are not in cover order")
    return arrays


def _check_counts(table: PlainTable) -> None:
    """Covers hold each item of each row once, but for noise. No row has two items of a column."""
    arrays, noise = table.arrays, len(table.noise_rows)
    most = arrays.over_items(arrays.item_supports, np.minimum).clip(max=table.rows)
    is_possible = (arrays.usages <= arrays.supports) & (arrays.supports <= most)
    _require(is_possible.all(), "an element's usage or support is impossible")
    uncovered = arrays.item_supports - arrays.covered()
    for rank in np.flatnonzero((uncovered < 0) | (uncovered > noise)):
        raise KrimpError(f"the usages do not add up to the support of item {arrays.labels[rank]!r}")
    if column_of := arrays.column_of.tolist():
        _require(
            all(len({column_of[r] for r in ranks}) == len(ranks) for ranks in arrays.itemsets)
            and np.bincount(column_of, arrays.item_supports).max() <= table.rows
            and np.bincount(column_of, arrays.covered()).max() <= table.rows - noise,
            "a column's items occur together",
        )


def rules_from_json(stored: Any, reading: Reading) -> RuleTable:
    """Compiled code trusts these numbers as indices."""
    _require(set(_RULE_PARTS) <= set(stored), _PARTS["rule_table"])
    types = RuleTable.__annotations__ | {"columns": tuple[RuleColumn, ...]}
    found = _typed(stored, types, _RULE_PARTS)
    rows, columns, rules = found["rows"], found.pop("columns"), found["rules"]
    items = Counter(item for column in columns for item in column.items)
    _require_each(
        _RULE_PARTS,
        rows=rows > 0,
        columns=len(items) == items.total() and all(_is_column(each, rows) for each in columns),
        rules=all(_is_rule(rule, columns, rows) for rule in (*rules, *found["singly"]))
        and all(a.outcome.column <= b.outcome.column for a, b in pairwise(rules)),
        skips=all(a in items and max([0, *at]) < len(columns) for a, _, at in found["skips"]),
    )
    return RuleTable(RuleColumns.of(columns, rows), reading=reading, **found)


def _is_column(column: RuleColumn, rows: int) -> bool:
    return (
        0 < len(column.items) == len(column.supports) == len(column.bases) - 1
        and all(column.supports)
        and sum(column.supports) <= rows
        and column.ordered <= len(column.items)
    )


def _is_rule(rule: Rule, columns: tuple[RuleColumn, ...], all_rows: int) -> bool:
    rows, conditions, outcome, both = rule.counts
    sets = *rule.conditions, rule.outcome
    return (
        0 < len(rule.conditions) <= MOST_CONDITIONS
        and all(given.column < rule.outcome.column < len(columns) for given in rule.conditions)
        and all(first <= last <= columns[column].none for column, first, last in sets)
        and conditions + outcome - rows <= both <= min(conditions, outcome)
        and rows <= all_rows
    )


def _typed(stored: dict[str, Any], types: dict[str, Any], parts: dict[str, str]) -> dict[str, Any]:
    found = {}
    for key, fault in parts.items():
        _require(key in stored, f"{key} is missing")
        try:
            found[key] = reader(types[key])(stored[key])
        except TypeError:
            raise KrimpError(fault) from None
    return found


def _ascend(values: Iterable[int]) -> bool:
    return all(a < b for a, b in pairwise(values))


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise KrimpError(fault)


def _require_each(parts: dict[str, str], **conditions: bool) -> None:
    for key, condition in conditions.items():
        _require(condition, parts[key])
