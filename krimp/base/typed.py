"""Stored JSON values as the types that they stand for."""

import math
from collections.abc import Callable
from functools import cache
from operator import call
from typing import Any, Literal, get_args, get_origin

# Counts below this are exact as floats too.
MOST = 2**53


@cache
def reader(kind: Any) -> Callable[[Any], Any]:
    """What makes this type from its JSON value, or raises TypeError. An `int` is a count."""
    if own := _READERS.get(kind, getattr(kind, "from_json", None)):
        return own
    if get_origin(kind) is dict:
        read = reader(get_args(kind)[1])
        return lambda value: {k: read(v) for k, v in checked(value, type(value) is dict).items()}
    if get_origin(kind) is tuple:
        read = reader(get_args(kind)[0])
        return lambda value: tuple(map(read, checked(value, type(value) is list)))
    if types := getattr(kind, "__annotations__", None):
        readers = list(map(reader, types.values()))

        def record(value: Any) -> Any:
            checked(value, type(value) in (list, dict) and len(value) == len(types))
            fields = value if type(value) is list else [value.get(name, ...) for name in types]
            return kind(*map(call, readers, fields))

        return record
    choices = [kind] if get_origin(kind) in (None, Literal) else get_args(kind)
    literals = [value for choice in choices for value in get_args(choice)]
    return lambda value: checked(value, type(value) in choices or value in literals)


_READERS: dict[Any, Callable[[Any], Any]] = {
    int: lambda value: checked(value, type(value) is int and 0 <= value < MOST),
    float: lambda x: x if type(x) is float and math.isfinite(x) else _READERS[int](x),
    object: lambda value: value,
}


def checked(value: Any, is_valid: bool) -> Any:
    if not is_valid:
        raise TypeError
    return value
