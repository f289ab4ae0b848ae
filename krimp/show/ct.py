"""A code table in the `.ct` format of the authors' program."""

from krimp.model.plaintable import PlainTable


def to_ct(table: PlainTable) -> str:
    """Items carry the numbers of the `.db` file they came from, or else their rank."""
    known = dict.fromkeys([*table.reading.numbering, *table.supports])
    number = {item: index for index, item in enumerate(known)}
    itemsets = [e for e in table.elements if len(e.items) > 1]
    singletons = {e.items[0]: (e.usage, e.support) for e in table.elements if len(e.items) == 1}
    longest = max((len(e.items) for e in itemsets), default=1)
    lines = ["ficct-1.0", f"{len(itemsets)} {len(number)} {longest} 0"]
    for items, usage, support in itemsets:
        numbers = " ".join(map(str, sorted(number[item] for item in items)))
        lines.append(f"{numbers} ({usage},{support})  ")  # That program ends these lines so.
    for item, index in number.items():
        usage, support = singletons.get(item, (0, 0))
        lines.append(f"{index} ({usage},{support})")
    return "\n".join(lines) + "\n"
