"""Really encode a dataset with its code tables and its rules, and decode it again."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import constriction
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

import krimp
from extensions.searches.measure_rules import decode_by_rules, encode_by_rules
from krimp import CodeTable, Database
from krimp.base.arrays import Int32s, starts_of
from krimp.model.covers import covers
from krimp.model.ruletable import RuleTable
from lib.evaluation.searches import search_name
from lib.experiment import sizes
from lib.job import Job, Refusal, read_data, run
from lib.tables import write_csv

Words = NDArray[np.uint32]
Decoded = list[set[str]]
Encoder, Decoder = constriction.stream.queue.RangeEncoder, constriction.stream.queue.RangeDecoder


class Encoded(NamedTuple):
    """All that a decoder needs besides the code table."""

    codes: Words
    """What `Db` measures."""
    lengths: Words = np.empty(0, np.uint32)
    """For the talk's code, how many elements each row's cover has."""
    histogram: Words = np.empty(0, np.uint32)
    """How many covers there are of each length: the model for `lengths`."""

    @property
    def boundary_bytes(self) -> int:
        return self.lengths.nbytes + self.histogram.nbytes


def main(job: Job) -> None:
    database = read_data(job)
    rows = []
    for table in map(krimp.load, job.input.models):
        encoded = round_trip(table, database)
        rows.append(
            {
                "search": search_name(table),
                "item_order": table.settings.item_order,
                "candidates": table.candidates,
                "patterns": table.itemsets,
                **sizes(table),
                "standard_bits": table.standard_bits,
                "independent_bits": table.independent_bits,
                "decoded_rows": len(database),
                "code_bytes": encoded.codes.nbytes,
                "boundary_bytes": encoded.boundary_bytes,
            }
        )
        if table.rules is not None:
            rows.append(_rules_line(table.rules, database))
    frame = pd.DataFrame(rows).astype({"candidates": "Int64"})
    write_csv(frame, job.output[0], dataset=job.wildcards.dataset)


def _rules_line(rules: RuleTable, database: Database) -> dict[str, Any]:
    return {
        "search": "Rules",
        "patterns": len(rules),
        "c_items": len(rules),
        "c_table": rules.table_bits,
        "db": rules.data_bits,
        "compress": rules.total_bits,
        "standard_bits": rules.standard_bits,
        "independent_bits": rules.standard_bits,
        "decoded_rows": len(database),
        "code_bytes": round_trip(rules, database).codes.nbytes,
        "boundary_bytes": 0,
    }


def round_trip(table: CodeTable | RuleTable, database: Database) -> Encoded:
    """Encode the database, and refuse unless decoding gives every row back."""
    if isinstance(table, RuleTable):
        encoded = Encoded(encode_by_rules(table, database))
        decoded = decode_by_rules(table, encoded.codes)
    elif table.settings.objective == "evidence":
        encoded = encode_columns(table, database)
        decoded = decode_columns(table, encoded)
    else:
        encoded = encode_rows(table, database)
        decoded = decode_rows(table, encoded)
    if decoded != [set(row) for row in database]:
        raise Refusal("the decoded rows differ from the database")
    return encoded


def encode_rows(table: CodeTable, database: Database) -> Encoded:
    """The talk's code: the elements of every row's cover, one after the other."""
    found = covers(table, database)
    lengths = np.diff(found.starts).astype(np.int32)
    histogram = np.bincount(lengths).astype(np.uint32)
    codes, boundaries = Encoder(), Encoder()
    codes.encode(found.elements, _model([element.usage for element in table.elements]))
    boundaries.encode(lengths, _model(histogram))
    return Encoded(codes.get_compressed(), boundaries.get_compressed(), histogram)


def decode_rows(table: CodeTable, encoded: Encoded) -> Decoded:
    starts = starts_of(Decoder(encoded.lengths).decode(_model(encoded.histogram), table.rows))
    usages = [element.usage for element in table.elements]
    symbols = Decoder(encoded.codes).decode(_model(usages), int(starts[-1]))
    return [
        {item for symbol in symbols[start:end] for item in table.elements[symbol].items}
        for start, end in pairwise(starts)
    ]


def encode_columns(table: CodeTable, database: Database) -> Encoded:
    """The evidence code: for each column, a symbol in every row where it is not filled yet.

    Going down the columns gives the same symbols as going along the rows, in far fewer calls.
    """
    found, encoder = covers(table, database), Encoder()
    rows = np.repeat(np.arange(len(database)), np.diff(found.starts))
    users = np.split(rows[np.argsort(found.elements)], np.cumsum([e.usage for e in table.elements]))
    for column, elements, model in _alphabets(table):
        symbols = np.full(len(database), len(elements), np.int32)
        for symbol, element in enumerate(elements):
            symbols[users[element]] = symbol
        filled = np.zeros(len(database), bool)
        for element in _fillers(table, column, elements):
            filled[users[element]] = True
        encoder.encode(symbols[~filled], model)
    return Encoded(encoder.get_compressed())


def decode_columns(table: CodeTable, encoded: Encoded) -> Decoded:
    decoder = Decoder(encoded.codes)
    rows: Decoded = [set() for _ in range(table.rows)]
    for column, elements, model in _alphabets(table):
        unfilled = [row for row in rows if row.isdisjoint(column)]
        symbols: Int32s = decoder.decode(model, len(unfilled))
        for place in np.flatnonzero(symbols < len(elements)):
            unfilled[place].update(table.elements[elements[symbols[place]]].items)
    return rows


def _alphabets(table: CodeTable) -> Iterator[tuple[frozenset[str], list[int], Any]]:
    """Each column with the used elements that belong to it, and a model of those and *none*."""
    left = [index for index, element in enumerate(table.elements) if element.usage]
    for column in map(frozenset, table.columns):
        elements = [index for index in left if not column.isdisjoint(table.elements[index].items)]
        left = sorted(set(left).difference(elements))
        absent = table.rows - sum(table.supports[item] for item in column)
        yield column, elements, _model([*(table.elements[i].usage for i in elements), absent])


def _fillers(table: CodeTable, column: frozenset[str], own: list[int]) -> set[int]:
    """The elements that have an item of this column, but belong to an earlier one."""
    return {i for i, e in enumerate(table.elements) if not column.isdisjoint(e.items)}.difference(
        own
    )


def _model(counts: ArrayLike) -> Any:
    # The library wants at least two symbols, so one that never occurs is added.
    return constriction.stream.model.Categorical(np.append(counts, 0.0), perfect=False)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
