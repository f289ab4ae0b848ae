"""Items as people read them: the rarest first, a long question shortened, its answer never."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial
from textwrap import wrap
from typing import NamedTuple

from krimp.base.spelling import printable, spell_label
from krimp.data.reading import Reading
from krimp.model.plaintable import PlainTable

LONGEST_QUESTION = 84
# With a column name longer than this, items are sentences, and each gets a line of its own.
LONGEST_NAME = 32

_GAP = "..."
_OPENER = re.compile(r"(\S+ ){0,2}\S+, ")  # "Generally speaking, "
# Survey tools name a column of a grid or of check boxes "question - option" or "question [option]".
_OPTION = re.compile(r"(.{20,}?\S)\s+(?:- (.+)|\[(.+)\])")


class Name(NamedTuple):
    question: str
    """Empty for an item that has no column."""
    answer: str
    full_question: str = ""


class Names:
    def __init__(self, reading: Reading, supports: Mapping[str, int]) -> None:
        self._reading, self._supports = reading, supports
        # The parts of a single list column go without its name.
        lists = ("list",) * (len(reading.lists) > 1)
        columns = reading.having("category", "number", "flag", *lists)
        self.stacked = any(len(column) > LONGEST_NAME for column in columns)
        self._parts = {column: _question_and_option(column) for column in columns}
        self._short = shortened({question for question, _ in self._parts.values()})
        self._known: dict[str, Name] = {}

    def of(self, label: str) -> Name:
        if label not in self._known:
            self._known[label] = Name(*map(printable, self._name(label)))
        return self._known[label]

    def column(self, name: str) -> str:
        question, option = self._parts[name]
        return printable(self._short[question] + (f" - {option}" if option else ""))

    def in_order(self, items: Iterable[str]) -> list[str]:
        """The items that set a pattern apart go before those that most rows have."""
        return sorted(items, key=self._supports.__getitem__)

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
        return Name(self._short[question], answer, question) if answer else Name("", label)


def names_of(table: PlainTable) -> Names:
    return Names(table.reading, table.supports)


def shortened(questions: Iterable[str]) -> dict[str, str]:
    """A short form of each question; no two are equal."""
    short = {question: _ends(question) for question in questions}
    for clash in _clashes(short):
        short |= {question: _with_difference(question, clash) for question in clash}
    while clashes := _clashes(short):
        short |= {question: question for clash in clashes for question in clash}
    return short


def _question_and_option(column: str) -> tuple[str, str]:
    parts = _OPTION.fullmatch(column) if len(column) > LONGEST_NAME else None
    return (parts[1], parts[2] or parts[3]) if parts else (column, "")


def _ends(question: str, room: int = LONGEST_QUESTION) -> str:
    """Drop what follows the last question mark, then an opening phrase, then the middle."""
    if len(question) > room and question.rfind("?") >= room // 3:
        question = question[: question.rfind("?") + 1]
    if len(question) > room and (opener := _OPENER.match(question)):
        question = _GAP + question[opener.end() :]
    if len(question) <= room:
        return question
    head = question[: room * 3 // 5 + 1].rsplit(" ", 1)[0]
    tail = question[len(head) + len(_GAP) + 1 - room :].split(" ", 1)[-1]
    return f"{head} {_GAP} {tail}"


def _with_difference(question: str, clash: list[str]) -> str:
    """The ends of a question, with the words at which it parts from its nearest look-alike."""
    others = (other for other in clash if other != question)
    same = max(_common_start(question, other) for other in others)
    start = question.rfind(" ", 0, same) + 1
    if start <= LONGEST_QUESTION // 3:
        return question[:start] + _cut(question[start:])
    head = question[: LONGEST_QUESTION // 3 + 1].rsplit(" ", 1)[0]
    return f"{head} {_GAP} {_cut(question[start:])}"


def _cut(text: str) -> str:
    room = LONGEST_QUESTION * 2 // 3
    return text if len(text) <= room else f"{text[:room].rsplit(' ', 1)[0]} {_GAP}"


def _common_start(one: str, other: str) -> int:
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _clashes(short: dict[str, str]) -> list[list[str]]:
    alike = defaultdict(list)
    for question, form in short.items():
        alike[form].append(question)
    return [questions for questions in alike.values() if len(questions) > 1]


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
