"""Which row is in which group."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from krimp.answers.blanks import Blanks, blanks_of
from krimp.answers.comparing.pooling import MOST_MIXED, WITH_AND_WITHOUT, SetApart, suggestion
from krimp.answers.comparing.scales import Scale, cut, scale_of
from krimp.base.arrays import Int64s
from krimp.base.errors import KrimpError
from krimp.data.database import Database
from krimp.data.labels import plain_stamp
from krimp.data.reading import case_key, first_few
from krimp.reading import lists
from krimp.reading.cells import EMPTY, Column, filled, merge, used
from krimp.reading.dates import is_time
from krimp.reading.items import BOOLEANS
from krimp.reading.numbers import FEW_VALUES, is_mark
from krimp.search.order import label_keys

MOST_GROUPS = 100
REST = "the rest"


class Groups(NamedTuple):
    names: list[str]
    of_row: Int64s
    """Each row's index into `names`; -1 for a row that takes no part."""
    column: str = ""
    """The column that they come from, if any."""
    note: str = ""
    """Which rows were left out unasked, and why."""

    @property
    def sizes(self) -> Int64s:
        return np.bincount(self.of_row[self.of_row >= 0], minlength=len(self.names))


class Pool(NamedTuple):
    """The rows of all groups, one group after another. No item names a row's group."""

    database: Database
    groups: Groups
    blanks: Blanks


def by_column(
    apart: SetApart, picked: Sequence[str], split: Sequence[str], keep_case: bool
) -> Pool:
    """Values that would be one item, such as Yes and yes, are one group with the commoner name."""
    column = apart.column

    def key(text: str) -> str:
        text = plain_stamp(BOOLEANS.get(text, text))
        return text if keep_case else case_key(text) or text

    keys = list(map(key, column.texts))
    usual = {keys[at]: column.texts[at] for at in np.argsort(column.counts, kind="stable").tolist()}
    column = Column(*merge(map(usual.__getitem__, keys), column.codes), column.numbers)
    if len(column.texts) == 1 and column.numbers is None and not picked:  # A tick box.
        if filled(column)[apart.row_of >= 0].all():
            name, value = first_few([apart.name]), first_few(column.texts)
            raise KrimpError(f"{name} is {value} in every row, so there is nothing to compare")
        column = Column(WITH_AND_WITHOUT, (column.codes == EMPTY).astype(np.int8))
    picked = [usual.get(key(text), text) for text in picked]
    groups = _by_value(apart._replace(column=column), picked, split)
    rows = np.argsort(groups.of_row, kind="stable")[np.count_nonzero(groups.of_row < 0) :]
    groups = groups._replace(of_row=groups.of_row[rows])
    return Pool(apart.database.take(rows), groups, blanks_of(apart.source).take(rows))


def _by_value(apart: SetApart, picked: Sequence[str], split: Sequence[str]) -> Groups:
    """A row is in a group if all of its lines are."""
    (_, name, column, row_of), rows = apart, len(apart.database)
    is_used = (row_of >= 0) & filled(column)
    row_of = row_of[is_used]
    apart = apart._replace(column=column.take(np.flatnonzero(is_used)), row_of=row_of)
    names, of_line = _named(apart, picked, split)
    low, high = np.full(rows, len(names)), np.full(rows, -1)
    np.minimum.at(low, row_of[of_line >= 0], of_line[of_line >= 0])
    np.maximum.at(high, row_of, of_line)
    mixed, blank = np.count_nonzero(low < high), np.count_nonzero(high < 0)
    if mixed > MOST_MIXED * rows:
        raise KrimpError(
            f"{first_few([name])} changes within {mixed:,} of {rows:,} transactions; compare by a "
            "column that has one value for each, or add it with a further --transaction"
        )
    left_out = {"without a value": blank, "with lines in several groups": mixed}
    notes = [f"{count:,} {why}" for why, count in left_out.items() if count]
    groups = _occurring(Groups(names, np.where(low == high, high, -1), name, " and ".join(notes)))
    return checked(_picked(groups, picked) if picked else groups)


def checked(groups: Groups) -> Groups:
    if len(groups.names) < 2:
        only = f"only the group {first_few(groups.names)}" if groups.names else "no group"
        raise KrimpError(f"there is {only}, so nothing to compare")
    if len(groups.names) > MOST_GROUPS:
        raise KrimpError(
            f"there are {len(groups.names):,} groups, and at most {MOST_GROUPS} can be compared; "
            f"pick some with --group (groups=) among {first_few(groups.names)}"
        )
    return groups


def _named(
    apart: SetApart, picked: Sequence[str], split: Sequence[str]
) -> tuple[list[str], Int64s]:
    """The groups in their natural order, and the group of each line."""
    (_, name, column, row_of), decimal_comma = apart, apart.decimal_comma
    has_many = column.numbers is not None or len(column.texts) > FEW_VALUES
    scale = scale_of(column, name, decimal_comma) if split or (has_many and not picked) else None
    if scale:
        _, first_lines = np.unique(row_of, return_index=True)
        off_scale = _off_scale(column, scale, name)
        names, of_line = cut(scale, split, scale.values[first_lines])
        own = np.where(off_scale.codes < 0, -1, off_scale.codes.astype(np.int64) + len(names))
        return [*names, *off_scale.texts], np.maximum(of_line, own)
    column = _by_parts(column.spelled(), picked)
    texts = column.texts
    if split:
        raise KrimpError(
            f"--split needs numbers, dates or times, but {first_few([name])} has {first_few(texts)}"
        )
    order = sorted(range(len(texts)), key=label_keys(texts).__getitem__)
    return [texts[at] for at in order], np.argsort(order)[column.codes]


def _off_scale(column: Column, scale: Scale, name: str) -> Column:
    """Cells such as 3+ or "refused", which are groups of their own. A strange date is none."""
    codes = np.where(np.isnan(scale.values), column.codes, -1)
    others = Column(*used(*merge(("" if is_mark(text) else text for text in column.texts), codes)))
    if times := list(filter(is_time, others.texts)):
        raise KrimpError(
            f"{first_few([name])} has dates or times that cannot be read, "
            f"such as {first_few(times[:3])}; write them as 2024-01-31 14:00"
        )
    return others


def _by_parts(column: Column, picked: Sequence[str]) -> Column:
    """A list such as "Radio;TV" is in the group of the one picked value that it has."""
    if not (picked and (separator := lists.separator_of(column.values))):
        return column
    having = ({text, *lists.parts(text, separator)} & {*picked} for text in column.texts)
    pairs = zip(column.texts, having, strict=True)
    return Column(
        *merge((own.pop() if len(own) == 1 else text for text, own in pairs), column.codes)
    )


def _occurring(groups: Groups) -> Groups:
    names = (name if size else "" for name, size in zip(groups.names, groups.sizes, strict=True))
    kept, of_row = merge(names, groups.of_row)
    return groups._replace(names=kept, of_row=of_row.astype(np.int64))


def _picked(groups: Groups, picked: Sequence[str]) -> Groups:
    """These groups alone or, if it is a single one, beside all the others together."""
    names = list(dict.fromkeys(picked))
    if unknown := [name for name in names if name not in groups.names]:
        name, hint = first_few([groups.column]), suggestion(unknown[0], groups.names)
        raise KrimpError(f"{name} has no group {first_few(unknown[:1])}; {hint}")
    others = 1 if len(names) == 1 else -1
    number = [names.index(name) if name in names else others for name in groups.names]
    if len(names) == 1:
        names.append(REST if names != [REST] else "the others")
    return _occurring(groups._replace(names=names, of_row=np.array([*number, -1])[groups.of_row]))
