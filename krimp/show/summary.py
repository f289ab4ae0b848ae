"""What a run found, as figures and as a few labelled lines."""

from dataclasses import asdict

from krimp.plaintable import PlainTable
from krimp.settings import Settings
from krimp.show.spelling import counted, printable

_CANDIDATES = {"all": "all itemsets", "closed": "closed itemsets", "list": "listed itemsets"}


def figures(table: PlainTable) -> dict[str, object]:
    """The object that `--json` prints."""
    counts = ("rows", "items", "candidates", "itemsets", "singletons")
    sizes = ("table_bits", "data_bits", "total_bits", "standard_bits")
    return {
        **{name: getattr(table, name) for name in counts + sizes},
        "noise_rows": len(table.noise_rows),
        "finished": table.finished,
        "layout": table.reading.layout,
        **asdict(table.settings),
    }


def summary(table: PlainTable) -> dict[str, str]:
    """Each line of the summary, by its heading."""
    lines = {
        "Data": f"{counted(table.rows, 'row')}, {counted(table.items, 'item')}",
        "Read as": printable(table.reading.describe()),
        "Search": _search(table.settings),
        "Found": f"{counted(table.itemsets, 'pattern')} among "
        f"{counted(table.candidates, 'candidate')}; "
        f"{counted(table.singletons, 'singleton')} in use",
        "Size": f"{table.total_bits:,.0f} bits (table {table.table_bits:,.0f}, "
        f"data {table.data_bits:,.0f}), {_share(table)}",
    }
    if table.settings.sanitize:
        lines["Noise"] = f"{counted(len(table.noise_rows), 'row')} set aside"
        if table.noise_rows:
            lines["Noise"] += "; the sizes cover the other rows"
    if not table.finished:
        lines["Unfinished"] = "the search was stopped early; this is the valid table found so far"
    return lines


def one_line(table: PlainTable) -> str:
    line = f"{counted(table.itemsets, 'pattern')}: {table.total_bits:,.0f} bits, {_share(table)}"
    return line if table.finished else f"{line}, unfinished"


def _share(table: PlainTable) -> str:
    share = table.total_bits / table.standard_bits if table.standard_bits else 1
    return f"{share:.1%} of the {table.standard_bits:,.0f} without patterns"


def _search(settings: Settings) -> str:
    parts = ["Slim" if settings.source == "slim" else f"Krimp on {_CANDIDATES[settings.source]}"]
    if settings.min_support is not None:
        parts.append(f"min-support {settings.min_support:,}")
    if not settings.prune:
        parts.append("no pruning")
    if settings.item_order != "frequent":
        parts.append(f"item order {settings.item_order}")
    if settings.objective != "total":
        parts.append("judged by data bits alone")
    return ", ".join(parts)
