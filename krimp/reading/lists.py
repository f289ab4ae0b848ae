"""Cells that hold a whole list: a;b, ['a', 'b'], {a,b} and the like."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, filterfalse, pairwise
from math import comb

from krimp.base.spelling import regex
from krimp.data.labels import clean
from krimp.reading.numbers import is_fraction, is_mark, is_number
from krimp.reading.thresholds import CLEAR_MAJORITY, ENOUGH_ROWS, MANY_ROWS, MOST, NEARLY_ALL

_BRACKETS = regex(r"(?s)(?:frozenset|set|array|list|c)?(?:\(?\[(.*)\]\)?|\(?\{(.*)\}\)?|\((.*)\))")
_QUOTED = r""""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'"""
# Lists of more lengths than this need little other evidence: this share of parts that recur.
MANY_LENGTHS, SOME_RECUR = 5, 0.2
_EMPTY = ("None", "null", "nan", "character(0)")


def parts(cell: str, separator: str, is_bare: bool = False, version: int = 3) -> list[str]:
    """The items of a list. Among bare lists, the brackets around a single word belong to it.

    >>> parts("['tea', 'salt, coarse']", ","), parts("tea; jam", ";")
    (['tea', 'salt, coarse'], ['tea', 'jam'])
    """
    inner = _inside(cell)
    if inner is None or (is_bare and inner and set(inner).isdisjoint(f"\"'{separator}")):
        is_empty = cell in _EMPTY or is_mark(cell)
        found = [] if is_empty else cell.split(None if separator == " " else separator)
    else:
        edge = r"\s" if separator == " " else re.escape(separator)
        prefix = "u?" if version > 2 else ""  # Python 2 printed u'tea'.
        pattern = rf"\s*(?:{prefix}(?:{_QUOTED})(?=[\s{edge}]|$)|([^{edge}]+))"
        found = [_part(*groups) for groups in re.findall(pattern, inner)]
    return list(filter(None, map(clean, found)))


def _inside(cell: str) -> str | None:
    """What stands between the brackets that enclose a cell."""
    found = _BRACKETS.fullmatch(cell)
    inner = found and found[found.lastindex or 0]
    is_two = inner and re.match(r"[^\"'([{]*[])}]", inner)  # As in "(small) tea, jam (red)".
    return None if is_two else inner


def _part(in_double_quotes: str, in_single_quotes: str, bare: str) -> str:
    text = in_double_quotes or in_single_quotes
    if "\\" in text:
        with suppress(ValueError):
            return str(json.loads('"' + text.replace("\\'", "'") + '"'))
    return text or ("" if bare in _EMPTY else bare)


def are_printed(values: Sequence[str]) -> bool:
    """Whether these distinct cells stand in brackets, as programs print lists."""
    enclosed = sum(_inside(value) is not None for value in values if value[-1:] in ")]}")
    return enclosed > 0 and enclosed > MOST * len(list(filterfalse(is_mark, values)))


def separator_of(values: Sequence[str], *, is_list: bool = False) -> str:
    """What parts these distinct cells. It is empty unless they are lists or are said to be."""
    values = list(filterfalse(is_mark, values))
    if are_printed(values):
        return _inside_brackets(values, is_list)
    if _are_ticked_codes(values):
        return ","
    present = _possible_separators(values, is_list)
    if not is_list and (not present or sum(map(is_number, values)) > NEARLY_ALL * len(values)):
        return ""
    for separator in present:
        if _are_baskets([parts(value, separator) for value in values]):
            return separator
    return [*present, ","][0] if is_list else ""


def _possible_separators(values: Sequence[str], is_list: bool) -> list[str]:
    """A space is one only between numbers or tags, since a phrase has spaces too."""
    joined = "".join(values)
    present = [each for each in "|;\t,\n" if each in joined]
    are_tags = "#" in joined and all(re.fullmatch(r"(#\w+ *)+", value) for value in values)
    is_spaced = " " in joined and (is_list or are_tags or not joined.strip("0123456789 "))
    return [*present, " "] if is_spaced else present


def _inside_brackets(values: Sequence[str], is_list: bool) -> str:
    joined = "".join(values)
    bare = re.sub(f"u?(?:{_QUOTED})", "", "".join(filter(None, map(_inside, values))))
    is_spaced = " " in bare and not re.search("[A-Za-z]", bare)
    separator = next((each for each in ",;|" if each in bare), " " if is_spaced else ",")
    is_quoted = re.search(r"[\[{(]\s*u?[\"']", joined) and not re.search(r"[\"']\s*:", joined)
    is_list = bool(is_list or is_quoted) or _are_baskets([parts(v, separator) for v in values])
    return separator if is_list else ""


def _are_ticked_codes(values: Sequence[str]) -> bool:
    """Whether 1,3 and 2,5 are two options each: unlike decimals, nearly all rising pairs occur."""
    if not all(re.fullmatch("[1-9][0-9]?(,[1-9][0-9]?)*", value) for value in values):
        return False
    codes = [list(map(int, value.split(","))) for value in values]
    pairs, options = sum(len(each) == 2 for each in codes), len(set().union(*codes))
    are_rising = all(a < b for each in codes for a, b in pairwise(each))
    return are_rising and pairs >= max(ENOUGH_ROWS, CLEAR_MAJORITY * comb(options, 2))


def are_records(values: Sequence[str]) -> bool:
    """Whether these cells are lists of objects, such as [{"sku": "tea", "qty": 2}]."""
    return any(
        re.match(r"""\[\s*"?\{\s*\\?["'][^"']*["']\s*:""", value) for value in values[:MANY_ROWS]
    )


def are_words(values: Sequence[str]) -> bool:
    """Whether these distinct cells may be lists with spaces, which a phrase has too."""
    return len(values) >= ENOUGH_ROWS and _are_baskets([value.split() for value in values])


def _are_baskets(lists: list[list[str]]) -> bool:
    """Whether parts recur from one list to another, and have no fixed place as in "Bonn, DE"."""
    counts = Counter(part for each in lists for part in set(each))
    lengths = set(map(len, lists))
    are_measurements = all(map(is_number, counts)) and any(map(is_fraction, counts))
    are_places = len(lengths) == 1 and (max(lengths) < 3 or counts.total() < sum(map(len, lists)))
    return not (are_measurements or are_places) and _parts_move(list(filter(None, lists)), counts)


def _parts_move(lists: list[list[str]], counts: Counter[str]) -> bool:
    recurring = {part for part, count in counts.items() if count > 1}
    firsts, lengths = [each[0] for each in lists], len(set(map(len, lists)))
    moving = recurring.intersection(firsts, chain.from_iterable(each[1:] for each in lists))
    recurrences = sum(map(counts.__getitem__, recurring))
    if lengths > MANY_LENGTHS:
        return recurrences >= SOME_RECUR * counts.total() and bool(moving)
    wander = 2 * sum(map(counts.__getitem__, moving)) >= recurrences
    lead_recurs = 2 * sum(map(recurring.__contains__, firsts)) >= len(lists)
    is_sorted = lengths > 2 and lead_recurs and (bool(moving) or len(lists) < ENOUGH_ROWS)
    return 2 * recurrences >= counts.total() and len(lists) > 2 and (wander or is_sorted)
