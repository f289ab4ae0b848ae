"""Labels as text that no terminal or spreadsheet acts on, and that reads back in one way only."""

import json
import re
from collections.abc import Iterable
from decimal import Decimal

# A start that makes a spreadsheet compute, or a character that this notation itself uses.
_NEEDS_QUOTES = re.compile(r'^[=+\-@\s"]|^$|\s$|, |[{}]')


def printable(text: str) -> str:
    r"""The text with control and other invisible characters as JSON escapes.

    >>> print(printable("\x1b[31mrot"))
    \u001b[31mrot
    """
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)


def spell_label(label: str) -> str:
    """The label itself, or a JSON string where it could be taken for something else."""
    if label.isprintable() and not _NEEDS_QUOTES.search(label):
        return label
    return printable(json.dumps(label, ensure_ascii=False))


def spell(items: Iterable[str]) -> str:
    """An itemset on one line.

    >>> print(spell(["=1+1", "odor=none", "salt, coarse"]))
    "=1+1", odor=none, "salt, coarse"
    """
    return ", ".join(map(spell_label, items))


def spell_cover(cover: Iterable[Iterable[str]]) -> str:
    """Several itemsets on one line.

    >>> spell_cover([("bread", "butter"), ("tea",)])
    '{bread, butter} {tea}'
    """
    return " ".join(f"{{{spell(items)}}}" for items in cover)


def counted(number: int, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "row"), counted(8124, "row"), counted(2**20000, "itemset")
    ('1 row', '8,124 rows', '3.980e+6020 itemsets')
    """
    digits = f"{number:,}" if number < 10**30 else f"{Decimal(number):.3e}"
    return f"{digits} {noun}{'' if number == 1 else 's'}"
