"""Tables, whose items are `column=value`."""

from dataclasses import replace

import numpy as np

from krimp.arrays import Int64s
from krimp.database import Database
from krimp.reading import numbers
from krimp.reading.baskets import MANY_ROWS, database_of
from krimp.reading.columns import Column
from krimp.reading.grid import EMPTY, Grid, merge
from krimp.reading.limits import check_items
from krimp.reading.options import Reading
from krimp.reading.request import Request

# Spreadsheets, R and pandas each spell these their own way.
BOOLEANS = {"TRUE": "True", "true": "True", "FALSE": "False", "false": "False"}


def read_table(
    columns: dict[str, Column], lines: Int64s | None, request: Request, reading: Reading
) -> Database:
    """Each cell as the item `column=value`, with numbers spelled one way or binned."""
    model = request.model("table")
    numeric = [
        name
        for name, column in columns.items()
        if (name in model.numeric if model else numbers.is_numeric(column.texts))
    ]
    commas = _decimal_commas({name: columns[name] for name in numeric}, model, reading)
    edges = dict(model.edges) if model else {}
    labelled = {}
    for name, column in columns.items():
        texts = [BOOLEANS.get(text, text) for text in column.texts]
        if name in commas:
            values = numbers.parse(texts, commas[name])
            if not (model or column.categorical):
                edges[name] = numbers.quantile_edges(values, column.counts(), request.bins)
            cuts = edges.get(name)
            texts = (
                numbers.binned(texts, values, cuts) if cuts else numbers.spellings(texts, values)
            )
        labelled[name] = Column(*merge((f"{name}={text}" for text in texts), column.codes))
    reading = replace(
        reading,
        layout="table",
        numeric=tuple(numeric),
        edges={name: edges[name] for name in numeric if edges.get(name)},
        decimal_comma=any(commas.values()),
        unique=tuple(n for n in columns if not model and _is_unique(columns[n], labelled[n])),
    )
    return database_of(side_by_side(list(labelled.values()), lines), reading)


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
    """Whether each column has decimal commas. Where 1,234 leaves it open, the file decides."""
    votes = {name: numbers.comma_votes(column.texts) for name, column in columns.items()}
    if any(votes.values()):
        usual = sum(votes.values()) > 0
    elif model and model.separator == reading.separator:
        usual = model.decimal_comma
    else:
        has_commas = any("," in text for column in columns.values() for text in column.texts)
        usual = has_commas and reading.separator == ";"
    return {name: vote > 0 if vote else usual for name, vote in votes.items()}


def _is_unique(typed: Column, labelled: Column) -> bool:
    """Whether a column looks like ids or free text, which no pattern can use."""
    rows = len(typed.codes)
    is_counter = len(typed.texts) == rows and all(map(str.isdigit, typed.texts))
    return rows >= MANY_ROWS and (is_counter or 2 * len(labelled.texts) > rows)
