"""What the caller asked for, checked before anything is read."""

import shlex
from collections.abc import Iterable
from typing import Any, NamedTuple, TypedDict

import numpy as np

from krimp.base.errors import KrimpError
from krimp.base.settings import is_integer
from krimp.data.labels import name_label
from krimp.data.reading import LAYOUTS, SEPARATORS, Reading, is_separator, separator_name

MAX_BINS = 1000
OneOrMore = Iterable[str | int] | str | int | None
Options = dict[str, Any]
BASKETS: Options = {"layout": "baskets"}
TABLE: Options = {"layout": "table"}
ONEHOT: Options = {"layout": "onehot"}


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


class Unclear(KrimpError):
    """The cells leave the reading open. Each choice holds options that may settle it.

    A weak doubt does not stop the reading. It gets a line in the summary.
    """

    def __init__(self, cause: str, *choices: Options, is_weak: bool = False) -> None:
        super().__init__(cause)
        self.choices, self.is_weak = choices, is_weak


def request_of(options: Options) -> Request:
    """The request for these keywords; refuses impossible ones."""
    if unknown := set(options) - set(Request._fields):
        raise TypeError(f"read() got an unexpected keyword argument {min(unknown)!r}")
    spelled = {name: value for name, value in options.items() if value is not None}
    for name, value in spelled.items():
        if name == "skip_line":
            if not all(is_integer(line) and line > 0 for line in _several(value)):
                raise KrimpError(f"skip_line must be line numbers from 1, not {value!r}")
            spelled[name] = tuple(sorted(set(map(int, _several(value)))))
        elif Request._field_defaults[name] == ():
            spelled[name] = tuple(dict.fromkeys(map(name_label, _several(value))))
        elif name in ("header", "keep_case"):
            if not isinstance(value, bool | np.bool_):  # In pandas, header=0 means True.
                raise KrimpError(f"{name} must be True, False or None, not {value!r}")
            spelled[name] = bool(value)
        elif name == "separator":
            spelled[name] = (SEPARATORS | {"\\t": "\t"}).get(str(value), value)
    request = Request(**spelled)
    _check(request)
    return request


def _several(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _check(request: Request) -> None:
    if request.layout not in (None, *LAYOUTS):
        raise KrimpError(f"layout must be one of {', '.join(LAYOUTS)}, not {request.layout!r}")
    if not (is_integer(request.bins) and (request.bins == 0 or 2 <= request.bins <= MAX_BINS)):
        raise KrimpError(f"bins must be 0 (no binning) or 2 to {MAX_BINS}, not {request.bins!r}")
    if not isinstance(request.like, Reading | None):
        raise KrimpError("like must be a Reading, such as a code table's `reading`")
    if request.layout not in (None, request.wanted):
        raise KrimpError(f"only pairs have a transaction and an item, not {request.layout}")
    if not (request.separator is None or is_separator(request.separator)):
        names = ", ".join(SEPARATORS)
        raise KrimpError(f"separator must be one character or {names}, not {request.separator!r}")


def words(options: Options) -> list[str]:
    """Options as the words of a command line."""
    spelled = []
    for name, value in _named(options).items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, bool):
            spelled.append(flag if value else f"--no-{name}")
            continue
        for each in map(str, _several(value)):
            spelled += [f"{flag}={each}"] if each.startswith("-") else [flag, each]
    return spelled


def spell_options(options: Options) -> str:
    """Options as the command line and Python spell them, for a message.

    >>> spell_options({"layout": "table", "header": False})
    "--layout table --no-header (layout='table', header=False)"
    """
    keywords = ", ".join(f"{name}={value!r}" for name, value in _named(options).items())
    return f"{shlex.join(words(options))} ({keywords})"


def _named(options: Options) -> Options:
    """The options as a person would write them."""
    plain = {
        name: (value[0] if len(value) == 1 else list(value)) if isinstance(value, tuple) else value
        for name, value in options.items()
    }
    if "separator" in plain:
        plain["separator"] = separator_name(options["separator"]) or options["separator"]
    return plain
