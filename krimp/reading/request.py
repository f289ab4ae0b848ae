"""What the caller asked for, and the further options that are offered where a reading is open."""

import shlex
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypedDict

import numpy as np

from krimp.base.errors import KrimpError
from krimp.base.settings import is_integer, must_be
from krimp.base.spelling import counted
from krimp.data.database import Database
from krimp.data.labels import name_label
from krimp.data.reading import (
    LAYOUTS,
    SEPARATOR_NAMES,
    SEPARATORS,
    Reading,
    first_few,
    is_separator,
)

MAX_OFFERS, MAX_ATTEMPTS, MAX_DEPTH = 10, 40, 3
MAX_BINS = 1000
OneOrMore = Iterable[str | int] | str | int | None
Options = dict[str, Any]
BASKETS: Options = {"layout": "baskets"}
TABLE: Options = {"layout": "table"}
ONEHOT: Options = {"layout": "onehot"}
HEADER: Options = {"header": True}
Roles = dict[str, str]


class ReadingOptions(TypedDict, total=False):
    """The keywords of `read`, which docs/input.md explains."""

    layout: str | None
    header: bool | None
    transaction: OneOrMore
    item: OneOrMore
    columns: OneOrMore
    exclude: OneOrMore
    list: OneOrMore
    text: OneOrMore
    missing: OneOrMore
    skip_line: Iterable[int] | int | None
    keep_case: bool
    bins: int
    sheet: str | None
    separator: str | None
    encoding: str | None
    like: Reading | None


class Request(NamedTuple):
    """The same options, in one spelling each. A default leaves the choice to the reader."""

    layout: str | None = None
    header: bool | None = None
    transaction: tuple[str, ...] = ()
    item: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    list: tuple[str, ...] = ()
    text: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    skip_line: tuple[int, ...] = ()
    keep_case: bool = False
    bins: int = 5
    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    like: Reading | None = None

    @property
    def wanted(self) -> str | None:
        """The layout that the options name or imply."""
        return "pairs" if self.transaction or self.item else self.layout

    def given(self) -> Options:
        """The options that differ from their defaults, but for `like`."""
        defaults = self._field_defaults | {"like": self.like}
        return {name: value for name, value in self._asdict().items() if value != defaults[name]}

    def plus(self, choice: Options) -> "Request":
        """This request with more options. Those that can be repeated add up."""
        options = self._asdict()
        for name, value in choice.items():
            adds = isinstance(options[name], tuple)
            options[name] = (*options[name], *_several(value)) if adds else value
        return request_of(options)

    def chosen(self, option: str, names: Sequence[str]) -> Sequence[str]:
        """The columns that an option names: by name, by position, or several between commas."""
        found = []
        for given in getattr(self, option):
            for name in [given] if given in names else map(str.strip, given.split(",")):
                if name in names:
                    found.append(name)
                elif name.isdecimal() and len(name) < 7 and int(name) < len(names):
                    found.append(names[int(name)])
                elif not (self.like and option == "exclude" and name in self.like.exclude):
                    among = first_few(names)
                    raise KrimpError(f"there is no column {name!r} for --{option} among {among}")
        return found

    def roles(self, names: Sequence[str]) -> Roles:
        """The roles that the options give."""
        only = self.chosen("columns", names)
        roles = dict.fromkeys(set(names) - set(only), "excluded") if only else {}
        for option in ("text", "list", "item", "transaction", "exclude"):
            role = {"text": "category", "exclude": "excluded"}.get(option, option)
            roles |= dict.fromkeys(self.chosen(option, names), role)
        return roles


def request_of(options: Options) -> Request:
    """The request for these keywords; refuses impossible ones."""
    if unknown := set(options) - set(Request._fields):
        raise TypeError(f"read() got an unexpected keyword argument {min(unknown)!r}")
    request = Request(**{k: _checked(k, v) for k, v in options.items() if v is not None})
    if request.layout not in (None, request.wanted):
        raise KrimpError(f"only pairs have a transaction and an item, not {request.layout}")
    return request


def _checked(name: str, value: Any) -> Any:
    """An option's value as a `Request` spells it."""
    match name:
        case "layout":
            must_be(name, value, f"one of {', '.join(LAYOUTS)}", value in LAYOUTS)
        case "header" | "keep_case":  # In pandas, header=0 means True.
            must_be(name, value, "True, False or None", isinstance(value, bool | np.bool_))
            return bool(value)
        case "skip_line":
            are_lines = all(is_integer(line) and line > 0 for line in _several(value))
            must_be(name, value, "line numbers from 1", are_lines)
            return tuple(sorted(set(map(int, _several(value)))))
        case "bins":
            is_count = is_integer(value) and value != 1 and 0 <= value <= MAX_BINS
            must_be(name, value, f"0 (no binning) or 2 to {MAX_BINS}", is_count)
        case "separator":
            value = (SEPARATORS | {"\\t": "\t"}).get(str(value), value)
            must_be(name, value, f"one character or {', '.join(SEPARATORS)}", is_separator(value))
        case "like" if not isinstance(value, Reading):
            raise KrimpError("like must be a Reading, such as a code table's `reading`")
    is_repeated = Request._field_defaults[name] == ()
    return tuple(dict.fromkeys(map(name_label, _several(value)))) if is_repeated else value


def _several(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def words(options: Options) -> list[str]:
    """Options as the words of a command line."""
    spelled = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, bool):
            spelled.append(flag if value else f"--no-{name}")
            continue
        for each in map(str, _several(_as_typed(name, value))):
            spelled += [f"{flag}={each}"] if each.startswith("-") else [flag, each]
    return spelled


def spell_options(options: Options) -> str:
    """Options as the command line and Python spell them, for a message.

    >>> spell_options({"layout": "table", "header": False})
    "--layout table --no-header (layout='table', header=False)"
    """
    keywords = ", ".join(f"{name}={_as_typed(name, value)!r}" for name, value in options.items())
    return f"{shlex.join(words(options))} ({keywords})"


def _as_typed(name: str, value: Any) -> Any:
    """An option's value as a person would write it."""
    if isinstance(value, tuple):
        return value[0] if len(value) == 1 else list(value)
    return SEPARATOR_NAMES.get(value, value) if name == "separator" else value


class Unclear(KrimpError):
    """The cells leave the reading open. Each choice holds options that may settle it.

    A weak doubt does not stop the reading. It gets a line in the summary.
    """

    def __init__(self, cause: str, *choices: Options, is_weak: bool = False) -> None:
        super().__init__(cause)
        self.choices, self.is_weak = choices, is_weak


class Offer(NamedTuple):
    """A reading: all the options that choose it, and what it gives."""

    options: Options
    rows: int
    items: int
    first_row: tuple[str, ...]


class Question(KrimpError):
    """A refusal with the readings to choose from."""

    offers: tuple[Offer, ...] = ()


def offer_of(request: Request, database: Database) -> Offer:
    return Offer(request.given(), len(database), len(database.labels), database[0])


def question(unclear: Unclear, request: Request, read: Callable[[Request], Database]) -> Question:
    offers = _offers(unclear, request, read)
    lines = [f"{unclear}. Choose a reading:" if offers else str(unclear)]
    for options, rows, items, first in offers:
        size = f"{counted(rows, 'row')}, {counted(items, 'item')}"
        lines.append(f"  {spell_options(options)}")
        lines.append(f"      {size}; the first row: {first_few(first, 4) or 'empty'}")
    found = Question("\n".join(lines))
    found.offers = offers
    return found


def _offers(
    unclear: Unclear, request: Request, read: Callable[[Request], Database]
) -> tuple[Offer, ...]:
    """Combinations of answers that give a database, since one answer may raise a further question.

    Those are tried first that depart least often from a question's likeliest answer. So each answer
    is offered with the likeliest of all others, before any two unlikely ones are combined.
    """
    waiting: dict[tuple[int, ...], tuple[Request, Options]]
    waiting = {(rank,): (request, choice) for rank, choice in enumerate(unclear.choices)}
    found: dict[object, tuple[tuple[int, ...], Offer]] = {}
    for _ in range(MAX_ATTEMPTS):
        if not waiting or len(found) == MAX_OFFERS:
            break
        ranks = min(waiting, key=lambda ranks: (sum(map(bool, ranks)), ranks))
        narrower, choice = waiting.pop(ranks)
        try:
            if (wider := narrower.plus(choice)) != narrower:
                offer = offer_of(wider, read(wider))
                found.setdefault(offer[1:], (ranks, offer))
        except Unclear as further:
            if len(ranks) <= MAX_DEPTH:
                waiting |= {(*ranks, n): (wider, each) for n, each in enumerate(further.choices)}
        except KrimpError:
            continue
    return tuple(offer for _, offer in sorted(found.values()))
