"""A source's first rows, and what they show of a header and of baskets."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, groupby, pairwise, takewhile, zip_longest

from krimp.base.spelling import regex
from krimp.reading import lists
from krimp.reading.numbers import is_flag, is_fraction, is_mark, is_number, is_word
from krimp.reading.thresholds import A_FEW, ENOUGH_ROWS, GLANCE

# So many numbers in a row, each one more or less than the last, are years or item numbers.
RUN = 4
_THINGS = "(item|product|basket|transaction|article|good)s?|v|x|col(umn)?"
_HEADING, _DIGITS = rf"(?i)({_THINGS})[ _.]?(\(s\)|[0-9]*)", regex("[0-9]+")


class Head(list[list[str]]):
    """Rows of texts, without the empty cells at their ends."""

    def below(self, rows: int = 1) -> "Head":
        return Head(self[rows:])

    @cached_property
    def columns(self) -> list[tuple[str, ...]]:
        return list(zip_longest(*self, fillvalue=""))

    @cached_property
    def values(self) -> set[str]:
        return set(chain.from_iterable(self)) - {""}

    @cached_property
    def lengths(self) -> set[int]:
        return set(map(len, self))

    def has_fractions(self) -> bool:
        return any(is_fraction(cell) for cell in self.values if not cell.isdigit())

    def has_numbers(self) -> bool:
        return any(map(holds_numbers, self.columns))

    def has_lists(self) -> bool:
        """Whether there is a list column. Among baskets, an item may have a comma too."""
        if len(self.lengths) > 2 and self.are_padded():
            return False
        return any(lists.separator_of(list(set(c) - {""})) for c in self.columns[:GLANCE])

    def repeating(self, padding: Sequence[str] = ("",)) -> float:
        """The share of the rows that hold a value twice, which a basket has no reason to."""
        filled = ([cell for cell in row if cell not in padding] for row in self)
        return sum(len(set(row)) < len(row) for row in filled) / max(1, len(self))

    def chance_repeats(self) -> float:
        """How often a row would hold a value twice if the columns were independent."""
        pairs = sum(n * n for n in Counter(chain.from_iterable(self)).values())
        within = sum(n * n for column in self.columns for n in Counter(column).values())
        return (pairs - within) / 2 / len(self)

    def are_coded(self) -> bool:
        """Whether most rows hold a value twice, as coded answers do."""
        return len({len(set(row)) for row in self}) > 1 and self.repeating() > 0.5

    def are_flags(self) -> bool:
        """Whether the cells are all flags, and more of them than could be the item ids 0 and 1."""
        values = self.values
        return all(map(is_flag, values)) and (self.repeating() > 0 or any(map(str.isalpha, values)))

    def are_slots(self) -> bool:
        """Whether values move between columns yet hardly repeat in a row, as items do."""
        if sum("" in row for row in self) > A_FEW * len(self) or self.has_fractions():
            return False
        if self.repeating() > max(A_FEW, 1 / max(4, len(self))):
            return False
        counts = Counter(chain.from_iterable(self))
        places = Counter(chain.from_iterable(map(set, self.columns)))
        recurring = {cell: count for cell, count in counts.items() if cell and count > 1}
        moving = sum(count for cell, count in recurring.items() if places[cell] > 1)
        return 2 * moving > sum(recurring.values())

    def are_padded(self) -> bool:
        """Whether the rows are baskets that a spreadsheet may have filled up with separators."""
        full = sum(len(row) == len(self.columns) for row in self)
        return 0 < 2 * full <= len(self) and not any("" in row for row in self)

    def without_padding(self) -> tuple["Head", tuple[str, ...]]:
        """Rows without the marks, such as NA, that fill them up to one length; and those marks."""
        marks = {row[-1] for row in self if row and is_mark(row[-1])}
        marks |= {row[-1] for row in self if row[-2:] in (["None"] * 2, ["-"] * 2)}
        if not marks or len(self.lengths) > 1:
            return self, ()
        bare = Head([cell for cell in row if cell not in marks] for row in self)
        at_ends = all(short == row[: len(short)] for short, row in zip(bare, self, strict=True))
        return (bare, tuple(sorted(marks))) if at_ends else (self, ())

    def is_heading(self, row: Sequence[str]) -> bool:
        """Whether a row above these baskets says what they are: "Products", or "Id, Item 1"."""
        names = list(filter(None, row))
        if len(names) > 2 and names == list(map(str, range(len(names)))):  # As pandas numbers them.
            return all(map(is_word, Head(each[1:] for each in self).values))
        if not self.values.isdisjoint(row) or not any(map(is_word, row)):
            return False
        above_ids = all(each and _DIGITS.search(each[0]) for each in self) and self.are_padded()
        is_usual = any(re.fullmatch(_HEADING, cell) for cell in row) or bool(series_of(row))
        is_usual |= above_ids and len(row) > 1 and "0" not in form_of(row[0])
        return (is_usual or not row[0]) and form_of(row[-1]) not in map(form_of, self.values)

    def is_header(self, names: Sequence[str]) -> bool:
        """Whether a row names these columns, as opposed to being one more row of data."""
        if not self or self.are_flags():
            return bool(self) and not all(map(is_flag, names))
        if list(names) == ["", *map(str, range(len(names) - 1))]:  # As pandas numbers its columns.
            return True
        names = _before_years(names)
        below = list(zip(names, self.columns, strict=False))
        for sign in (_above_lists, _above_numbers):
            if (found := sign(below)) is not None:
                return found
        if any(_is_like_its_column(name, column) for name, column in below):
            return False
        # A name may be a value too, as in a column "bruises" of "bruises" and "no", but few are.
        categories = sum(len(set(column)) < len(column) for _, column in below)
        return 2 * sum(name in self.values for name in names) < max(1, categories)

    def start_with_header(self) -> bool:
        """A stricter `is_header`, for the first row of what would otherwise be baskets."""
        if len(self) < ENOUGH_ROWS or not self[0] or not all(map(is_word, self[0])):
            return False
        body = self.below()
        recur = body.has_numbers() or 2 * len(body.values) < sum(map(len, body))
        return body.values.isdisjoint(self[0]) and recur and body.is_header(self[0])


def form_of(cell: str) -> str:
    """What ids or dates of one kind have in common."""
    return _DIGITS.sub("0", cell)


def holds_numbers(column: Sequence[str]) -> bool:
    """Whether the values are numbers, but for marks, and one word in ten from three on."""
    values = [cell for cell in set(column) if cell and not is_mark(cell)]
    numbers = sum(map(is_number, values))
    return numbers > 0 and len(values) - numbers <= (numbers + 7) // 10


def series_of(names: Sequence[str]) -> range:
    """The positions of the names that only count up, as Item 1, Item 2 do, if most are such."""
    start = 0
    for form, run in groupby(form_of(name).replace("Unnamed: 0", "") for name in names):
        end = start + len(list(run))
        if end - start > max(1, (len(names) - 2) // 2) and ("0" in form or not form):
            return range(start - (start > 0 and not form), end)
        start = end
    return range(0)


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


def _is_like_its_column(name: str, column: Sequence[str]) -> bool:
    """Whether a cell is a number above numbers, or a date or an id above more of its form."""
    if is_number(name):
        return holds_numbers(column)
    forms = [form_of(cell) for cell in column if cell] if "0" in form_of(name) else []
    return 2 * forms.count(form_of(name)) > len(forms)
