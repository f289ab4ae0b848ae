"""The cells of Python objects: rows, records, pandas frames and NumPy arrays."""

from collections.abc import Iterable, Mapping
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from krimp.base.errors import KrimpError
from krimp.data.labels import cell_label, label, name_label
from krimp.data.reading import Reading, first_few
from krimp.reading import limits
from krimp.reading.cells import EMPTY, SAMPLE_ROWS, Cells, Column, Grid, cleaned, merge
from krimp.reading.thresholds import LONG_NUMBER, MANY_NUMBERS

# Up to here, labelling cell by cell is quicker than setting up NumPy or pandas for each column.
FEW_ROWS = 30


def row_cells(data: Iterable[Any], like: Reading | None) -> Cells:
    """Lists of items, or dictionaries, in which an absent key is an empty cell."""
    rows = iter(data)
    first = list(islice(rows, 1))
    if first and isinstance(first[0], Mapping):
        return _record_cells([*first, *rows], like)
    rows = chain(first, rows)
    if like and like.layout == "table" and like.lists:
        rows = (list(map(cell_label, row)) if type(row) in (list, tuple) else row for row in rows)
    return Cells(item_grid(rows), custom="baskets")


def _record_cells(records: list[Any], like: Reading | None) -> Cells:
    for number, record in enumerate(records):
        if not isinstance(record, Mapping):
            raise KrimpError(f"row {number} (counted from 0) is not a dictionary, as the first is")
    named = {key: name_label(key) for key in dict.fromkeys(chain.from_iterable(records))}
    if like and like.layout == "table":
        _check_keys(list(named.values()), like)
    names = list(dict.fromkeys(chain(like.kept if like else (), named.values())))
    limits.check_size(len(records), len(records) * len(names))
    cells = [{named[key]: cell_label(value) for key, value in row.items()} for row in records]
    return Cells([Column.of([row.get(name, "") for row in cells]) for name in names], names=names)


def _check_keys(keys: list[str], like: Reading) -> None:
    """A key may be absent, or new, but both at once is most likely a typing error."""
    unknown = [key for key in keys if key not in like.roles]
    absent = [name for name in like.having("category", "number", "list") if name not in keys]
    if unknown and absent:
        new, old = first_few(unknown), first_few(absent)
        raise KrimpError(f"the model has no column {new}; not given: {old}")


def item_grid(rows: Iterable[Any]) -> Grid:
    return Grid.of(_labels(row, number) for number, row in enumerate(rows))


def _labels(row: Any, number: int) -> list[str]:
    if type(row) not in (list, tuple):
        if not isinstance(row, Iterable) and not label(row):
            return []  # A missing basket, as a join leaves it.
        is_scalar = not isinstance(row, Iterable) or getattr(row, "ndim", 1) == 0
        if is_scalar or isinstance(row, str | bytes | Mapping):
            raise KrimpError(
                f"row {number} (counted from 0) is of type {type(row).__name__}, but each row must "
                "be a collection of items, as in [['milk', 'tea'], ['milk']]"
            )
    labels = [str(item) if type(item) in (str, int) else label(item) for item in row]
    # The order of a set changes from run to run.
    return sorted(labels) if isinstance(row, set | frozenset) else labels


def frame_cells(frame: Any) -> Cells:
    """A pandas data frame. Its index is not read."""
    limits.check_size(len(frame), frame.size)
    kinds = frame.dtypes.tolist()
    # As Python objects, 32-bit floats would gain digits.
    if len(frame) <= FEW_ROWS and all(k.kind != "f" or k == np.float64 for k in kinds):
        columns = [Column.of(map(cell_label, cells)) for cells in frame.to_numpy(object).T.tolist()]
    else:
        columns = [_series_column(series) for _, series in frame.items()]
    for at, kind in enumerate(kinds):
        if kind.kind == "O" and kind == "category":
            columns[at] = Column(columns[at].texts, columns[at].codes, categorical=True)
    return Cells(columns, Reading(source="frame"), list(map(name_label, frame.columns.tolist())))


def _series_column(series: Any) -> Column:
    from pandas.api.types import infer_dtype

    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "biuf":
        return array_column(series.to_numpy())
    if series.dtype == object and infer_dtype(series) != "string":
        return Column.of(map(cell_label, series))  # Hashing would merge 1 and True.
    try:
        codes, values = series.factorize()
    except NotImplementedError:  # Lists, in one of Arrow's types.
        return Column.of(map(cell_label, series))
    if values.inferred_type == "string":
        return Column(*cleaned(list(map(str, values.tolist())), codes))
    values = values.to_numpy() if values.dtype.kind == "f" else values.tolist()
    return Column(*merge(map(cell_label, values), codes))


def array_cells(array: NDArray[Any]) -> Cells:
    """A two-dimensional array. A masked value is a missing one."""
    limits.check_size(len(array), array.size)
    plain, mask = np.asarray(array), getattr(array, "mask", np.False_)
    if mask.any():
        plain = np.where(mask, np.nan if plain.dtype.kind == "f" else np.array(None), plain)
    custom = "onehot" if array.dtype == bool else None
    return Cells(list(map(array_column, plain.T)), Reading(source="array"), custom=custom)


def array_column(cells: NDArray[Any]) -> Column:
    if cells.dtype == object or len(cells) <= FEW_ROWS:
        return Column.of(map(cell_label, cells))
    if cells.dtype == bool:
        return Column(["False", "True"], cells.astype(np.int8)).take(slice(None))
    is_many = cells.dtype.kind in "iuf" and len(np.unique(cells[:SAMPLE_ROWS])) > MANY_NUMBERS
    if is_many and len(cells) > SAMPLE_ROWS and not (np.abs(cells) >= LONG_NUMBER).any():
        # A narrow float stands for the number that it prints as.
        is_narrow = cells.dtype.kind == "f" and cells.itemsize < 8
        numbers = (cells.astype(str) if is_narrow else cells).astype(np.float64, copy=False)
        return Column([], np.full(len(cells), EMPTY, np.int8), numbers)
    values = np.unique(cells)
    return Column(*merge(map(label, values), np.searchsorted(values, cells)))
