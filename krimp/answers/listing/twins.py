"""Columns that repeat each other. Their patterns are true, and crowd out the rest."""

from collections import Counter, defaultdict

from krimp.model.plaintable import PlainTable

# Two columns are twins if the patterns prove that they agree in this share of the rows. One value
# needs no proof, since it needs no pattern once all the other values have theirs.
PROVEN = 0.95


def twin_columns(table: PlainTable) -> list[list[str]]:
    """Groups of columns whose values have the same supports, and stand in the same rows."""
    column_of, supports = {}, defaultdict[str, dict[str, int]](dict)
    for item, support in table.supports.items():
        if support and (cell := table.reading.cell_of(item)):
            column_of[item] = cell[0]
            supports[cell[0]][item] = support
    alike = defaultdict(list)
    for column in table.reading.kept:
        if len(supports[column]) > 1:
            alike[tuple(sorted(supports[column].values()))].append(column)
    leader = {column: columns[0] for columns in alike.values() for column in columns[1:]}
    agreeing = _agreeing_rows(table, column_of, leader)
    groups = (
        [first, *(column for column in rest if _is_proven(supports[column], agreeing))]
        for first, *rest in alike.values()
    )
    return [group for group in groups if len(group) > 1]


def _is_proven(supports: dict[str, int], agreeing: dict[str, int]) -> bool:
    *values, _ = sorted(supports, key=lambda item: supports[item] - agreeing.get(item, 0))
    return sum(agreeing.get(v, 0) for v in values) >= PROVEN * sum(supports[v] for v in values)


def _agreeing_rows(
    table: PlainTable, column_of: dict[str, str], leader: dict[str, str]
) -> dict[str, int]:
    """By item, the rows known to pair it with its leader's value of equal support."""
    used, contained = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for items, usage, support in table.patterns if leader else ():
        item_of = {column_of[item]: item for item in items if item in column_of}
        for column, item in item_of.items():
            other = item_of.get(leader.get(column, ""))
            if other and table.supports[other] == table.supports[item]:
                used[item, other] += usage
                contained[item, other] = max(contained[item, other], support)
    # Several values may have an item's support. It counts only the one that it meets most.
    return {item: rows for (item, _), rows in reversed((used | contained).most_common())}
