"""Made-up rows, drawn by the rules and laid out as their source was."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from krimp.answers.binned import BinnedColumn
from krimp.base.arrays import Floats, row_of_each, starts_of
from krimp.base.errors import KrimpError
from krimp.base.settings import is_integer
from krimp.base.spelling import csv_cell
from krimp.data.bins import CROWD
from krimp.data.database import Database
from krimp.data.reading import Reading
from krimp.model.ruletable import RuleTable
from krimp.reading import limits
from krimp.reading.cells import EMPTY, Column
from krimp.rules.chances import sample


def made_up(table: RuleTable, rows: int, seed: int) -> Database:
    """Rows without any rare item. An empty basket is drawn again, as no line could hold it."""
    for name, value, least in ("rows", rows, 1), ("seed", seed, 0):
        if not is_integer(value) or value < least:
            raise KrimpError(f"{name} must be a whole number from {least}, not {value!r}")
    if table.target is not None:
        raise KrimpError("these rules only predict their target; find the rules without one")
    reading, supports = table.reading, {}
    for column in table.columns:
        supports.update(zip(column.items, column.supports, strict=True))
    # A bin that holds nothing but the column's extremes has no quantiles.
    hidden = {item for item in supports if supports[item] < CROWD}
    hidden |= reading.means.keys() - reading.quantiles.keys()
    if not supports.keys() - hidden:
        raise KrimpError(f"no value occurs in {CROWD} rows or more, so none may be given away")
    cells = len(reading.kept) if has_columns(reading) else sum(supports.values()) / table.rows
    limits.check("rows", rows, "the result")
    limits.check("cells", int(rows * cells), "the result")
    if has_columns(reading):
        return sample(table, rows, [seed], hidden)
    lengths, items, attempt = np.empty(0, int), [], count()
    while len(lengths) < rows:
        drawn = sample(table, max(rows - len(lengths), 256), [seed, next(attempt)], hidden)
        lengths = np.concatenate([lengths, np.diff(np.unique(drawn.starts))])[:rows]
        items.append(drawn.items)
    return replace(drawn, starts=starts_of(lengths), items=np.concatenate(items)[: lengths.sum()])


def has_columns(reading: Reading) -> bool:
    return reading.layout in ("table", "onehot")


def made_up_columns(database: Database, seed: int) -> dict[str, Column]:
    """The cells of each column that gave items, with a number drawn within each bin."""
    reading, random = database.reading, np.random.default_rng(seed)
    values: dict[str, list[str]] = defaultdict(list)
    places, numbers, codes = {name: at for at, name in enumerate(reading.kept)}, [], []
    for label in database.labels:
        name, value = _cell(reading, label)
        numbers.append(places[name])
        codes.append(len(values[name]))
        values[name].append(value)
    grid = np.full((len(places), len(database)), EMPTY, np.int32)
    rows, column_of, code_of = row_of_each(database.starts), np.array(numbers), np.array(codes)
    grid[column_of[database.items], rows] = code_of[database.items]
    columns = {}
    for name, at in places.items():
        columns[name] = Column(values[name], grid[at])
        if reading.roles[name] == "flag":
            columns[name] = Column(["0", "1"], grid[at] + 1)
        elif name in reading.edges:
            columns[name] = _within_bins(reading, name, columns[name], random.random(len(database)))
        elif name in reading.lists:
            parts, is_own = (
                [list[str]() for _ in range(len(database))],
                column_of[database.items] == at,
            )
            for row, code in zip(
                rows[is_own].tolist(), code_of[database.items[is_own]].tolist(), strict=True
            ):
                parts[row].append(values[name][code])
            columns[name] = Column.of(map(reading.lists[name].join, parts))
    return columns


def made_up_text(database: Database, seed: int) -> Iterator[str]:
    """The file in pieces. A source that was no text file becomes CSV."""
    reading = database.reading
    separator, header = reading.separator or ",", reading.header or reading.source != "text"
    if has_columns(reading):
        columns = made_up_columns(database, seed)
        cells = [_texts(reading, name, column, separator) for name, column in columns.items()]
        lines: Iterator[Iterable[str]] = zip(*cells, strict=True)
        names = list(columns)
    elif reading.layout == "pairs":
        names = [reading.transaction[0], ", ".join(reading.having("item"))]
        labels = np.array([csv_cell(label, separator) for label in database.labels], object)
        lines = zip(
            map(str, (row_of_each(database.starts) + 1).tolist()),
            labels[database.items],
            strict=True,
        )
    elif reading.lists:
        names, joined = list(reading.lists)[:1], next(iter(reading.lists.values())).join
        lines = ([csv_cell(joined(row), separator)] for row in database)
    else:
        labels, header = tuple(csv_cell(label, separator) for label in database.labels), False
        lines = iter(replace(database, labels=labels))
    if header:
        yield separator.join(csv_cell(name, separator) for name in names) + "\n"
    yield from (separator.join(line) + "\n" for line in lines)


def _cell(reading: Reading, label: str) -> tuple[str, str]:
    """The column that gave an item, and the item's text there."""
    if cell := reading.cell_of(label):
        return cell[0], cell[1] if cell[0] in reading.edges else reading.typical(label) or ""
    if reading.roles.get(label) == "flag":
        return label, "1"
    for name in sorted(reading.lists, key=len, reverse=True):
        if len(reading.lists) == 1 or label.startswith(f"{name}="):
            return name, label.removeprefix(f"{name}=")
    raise KrimpError(f"the model does not say which column has the item {label!r}")


def _within_bins(reading: Reading, name: str, column: Column, uniform: Floats) -> Column:
    """Each bin's numbers are spread as its quantiles are. Words among the numbers stay."""
    bins, numbers = BinnedColumn(reading, name), np.full(len(uniform), np.nan)
    for code, text in enumerate(column.texts):
        if (label := f"{name}={text}") in bins.means:
            quantiles, rows = reading.quantiles.get(label, [np.nan]), column.codes == code
            numbers[rows] = np.interp(uniform[rows], np.linspace(0, 1, len(quantiles)), quantiles)
    return Column(
        column.texts, np.where(np.isnan(numbers), column.codes, EMPTY), bins.rounded(numbers)
    )


def _texts(reading: Reading, name: str, column: Column, separator: str) -> list[str]:
    texts, codes = [*column.texts, ""], column.codes % (len(column.texts) + 1)
    if column.numbers is not None:
        numbers, places = np.unique(column.numbers, return_inverse=True)
        codes = np.where(np.isnan(column.numbers), codes, len(texts) + places)
        texts += map(BinnedColumn(reading, name).text, numbers.tolist())
    # White space would swallow an empty cell, and an empty line would be skipped.
    empty = '""' if separator == " " or len(reading.kept) == 1 else ""
    cells: list[str] = np.array([csv_cell(t, separator) or empty for t in texts], object)[
        codes
    ].tolist()
    return cells
