"""A code table as a versioned JSON file, checked when it is loaded."""

import json
import math
from collections import Counter
from dataclasses import asdict, fields
from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from typing import Any, get_args

from krimp.base.errors import KrimpError
from krimp.base.output import FilePath, write_atomically
from krimp.base.settings import Objective, Settings, Source, Ties, is_integer
from krimp.data.reading import Reading
from krimp.model.checks import is_count, is_finite, require
from krimp.model.code import Columns, Element
from krimp.model.plaintable import Norm, PlainTable, Step, Table
from krimp.model.rulefile import rules_from_json, rules_to_json

FORMAT = "krimp-model"
VERSION = 3
_MAX_DIGITS = 100_000


def save(table: PlainTable, path: FilePath) -> None:
    """Write the table to `path`. A failure leaves an earlier file there untouched."""
    write_atomically(path, to_bytes(table))


def load(path: FilePath, kind: type[Table]) -> Table:
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise KrimpError(f"cannot read {path}: {error.strerror}") from None
    return from_bytes(content, path, kind)


def to_bytes(table: PlainTable) -> bytes:
    # A lone surrogate has no UTF-8 form, and its backslash escape is valid JSON.
    return _to_json(table).encode(errors="backslashreplace")


def from_bytes(content: bytes, name: FilePath, kind: type[Table]) -> Table:
    model = _parse(content, name)
    if not isinstance(model, dict) or model.get("format") != FORMAT:
        raise KrimpError(f"{name} is not a krimp model")
    if model.get("version") not in range(1, VERSION + 1):
        raise KrimpError(
            f"{name} is a model of version {model.get('version')!r:.20}, "
            f"and this krimp reads versions 1 to {VERSION}"
        )
    try:
        table = _table(_migrated(model), kind)
        _check_order(table)
        _check_counts(table)
        _check_columns(table)
    except KrimpError as error:
        raise KrimpError(f"{name} is a damaged model: {error}") from None
    return table


def _migrated(model: dict[str, Any]) -> dict[str, Any]:
    """An older model, with what later versions have added."""
    if model["version"] < 2:
        if isinstance(model.get("settings"), dict):
            model["settings"] |= {"effort": 1.0, "ties": "lexicographic"}
        model |= {"columns": [], "percentiles": []}
    if model["version"] < 3:
        model |= {"rule_table": None, "norms": []}
    return model


def _to_json(table: PlainTable) -> str:
    head: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        "rows": table.rows,
        "candidates": table.candidates,
        "finished": table.finished,
        "settings": asdict(table.settings),
        "reading": table.reading.to_json(),
        "noise_rows": table.noise_rows,
        "columns": table.columns,
        "percentiles": table.percentiles,
        "norms": table.norms,
    }
    head["elements"] = [element._asdict() for element in table.elements]
    head["history"] = [step._asdict() for step in table.history]
    head["rule_table"] = None if table.rule_table is None else rules_to_json(table.rule_table)
    return _laid_out(head, "\n") + "\n"


def _laid_out(members: dict[str, Any], newline: str) -> str:
    """One element, step or rule to a line, so that models can be read, searched and compared."""
    encode, lines = json.JSONEncoder(ensure_ascii=False).encode, []
    for key, value in members.items():
        if key == "rule_table" and value:
            text = _laid_out(value, f"{newline}  ")
        elif isinstance(value, list):
            text = f"[{','.join(f'{newline}    {encode(record)}' for record in value)}{newline}  ]"
        else:
            text = str(Decimal(value)) if type(value) is int else encode(value)
        lines.append(f'{newline}  "{key}": {text}')
    return f"{{{','.join(lines)}{newline}}}"


def _parse(content: bytes, path: FilePath) -> object:
    try:
        return json.loads(content, parse_int=_integer)
    except json.JSONDecodeError as error:
        raise KrimpError(
            f"{path} is not a krimp model, or is cut short: no valid JSON in line {error.lineno}"
        ) from None
    except (ValueError, RecursionError):
        raise KrimpError(f"{path} is not a krimp model") from None


def _integer(digits: str) -> int:
    """`int` and `str` stop at 4,300 digits, which the subsets of one long row can pass."""
    if len(digits) > _MAX_DIGITS:
        raise ValueError(digits)
    return int(Decimal(digits))


def _table(model: dict[str, Any], kind: type[Table]) -> Table:
    for field in fields(kind):
        require(field.name in model, f"{field.name} is missing")
    for key in ("elements", "history", "noise_rows", "columns", "percentiles", "norms"):
        require(isinstance(model[key], list), f"{key} is not a list")
    require(is_count(model["rows"]), "rows is not a count")
    require(is_count(model["candidates"], math.inf), "candidates is not a count")
    require(isinstance(model["finished"], bool), "finished is neither true nor false")
    require(
        all(is_count(row, model["rows"]) for row in model["noise_rows"])
        and all(a < b for a, b in pairwise(model["noise_rows"])),
        "noise_rows are not ascending row indices",
    )
    reading, rules = Reading.from_json(model["reading"]), model["rule_table"]
    return kind(
        elements=tuple(map(_element, model["elements"])),
        rows=model["rows"],
        candidates=model["candidates"],
        settings=_settings(model["settings"]),
        finished=model["finished"],
        noise_rows=tuple(model["noise_rows"]),
        history=tuple(map(_step, model["history"])),
        reading=reading,
        columns=_columns(model["columns"]),
        percentiles=_percentiles(model["percentiles"]),
        norms=_norms(model["norms"]),
        rule_table=None if rules is None else rules_from_json(rules, reading),
    )


def _columns(columns: list[Any]) -> Columns:
    require(
        all(c and isinstance(c, list) and all(isinstance(i, str) for i in c) for c in columns),
        "a column is not a list of items",
    )
    return tuple(map(tuple, columns))


def _percentiles(points: list[Any]) -> tuple[tuple[float, float], ...]:
    require(
        all(isinstance(p, list) and len(p) == 2 and all(map(is_finite, p)) for p in points)
        and all(a[0] < b[0] and a[1] <= b[1] for a, b in pairwise(points)),
        "the percentiles are not ascending pairs of numbers",
    )
    return tuple(map(tuple, points))


def _norms(norms: list[Any]) -> tuple[Norm, ...]:
    require(
        all(isinstance(n, list) and len(n) == 3 and all(map(is_finite, n)) for n in norms)
        and len(norms) != 1
        and all(0 <= a[0] < b[0] and min(a[2], b[2]) > 0 for a, b in pairwise(norms)),
        "the norms are not ascending lengths, each with its bits and their spread",
    )
    return tuple(Norm(*norm) for norm in norms)


def _element(record: Any) -> Element:
    match record:
        case {"items": [_, *_] as items, "usage": usage, "support": support} if (
            all(isinstance(item, str) for item in items) and is_count(usage) and is_count(support)
        ):
            return Element(tuple(items), usage, support)
    raise KrimpError("an element lacks valid items, usage or support")


def _step(record: Any) -> Step:
    require(isinstance(record, dict) and set(record) == set(Step._fields), "a step is incomplete")
    step = Step(**record)
    require(
        all(map(is_count, (step.support, step.itemsets, step.singletons)))
        and all(map(is_finite, (step.table_bits, step.data_bits))),
        "a step holds something other than counts and sizes",
    )
    return step


def _settings(record: Any) -> Settings:
    names = {field.name for field in fields(Settings)}
    require(isinstance(record, dict) and set(record) == names, "the settings are incomplete")
    settings = Settings(**record)
    require(
        settings.source in get_args(Source)
        and (settings.min_support is None or is_count(settings.min_support))
        and isinstance(settings.prune, bool)
        and isinstance(settings.sanitize, bool)
        and (settings.item_order in ("frequent", "rare") or is_integer(settings.item_order))
        and settings.objective in get_args(Objective)
        and is_finite(settings.effort)
        and settings.ties in get_args(Ties),
        "the settings are not valid",
    )
    return settings


def _check_order(table: PlainTable) -> None:
    """Covers depend on the order: itemsets in cover order, then each item once."""
    rank = {item: index for index, item in enumerate(table.supports)}
    keys = []
    for items, _, support in table.elements:
        require(all(item in rank for item in items), "an itemset holds an unknown item")
        ranks = [rank[item] for item in items]
        require(all(a < b for a, b in pairwise(ranks)), "an itemset is not in item order")
        tie = [] if table.settings.ties == "listed" else ranks
        keys.append((-len(items), -support if len(items) > 1 else 0, tie))
    require(len({e.items for e in table.elements}) == len(keys), "an element is listed twice")
    require(keys == sorted(keys), "the elements are not in cover order")


def _check_counts(table: PlainTable) -> None:
    """Covers hold each occurrence of an item exactly once, except in noise rows."""
    covered = Counter[str]()
    for items, usage, support in table.elements:
        limit = min(table.rows, *(table.supports[item] for item in items))
        require(usage <= support <= limit, "an element's usage or support is impossible")
        for item in items:
            covered[item] += usage
    for item, support in table.supports.items():
        if not 0 <= support - covered[item] <= len(table.noise_rows):
            raise KrimpError(f"the usages do not add up to the support of item {item!r}")


def _check_columns(table: PlainTable) -> None:
    """Each item is in one column, and no row or itemset has two items of the same."""
    if not table.columns and table.settings.objective != "evidence":
        return
    listed = sorted(item for column in table.columns for item in column)
    require(listed == sorted(table.supports), "the columns do not hold each item once")
    column_of = {item: i for i, column in enumerate(table.columns) for item in column}
    kept = table.rows - len(table.noise_rows)
    require(
        all(len({column_of[i] for i in e.items}) == len(e.items) for e in table.elements)
        and all(sum(table.supports[i] for i in column) <= table.rows for column in table.columns)
        and all(sum(table.code.covered[i] for i in column) <= kept for column in table.columns),
        "a column's items occur together",
    )
