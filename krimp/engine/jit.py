"""How the engine is compiled and cached.

Compiled code never allocates. That lets numba leave out reference counting, which otherwise
costs more than the work in the inner loops, and keeps all memory use in sight of Python.
"""

import hashlib
import os
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event, types
from numba.core.caching import FunctionCache
from numba.core.types.misc import unliteral
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def cache_folder(sources: list[Path], root: Path) -> Path | None:
    """A writable folder named after the sources, or None.

    Numba notices changes to a function's own file only, not to the functions that it calls.
    """
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in sources:
        digest.update(source.read_bytes())
    folder = root / digest.hexdigest()[:16]
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else None


_HERE = Path(__file__).parent
CACHE = cache_folder(
    [*sorted(_HERE.glob("*.py")), _HERE.parent / "settings.py"],  # The last for its MARGIN.
    Path(numba.config.CACHE_DIR or user_cache_path("krimp")),
)


class _LeanCache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        """Load without setting up numba's compiler first, which would double the start-up time.

        That set-up also starts numba's allocator, which the engine does not link to.
        """
        return self._load_overload(signature, context)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    if CACHE is not None:
        configured, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE)
        compiled._cache = _LeanCache(function)
        numba.config.CACHE_DIR = configured
    return cast(Function, compiled)


def routine(function: Function) -> Function:
    """Compile a function that kernels call."""
    return _helper(function, forceinline=False)


def inline(function: Function) -> Function:
    """Compile a function into its callers, where passing the state would cost too much."""
    return _helper(function, forceinline=True)


def _helper(function: Function, forceinline: bool) -> Function:
    compiled = numba.njit(forceinline=forceinline, no_cpython_wrapper=True, **_OPTIONS)(function)
    resolve = compiled.get_call_template
    # Left alone, numba compiles a copy for each integer width and for each constant argument.
    compiled.get_call_template = lambda args, kwargs: resolve(tuple(map(_widened, args)), kwargs)
    return cast(Function, compiled)


def _widened(argument: Any) -> Any:
    return numba.int64 if isinstance(argument, types.Integer) else unliteral(argument)


def watch_compiler(
    on_start: Callable[[], None], on_end: Callable[[], None]
) -> AbstractContextManager[object]:
    """Call back around each compilation of a kernel; loading from the cache is none."""

    def is_kernel(compilation: Any) -> bool:
        dispatcher = compilation.data["dispatcher"]
        ours = dispatcher.py_func.__module__.startswith(__package__)
        return bool(ours and dispatcher.targetoptions.get("nogil"))

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, compilation: Any) -> None:
            if is_kernel(compilation):
                on_start()

        def on_end(self, compilation: Any) -> None:
            if is_kernel(compilation):
                on_end()

    return cast(AbstractContextManager[object], event.install_listener("numba:compile", Listener()))
