"""The three searches that the extensions set side by side."""

from typing import Any

from krimp import CodeTable
from krimp.base.settings import Objective

SEARCHES: dict[str, Objective] = {"krimp": "total", "slim": "total", "evidence": "evidence"}
"""The objective of each. Only Krimp has a min-support."""


def search_name(table: CodeTable) -> str:
    if table.settings.min_support:
        return f"Krimp at {table.settings.min_support}"
    return "Evidence" if table.settings.objective == "evidence" else "Slim"


def options_of(table: CodeTable) -> dict[str, Any]:
    """The options of `krimp.compress` that repeat this table's search on other data."""
    names = ("min_support", "item_order", "objective")
    return {name: getattr(table.settings, name) for name in names}
