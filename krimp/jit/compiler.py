"""The child process that turns kernels into object files.

Left alone, numba optimises each helper and makes machine code for it, and does both again inside
each caller. Here it only translates. LLVM then sees each kernel or routine once, together with the
helpers that are inlined into it.
"""

import gc
import pickle
import sys
from collections.abc import Iterator
from functools import cache, wraps
from importlib import import_module
from typing import Any

import numba
from llvmlite import binding as llvm
from numba.core import codegen, types
from numba.core.registry import cpu_target
from numba.extending import intrinsic, typeof_impl
from numba.np import arrayobj

from krimp.jit.child import ANSWER
from krimp.jit.entry import entry_module, numba_type
from krimp.jit.kernels import Compiled, TupleKind
from krimp.jit.loader import ENTRY, target_machine

# Numba's dispatchers for the kernels and routines.
_separate: list[Any] = []


class _Translation(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A function's LLVM code, neither optimised nor linked."""

    def add_llvm_module(self, module: Any) -> None:
        self._final_module.link_in(module)

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def with_callees(self, seen: set["_Translation"]) -> Iterator["_Translation"]:
        seen.add(self)
        yield self
        for callee in self._linking_libraries:
            if callee not in seen:
                yield from callee.with_callees(seen)


@cache
def _for_numba(compiled: Compiled) -> Any:
    function = compiled.function
    if compiled.role == "instruction":
        return intrinsic(wraps(function)(lambda _, *given: _instruction(function, given)))
    dispatcher = numba.njit(
        forceinline=compiled.role == "inline",
        error_model="numpy",
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
        _nrt=False,
    )(function)
    resolve = dispatcher.get_call_template
    # Left alone, numba compiles a copy for each integer width and for each constant argument.
    dispatcher.get_call_template = lambda args, kwargs: resolve(tuple(map(_widened, args)), kwargs)
    if compiled.role != "inline":
        _separate.append(dispatcher)
    return dispatcher


def _instruction(generate: Any, given: tuple[Any, ...]) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = (
            at if kind == types.int64 else context.make_array(kind)(context, builder, at).data
            for kind, at in zip(signature.args, arguments, strict=True)
        )
        return generate(builder, *values) or context.get_constant(types.int64, 0)

    return types.int64(*map(_widened, given)), lower


def _widened(argument: Any) -> Any:
    return types.int64 if isinstance(argument, types.Integer) else types.misc.unliteral(argument)


def _type_of(compiled: Compiled, _: object) -> Any:
    context, counterpart = cpu_target.typing_context, _for_numba(compiled)
    context.refresh()
    return context.resolve_value_type(counterpart)


def object_files(module: str, name: str, fingerprint: str, kind: TupleKind) -> list[bytes]:
    """Those of the kernel's entry, of the kernel, and of the routines that it reaches."""
    kernel = getattr(import_module(module), name)
    if kernel.fingerprint() != fingerprint:
        sys.exit(f"{module} has changed since it was imported; start Python again")
    dispatcher, signature = _for_numba(kernel), tuple(map(numba_type, kind.fields))
    dispatcher.compile(signature)
    result, symbols = dispatcher.overloads[signature], _symbols()
    # An entry is long and has no loop, so optimising it would cost more than it ever saves.
    entry = _machine_code(llvm.parse_assembly(str(entry_module(result, kind))), ENTRY, level=0)
    reached = result.library.with_callees(set())
    return [entry, *(_object_file(function) for function in reached if function in symbols)]


def _symbols() -> dict[_Translation, str]:
    """The functions that get an object file of their own, and their names in it."""
    results = [result for dispatcher in _separate for result in dispatcher.overloads.values()]
    return {result.library: result.fndesc.llvm_func_name for result in results}


@cache
def _object_file(function: _Translation) -> bytes:
    symbols = _symbols()
    module, *helpers = (part._final_module for part in function.with_callees(set(symbols)))
    module = module.clone()
    for helper in helpers:
        module.link_in(helper, preserve=True)
    return _machine_code(module, symbols[function])


def _machine_code(module: Any, exported: str, level: int = 3) -> bytes:
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != exported:
            value.linkage = "internal"
    machine = target_machine(level)
    options = llvm.create_pipeline_tuning_options(speed_level=level)
    options.loop_vectorization, options.slp_vectorization = True, False
    options.loop_interleaving = False  # Most loops are short, and the copies take long to compile.
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)
    module.verify()
    needed = {v.name for v in (*module.functions, *module.global_variables) if v.is_declaration}
    for name in needed - set(_symbols().values()):
        if "numba" in name.lower() or "NRT_" in name:  # The parent lacks it, and would crash.
            sys.exit(f"a kernel cannot use {name}, which is part of numba's run time")
    return bytes(machine.emit_object(module))


def serve() -> None:
    gc.disable()  # Nearly all that numba makes stays in use.
    llvm.set_option("", "-unroll-runtime=false")  # Most loops are too short to gain by it.
    generator = cpu_target.target_context.codegen()
    generator._library_class = _Translation
    generator.set_env = lambda name, environment: None
    # No index counts from the end, which spares a test at each access.
    arrayobj.fix_integer_index = lambda at, code, kind, i, _: at.cast(code, i, kind, types.intp)
    typeof_impl.register(Compiled)(_type_of)
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        code = pickle.dumps(object_files(*pickle.load(sys.stdin.buffer)))
        print(f"\n{ANSWER.decode()}{code.hex()}", flush=True)
