"""Made-up rows, drawn by the rules and laid out as their source was."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from krimp.answers.binned import BinnedColumn, plain_number
from krimp.answers.filling.gaps import item_supports
from krimp.base.arrays import Floats, counts_of, row_of_each, starts_of
from krimp.base.errors import KrimpError
from krimp.base.settings import is_integer, must_be
from krimp.base.spelling import csv_cell
from krimp.data.bins import CROWD
from krimp.data.database import Database
from krimp.data.reading import Reading
from krimp.model.ruletable import RuleTable
from krimp.reading import limits
from krimp.reading.cells import EMPTY, Column, narrowest, used
from krimp.rules.chances import sample

if TYPE_CHECKING:
    import pandas as pd

# With a smaller share of baskets that are not empty, drawing them again would take too long.
LEAST_SHARE = 0.01
_WITH_COLUMNS = ("table", "onehot")


def made_up(table: RuleTable, rows: int, seed: int) -> Database:
    """Rows without any rare item. An empty basket is drawn again, as no line could hold it."""
    for name, value, least in ("rows", rows, 1), ("seed", seed, 0):
        must_be(name, value, f"a whole number from {least}", is_integer(value) and value >= least)
    if table.target is not None:
        raise KrimpError("these rules only predict their target; find the rules without one")
    reading, supports = table.reading, item_supports(table)
    hidden = _hidden(table)
    if not supports.keys() - hidden:
        raise KrimpError(f"no value occurs in {CROWD} rows or more, so none may be given away")
    limits.check("rows", rows, "the result")
    if reading.layout in _WITH_COLUMNS:
        limits.check("cells", rows * len(reading.kept), "the result")
        return sample(table, rows, [seed], hidden)
    limits.check("cells", rows * sum(supports.values()) // table.rows, "the result")
    # Order lines may have further columns, whose items make no basket by themselves.
    is_product = np.array([item not in hidden and not reading.cell_of(item) for item in supports])
    if is_product @ list(supports.values()) < LEAST_SHARE * table.rows:
        raise KrimpError(f"nearly no basket has an item that occurs in {CROWD} rows or more")
    parts: list[Database] = []
    while (lacking := rows - sum(map(len, parts))) > 0:
        drawn = sample(table, max(lacking, 256), [seed, len(parts)], hidden)
        parts.append(drawn[np.diff(starts_of(is_product[drawn.items])[drawn.starts]) > 0][:lacking])
    starts = starts_of(np.concatenate([np.diff(part.starts) for part in parts]))
    return replace(drawn, starts=starts, items=np.concatenate([part.items for part in parts]))


def emptied_columns(table: RuleTable) -> list[str]:
    """The columns of which no value may come out."""
    hidden = _hidden(table)
    cells = (table.reading.cell_of(c.items[0]) for c in table.columns if hidden.issuperset(c.items))
    return [cell[0] for cell in cells if cell]


def _hidden(table: RuleTable) -> set[str]:
    """Rare items, and bins without quantiles, which hold little but the column's extremes."""
    rare = {item for item, support in item_supports(table).items() if support < CROWD}
    return rare | (table.reading.means.keys() - table.reading.quantiles.keys())


def _columns(database: Database, seed: int) -> dict[str, Column]:
    """The cells of each column that was kept, with a number drawn within each bin."""
    reading, random, count = database.reading, np.random.default_rng(seed), len(database)
    names, texts = zip(*(_cell(reading, label) for label in database.labels), strict=True)
    places = {name: at for at, name in enumerate(reading.kept)}
    column_of = np.array([places[name] for name in names], narrowest(len(places)))[database.items]
    by_column = np.argsort(column_of, kind="stable")
    ends, row_of = counts_of(column_of, len(places)).cumsum(), row_of_each(database.starts)
    columns = {}
    for name, own in zip(places, np.split(by_column, ends), strict=False):
        rows, items = row_of[own], database.items[own]
        codes, role = np.full(count, EMPTY, np.int32), reading.roles[name]
        codes[rows] = items
        if role == "list":
            parts = np.split(np.array(texts, object)[items], np.searchsorted(rows, range(1, count)))
            columns[name] = Column.of(map(reading.lists[name].join, parts))
        elif role == "flag":
            columns[name] = Column(["0", "1"], (codes != EMPTY).astype(np.int8))
        elif role == "transaction":
            columns[name] = Column([str(row + 1) for row in range(count)], np.arange(count))
        else:
            columns[name] = Column(*used(list(texts), codes))
        if name in reading.edges:
            columns[name] = _within_bins(reading, name, columns[name], random.random(count))
        if (name,) == reading.having("item")[:1]:
            ordered = name, rows, Column(list(texts), items)
    if reading.layout == "pairs":  # Order lines have a line for each item.
        name, rows, products = ordered
        return {each: column.take(rows) for each, column in columns.items()} | {name: products}
    return columns


def made_up_text(database: Database, seed: int) -> str:
    """The rows as a file. A source that was no text file becomes CSV."""
    reading, separator = database.reading, database.reading.separator or ","
    if reading.layout == "baskets" and not reading.lists:
        labels = tuple(csv_cell(label, separator) for label in database.labels)
        return "\n".join(map(separator.join, replace(database, labels=labels))) + "\n"
    columns = _columns(database, seed)
    cells = [_texts(reading, name, column, separator) for name, column in columns.items()]
    header = [separator.join(csv_cell(name, separator) for name in columns)]
    lines = map(separator.join, zip(*cells, strict=True))
    return "\n".join([*header, *lines] if reading.header else lines) + "\n"


def made_up_rows(table: RuleTable, rows: int, seed: int) -> "pd.DataFrame | list[list[str]]":
    import pandas as pd  # Slow to import, and the command does without it.

    database, reading = made_up(table, rows, seed), table.reading
    if reading.layout not in _WITH_COLUMNS:
        return list(map(list, database))
    columns = _columns(database, seed).items()
    return pd.DataFrame({name: _typed(reading, name, c) for name, c in columns}).infer_objects()


def _typed(reading: Reading, name: str, column: Column) -> NDArray[Any]:
    """The cells in the type that pandas would read from a file of them."""
    values: list[Any] = column.texts
    if reading.roles[name] in ("number", "flag"):
        values = [plain_number(text, reading) for text in column.texts]
    values = [{"True": True, "False": False}.get(value, value) for value in values]
    if column.numbers is not None and (column.codes == EMPTY).all():
        are_whole = ((column.numbers % 1 == 0) & (abs(column.numbers) < 2**53)).all()
        return column.numbers.astype(int if are_whole else float)
    cells = np.array([*values, np.nan], object)[column.codes]
    return cells if column.numbers is None else np.where(column.codes < 0, column.numbers, cells)


def _cell(reading: Reading, label: str) -> tuple[str, str]:
    """The column that gave an item, and the item's text there."""
    if cell := reading.cell_of(label):
        return cell[0], cell[1] if cell[0] in reading.edges else reading.typical(label) or ""
    if reading.roles.get(label) == "flag":
        return label, label
    for name in sorted(reading.lists, key=len, reverse=True):
        if len(reading.lists) == 1 or label.startswith(f"{name}="):
            return name, label.removeprefix(f"{name}=")
    if not (of_items := reading.having("item")):
        raise KrimpError(f"the model does not say which column has the item {label!r}")
    return of_items[0], label


def _within_bins(reading: Reading, name: str, column: Column, uniform: Floats) -> Column:
    """Each bin's numbers are spread as its quantiles are. Words among the numbers stay."""
    bins, numbers = BinnedColumn(reading, name), np.full(len(uniform), np.nan)
    for code, text in enumerate(column.texts):
        if (label := f"{name}={text}") in bins.means:
            quantiles, rows = reading.quantiles.get(label, [np.nan]), column.codes == code
            drawn = np.interp(uniform[rows], np.linspace(0, 1, len(quantiles)), quantiles)
            rounded = bins.rounded(drawn)  # This may lead out of the bin, or to an extreme.
            inside = rounded[(quantiles[0] <= rounded) & (rounded <= quantiles[-1])]
            numbers[rows] = rounded.clip(inside.min(), inside.max()) if len(inside) else drawn
    return Column(column.texts, np.where(np.isnan(numbers), column.codes, EMPTY), numbers)


def _texts(reading: Reading, name: str, column: Column, separator: str) -> list[str]:
    texts, codes = [*column.texts, ""], column.codes.astype(int) % (len(column.texts) + 1)
    if column.numbers is not None:
        numbers, places = np.unique(column.numbers, return_inverse=True)
        codes = np.where(np.isnan(column.numbers), codes, len(texts) + places)
        texts += map(BinnedColumn(reading, name).text, numbers.tolist())
    # White space would swallow an empty cell, and an empty line would be skipped.
    empty = '""' if separator == " " or len(reading.kept) == 1 else ""
    cells = np.array([csv_cell(text, separator) or empty for text in texts], object)
    return list(cells[codes].tolist())
