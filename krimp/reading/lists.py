"""Cells that hold a whole list: a;b, ['a', 'b'], {a,b} and the like."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import comb

from krimp.data.labels import clean
from krimp.reading.numbers import is_fraction, is_mark, is_number

_BRACKETS = re.compile(
    r"(?s)(?:frozenset|set|array|list|c)?(?:\(?\[(.*)\]\)?|\(?\{(.*)\}\)?|\((.*)\))"
)
_QUOTED = r""""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'"""
_EMPTY = ("None", "null", "nan", "character(0)")


def parts(cell: str, separator: str) -> list[str]:
    """The items of a list.

    >>> parts("['tea', 'salt, coarse']", ","), parts("tea; jam", ";")
    (['tea', 'salt, coarse'], ['tea', 'jam'])
    """
    inner = _inside(cell)
    if inner is None:
        is_empty = cell in _EMPTY or is_mark(cell)
        found = [] if is_empty else cell.split(None if separator == " " else separator)
    else:
        edge = r"\s" if separator == " " else re.escape(separator)
        matches = re.findall(rf"\s*(?:(?:{_QUOTED})(?=[\s{edge}]|$)|([^{edge}]+))", inner)
        found = [_unescaped(a or b) or (bare * (bare not in _EMPTY)) for a, b, bare in matches]
    return list(filter(None, map(clean, found)))


def _inside(cell: str) -> str | None:
    """What stands between the brackets that enclose a cell."""
    found = _BRACKETS.fullmatch(cell)
    inner = found and found[found.lastindex or 0]
    is_two = inner and re.match(r"[^\"'([{]*[])}]", inner)  # As in "(small) tea, jam (red)".
    return None if is_two else inner


def _unescaped(text: str) -> str:
    try:
        return str(json.loads('"' + text.replace("\\'", "'") + '"')) if "\\" in text else text
    except ValueError:
        return text


def separator_of(values: Sequence[str], *, is_list: bool = False) -> str | None:
    """What parts these distinct cells, if they are lists or are said to be."""
    values = [value for value in values if not is_mark(value)]
    joined = "".join(values)
    present = [each for each in "|;\t,\n" if each in joined]
    inside = [inner for value in values if (inner := _inside(value)) is not None]
    are_printed = len(inside) > 0.8 * len(values)
    if are_printed:
        bare = re.sub(_QUOTED, "", "".join(inside))
        spaced = " " * (" " in bare and not re.search("[A-Za-z]", bare))
        separator = next((each for each in ",;|" if each in bare), spaced or ",")
        lists = [parts(value, separator) for value in values]
        is_quoted = re.search(r"[\[{(]\s*[\"']", joined) and not re.search(r"[\"']\s*:", joined)
        return separator if is_list or is_quoted or _are_baskets(lists) else None
    if " " in joined and (is_list or not joined.strip("0123456789 ")):
        present.append(" ")
    if _are_ticked_codes(values):
        return ","
    if not is_list and (not present or sum(map(is_number, values)) > 0.9 * len(values)):
        return None
    for separator in present:
        if _are_baskets([parts(value, separator) for value in values]):
            return separator
    return [*present, ","][0] if is_list else None


def _are_ticked_codes(values: Sequence[str]) -> bool:
    """Whether 1,3 and 2,5 are two options each: unlike decimals, nearly all rising pairs occur."""
    if not all(re.fullmatch("[1-9][0-9]?(,[1-9][0-9]?)*", value) for value in values):
        return False
    codes = [list(map(int, value.split(","))) for value in values]
    pairs, options = sum(len(each) == 2 for each in codes), len(set().union(*codes))
    are_rising = all(a < b for each in codes for a, b in pairwise(each))
    return are_rising and pairs >= max(6, 0.6 * comb(options, 2))


def are_records(values: Sequence[str]) -> bool:
    """Whether these cells are lists of objects, such as [{"sku": "tea", "qty": 2}]."""
    return any(re.match(r"""\[\s*"?\{\s*\\?["'][^"']*["']\s*:""", value) for value in values[:20])


def are_words(values: Sequence[str]) -> bool:
    """Whether these distinct cells may be lists with spaces, which a phrase has too."""
    return len(values) > 5 and _are_baskets([value.split() for value in values])


def _are_baskets(lists: list[list[str]]) -> bool:
    """Whether parts recur from one list to another, and have no fixed place as in "Bonn, DE"."""
    counts = Counter(part for each in lists for part in set(each))
    lengths = set(map(len, lists))
    are_measurements = all(map(is_number, counts)) and any(map(is_fraction, counts))
    are_places = len(lengths) == 1 and (max(lengths) < 3 or counts.total() < sum(map(len, lists)))
    if are_measurements or are_places:
        return False
    recurring = {part for part, count in counts.items() if count > 1}
    leading = {each[0] for each in lists if each}
    moving = recurring & leading & {part for each in lists for part in each[1:]}
    share = sum(counts[part] for part in recurring) / max(1, counts.total())
    lead_recurs = 2 * sum(each[0] in recurring for each in lists if each) >= len(lists)
    if len(lengths) > 5:
        return share >= 0.2 and bool(moving)
    wander = 2 * sum(counts[part] for part in moving) >= share * counts.total()
    is_sorted = len(lengths) > 2 and lead_recurs and (bool(moving) or len(lists) < 6)
    return share >= 0.5 and len(lists) > 2 and (wander or is_sorted)
