"""The code table that users get: a plain table, with a method for each thing to do with it."""

from dataclasses import fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from krimp.base.errors import KrimpError
from krimp.base.output import FilePath, write_atomically
from krimp.base.spelling import spell
from krimp.model.elements import Element, ElementArrays
from krimp.model.plaintable import PlainTable, Step
from krimp.show.printing import Printing

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from krimp.reading.request import ReadingOptions
    from krimp.ruleset import RuleSet

# Stored pickles name these here: `from_model` since model version 2, the records before it.
__all__ = ["CodeTable", "Element", "Step", "from_model", "load"]


class CodeTable(Printing, PlainTable):
    """The itemsets that compress a database, as `krimp.compress` and `krimp.load` return them."""

    # The methods import what they need, so that a search does not wait for it.

    @cached_property
    def rules(self) -> "RuleSet | None":
        """The rules of the same data, or None if the search did not look for any."""
        from krimp.ruleset import RuleSet

        return None if self.rule_table is None else RuleSet.of(self.rule_table)

    def cover(self, row: Any) -> list[tuple[str, ...]]:
        """The elements that encode a row: its items, or its cells as `score` reads them.

        They come in cover order, followed by each item that the table has never seen.
        """
        from krimp.model.covers import named_covers
        from krimp.model.scoring import read_row

        return next(named_covers(self, read_row(self, row).database))

    def score(
        self, data: Any, *, cover: bool = False, **reading: "Unpack[ReadingOptions]"
    ) -> "DataFrame":
        """Each row's `bits`, `standard_bits`, `noise` flag, `unseen` items and `percentile`.

        `data` is read as the training data was, unless options of `krimp.read` say otherwise.
        A file adds the column `line`, and `cover=True` the column `cover`.
        For pairs, the index holds the transactions.
        """
        from numpy import fromiter
        from pandas import DataFrame

        from krimp.answers.row_index import row_index
        from krimp.model.covers import named_covers
        from krimp.model.scoring import read_scored, score_columns

        rows = read_scored(self, data, **reading)
        scores = DataFrame(score_columns(self, rows), row_index(rows.database, data), copy=False)
        if cover:
            scores["cover"] = fromiter(named_covers(self, rows.database), object, len(scores))
        return scores

    def explain(self, row: Any) -> "DataFrame":
        """Why a row costs what it does: each `symbol` with its `kind`, `items` and `bits`.

        The dearest comes first, and the bits add up to the row's score. A row is given as for
        `cover`.
        """
        from pandas import DataFrame

        from krimp.answers.symbols import Explainer, Symbol
        from krimp.model.scoring import read_row

        symbols = self.derived(Explainer).symbols(read_row(self, row))
        return DataFrame(symbols, columns=list(Symbol._fields))

    def match(self, data: Any, **reading: "Unpack[ReadingOptions]") -> "DataFrame":
        """Whether each row contains each pattern, with a column for each line of `to_frame`.

        `data` is read, and its rows are indexed, as by `score`.
        """
        from pandas import DataFrame

        from krimp.answers.listing.patterns import ranked
        from krimp.answers.row_index import row_index
        from krimp.model.covers import holders

        database = self._read(data, **reading)
        itemsets = [entry.items for entry in ranked(self)]
        contained, names = holders(self, database, itemsets), list(map(spell, itemsets))
        return DataFrame(contained, row_index(database, data), names, copy=False)

    def to_frame(self, *, singletons: bool = False) -> "DataFrame":
        """Each `pattern` with its `length`, `usage`, `support`, code `bits` and what it `saves`.

        `share` is its support over all rows, `expected` the support that independent items would
        give it, and `lift` its support over that.
        The largest saving comes first. `singletons=True` appends the used single items.
        """
        from krimp.answers.listing.patterns import Filters
        from krimp.show.exports import patterns_export

        return patterns_export(self, Filters(singletons)).frame()

    def plot(self, top: int = 15) -> "Figure":
        """A matplotlib figure of the patterns that save the most, with their shares and lifts."""
        from krimp.show.report import Report

        return Report(self, top=top).picture()

    def save(self, path: FilePath) -> None:
        """Write the table as a JSON model, which `krimp.load` reads."""
        from krimp.model.modelfile import to_bytes

        write_atomically(path, to_bytes(self))

    def __reduce__(self) -> tuple[Any, ...]:
        from krimp.model.modelfile import to_bytes

        return from_model, (to_bytes(self),)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle from before model version 2 holds the fields, and sizes cached beside them."""
        state["arrays"] = ElementArrays.of(state["elements"], ())
        vars(self).update((f.name, state.get(f.name, f.default)) for f in fields(self))


def load(path: FilePath) -> CodeTable:
    """Read a model that `CodeTable.save` or `krimp compress -o` wrote."""
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise KrimpError(f"cannot read {path}: {error.strerror}") from None
    return from_model(content, path)


def from_model(content: bytes, name: FilePath = "the pickled table") -> CodeTable:
    from krimp.model.modelfile import from_bytes

    return CodeTable.of(from_bytes(content, name))
