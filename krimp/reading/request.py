"""What the caller asked for, checked before anything is read."""

from collections.abc import Iterable
from typing import NamedTuple, TypedDict

from krimp.errors import KrimpError
from krimp.reading.labels import name_label
from krimp.record import LAYOUTS, SEPARATORS, Reading, is_separator
from krimp.settings import is_integer

MAX_BINS = 1000


class ReadingOptions(TypedDict, total=False):
    """The keywords of `read`, for the functions that pass them on."""

    layout: str | None
    header: bool | None
    exclude: Iterable[str | int] | str | int | None
    transaction: str | int | None
    bins: int
    separator: str | None
    encoding: str | None
    like: Reading | None


class Request(NamedTuple):
    """The options of `read`. None leaves the choice to the reader."""

    layout: str | None = None
    header: bool | None = None
    exclude: tuple[str, ...] = ()
    bins: int = 5
    separator: str | None = None
    encoding: str | None = None
    like: Reading | None = None
    transaction: str | None = None

    def model(self, layout: str) -> Reading | None:
        """The reading to follow, if it is one of this layout."""
        return self.like if self.like and self.like.layout == layout else None


def checked(request: Request) -> Request:
    """The request with its separator as a character; refuses impossible options."""
    if request.layout not in (None, *LAYOUTS):
        raise KrimpError(f"layout must be one of {', '.join(LAYOUTS)}, not {request.layout!r}")
    if request.header not in (None, True, False):
        raise KrimpError(f"header must be True, False or None, not {request.header!r}")
    if not (is_integer(request.bins) and (request.bins == 0 or 2 <= request.bins <= MAX_BINS)):
        raise KrimpError(f"bins must be 0 (no binning) or 2 to {MAX_BINS}, not {request.bins!r}")
    if not isinstance(request.like, Reading | None):
        raise KrimpError("like must be a Reading, such as a code table's `reading`")
    if request.transaction and request.layout not in (None, "pairs"):
        raise KrimpError(f"only pairs have a transaction column, not the layout {request.layout}")
    layout = "pairs" if request.transaction else request.layout
    return request._replace(layout=layout, separator=_separator(request.separator))


def column_names(names: object) -> tuple[str, ...]:
    """One column or several, by name or by number."""
    several = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    return tuple(dict.fromkeys(name_label(name) for name in several if name is not None))


def _separator(value: object) -> str | None:
    if value is None:
        return None
    character = (SEPARATORS | {"\\t": "\t"}).get(str(value), value)
    if not is_separator(character):
        raise KrimpError(
            f"separator must be one character or one of {', '.join(SEPARATORS)}, not {value!r}"
        )
    return character


def option(**options: str | bool) -> str:
    """Options as the command line and Python spell them, for a message.

    >>> option(layout="table", header=False)
    "--layout table --no-header (layout='table', header=False)"
    """
    flags = " ".join(_flag(name, value) for name, value in options.items())
    return f"{flags} ({', '.join(f'{name}={value!r}' for name, value in options.items())})"


def _flag(name: str, value: str | bool) -> str:
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    return f"--{name} {value if value.isalnum() else repr(value)}"
