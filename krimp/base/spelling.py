"""Labels and numbers as text that no terminal or spreadsheet acts on, and that reads one way."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from typing import Any, cast


class _Regex:
    def __init__(self, pattern: str) -> None:
        self._pattern = pattern

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, method := getattr(re.compile(self._pattern), name))
        return method


def regex(pattern: str) -> re.Pattern[str]:
    """As `re.compile`, but on first use: a run needs few patterns, and all would take 10 ms."""
    return cast(re.Pattern[str], _Regex(pattern))


# A start that makes a spreadsheet compute, or a character that this notation itself uses.
_NEEDS_QUOTES = regex(r'^[=+\-@\s"]|^$|\s$|, |[{}]')
# Controls, marks that reorder the text around them, halves of characters, and what XML forbids.
# Joiners and wide or narrow spaces are not among them, as they belong to emoji and many scripts.
_UNPRINTABLE = regex(
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_BREAK = regex(r"[ \t]*(?:\r\n?|[\n\t\u2028\u2029])\s*")


def printable(text: str) -> str:
    r"""The text with its control characters as JSON escapes.

    >>> print(printable("\x1b[31mrot"))
    \u001b[31mrot
    """
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda found: json.dumps(found[0])[1:-1], text)


def legible(text: str, line_break: str = " ") -> str:
    r"""The text for people to read: printable, but with `line_break` for line breaks and tabs.

    >>> legible("Age\r\nin years")
    'Age in years'
    """
    return text if text.isprintable() else line_break.join(map(printable, _BREAK.split(text)))


def quoted(text: str) -> str:
    """A name inside a sentence."""
    return f'"{legible(text)}"' if "'" in text else f"'{legible(text)}'"


def spell_label(label: str) -> str:
    """The label itself, or a JSON string where it could be taken for something else."""
    if printable(label) == label and not _NEEDS_QUOTES.search(label):
        return label
    return printable(json.dumps(label, ensure_ascii=False))


def spell(items: Iterable[str]) -> str:
    """An itemset on one line.

    >>> print(spell(["=1+1", "odor=none", "salt, coarse"]))
    "=1+1", odor=none, "salt, coarse"
    """
    return ", ".join(map(spell_label, items))


def some_of(names: Sequence[str], limit: int, spelled: Callable[[str], str] = spell_label) -> str:
    """The first names on one line, and how many others there are.

    >>> some_of(["tea", "jam", "salt"], 2)
    'tea, jam and 1 more'
    """
    shown = ", ".join(map(spelled, names[:limit]))
    return shown if len(names) <= limit else f"{shown} and {len(names) - limit:,} more"


def names_like(given: str, columns: Sequence[str], items: Sequence[str]) -> list[str]:
    """What a user may mean: this name, else it in any letter case, else names with it as a part.

    Among the last, columns go before items.
    """
    part, names = given.casefold(), dict.fromkeys([*columns, *items])
    if given in names:
        return [given]
    return (
        [name for name in names if name.casefold() == part]
        or [name for name in columns if part in name.casefold()]
        or [name for name in items if part in name.casefold()]
    )


def spell_cover(cover: Iterable[Iterable[str]]) -> str:
    """Several itemsets on one line.

    >>> spell_cover([("bread", "butter"), ("tea",)])
    '{bread, butter} {tea}'
    """
    return " ".join(f"{{{spell(items)}}}" for items in cover)


def csv_cell(text: str, separator: str = ",") -> str:
    """The text as a cell of a CSV file, in quotes if it needs them."""
    if separator in text or '"' in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text


def counted(number: int, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "row"), counted(8124, "row"), counted(2**20000, "itemset")
    ('1 row', '8,124 rows', '3.980e+6020 itemsets')
    """
    digits = f"{number:,}" if number < 10**30 else f"{Decimal(number):.3e}"
    return f"{digits} {noun}{'' if number == 1 else 's'}"


def percent(share: float) -> str:
    """A share, which rounding never turns into none or all.

    >>> [percent(share) for share in (0, 0.00004, 0.0204, 0.99999, 1)]
    ['0%', '<0.1%', '2.0%', '>99.9%', '100%']
    """
    if share in (0, 1):
        return f"{share:.0%}"
    return "<0.1%" if share < 0.0005 else ">99.9%" if share >= 0.9995 else f"{share:.1%}"


def power_of_ten(exponent: float) -> str:
    """The number with this logarithm, to two digits or as a whole number, at any size.

    >>> [power_of_ten(exponent) for exponent in (-400.5, -2, 0, 0.4, 3.5, 6, 412.5)]
    ['3.2e-401', '0.010', '1.0', '2.5', '3,162', '1.0e+6', '3.2e+412']
    """
    if not -3 <= exponent < 6:
        return f"{Context(Emax=MAX_EMAX, Emin=MIN_EMIN).power(10, Decimal(exponent)):.1e}"
    return f"{10**exponent:,.0f}" if exponent > 0.997 else f"{10**exponent:#.2g}"
