"""Load a kernel's machine code: from the cache if it is there and whole, else from the compiler."""

import ctypes
import hashlib
import os
import pickle
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
from llvmlite import binding as llvm

ENTRY = "entry"
CHECKSUM_BYTES = 32

_TOOLS = ("kernels", "loader", "compiler", "entry", "bundles")
_PROTOTYPE = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object, ctypes.py_object)


def load(folder: str, module: str, name: str, fingerprint: str, kind: object) -> Any:
    """The entry of a kernel for arguments of this kind. `folder` says which compiler to use."""
    checked = os.environ.get("NUMBA_BOUNDSCHECK", "0") not in ("", "0")
    key = hashlib.sha256(f"{_platform()} {checked} {fingerprint} {kind}".encode()).hexdigest()
    path = cache_folder() / f"{name}-{key[:32]}.bin"
    if (code := _read(path)) is None:
        from krimp.jit.child import order

        code = order((module, name, fingerprint, kind), checked, _writable(path.parent), folder)
        _write(path, code)
    return _link(code)


def cache_folder() -> Path:
    if root := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(root, "krimp")
    from platformdirs import user_cache_path

    return user_cache_path("krimp")


def target_machine(level: int = 3) -> Any:
    """This processor, with the settings that numba has for code that it loads itself."""
    name, features = _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = {"x86": "static", "ppc": "pic"}.get(target.name[:3], "default")
    return target.create_target_machine(
        cpu=name, features=features, opt=level, reloc=relocation, codemodel="jitdefault", jit=True
    )


@cache
def _processor() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # Not every system tells.
        return llvm.get_host_cpu_name(), ""


@cache
def _platform() -> str:
    """All that machine code depends on besides the kernel. Each numba has its own llvmlite."""
    sources = (Path(__file__).with_name(f"{name}.py") for name in _TOOLS)
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()
    python = sys.implementation.cache_tag, getattr(sys, "abiflags", "")
    return f"{digest} {python} {llvmlite.__version__} {llvm.get_process_triple()} {_processor()}"


def _link(code: bytes) -> Any:
    nothing = llvm.parse_assembly("")
    engine = llvm.create_mcjit_compiler(nothing, target_machine())
    engine.remove_module(nothing)  # Compiling it would take longer than all the rest.
    for object_file in pickle.loads(code):
        engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
    engine.finalize_object()
    entry = _PROTOTYPE(engine.get_function_address(ENTRY))
    engine.detach()  # Never freed: a thread may be in the code until the process ends.
    return entry


def _read(path: Path) -> bytes | None:
    with suppress(OSError):
        content = path.read_bytes()
        if content[:CHECKSUM_BYTES] == hashlib.sha256(content[CHECKSUM_BYTES:]).digest():
            return content[CHECKSUM_BYTES:]
    return None


def _writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return os.access(folder, os.W_OK)


def _write(path: Path, code: bytes) -> None:
    """If this fails, the next process compiles again."""
    draft = path.with_suffix(f".{os.urandom(8).hex()}")
    with suppress(OSError):
        try:
            draft.write_bytes(hashlib.sha256(code).digest() + code)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
