"""Items as people read them: the rarest first, and the answers to one question together."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial
from textwrap import wrap
from typing import NamedTuple

from krimp.base.spelling import printable, spell_label
from krimp.data.reading import Reading
from krimp.model.plaintable import PlainTable

# With a column name longer than this, items are sentences, and each gets a line of its own.
LONGEST_NAME = 32

# Survey tools name a column of a grid or of check boxes "question - option" or "question [option]".
_OPTION = re.compile(r"(.{20,}?\S)\s+(?:- (.+)|\[(.+)\])")


class Name(NamedTuple):
    question: str
    """Empty for an item that has no column."""
    answer: str


class Names:
    def __init__(self, reading: Reading, supports: Mapping[str, int]) -> None:
        self._reading, self._supports = reading, supports
        # The parts of a single list column go without its name.
        lists = ["list"] if len(reading.lists) > 1 else []
        columns = reading.having("category", "number", "flag", *lists)
        self.stacked = any(len(column) > LONGEST_NAME for column in columns)
        self._parts = {column: _question_and_option(column) for column in columns}
        self._known: dict[str, Name] = {}

    def of(self, label: str) -> Name:
        if label not in self._known:
            self._known[label] = Name(*map(printable, self._name(label)))
        return self._known[label]

    def in_order(self, items: Iterable[str]) -> list[str]:
        """The items that set a pattern apart go before those that most rows have."""
        return sorted(items, key=lambda item: self._supports.get(item, 0))

    def lines(self, items: Iterable[str], width: int | None = None) -> list[str]:
        """The itemset on lines of this width. Only sentences are broken within an item."""
        if not self.stacked:
            return _filled(list(map(spell_label, self.in_order(items))), width)
        return [line for name in self.merged(items) for line in _sentence(name, width)]

    def merged(self, items: Iterable[str]) -> list[Name]:
        """The answers to one question, such as ticked boxes, stand together."""
        asked = defaultdict(list)
        for label in self.in_order(items):
            asked[self.of(label).question or (label,)].append(self.of(label))
        return [
            first._replace(answer=" + ".join(n.answer for n in (first, *rest))) if rest else first
            for first, *rest in asked.values()
        ]

    def _name(self, label: str) -> Name:
        listed = (name for name in self._reading.lists if label.startswith(f"{name}="))
        column = max(listed, key=len, default=label)
        column, value = self._reading.cell_of(label) or (column, label[len(column) + 1 :])
        if column not in self._parts:
            return Name("", label)
        question, option = self._parts[column]
        answer = ": ".join(filter(None, dict.fromkeys([option, value])))
        return Name(question, answer) if answer else Name("", label)


def names_of(table: PlainTable) -> Names:
    return Names(table.reading, table.supports)


def _question_and_option(column: str) -> tuple[str, str]:
    parts = _OPTION.fullmatch(column) if len(column) > LONGEST_NAME else None
    return (parts[1], parts[2] or parts[3]) if parts else (column, "")


def _sentence(name: Name, width: int | None) -> list[str]:
    text = f"{name.question} = {name.answer}" if name.question else name.answer
    if width is None or len(text) <= width:
        return [text]
    broken = partial(wrap, width=max(width, 20), subsequent_indent="    ", break_on_hyphens=False)
    if not name.question:
        return broken(text)
    return broken(name.question) + broken(f"= {name.answer}", initial_indent="  ")


def _filled(labels: list[str], width: int | None) -> list[str]:
    if width is None:
        return [", ".join(labels)]
    lines = labels[:1]
    for label in labels[1:]:
        if len(lines[-1]) + len(label) + len(", ,") <= width:
            lines[-1] += f", {label}"
        else:
            lines[-1] += ","
            lines.append(label)
    return lines
