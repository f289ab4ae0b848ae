"""The rules that users get: a table of rules, with a method for each thing to do with it."""

import json
from typing import TYPE_CHECKING, Any, Unpack

from krimp.data.reading import Reading
from krimp.model.modelfile import rules_from_json, rules_to_text
from krimp.model.ruletable import RuleTable
from krimp.show.printing import Printing

if TYPE_CHECKING:
    from pandas import DataFrame, Series

    from krimp.reading.request import ReadingOptions


class RuleSet(Printing, RuleTable):
    """The rules that compress a database, as `krimp.find_rules` and `CodeTable.rules` give them."""

    # The modules behind these methods import slow libraries.

    def to_frame(self, all: bool = False) -> "DataFrame":
        """The rules that people are shown: their `conditions`, a tuple of labels, and `outcome`.

        `rows` meet the conditions, and `share` of them have the outcome, against `otherwise` of
        the other rows. `all=True` gives every rule as the code has it, with its `weight`.
        """
        from krimp.answers.listing.patterns import ALL_PATTERNS
        from krimp.show.exports import rules_export

        return rules_export(self, ALL_PATTERNS, None, every=all).frame()

    def score(self, data: Any, **reading: "Unpack[ReadingOptions]") -> "Series[float]":
        """Each row's length in bits under the rules.

        `data` is read as the training data was, unless options of `krimp.read` say otherwise.
        """
        from pandas import Series

        from krimp.answers.row_index import row_index
        from krimp.rules.chances import score

        database = self._read(data, **reading)
        return Series(score(self, database), row_index(database, data), name="bits")

    def suggest(
        self, baskets: Any, top: int = 5, **reading: "Unpack[ReadingOptions]"
    ) -> "DataFrame":
        """The `top` likeliest further items of each basket: `row`, `item`, `chance`, `because`.

        `baskets` are read as by `score`, so one basket is `[["bread", "butter"]]`.
        """
        from pandas import DataFrame

        from krimp.answers.row_index import row_index
        from krimp.answers.suggesting import suggestions

        database = self._read(baskets, **reading)
        columns = suggestions(self, database, top)
        if database.ids is not None:
            columns["transaction"] = row_index(database, baskets).to_numpy()[columns["row"]]
        return DataFrame(columns, copy=False)

    def sample(self, rows: int, seed: int = 0) -> "DataFrame | list[list[str]]":
        """Made-up rows like the real ones: a frame for a table, and lists of items for baskets.

        Ids, free text, rare values and extremes stay out. That is no formal guarantee of privacy.
        """
        from krimp.answers.generating import made_up_rows

        return made_up_rows(self, rows, seed)

    def __reduce__(self) -> tuple[Any, ...]:
        return from_stored, (rules_to_text(self),)


def from_stored(text: str) -> RuleSet:
    """Pickles name this function."""
    stored = json.loads(text)
    return RuleSet.of(rules_from_json(stored, Reading.from_json(stored["reading"])))
