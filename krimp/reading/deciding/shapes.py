"""What the first rows show of a header and of slots. They come without their empty last cells."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, groupby, pairwise, takewhile, zip_longest

from krimp.reading import lists
from krimp.reading.cells import TextRows
from krimp.reading.numbers import is_flag, is_fraction, is_mark, is_number, is_word
from krimp.reading.thresholds import A_FEW, ENOUGH_ROWS, GLANCE

# So many numbers in a row, each one more or less than the last, are years or item numbers.
RUN = 4
_THINGS = "(item|product|basket|transaction|article|good)s?|v|x|col(umn)?"
_HEADING, _DIGITS = rf"(?i)({_THINGS})[ _.]?(\(s\)|[0-9]*)", re.compile("[0-9]+")


def columns_of(rows: TextRows) -> list[tuple[str, ...]]:
    return list(zip_longest(*rows, fillvalue=""))


def values_of(rows: TextRows) -> set[str]:
    return set(chain.from_iterable(rows)) - {""}


def form_of(cell: str) -> str:
    """What ids or dates of one kind have in common."""
    return _DIGITS.sub("0", cell)


def holds_numbers(column: Sequence[str]) -> bool:
    """Whether the values are numbers, but for marks, and one word in ten from three on."""
    values = [cell for cell in set(column) if cell and not is_mark(cell)]
    numbers = sum(map(is_number, values))
    return numbers > 0 and len(values) - numbers <= (numbers + 7) // 10


def has_fractions(rows: TextRows) -> bool:
    return any(is_fraction(cell) for cell in values_of(rows) if not cell.isdigit())


def repeating(rows: TextRows, padding: Sequence[str] = ("",)) -> float:
    """The share of the rows that hold a value twice, which a basket has no reason to."""
    filled = ([cell for cell in row if cell not in padding] for row in rows)
    return sum(len(set(row)) < len(row) for row in filled) / max(1, len(rows))


def are_flags(rows: TextRows) -> bool:
    """Whether the cells are all flags, and more of them than could be the item ids 0 and 1."""
    values = values_of(rows)
    return all(map(is_flag, values)) and (repeating(rows) > 0 or any(map(str.isalpha, values)))


def without_padding(rows: TextRows) -> tuple[TextRows, tuple[str, ...]]:
    """Rows without the marks, such as NA, that fill them up to one length; and those marks."""
    marks = {row[-1] for row in rows if row and is_mark(row[-1])}
    marks |= {row[-1] for row in rows if row[-2:] in (["None"] * 2, ["-"] * 2)}
    if not marks or len(set(map(len, rows))) > 1:
        return rows, ()
    bare = [[cell for cell in row if cell not in marks] for row in rows]
    only_at_ends = all(short == row[: len(short)] for short, row in zip(bare, rows, strict=True))
    return (bare, tuple(sorted(marks))) if only_at_ends else (rows, ())


def are_slots(rows: TextRows) -> bool:
    """Whether values move between columns yet hardly repeat in a row, as items in baskets do."""
    if sum("" in row for row in rows) > A_FEW * len(rows) or has_fractions(rows):
        return False
    if repeating(rows) > max(A_FEW, 1 / max(4, len(rows))):
        return False
    counts = Counter(chain.from_iterable(rows))
    places = Counter(chain.from_iterable(map(set, columns_of(rows))))
    recurring = {cell: count for cell, count in counts.items() if cell and count > 1}
    moving = sum(count for cell, count in recurring.items() if places[cell] > 1)
    return 2 * moving > sum(recurring.values())


def chance_repeats(rows: TextRows) -> float:
    """How often a row would hold a value twice if the columns were independent."""
    pairs = sum(n * n for n in Counter(chain.from_iterable(rows)).values())
    within = sum(n * n for column in columns_of(rows) for n in Counter(column).values())
    return (pairs - within) / 2 / len(rows)


def is_padded(rows: TextRows) -> bool:
    """Whether the rows are baskets that a spreadsheet may have filled up with separators."""
    width, gaps = max(map(len, rows)), any("" in row for row in rows)
    return not gaps and 2 * sum(len(row) == width for row in rows) <= len(rows)


def series_of(names: Sequence[str]) -> range:
    """The positions of the names that only count up, as Item 1, Item 2 do, if most are such."""
    start = 0
    for form, run in groupby(form_of(name).replace("Unnamed: 0", "") for name in names):
        end = start + len(list(run))
        if end - start > max(1, (len(names) - 2) // 2) and ("0" in form or not form):
            return range(start - (start > 0 and not form), end)
        start = end
    return range(0)


def is_heading(row: Sequence[str], body: TextRows) -> bool:
    """Whether a row above baskets says what they are: "Products", or "Id, Item 1, Item 2"."""
    values, names = values_of(body), list(filter(None, row))
    if len(names) > 2 and names == list(map(str, range(len(names)))):  # As pandas numbers columns.
        return all(map(is_word, values_of([each[1:] for each in body])))
    if not values.isdisjoint(row) or not any(map(is_word, row)):
        return False
    above_ids = all(each and _DIGITS.search(each[0]) for each in body) and is_padded(body)
    is_usual = any(re.fullmatch(_HEADING, cell) for cell in row) or bool(series_of(row))
    is_usual |= above_ids and len(row) > 1 and "0" not in form_of(row[0])
    return (is_usual or not row[0]) and form_of(row[-1]) not in map(form_of, values)


def is_header(names: Sequence[str], body: TextRows) -> bool:
    """Whether a row names the columns below it, as opposed to being one more row of data."""
    if not body or are_flags(body):
        return bool(body) and not all(map(is_flag, names))
    if list(names) == ["", *map(str, range(len(names) - 1))]:  # As pandas numbers its columns.
        return True
    names = _before_years(names)
    below = list(zip(names, columns_of(body), strict=False))
    for sign in (_above_lists, _above_numbers):
        if (found := sign(below)) is not None:
            return found
    if any(_is_like_its_column(name, column) for name, column in below):
        return False
    # A name may be a value too, as in a column "bruises" of "bruises" and "no", but few are.
    values = values_of(body)
    categories = sum(len(set(column)) < len(column) for _, column in below)
    return 2 * sum(name in values for name in names) < max(1, categories)


def _before_years(names: Sequence[str]) -> Sequence[str]:
    """The names without a run of years or item numbers at their end."""
    tail = [int(name) for name in names[-RUN:] if name.isdecimal() and len(name) < 9]
    is_run = len(tail) == RUN and {b - a for a, b in pairwise(tail)} in ({1}, {-1})
    return list(takewhile(is_word, names)) if is_run and is_word(names[0]) else names


def _above_lists(below: list[tuple[str, tuple[str, ...]]]) -> bool | None:
    for name, column in below:
        if separator := lists.separator_of(list(set(column) - {""})):
            parts = {part for cell in column for part in lists.parts(cell, separator)}
            return name not in parts and lists.parts(name, separator) == [name] and is_word(name)
    return None


def _above_numbers(below: list[tuple[str, tuple[str, ...]]]) -> bool | None:
    over_numbers = {name: column for name, column in below if holds_numbers(column)}
    if not any(is_word(name) and name not in column for name, column in over_numbers.items()):
        return None
    is_worded = sum(is_number(name) for name, _ in below) < len(below) - 1
    return is_worded or not any(map(is_number, over_numbers))


def is_plain_header(rows: TextRows) -> bool:
    """A stricter `is_header`, for the first row of what would otherwise be baskets."""
    if len(rows) < ENOUGH_ROWS or not rows[0] or not all(map(is_word, rows[0])):
        return False
    values = values_of(rows[1:])
    has_numbers = any(map(holds_numbers, columns_of(rows[1:])))
    recur = has_numbers or 2 * len(values) < sum(map(len, rows[1:]))
    return values.isdisjoint(rows[0]) and recur and is_header(rows[0], rows[1:])


def _is_like_its_column(name: str, column: Sequence[str]) -> bool:
    """Whether a cell is a number above numbers, or a date or an id above more of its form."""
    if is_number(name):
        return holds_numbers(column)
    forms = [form_of(cell) for cell in column if cell] if "0" in form_of(name) else []
    return 2 * forms.count(form_of(name)) > len(forms)


def have_lists(rows: TextRows) -> bool:
    """Whether there is a list column. Among baskets, an item may have a comma too."""
    if len(set(map(len, rows))) > 2 and is_padded(rows):
        return False
    return any(lists.separator_of(list(set(c) - {""})) for c in columns_of(rows)[:GLANCE])
