"""What a sample of rows says about its layout. Rows come without their empty last cells."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, groupby, pairwise, zip_longest

from krimp.reading.numbers import MISSING, is_number
from krimp.reading.onehot import are_flags
from krimp.record import Reading

Rows = Sequence[Sequence[str]]

# Fewer rows than this may look like a table by chance.
ENOUGH_ROWS = 6
TRANSACTION_WORDS = "tid|trans|txn|order|basket|invoice|receipt|bill|cart|session|customer|user"


def names_transactions(name: str) -> bool:
    """Whether a column's name says that it identifies transactions."""
    return re.match(f"{TRANSACTION_WORDS}|id$", name.lower()) is not None


def columns_of(rows: Rows) -> list[tuple[str, ...]]:
    return list(zip_longest(*rows, fillvalue=""))


def repeats_a_value(row: Sequence[str]) -> bool:
    filled = [cell for cell in row if cell]
    return len(set(filled)) < len(filled)


def holds_numbers(column: Sequence[str]) -> bool:
    values = [cell for cell in set(column) if cell.lower() not in MISSING]
    return bool(values) and all(map(is_number, values))


def has_fractions(cells: Iterable[str]) -> bool:
    """Whether any cell is a number that is not whole, and so a measurement, not an id."""
    return any(is_number(cell) and not cell.lstrip("-").isdigit() for cell in set(cells))


def is_word(cell: str) -> bool:
    return cell.lower() not in MISSING and not is_number(cell)


def is_onehot(rows: Rows) -> bool:
    """Whether the rows are all flags, and more of them than could be the item ids 0 and 1."""
    cells = {cell for row in rows for cell in row}
    return are_flags(cells) and (any(map(repeats_a_value, rows)) or any(map(is_word, cells)))


def is_uneven(rows: Rows) -> bool:
    return len(set(map(len, rows))) > 1


def has_numeric_column(rows: Rows) -> bool:
    return any(map(holds_numbers, columns_of(rows)))


def is_padded(rows: Rows) -> bool:
    """Whether the rows are baskets that a spreadsheet may have filled up with separators."""
    width = max(map(len, rows))
    gaps = any("" in row for row in rows)
    return not gaps and 2 * sum(len(row) == width for row in rows) <= len(rows)


def names_items(cells: Iterable[str], like: Reading) -> bool:
    """Whether any cell is an item of the model's table already: `column=value`."""
    prefixes = tuple(f"{name}=" for name in like.kept)
    return any(cell.startswith(prefixes) and cell not in like.columns for cell in cells)


def is_header(names: Sequence[str], body: Rows) -> bool:
    """Whether a row names the columns below it, as opposed to being one more row of data."""
    if not body or repeats_a_value(names):
        return False
    if is_onehot(body):
        return not are_flags(names)
    if list(names) == ["", *map(str, range(len(names) - 1))]:  # As pandas numbers its columns.
        return True
    below = list(zip(names, columns_of(body), strict=False))
    over_numbers = [name for name, column in below if holds_numbers(column)]
    if any(map(is_word, over_numbers)):
        return sum(map(is_number, names)) < len(names) - 1 or not any(map(is_number, over_numbers))
    if any(_is_like_its_column(name, column) for name, column in below):
        return False
    # A name may be a value too, as in a column "bruises" of "bruises" and "no", but few are.
    values = {cell for row in body for cell in row if cell}
    categories = sum(len(set(column)) < len(column) for _, column in below)
    return 2 * sum(name in values for name in names) < max(1, categories)


def is_plain_header(rows: Rows) -> bool:
    """A stricter `is_header`, for the first row of a file that would otherwise be baskets."""
    values = [cell for row in rows[1:] for cell in row]
    if len(rows) < ENOUGH_ROWS or not all(map(is_word, rows[0])) or set(rows[0]) & set(values):
        return False
    recur = 2 * len(set(values)) < len(values)
    return (recur or has_numeric_column(rows[1:])) and is_header(rows[0], rows[1:])


def _is_like_its_column(name: str, column: Sequence[str]) -> bool:
    """Whether a cell is a number above numbers, or a date or an id above more of its form."""
    if is_number(name):
        return holds_numbers(column)
    form = re.sub("[0-9]+", "0", name)
    return "0" in form and all(re.sub("[0-9]+", "0", cell) == form for cell in set(column) if cell)


def items_wander(rows: Rows) -> bool:
    """Whether values move between columns yet hardly repeat in a row, as items in baskets do."""
    cells = Counter(cell for row in rows for cell in row if cell)
    if 10 * sum("" in row for row in rows) > len(rows):
        return False
    if 10 * sum(map(repeats_a_value, rows)) > max(10, len(rows)):
        return False
    places = defaultdict(set)
    for row in rows:
        for position, cell in enumerate(row):
            places[cell].add(position)
    recurring = {cell: count for cell, count in cells.items() if count > 1}
    moving = sum(count for cell, count in recurring.items() if len(places[cell]) > 1)
    return 2 * moving > sum(recurring.values())


def are_unlike_baskets(rows: Rows) -> bool:
    """Whether equally long rows hold measurements, or mostly repeat values, as a table's do."""
    if len(rows) < ENOUGH_ROWS or is_uneven(rows):
        return False
    sizes = [len(set(row)) for row in rows]
    repeats = len(set(sizes)) > 1 and 2 * sizes.count(len(rows[0])) < len(rows)
    return repeats or has_fractions(chain(*rows))


def are_ragged_baskets(rows: Rows) -> bool:
    """Whether rows end early because they list items, not because a last column is optional."""
    if not rows or any("" in row for row in rows) or has_fractions(chain(*rows)):
        return False
    ends = (set(column) - {""} for column in columns_of(rows)[min(map(len, rows)) - 1 :])
    return any(left & right for left, right in pairwise(ends)) and items_wander(rows)


def are_pairs(name: str, transactions: Sequence[str], items: Sequence[str]) -> bool:
    """Whether two columns could be transactions and their items."""
    distinct = set(transactions)
    pairs = set(zip(transactions, items, strict=True))
    if len(distinct) == len(transactions) or 3 * len(pairs) < 2 * len(items):
        return False
    if has_fractions(items):
        return False
    grouped = sum(1 for _ in groupby(transactions)) == len(distinct)
    numbered = all(re.search("[0-9]", transaction) for transaction in distinct)
    return names_transactions(name) or (grouped and (numbered or len(distinct) > 20))


def are_pairs_either_way(names: Sequence[str], left: Sequence[str], right: Sequence[str]) -> bool:
    """As `are_pairs`. Tables are often sorted by a last column, so there the items must recur."""
    may_swap = names_transactions(names[1]) or 2 * len(set(left)) <= len(left)
    return are_pairs(names[0], left, right) or (may_swap and are_pairs(names[1], right, left))
