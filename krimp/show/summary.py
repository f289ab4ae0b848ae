"""What a run found, as figures and as a few labelled lines."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from krimp.answers.listing.contents import Findings, tables_in
from krimp.answers.listing.patterns import telling_patterns, twin_columns
from krimp.base.settings import Settings
from krimp.base.spelling import counted, percent, printable, quoted
from krimp.data.reading import first_few
from krimp.model.plaintable import PlainTable

if TYPE_CHECKING:  # Krimp has no rules, and starts sooner without their modules.
    from krimp.model.ruletable import RuleTable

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
_MOST_TWINS, _MOST_ON_BLANKS = 4, 2
_COUNTS = ("rows", "items", "candidates", "itemsets", "singletons")
_SIZES = ("table_bits", "data_bits", "total_bits", "standard_bits")


def figures(found: Findings) -> dict[str, object]:
    """The object that `--json` prints."""
    sizes = {name: getattr(found, name) for name in _SIZES}
    state = {"finished": is_finished(found), "layout": found.reading.layout}
    if not isinstance(found, PlainTable):
        counts = {"rules": len(found), "listed_rules": _listed(found)}
        return {"rows": found.rows, "target": found.target, **counts, **sizes, **state}
    rules = found.rule_table
    return {
        **{name: getattr(found, name) for name in _COUNTS},
        **sizes,
        "independent_bits": found.independent_bits,
        "noise_rows": len(found.noise_rows),
        "rules": None if rules is None else len(rules),
        "rule_bits": None if rules is None else rules.total_bits,
        **state,
        **asdict(found.settings),
    }


def summary(found: Findings) -> dict[str, str]:
    """Each line of the summary, by its heading."""
    table, rules = tables_in(found)
    lines = {
        "Data": f"{counted(found.rows, 'row')}, {counted(item_count(found), 'item')}",
        "Read as": printable(found.reading.describe()),
    }
    if table is not None:
        lines |= _about_patterns(table)
    if rules is not None:
        lines |= {"Rules": _rules_found(rules), **asides(rules)}
    if not is_finished(found):
        lines["Unfinished"] = "the search was stopped early; this is what it had found by then"
    return lines


def is_finished(found: Findings) -> bool:
    return all(part.finished for part in tables_in(found) if part is not None)


def item_count(found: Findings) -> int:
    return found.items if isinstance(found, PlainTable) else len(found.columns.labels)


def asides(rules: "RuleTable") -> dict[str, str]:
    """What the rules know besides those that are listed, by heading."""
    items = (rules.rows - rules.columns.empty_rows) * ~rules.columns.has_blanks
    longer = items[rules.columns.slopes > 0].sum()
    what = "everything" if 2 * longer > items.sum() else "some things"
    length = f"longer rows have more of {what}, and the rules allow for that" if longer else ""
    lines = {"Length": length, "Blanks": "; ".join(_blanks(rules))}
    return {heading: line for heading, line in lines.items() if line}


def one_line(found: Findings) -> str:
    count = (found.itemsets, "pattern") if isinstance(found, PlainTable) else (len(found), "rule")
    line = f"{counted(*count)}: {found.total_bits:,.0f} bits, {_against_nothing(found)}"
    return line if is_finished(found) else f"{line}, unfinished"


def _listed(rules: "RuleTable") -> int:
    from krimp.answers.listing.rules import listed_rules

    return sum(rule.kind != "singly" for rule in rules.derived(listed_rules))


def _of_them(listed: int, found: int) -> str:
    return f", {listed:,} of them listed" if listed < found else ""


def _rules_found(rules: "RuleTable") -> str:
    line = counted(len(rules), "rule") + _of_them(_listed(rules), len(rules))
    if rules.target is None:
        return f"{line}; {rules.total_bits:,.0f} bits, {_against_nothing(rules)}"
    alone = rules.columns.bits[-1]
    bits = rules.total_bits - rules.standard_bits + alone
    return f"{line}; {quoted(rules.target)} takes {bits:,.0f} bits, and {alone:,.0f} without rules"


def _blanks(table: "RuleTable") -> Iterator[str]:
    """What answers make people skip, then the strongest of the other rules about blanks."""
    from krimp.answers.listing.rules import column_name, judged_rules

    explained: set[int] = set()
    for answer, rows, columns in table.skips[:_MOST_ON_BLANKS]:
        if new := set(columns) - explained:
            what = f"{len(columns):,} columns are"
            if len(columns) == 1:
                what = f"{quoted(column_name(table, columns[0]))} is"
            yield f"{what} blank in (nearly) all of the {rows:,} rows with {quoted(answer)}"
            explained |= new
    room = 1 if len(table.skips) < _MOST_ON_BLANKS else 0
    others = [r for r in table.derived(judged_rules) if r.kind == "blanks"]
    coded = set(table.rules)  # The export has these, and not what is only linked to a target.
    others = [r for r in others if r.source in coded and {*r.blanks} - explained]
    for rule in [rule for rule in others if len(rule.blanks) == 1][:room]:
        conditions = " and ".join(map(quoted, rule.conditions))
        share = f"{percent(rule.share)} of the rows with {conditions}"
        yield f"{quoted(rule.outcome)} in {share}, against {percent(rule.otherwise)}"
        others.remove(rule)
    if others:
        yield f"the full export has {counted(len(others), 'unlisted rule')} on where blanks fall"


def _about_patterns(table: PlainTable) -> dict[str, str]:
    found = f"{counted(table.itemsets, 'pattern')} among {counted(table.candidates, 'candidate')}"
    found += _of_them(len(telling_patterns(table)), table.itemsets)
    lines = {
        "Search": _search(table.settings),
        "Found": f"{found}; {counted(table.singletons, 'singleton')} in use",
        "Size": f"{table.total_bits:,.0f} bits (table {table.table_bits:,.0f}, "
        f"data {table.data_bits:,.0f}), {_against_nothing(table)}",
    }
    if table.settings.objective != "evidence" and (bits := table.independent_bits) is not None:
        share = f"; the size above is {table.total_bits / bits:,.1%} of that" if bits else ""
        lines["Chance"] = f"{_independent(table)} take {bits:,.0f} bits{share}"
    if twins := twin_columns(table):
        named = [" and ".join(first_few([name]) for name in each) for each in twins[:_MOST_TWINS]]
        named += ["..."] if twins[_MOST_TWINS:] else []
        lines["Repeats"] = printable(f"{'; '.join(named)}. --exclude one of each to see past them")
    if table.settings.sanitize:
        rest = "; the sizes cover the other rows" if table.noise_rows else ""
        lines["Noise"] = f"{counted(len(table.noise_rows), 'row')} set aside{rest}"
    return lines


def _independent(found: Findings) -> str:
    if not isinstance(found, PlainTable):
        has_columns = len(found.columns) < item_count(found)
    else:
        has_columns = 0 < found.arrays.column_of.max(initial=-1) + 1 < found.items
    return "independent columns" if has_columns else "independent items"


def _against_nothing(found: Findings) -> str:
    share = found.total_bits / found.standard_bits if found.standard_bits else 1
    is_talks = isinstance(found, PlainTable) and found.settings.objective != "evidence"
    baseline = "without patterns" if is_talks else f"for {_independent(found)}"
    return f"{share:.1%} of the {found.standard_bits:,.0f} {baseline}"


def _search(settings: Settings) -> str:
    tried = _CANDIDATES[settings.source]
    if (settings.min_support or 1) > 1:
        tried += f" in at least {settings.min_support:,} rows"
    if settings.objective != "evidence":
        tried = f"{'Slim' if settings.source == 'slim' else 'Krimp'}: {tried}"
    unusual = {
        f"effort {settings.effort:g}": settings.source == "slim" and settings.effort != 1,
        "no pruning": not settings.prune,
        f"item order {settings.item_order}": settings.item_order != "frequent",
        "ties as listed": settings.ties == "listed",
    }
    return ", ".join([tried, _KEPT[settings.objective], *filter(unusual.get, unusual)])
