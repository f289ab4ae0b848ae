"""A code table as a versioned JSON file, checked when it is loaded."""

import json
import math
from collections import Counter
from dataclasses import asdict, fields
from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from typing import Any, get_args

from krimp.codetable import CodeTable, Element, Step
from krimp.errors import KrimpError
from krimp.reading.options import Reading
from krimp.settings import Objective, Settings, Source, is_integer
from krimp.show.files import FilePath, write_atomically

FORMAT = "krimp-model"
VERSION = 1
_MAX_DIGITS = 100_000


def save(table: CodeTable, path: FilePath) -> None:
    """Write the table to `path`. A failure leaves an earlier file there untouched."""
    # A lone surrogate has no UTF-8 form, and its backslash escape is valid JSON.
    write_atomically(path, _to_json(table).encode(errors="backslashreplace"))


def load(path: FilePath) -> CodeTable:
    """Read a model that `CodeTable.save` or `krimp compress -o` wrote."""
    model = _read_json(path)
    if not isinstance(model, dict) or model.get("format") != FORMAT:
        raise KrimpError(f"{path} is not a krimp model")
    if model.get("version") != VERSION:
        raise KrimpError(
            f"{path} is a model of version {model.get('version')!r:.20}, "
            f"and this krimp reads version {VERSION}"
        )
    try:
        table = _table(model)
        _check_order(table)
        _check_counts(table)
    except KrimpError as error:
        raise KrimpError(f"{path} is a damaged model: {error}") from None
    return table


def _to_json(table: CodeTable) -> str:
    """One element or step to a line, so that models can be read, searched and compared."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    head = {
        "format": FORMAT,
        "version": VERSION,
        "rows": table.rows,
        "candidates": table.candidates,
        "finished": table.finished,
        "settings": asdict(table.settings),
        "reading": table.reading.to_json(),
        "noise_rows": table.noise_rows,
    }
    members = [
        f'  "{key}": {Decimal(value) if type(value) is int else encode(value)}'
        for key, value in head.items()
    ]
    for key, records in (("elements", table.elements), ("history", table.history)):
        lines = ",".join(f"\n    {encode(record._asdict())}" for record in records)
        members.append(f'  "{key}": [{lines}\n  ]')
    return "{\n" + ",\n".join(members) + "\n}\n"


def _read_json(path: FilePath) -> object:
    try:
        return json.loads(Path(path).read_bytes(), parse_int=_integer)
    except OSError as error:
        raise KrimpError(f"cannot read {path}: {error.strerror}") from None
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


def _table(model: dict[str, Any]) -> CodeTable:
    for field in fields(CodeTable):
        _require(field.name in model, f"{field.name} is missing")
    for key in ("elements", "history", "noise_rows"):
        _require(isinstance(model[key], list), f"{key} is not a list")
    _require(_is_count(model["rows"]), "rows is not a count")
    _require(_is_count(model["candidates"], math.inf), "candidates is not a count")
    _require(isinstance(model["finished"], bool), "finished is neither true nor false")
    _require(
        all(_is_count(row, model["rows"]) for row in model["noise_rows"])
        and all(a < b for a, b in pairwise(model["noise_rows"])),
        "noise_rows are not ascending row indices",
    )
    return CodeTable(
        elements=tuple(map(_element, model["elements"])),
        rows=model["rows"],
        candidates=model["candidates"],
        settings=_settings(model["settings"]),
        finished=model["finished"],
        noise_rows=tuple(model["noise_rows"]),
        history=tuple(map(_step, model["history"])),
        reading=Reading.from_json(model["reading"]),
    )


def _element(record: Any) -> Element:
    match record:
        case {"items": [_, *_] as items, "usage": usage, "support": support} if (
            all(isinstance(item, str) for item in items) and _is_count(usage) and _is_count(support)
        ):
            return Element(tuple(items), usage, support)
    raise KrimpError("an element lacks valid items, usage or support")


def _step(record: Any) -> Step:
    _require(isinstance(record, dict) and set(record) == set(Step._fields), "a step is incomplete")
    step = Step(**record)
    _require(
        all(map(_is_count, (step.support, step.itemsets, step.singletons)))
        and all(map(_is_size, (step.table_bits, step.data_bits))),
        "a step holds something other than counts and sizes",
    )
    return step


def _settings(record: Any) -> Settings:
    names = {field.name for field in fields(Settings)}
    _require(isinstance(record, dict) and set(record) == names, "the settings are incomplete")
    settings = Settings(**record)
    _require(
        settings.source in get_args(Source)
        and (settings.min_support is None or _is_count(settings.min_support))
        and isinstance(settings.prune, bool)
        and isinstance(settings.sanitize, bool)
        and (settings.item_order in ("frequent", "rare") or is_integer(settings.item_order))
        and settings.objective in get_args(Objective),
        "the settings are not valid",
    )
    return settings


def _check_order(table: CodeTable) -> None:
    """Covers depend on the order: itemsets in cover order, then each item once."""
    rank = {item: index for index, item in enumerate(table.supports)}
    keys = []
    for items, _, support in table.elements:
        _require(all(item in rank for item in items), "an itemset holds an unknown item")
        ranks = [rank[item] for item in items]
        _require(all(a < b for a, b in pairwise(ranks)), "an itemset is not in item order")
        keys.append((-len(items), -support if len(items) > 1 else 0, ranks))
    _require(len({e.items for e in table.elements}) == len(keys), "an element is listed twice")
    _require(keys == sorted(keys), "the elements are not in cover order")


def _check_counts(table: CodeTable) -> None:
    """Covers hold each occurrence of an item exactly once, except in noise rows."""
    covered = Counter[str]()
    for items, usage, support in table.elements:
        limit = min(table.rows, *(table.supports[item] for item in items))
        _require(usage <= support <= limit, "an element's usage or support is impossible")
        for item in items:
            covered[item] += usage
    for item, support in table.supports.items():
        if not 0 <= support - covered[item] <= len(table.noise_rows):
            raise KrimpError(f"the usages do not add up to the support of item {item!r}")


def _is_count(value: object, limit: float = 2**63) -> bool:
    return type(value) is int and 0 <= value < limit


def _is_size(value: object) -> bool:
    return _is_count(value) or (type(value) is float and math.isfinite(value))


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise KrimpError(problem)
