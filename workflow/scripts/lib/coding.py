"""Really encode a database with its code table, by range coding, and decode it again."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import constriction
import numpy as np
from numpy.typing import ArrayLike, NDArray

from krimp import CodeTable, Database
from krimp.arrays import Int32s, starts_of
from lib.job import Refusal

Words = NDArray[np.uint32]


class Encoded(NamedTuple):
    """All that a decoder needs besides the code table."""

    codes: Words
    """The elements of every row's cover, one after the other: what `Db` measures."""
    lengths: Words
    """How many elements each row's cover has."""
    histogram: Words
    """How many covers there are of each length: the model for `lengths`."""

    @property
    def boundary_bytes(self) -> int:
        return self.lengths.nbytes + self.histogram.nbytes


def round_trip(table: CodeTable, database: Database) -> Encoded:
    """Encode the database, and refuse unless decoding gives every row back."""
    encoded = encode(table, database)
    if decode(table, encoded) != [set(row) for row in database]:
        raise Refusal("the decoded rows differ from the database")
    return encoded


def encode(table: CodeTable, rows: Iterable[Sequence[str]]) -> Encoded:
    symbols = {frozenset(element.items): symbol for symbol, element in enumerate(table.elements)}
    covers = [[symbols[frozenset(items)] for items in table.cover(row)] for row in rows]
    lengths = [len(cover) for cover in covers]
    histogram = np.bincount(lengths).astype(np.uint32)
    codes = _encode(list(chain.from_iterable(covers)), [e.usage for e in table.elements])
    return Encoded(codes, _encode(lengths, histogram), histogram)


def decode(table: CodeTable, encoded: Encoded) -> list[set[str]]:
    starts = starts_of(_decode(encoded.lengths, encoded.histogram, encoded.histogram.sum()))
    symbols = _decode(encoded.codes, [e.usage for e in table.elements], starts[-1])
    return [
        {item for symbol in symbols[start:end] for item in table.elements[symbol].items}
        for start, end in pairwise(starts)
    ]


def _encode(symbols: list[int], counts: ArrayLike) -> Words:
    encoder = constriction.stream.queue.RangeEncoder()
    encoder.encode(np.array(symbols, np.int32), _model(counts))
    return np.asarray(encoder.get_compressed())


def _decode(words: Words, counts: ArrayLike, length: int) -> Int32s:
    decoder = constriction.stream.queue.RangeDecoder(words)
    return np.asarray(decoder.decode(_model(counts), int(length)))


def _model(counts: ArrayLike) -> Any:
    # The library wants at least two symbols, so one that never occurs is added.
    return constriction.stream.model.Categorical(np.append(counts, 0.0), perfect=False)
