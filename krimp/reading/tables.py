"""Tables, whose items are `column=value`."""

from dataclasses import replace

import numpy as np

from krimp.arrays import Floats, Int64s
from krimp.database import Database
from krimp.reading import numbers
from krimp.reading.baskets import MANY_ROWS, database_of
from krimp.reading.columns import Column
from krimp.reading.grid import EMPTY, Grid, merge
from krimp.reading.limits import check_items
from krimp.reading.pairs import likely_transaction
from krimp.reading.request import Request
from krimp.record import Reading

# Spreadsheets, R and pandas each spell these their own way.
BOOLEANS = {"TRUE": "True", "true": "True", "FALSE": "False", "false": "False"}


def read_table(
    columns: dict[str, Column], lines: Int64s | None, request: Request, reading: Reading
) -> Database:
    """Each cell as the item `column=value`, with numbers spelled one way or binned."""
    model = request.model("table")
    numeric = {
        name: column
        for name, column in columns.items()
        if (name in model.numeric if model else numbers.is_numeric(column.texts))
    }
    commas = _decimal_commas(numeric, model, reading)
    values = {name: numbers.parse(column.texts, commas[name]) for name, column in numeric.items()}
    edges = model.edges if model else _edges(numeric, values, request.bins)
    labelled = {
        name: _labelled(name, column, values.get(name), edges.get(name))
        for name, column in columns.items()
    }
    reading = replace(
        reading,
        layout="table",
        numeric=tuple(numeric),
        edges={name: edges[name] for name in numeric if edges.get(name)},
        decimal_comma=any(commas.values()) if _have_marks(numeric) else None,
        unique=tuple(n for n in columns if not model and _is_unique(columns[n], labelled[n])),
        transaction=None if model else likely_transaction(columns),
    )
    return database_of(side_by_side(list(labelled.values()), lines), reading)


def _edges(
    columns: dict[str, Column], values: dict[str, Floats], bins: int
) -> dict[str, tuple[float, ...]]:
    return {
        name: numbers.quantile_edges(values[name], column.counts(), bins)
        for name, column in columns.items()
        if not column.categorical
    }


def _labelled(
    name: str, column: Column, values: Floats | None, edges: tuple[float, ...] | None
) -> Column:
    """The column with its items' labels as its texts."""
    texts = [BOOLEANS.get(text, text) for text in column.texts]
    if values is not None:
        texts = numbers.binned(texts, values, edges) if edges else numbers.spellings(texts, values)
    texts, codes = merge(texts, column.codes)
    return Column([f"{name}={text}" for text in texts], codes)


def side_by_side(columns: list[Column], lines: Int64s | None) -> Grid:
    """The grid that has these columns."""
    texts: list[str] = []
    rows = len(columns[0].codes)
    cells = np.empty((rows, len(columns)), np.int32)
    for position, column in enumerate(columns):
        cells[:, position] = np.where(column.codes == EMPTY, EMPTY, column.codes + len(texts))
        texts += column.texts
    texts, codes = merge(texts, cells.ravel())
    check_items(len(texts))
    return Grid(texts, np.arange(rows + 1) * len(columns), codes, lines)


def _decimal_commas(
    columns: dict[str, Column], model: Reading | None, reading: Reading
) -> dict[str, bool]:
    """Whether each column has decimal commas. Where 1.234 leaves it open, the file decides."""
    votes = {name: numbers.comma_votes(column.texts) for name, column in columns.items()}
    if any(votes.values()):
        usual = sum(votes.values()) > 0
    elif model and model.separator == reading.separator and model.decimal_comma is not None:
        usual = model.decimal_comma
    else:
        usual = reading.separator == ";"
    return {name: vote > 0 if vote else usual for name, vote in votes.items()}


def _have_marks(columns: dict[str, Column]) -> bool:
    marked = (t for column in columns.values() for t in column.texts if "," in t or "." in t)
    return any(map(numbers.is_number, marked))


def _is_unique(typed: Column, labelled: Column) -> bool:
    """Whether a column looks like ids or free text, which no pattern can use."""
    rows = len(typed.codes)
    is_counter = len(typed.texts) == rows and all(map(str.isdigit, typed.texts))
    return rows >= MANY_ROWS and (is_counter or 2 * len(labelled.texts) > rows)
