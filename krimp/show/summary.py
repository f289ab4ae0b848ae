"""What a run found, as figures and as a few labelled lines."""

from dataclasses import asdict

from krimp.answers.listing.ranking import Filters
from krimp.answers.listing.twins import twin_columns
from krimp.base.settings import Settings
from krimp.base.spelling import counted, printable
from krimp.data.reading import first_few
from krimp.model.plaintable import PlainTable

_CANDIDATES = {
    "slim": "itemsets grown step by step",
    "all": "all itemsets",
    "closed": "closed itemsets",
    "list": "listed itemsets",
}
_KEPT = {
    "evidence": "kept if they beat chance",
    "total": "kept if they compress",
    "data": "kept if they shorten the data, whatever the table costs",
}
_MOST_TWINS = 4


def figures(table: PlainTable) -> dict[str, object]:
    """The object that `--json` prints."""
    counts = ("rows", "items", "candidates", "itemsets", "singletons")
    sizes = ("table_bits", "data_bits", "total_bits", "standard_bits", "independent_bits")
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
        f"data {table.data_bits:,.0f}), {_against_no_patterns(table)}",
    }
    if table.settings.objective != "evidence" and table.independent_bits is not None:
        lines["Chance"] = _against_chance(table, table.independent_bits)
    if twins := twin_columns(table):
        listed = [
            " and ".join(first_few([column]) for column in group) for group in twins[:_MOST_TWINS]
        ]
        if len(twins) > _MOST_TWINS:
            listed.append("...")
        lines["Repeats"] = printable(f"{'; '.join(listed)}. --exclude one of each to see past them")
    if table.settings.sanitize:
        lines["Noise"] = f"{counted(len(table.noise_rows), 'row')} set aside"
        if table.noise_rows:
            lines["Noise"] += "; the sizes cover the other rows"
    if not table.finished:
        lines["Unfinished"] = "the search was stopped early; this is the valid table found so far"
    return lines


def one_line(table: PlainTable) -> str:
    size = f"{table.total_bits:,.0f} bits, {_against_no_patterns(table)}"
    line = f"{counted(table.itemsets, 'pattern')}: {size}"
    return line if table.finished else f"{line}, unfinished"


def why_empty(table: PlainTable, filters: Filters) -> str:
    """What a listing says in place of its entries."""
    if table.itemsets:
        return printable(f"There is no pattern {filters.describe()}.")
    if not table.finished:
        return "No pattern was found before the search was stopped."
    if table.settings.source == "list":
        return "None of the listed itemsets was kept."
    if (table.settings.min_support or 1) > 2:
        return "No pattern was found at this min-support. Try a lower one, or leave it out."
    if table.settings.objective == "evidence":
        return (
            "No items go together more than chance explains. A weak link needs many rows to show."
        )
    return "No items go together more than chance explains: no pattern makes this data shorter."


def _independent(table: PlainTable) -> str:
    return "independent columns" if 0 < len(table.columns) < table.items else "independent items"


def _against_no_patterns(table: PlainTable) -> str:
    share = table.total_bits / table.standard_bits if table.standard_bits else 1
    evidence = table.settings.objective == "evidence"
    baseline = f"for {_independent(table)}" if evidence else "without patterns"
    return f"{share:.1%} of the {table.standard_bits:,.0f} {baseline}"


def _against_chance(table: PlainTable, bits: float) -> str:
    line = f"{_independent(table)} take {bits:,.0f} bits"
    return f"{line}; the size above is {table.total_bits / bits:,.1%} of that" if bits else line


def _search(settings: Settings) -> str:
    tried = _CANDIDATES[settings.source]
    if (settings.min_support or 1) > 1:
        tried += f" in at least {settings.min_support:,} rows"
    if settings.objective != "evidence":
        tried = f"{'Slim' if settings.source == 'slim' else 'Krimp'}: {tried}"
    parts = [tried, _KEPT[settings.objective]]
    if settings.source == "slim" and settings.effort != 1:
        parts.append(f"effort {settings.effort:g}")
    if not settings.prune:
        parts.append("no pruning")
    if settings.item_order != "frequent":
        parts.append(f"item order {settings.item_order}")
    if settings.ties == "listed":
        parts.append("ties as listed")
    return ", ".join(parts)
