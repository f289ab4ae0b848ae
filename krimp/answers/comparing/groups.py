"""Which row is in which group."""

from itertools import pairwise

import numpy as np

from krimp.answers.blanks import blanks_of
from krimp.answers.comparing.apart import WITH_AND_WITHOUT, SetApart, suggestion
from krimp.answers.comparing.scales import scale_of
from krimp.base.arrays import Bools, Int64s, starts_of
from krimp.base.errors import KrimpError
from krimp.data.bins import FEW_VALUES
from krimp.data.labels import plain_stamp
from krimp.data.reading import case_key, first_few
from krimp.reading import lists
from krimp.reading.cells import EMPTY, Column, filled, merge, used
from krimp.reading.dates import in_full, is_time
from krimp.reading.items import BOOLEANS
from krimp.reading.numbers import is_mark, is_number
from krimp.reading.source import Sheet
from krimp.search.order import by_name

MOST_GROUPS = 100
REST = "the rest"


class Groups:
    """The rows of all groups, one group after another. No item names a row's group.

    `of_row` has the name of each row's group, or nothing if the row takes no part. `column` is
    where those names come from, and `note` says which rows were left out unasked.
    """

    def __init__(self, sheet: Sheet, of_row: Column, column: str = "", note: str = "") -> None:
        self.names, self.sizes, self.column, self.note = of_row.texts, of_row.counts, column, note
        if len(self.names) < 2:
            only = f"only the group {first_few(self.names)}" if self.names else "no group"
            raise KrimpError(f"there is {only}, so nothing to compare")
        if len(self.names) > MOST_GROUPS:
            raise KrimpError(
                f"there are {len(self.names):,} groups, and at most {MOST_GROUPS} can be compared; "
                f"pick some with --group (groups=) among {first_few(self.names)}"
            )
        rows = np.argsort(of_row.codes, kind="stable")[np.count_nonzero(of_row.codes < 0) :]
        self.database, self.blanks = sheet.database.take(rows), blanks_of(sheet).take(rows)
        if not len(self.database.items):
            raise KrimpError("there are no items: every row of these groups is empty")
        # Where each group starts among the rows, and among their items.
        self._starts = starts_of(self.sizes)
        self.item_starts = self.database.starts[self._starts]

    def count(self, rows: Bools) -> Int64s:
        """How many of these rows each group has."""
        return np.array([np.count_nonzero(rows[a:b]) for a, b in pairwise(self._starts.tolist())])


def by_column(apart: SetApart, picked: list[str], split: list[str], keep_case: bool) -> Groups:
    """A row is in a group if all of its lines are."""
    column, picked = _spelled_alike(apart, picked, keep_case)
    (sheet, name, _), rows = apart, len(apart.sheet.database)
    lines = np.flatnonzero((sheet.row_of >= 0) & filled(column))
    row_of = sheet.row_of[lines]
    names, of_line = _named(apart._replace(column=column.take(lines)), row_of, picked, split)
    low, high = np.full(rows, len(names)), np.full(rows, -1)
    np.minimum.at(low, row_of[of_line >= 0], of_line[of_line >= 0])
    np.maximum.at(high, row_of, of_line)
    mixed, blank = int((low < high).sum()), int((high < 0).sum())
    apart.check_mixed(mixed, "compare by a column that has one value for each, or ")
    left_out = {"without a value": blank, "with lines in several groups": mixed}
    note = " and ".join(f"{count:,} {why}" for why, count in left_out.items() if count)
    of_row = Column(*used(*merge(names, np.where(low == high, high, EMPTY))))
    return Groups(sheet, _picked(of_row, picked, name) if picked else of_row, name, note)


def _spelled_alike(apart: SetApart, picked: list[str], keep_case: bool) -> tuple[Column, list[str]]:
    """Values that would be one item, such as Yes and yes, are one group with the commoner name."""
    sheet, name, column = apart

    def key(text: str) -> str:
        text = plain_stamp(BOOLEANS.get(text, text))
        return text if keep_case else case_key(text) or text

    keys = list(map(key, column.texts))
    usual = {keys[at]: column.texts[at] for at in np.argsort(column.counts, kind="stable").tolist()}
    column = Column(*merge(map(usual.__getitem__, keys), column.codes), column.numbers)
    if len(column.texts) == 1 and column.numbers is None and not picked:  # A tick box.
        if filled(column)[sheet.row_of >= 0].all():
            name, value = first_few([name]), first_few(column.texts)
            raise KrimpError(f"{name} is {value} in every row, so there is nothing to compare")
        column = Column(WITH_AND_WITHOUT, (column.codes == EMPTY).astype(np.int8))
    return column, [usual.get(key(text), text) for text in picked]


def _named(
    apart: SetApart, row_of: Int64s, picked: list[str], split: list[str]
) -> tuple[list[str], Int64s]:
    """The groups in their natural order, and the group of each line."""
    (sheet, name, column), quoted = apart, first_few([apart.name])
    if not all(map(is_number, split)):  # Then 2024-03 and 20240301 are dates, and no codes.
        column = column.spelled().relabelled(in_full)
    is_cut = split or (not picked and (column.numbers is not None or column.texts[FEW_VALUES:]))
    if is_cut and (scale := scale_of(column, name, sheet.database.reading)):
        # Cells such as 3+ or "refused" are groups of their own. A strange date is none.
        is_off, words = np.isnan(scale.values), ("" if is_mark(t) else t for t in column.texts)
        others, own = used(*merge(words, np.where(is_off, column.codes, EMPTY)))
        if times := list(filter(is_time, others)):
            raise KrimpError(
                f"{quoted} has dates or times that cannot be read, "
                f"such as {first_few(times[:3])}; write them as 2024-01-31 14:00"
            )
        names, of_line = scale.cut(split, np.unique(row_of, return_index=True)[1])
        of_others = np.where(own == EMPTY, EMPTY, own + np.int64(len(names)))
        return [*names, *others], np.where(is_off, of_others, of_line)
    texts, codes = (column := column.spelled()).texts, column.codes
    if split:
        raise KrimpError(
            f"--split needs numbers, dates or times, but {quoted} has {first_few(texts)}"
        )
    if picked and (separator := lists.separator_of(column.values)):
        # A list such as "Radio;TV" is in the group of the one picked value that it has.
        having = ((text, {text, *lists.parts(text, separator)} & {*picked}) for text in texts)
        texts, codes = merge((own.pop() if len(own) == 1 else t for t, own in having), codes)
    order = by_name(texts).tolist()
    return [texts[at] for at in order], np.argsort(order)[codes]


def _picked(of_row: Column, picked: list[str], column: str) -> Column:
    """These groups alone or, if it is a single one, beside all the others together."""
    names = list(dict.fromkeys(picked))
    if unknown := [name for name in names if name not in of_row.texts]:
        hint = suggestion(unknown[0], of_row.texts)
        raise KrimpError(f"{first_few([column])} has no group {first_few(unknown[:1])}; {hint}")
    others = 1 if len(names) == 1 else EMPTY
    number = [names.index(name) if name in names else others for name in of_row.texts]
    names.append("" if names[1:] else REST if names != [REST] else "the others")
    return Column(*used(*merge(names, np.array([*number, EMPTY])[of_row.codes])))
