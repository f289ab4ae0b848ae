"""A reading, applied to cells, gives the database. Nothing is decided here."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from krimp.base import arrays
from krimp.base.arrays import BLOCK, Int32s, Int64s, starts_of
from krimp.base.threads import mapped
from krimp.data.bins import bin_names
from krimp.data.database import Database
from krimp.data.labels import plain_stamp
from krimp.data.reading import GIVING, SEPARATOR_NAMES, Reading, case_key, first_few
from krimp.reading import limits, lists, numbers
from krimp.reading.cells import EMPTY, SAMPLE_ROWS, Cells, Column, Grid, grouped_by, merge, used
from krimp.reading.request import Unclear

# Spreadsheets, R and pandas each spell these their own way.
BOOLEANS = {"TRUE": "True", "true": "True", "FALSE": "False", "false": "False"}

Ragged = tuple[Int64s, Int32s]


def database_of(cells: Cells, reading: Reading) -> tuple[Database, Int64s | None]:
    """The database, and for order lines the row that each line went to."""
    labels, starts, items, are_sets = _items_of_lines(cells, reading)
    lines, ids, row_of = cells.lines, None, None
    if reading.transaction:
        key = [_key(cells.column(reading.columns.index(n)), reading) for n in reading.transaction]
        row_of, firsts = grouped_by(key, reading.fill_down)
        loose = int(np.count_nonzero(row_of == EMPTY))
        order = np.argsort(row_of, kind="stable")[loose:]
        starts, items = arrays.take_rows(starts, items, order)
        starts, (labels, items) = starts[starts_of(np.bincount(row_of[order]))], used(labels, items)
        ids = tuple(map(", ".join, zip(*(column.cells(firsts) for column in key), strict=True)))
        lines, are_sets = None if lines is None else lines[firsts], False
        reading = replace(reading, loose_lines=loose)
    if not reading.keep_case and not "".join(labels).isdigit():
        spelled, reading = _in_one_case(labels, items, reading)
        if spelled != labels:
            (labels, items), are_sets = merge(spelled, items), False
    if not are_sets:
        starts, items = arrays.as_sets(starts, items)
    if len(items) > limits.LIMITS["items in a row"]:
        longest = int(np.diff(starts).argmax())
        place = f"row {longest}" if lines is None else f"line {lines[longest]}"
        limits.check("items in a row", int(starts[longest + 1] - starts[longest]), place)
    if reading.layout != "table":
        inside = filter("".join(labels).__contains__, SEPARATOR_NAMES)
        reading = replace(reading, punctuation="".join(inside))
    return Database(tuple(labels), starts, items, lines, reading, ids), row_of


def _key(column: Column, reading: Reading) -> Column:
    """A key as it would be without the .0 and the marks that a missing value brings."""
    return column.relabelled(lambda t: "" if t in reading.missing else t.removesuffix(".0"))


def _in_one_case(labels: list[str], items: Int32s, reading: Reading) -> tuple[list[str], Reading]:
    """Each label in the spelling that the model has, or else in its commonest."""
    keys, spellings = list(map(case_key, labels)), reading.spellings
    if new := [at for at, key in enumerate(keys) if key and key not in spellings]:
        if len(set(map(keys.__getitem__, new))) < len(new):
            counts = arrays.counts_of(items, len(labels)).tolist()
            new.sort(key=lambda at: (counts[at], labels[at]))
        spellings = spellings | {keys[at]: labels[at] for at in new}  # The last one wins.
    spelled = list(map(spellings.get, keys, labels))
    respelled = {usual for usual, label in zip(spelled, labels, strict=True) if usual != label}
    if new or respelled:
        reading = replace(reading, spellings=spellings, respelled=tuple(sorted(respelled)))
    return spelled, reading


def _items_of_lines(cells: Cells, reading: Reading) -> tuple[list[str], Int64s, Int32s, bool]:
    """The labels, each line's items, and whether those are sorted and distinct already."""
    columns = _item_columns(cells, reading)
    labels = [label for column in columns for label in column.texts]
    pieces, grids = [_side_by_side(columns)] if columns else [], list(_grids(cells, reading))
    for grid in grids:
        texts, codes = used(grid.texts, grid.codes)
        offset = np.int32(len(labels))
        pieces.append((grid.starts, codes + offset * (codes != EMPTY) if offset else codes))
        labels += texts
    limits.check("different items", distinct := len(set(labels)))
    starts, items = _joined(pieces, len(cells))
    are_sets = distinct == len(labels) and not grids
    if distinct < len(labels):  # Several columns have the same item.
        labels, items = merge(labels, items)
    return labels, starts, items, are_sets


def _check_are_its_own(name: str, labels: list[str], reading: Reading) -> None:
    """Refuse an item that would be taken for another column's, as a=b=c may be of a or of a=b."""
    for label in labels if reading.layout == "table" and reading.version > 1 else ():
        if (cell := reading.cell_of(label)) and cell[0] != name:
            item, own, other = (first_few([each]) for each in (label, name, cell[0]))
            cause = f"the item {item} of {own} reads as one of {other}"
            raise Unclear(f"{cause}, so rename a column", {"exclude": name}, {"exclude": cell[0]})


def _item_columns(cells: Cells, reading: Reading) -> list[Column]:
    """Each column that gives at most one item in a row, with the items' labels as its texts."""
    roles, by_row = reading.roles, ("list", "slot")
    if not isinstance(cells.store, Grid):
        further = range(len(roles), len(cells.store))
        roles, by_row = roles | {f" {at}": "slot" for at in further}, ("list", "")
    giving = (each for each in enumerate(roles) if roles[each[1]] in GIVING)
    columns = {name: cells.column(at) for at, name in giving if roles[name] not in by_row}
    commas = decimal_commas({name: columns[name] for name in reading.numeric}, reading)
    for name, column in columns.items():
        if roles[name] == "number":
            columns[name] = number_items(name, column, reading, commas[name])
        elif roles[name] == "flag":
            columns[name] = _flags(name, column, reading, cells)
        else:
            columns[name] = _words(name, column.spelled(), roles[name], reading)
    for name in columns if "=" in "".join(reading.columns) else ():
        _check_are_its_own(name, columns[name].texts, reading)
    return list(columns.values())


def _words(name: str, column: Column, role: str, reading: Reading) -> Column:
    labels = ["" if text in reading.missing else text for text in column.texts]
    if reading.version > 2 and role != "slot":
        labels = list(map(plain_stamp, labels))
    if role == "category":
        labels = [text and f"{name}={BOOLEANS.get(text, text)}" for text in labels]
    return Column(*merge(labels, column.codes))


def decimal_commas(columns: dict[str, Column], reading: Reading) -> dict[str, bool]:
    """Whether each column has decimal commas. Where 1.234 leaves it open, the file decides."""
    votes = {name: numbers.comma_votes(column.values) for name, column in columns.items()}
    if any(votes.values()):
        usual = sum(votes.values()) > 0
    else:
        usual = reading.separator == ";" if reading.decimal_comma is None else reading.decimal_comma
    return {name: vote > 0 if vote else usual for name, vote in votes.items()}


def number_items(name: str, column: Column, reading: Reading, comma: bool) -> Column:
    """Numbers in one spelling, or as the names of their bins. Other texts stay."""
    edges = reading.edges.get(name, ())
    column, bins = (column, bin_names(edges)) if edges else (column.spelled(), [])
    marks = [numbers.value(mark, False) for mark in reading.missing]  # -999.0 is -999.

    def label_of(text: str) -> str:
        is_older_word = reading.version < 3 and numbers.is_bracketed(text)
        value = math.nan if is_older_word else numbers.value(text, comma)
        is_mark = numbers.is_mark(text) and reading.version > 1
        if is_mark or text in reading.missing or any(value == mark for mark in marks):
            return ""
        if edges and not math.isnan(value):
            return f"{name}={bins[bisect_left(edges, value)]}"
        return f"{name}={numbers.spelling(BOOLEANS.get(text, text), value)}"

    labels = list(map(label_of, column.texts))
    if column.numbers is None:
        return Column(*merge(labels, column.codes))
    values = numbers.without_marks(column.numbers, reading.missing)
    codes = np.full(len(values), len(labels), np.min_scalar_type(-len(labels + bins) - 1))
    for edge in edges:
        np.add(codes, values > edge, out=codes)
    np.copyto(codes, column.codes, where=np.isnan(values), casting="unsafe")
    return Column(*used(*merge([*labels, *(f"{name}={each}" for each in bins)], codes)))


def _flags(name: str, column: Column, reading: Reading, cells: Cells) -> Column:
    states = [False if text in reading.missing else numbers.is_set(text) for text in column.texts]
    if None in states:
        text = column.texts[code := states.index(None)]
        found = f"{cells.place(int(np.argmax(column.codes == code)))} has {first_few([text])}"
        cause = f"{found} in the column {first_few([name])} of flags or counts"
        raise Unclear(cause, {"missing": text}, {"text": name}, {"layout": "table"})
    is_set = np.array([*states, False])[column.codes]
    if column.numbers is not None:
        is_set |= numbers.without_marks(column.numbers, reading.missing) > 0
    return Column([name] if is_set.any() else [], is_set.astype(np.int8) - 1)


def _grids(cells: Cells, reading: Reading) -> Iterator[Grid]:
    """The items of the list columns and of the slots, row by row."""
    for name, separator in reading.lists.items():
        column = cells.column(reading.columns.index(name)).spelled()
        # Two questions may have the same answers.
        prefix, is_bare = f"{name}=" if len(reading.lists) > 1 else "", name in reading.bare_lists
        split = (lists.parts(t, separator, is_bare, reading.version) for t in [*column.texts, ""])
        distinct = Grid.of([prefix + p for p in row if p not in reading.missing] for row in split)
        _check_are_its_own(name, distinct.texts, reading)
        rows = column.codes.astype(np.int64) % (len(column.texts) + 1)
        limits.check_size(len(rows), int(np.diff(distinct.starts)[rows].sum()))
        yield distinct.take(rows)
    if isinstance(cells.store, Grid) and reading.layout == "baskets" and not reading.lists:
        yield _slots(cells.store, reading)


def _slots(grid: Grid, reading: Reading) -> Grid:
    """The cells of baskets, without marks and without the places that have other roles."""
    texts, starts, codes = grid
    others = [at for at, role in enumerate(reading.roles.values()) if role != "slot"]
    if others or reading.missing:
        texts, codes = merge(("" if t in reading.missing else t for t in texts), codes.copy())
    for at in others:
        codes[starts[:-1][np.diff(starts) > at] + at] = EMPTY
    return Grid(texts, starts, codes)


def _side_by_side(columns: list[Column]) -> Ragged:
    """Rows of the items of columns. Each column's items are numbered after those before it."""
    rows, width = len(columns[0].codes), len(columns)
    gaps = sum(c.codes == EMPTY for c in columns if c.codes.min(initial=0) == EMPTY)
    starts = starts_of(width - gaps) if np.ndim(gaps) else np.arange(0, rows * width + 1, width)
    items, step = np.empty(starts[-1], np.int32), max(SAMPLE_ROWS, BLOCK // width)
    offsets = starts_of([len(column.texts) for column in columns[:-1]]).astype(np.int32)

    def write(first: int) -> None:
        block = np.array([column.codes[first : first + step] for column in columns]).T
        own = items[starts[first] : starts[first + len(block)]]
        if len(own) == block.size:
            np.add(block, offsets, out=own.reshape(block.shape))
        else:
            own[:] = (block + offsets)[block != EMPTY]

    mapped(write, range(0, rows, step), rows * width)
    return starts, items


def _joined(pieces: list[Ragged], rows: int) -> Ragged:
    """Each row's items from all pieces."""
    if len(pieces) == 1:
        return pieces[0]
    starts = sum((piece[0] for piece in pieces), np.zeros(rows + 1, np.int64))
    items, ends = np.empty(starts[-1], np.int32), starts[:-1].copy()
    for own, values in pieces:
        items[(ends - own[:-1])[arrays.row_of_each(own)] + np.arange(len(values))] = values
        ends += np.diff(own)
    return starts, items
