"""The rules that users get: a table of rules, with a method for each thing to do with it."""

import json
from typing import Any

from krimp.data.reading import Reading
from krimp.model.modelfile import VERSION
from krimp.model.rulefile import rules_from_json, rules_to_json
from krimp.model.ruletable import RuleTable


class RuleSet(RuleTable):
    """The rules that compress a database, as `krimp.find_rules` and `CodeTable.rules` give them."""

    # The modules behind these methods import slow libraries.

    def __reduce__(self) -> tuple[Any, ...]:
        stored = {"version": VERSION, "reading": self.reading.to_json(), **rules_to_json(self)}
        return from_stored, (json.dumps(stored),)


def from_stored(text: str) -> RuleSet:
    """Pickles name this function."""
    stored = json.loads(text)
    return RuleSet.of(rules_from_json(stored, Reading.from_json(stored["reading"])))
