"""Mark functions for compilation, and call them once they are compiled.

Compiled code never allocates. So it needs none of numba's run time, a process that finds it in the
cache need not import numba, and all memory use is in sight of Python.
"""

import hashlib
import os
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import update_wrapper
from threading import Lock
from types import CodeType, FunctionType, ModuleType
from typing import Any, Literal, NamedTuple, NoReturn, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])
Role = Literal["kernel", "routine", "inline", "instruction"]
Entry = Callable[[tuple[Any, ...], tuple[Any, ...]], Any]

MAX_BINDINGS = 8


class ArrayKind(NamedTuple):
    dtype: np.dtype[Any]
    dimensions: int
    contiguous: bool


class TupleKind(NamedTuple):
    maker: type
    names: tuple[str, ...]
    fields: tuple["Kind", ...]


# What a kernel is compiled for. A scalar's kind is `bool`, `int`, `float` or `NoneType`.
Kind = ArrayKind | TupleKind | type


class Compiled:
    """A function that only compiled code can call."""

    def __init__(self, function: Callable[..., Any], role: Role) -> None:
        update_wrapper(self, function)
        self.function, self.role = function, role

    def __call__(self, *arguments: Any) -> Any:
        raise TypeError(f"{self.function.__name__} is not a kernel, so Python cannot call it")

    def fingerprint(self) -> str:
        """A hash of the function and of all that it refers to, wherever that is defined."""
        return hashlib.sha256("\n".join(_describe(self, set())).encode()).hexdigest()


class Kernel(Compiled):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function, "kernel")
        self._entries: dict[Kind, Entry] = {}
        self._bindings: list[tuple[Entry, tuple[Any, ...]]] = []

    def __call__(self, *arguments: Any) -> Any:
        # An entry compares the arguments' classes and dtypes with those expected, by identity,
        # and hands the latter back if they differ. In Python that would take fifty times as long.
        for entry, expected in self._bindings:
            if (result := entry(arguments, expected)) is not expected:
                return result
        entry, expected = self._entry(_kind(arguments)), (_raise, *_identities(arguments))
        self._bindings = [(entry, expected), *self._bindings[: MAX_BINDINGS - 1]]
        return entry(arguments, expected)

    def _entry(self, kind: Kind) -> Entry:
        from krimp.jit.loader import load  # Only now, since it loads LLVM.

        module, name = self.function.__module__, self.function.__name__
        if (count := len(cast(TupleKind, kind).fields)) != self.function.__code__.co_argcount:
            raise TypeError(f"{name} does not take {count} arguments")
        with _loading[folder := module.removeprefix("krimp.").partition(".")[0]]:
            if kind not in self._entries:
                self._entries[kind] = load(folder, module, name, self.fingerprint(), kind)
        return self._entries[kind]


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, with positional arguments. It releases the GIL."""
    return cast(Function, Kernel(function))


def routine(function: Function) -> Function:
    """Compile a function that kernels call."""
    return cast(Function, Compiled(function, "routine"))


def inline(function: Function) -> Function:
    """Compile a function into its callers, where passing the state would cost too much."""
    return cast(Function, Compiled(function, "inline"))


def instruction(generate: Callable[..., Any]) -> Any:
    """Write LLVM code by hand, given its builder and then integers, or arrays as addresses."""
    return Compiled(generate, "instruction")


def _kind(value: object) -> Kind:
    if isinstance(value, np.ndarray):
        return ArrayKind(value.dtype, value.ndim, value.flags.c_contiguous)
    if isinstance(value, tuple):
        return TupleKind(type(value), getattr(value, "_fields", ()), tuple(map(_kind, value)))
    for scalar in (bool, np.bool_), (int, np.integer), (float, np.floating), (type(None),):
        if isinstance(value, scalar):
            return scalar[0]
    raise TypeError(f"a kernel cannot take a {type(value).__name__}")


def _identities(value: object) -> Iterator[object]:
    """Classes and dtypes, in the order in which an entry checks them."""
    yield type(value)
    if isinstance(value, np.ndarray):
        yield value.dtype
    elif isinstance(value, tuple):
        for field in value:
            yield from _identities(field)


def _raise(pickled: bytes) -> NoReturn:
    """Compiled code holds each exception that it may raise as a pickle."""
    error, arguments, _ = pickle.loads(pickled)
    raise error(*arguments)


def _describe(value: object, seen: set[object]) -> Iterator[str]:
    """All that bears on the machine code, and no path or line number."""
    if isinstance(value, Compiled):
        yield value.role
        value = value.function
    if isinstance(value, FunctionType):
        yield f"{value.__module__}.{value.__qualname__}"
        if value not in seen and value.__module__.partition(".")[0] != "numpy":
            seen.add(value)
            cells = tuple(cell.cell_contents for cell in value.__closure__ or ())
            yield from _describe((value.__defaults__, cells), seen)
            yield from _describe_code(value.__code__, value.__globals__, seen)
    elif isinstance(value, tuple):
        yield f"{getattr(value, '_fields', len(value))}"
        for field in value:
            yield from _describe(field, seen)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape} {value.tobytes().hex()}"
    elif isinstance(value, type) and issubclass(value, tuple):
        yield f"{getattr(value, '_fields', '')} {getattr(value, '_field_defaults', '')}"
    elif isinstance(value, ModuleType) or callable(value):
        yield getattr(value, "__name__", "")
    else:
        yield repr(value)


def _describe_code(code: CodeType, scope: dict[str, Any], seen: set[object]) -> Iterator[str]:
    yield f"{code.co_code.hex()} {code.co_names} {code.co_varnames}"
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _describe_code(constant, scope, seen)
        else:
            yield repr(constant)
    for value in [scope[name] for name in code.co_names if name in scope]:
        yield from _describe(value, seen)
        if isinstance(value, ModuleType) and value.__name__.startswith("krimp"):
            yield from _describe(tuple(map(vars(value).get, code.co_names)), seen)


# Each folder of the package has a compiler of its own, so that two searches can compile at once.
_loading = defaultdict[str, Lock](Lock)
if hasattr(os, "register_at_fork"):  # The thread that holds a lock does not live on in a fork.
    os.register_at_fork(after_in_child=_loading.clear)
