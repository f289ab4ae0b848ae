"""Items as people read them: the rarest first, and the answers to one question together."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, partial
from textwrap import wrap
from typing import NamedTuple

from krimp.base.spelling import legible, spell_label
from krimp.data.reading import Reading
from krimp.model.deriving import Deriving
from krimp.model.plaintable import PlainTable

# With a column name longer than this, items are sentences, and each gets a line of its own.
LONGEST_NAME = 32

# Survey tools name a column of a grid or of check boxes "question - option" or "question [option]".
_OPTION = re.compile(r"(.{20,}?\S)\s+(?:- (.+)|\[(.+)\])")
_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_QUOTES = str.maketrans("\u2018\u2019\u02bc\u201c\u201d\u201e", "'''" + '"""')


class Name(NamedTuple):
    question: str
    """Empty for an item that has no column."""
    answer: str


class Names:
    def __init__(self, reading: Reading, supports: Mapping[str, int] | None = None) -> None:
        self._reading, self._supports = reading, supports or {}
        # The parts of a single list column go without its name.
        lists = ["list"] if len(reading.lists) > 1 else []
        columns = reading.having("category", "number", "flag", *lists)
        self.stacked = any(len(column) > LONGEST_NAME for column in columns)
        self._parts = {column: question_and_option(column) for column in columns}
        self.of = cache(self._of)
        self.searched = cache(self._searched)

    def in_order(self, items: Iterable[str]) -> list[str]:
        """The items that set a pattern apart go before those that most rows have."""
        return sorted(items, key=lambda item: self._supports.get(item, 0))

    def lines(
        self, items: Iterable[str], width: int | None = None, outcome: str | None = None
    ) -> list[str]:
        """An itemset, or a rule's conditions and outcome, on lines of this width.

        Only sentences are broken within an item.
        """
        items = self.in_order(items) if outcome is None else items
        if not self.stacked:
            *words, last = (spell_label(legible(item)) for item in items)
            ends = [] if outcome is None else [f"-> {spell_label(legible(outcome))}"]
            return _filled([*(f"{word}," for word in words), last, *ends], width)
        said = [("", name) for name in self.merged(items)]
        if outcome is not None:
            said = [("and  " if at else "if   ", name) for at, (_, name) in enumerate(said)]
            said.append(("then ", (self.of(outcome).question, [self.of(outcome).answer])))
        return [line for start, name in said for line in _sentence(start, *name, width)]

    def merged(self, items: Iterable[str]) -> list[tuple[str, list[str]]]:
        """Each question with its answers, which are several for ticked boxes."""
        asked = defaultdict(list)
        for label in items:
            question, answer = self.of(label)
            asked[question, "" if question else label].append(answer)
        return [(question, answers) for (question, _), answers in asked.items()]

    def _searched(self, label: str) -> str:
        """What a search looks through: the item as it is labelled, and as it is listed."""
        return f"{searchable(label)}\n{searchable(' '.join(self.of(label)))}"

    def _of(self, label: str) -> Name:
        return Name(*(legible(text, "\n") for text in self._name(label)))

    def _name(self, label: str) -> Name:
        listed = (name for name in self._reading.lists if label.startswith(f"{name}="))
        column = max(listed, key=len, default=label)
        column, value = self._reading.cell_of(label) or (column, label[len(column) + 1 :])
        if column not in self._parts:
            return Name("", label)
        question, option = self._parts[column]
        answer = ": ".join(filter(None, dict.fromkeys([option, value])))
        return Name(question, answer) if answer else Name("", label)


def names_of(table: Deriving) -> Names:
    return Names(table.reading, table.supports if isinstance(table, PlainTable) else {})


def searchable(text: str) -> str:
    """The text without the differences that a search ignores. The page's script does the same.

    >>> searchable("Weißbier = Café")
    'weissbier cafe'
    """
    bare = unicodedata.normalize("NFKD", text.casefold()).translate(_ACCENTS | _QUOTES)
    return re.sub(r"[\s=]+", " ", unicodedata.normalize("NFC", bare).lower())


def question_and_option(column: str) -> tuple[str, str]:
    parts = _OPTION.fullmatch(column) if len(column) > LONGEST_NAME else None
    return (parts[1], parts[2] or parts[3]) if parts else (column, "")


def _sentence(start: str, question: str, answers: list[str], width: int | None) -> list[str]:
    question, answer = legible(question), legible(" + ".join(answers))
    text = f"{start}{question} = {answer}" if question else start + answer
    if width is None or len(text) <= width:
        return [text]
    margin = " " * len(start)
    broken = partial(
        wrap, width=max(width, 20), subsequent_indent=f"{margin}    ", break_on_hyphens=False
    )
    if not question:
        return broken(text)
    return broken(start + question) + broken(f"= {answer}", initial_indent=f"{margin}  ")


def _filled(words: list[str], width: int | None) -> list[str]:
    lines = words[:1]
    for word in words[1:]:
        if width is None or len(lines[-1]) + len(word) < width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
