"""Processor instructions that numba has no names for. Their numbers are 64-bit integers."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from krimp.jit.kernels import inline, intrinsic


def _instruction(generate: Callable[..., Any]) -> Any:
    """`generate` gets LLVM's builder and then the arguments, an array as its address."""

    @wraps(generate)
    def define(types: Any, *given: Any) -> Any:
        kinds = [kind if isinstance(kind, types.Array) else types.int64 for kind in given]

        def lower(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            values = (
                value
                if kind == types.int64
                else context.make_array(kind)(context, builder, value).data
                for kind, value in zip(kinds, arguments, strict=True)
            )
            return generate(builder, *values) or context.get_constant(types.int64, 0)

        return types.int64(*kinds), lower

    return intrinsic(define)


def _vector(builder: Any, array: Any, index: Any, length: int) -> Any:
    """The address of so many numbers of an array, from `index` on."""
    from llvmlite import ir

    kind = ir.VectorType(array.type.pointee, length)
    return builder.bitcast(builder.gep(array, [index]), kind.as_pointer())


def _repeated(builder: Any, number: Any, vector: Any) -> Any:
    """A vector of 32-bit integers like the given one, with the number in every place."""
    kind = vector.type
    first = builder.insert_element(kind(None), builder.trunc(number, kind.element), kind.element(0))
    return builder.shuffle_vector(first, first, kind(None))


@_instruction
def popcount(builder: Any, word: Any) -> Any:
    return builder.ctpop(word)


@inline
def lowest_bit(word: Any) -> Any:
    return popcount(~word & (word - 1))  # LLVM knows this for counting the trailing zeros.


@_instruction
def prefetch(builder: Any, array: Any, index: Any) -> None:
    from llvmlite import ir

    byte_pointer, int32 = ir.IntType(8).as_pointer(), ir.IntType(32)
    address = builder.bitcast(builder.gep(array, [index]), byte_pointer)
    kind = ir.FunctionType(ir.VoidType(), [byte_pointer, int32, int32, int32])
    function = builder.module.declare_intrinsic("llvm.prefetch", [byte_pointer], kind)
    builder.call(function, [address, int32(0), int32(3), int32(1)])  # Read, keep, data.


@_instruction
def add_vector(builder: Any, array: Any, target: Any, source: Any) -> None:
    """Add the eight 32-bit floats from one place of an array to those from another."""
    into, other = (_vector(builder, array, index, 8) for index in (target, source))
    total = builder.fadd(builder.load(into, align=4), builder.load(other, align=4))
    builder.store(total, into, align=4)


@_instruction
def add_where(builder: Any, array: Any, index: Any, bits: Any, amount: Any) -> None:
    """Add the amount to those of 16 integers of 32 bits whose bit is set, lowest first."""
    address = _vector(builder, array, index, 16)
    old = builder.load(address, align=4)
    own = old.type([1 << place for place in range(16)])
    chosen = builder.icmp_unsigned("==", builder.and_(_repeated(builder, bits, old), own), own)
    amounts = builder.select(chosen, _repeated(builder, amount, old), old.type(None))
    builder.store(builder.add(old, amounts), address, align=4)


@_instruction
def disjoint(builder: Any, array: Any, index: Any, word: Any) -> Any:
    """A bit for each of 32 integers of 32 bits: whether it shares no bit with the word."""
    masks = builder.load(_vector(builder, array, index, 32), align=4)
    shared = builder.and_(masks, _repeated(builder, word, masks))
    flags = builder.icmp_unsigned("==", shared, masks.type(None))
    return builder.zext(builder.bitcast(flags, masks.type.element), word.type)


@_instruction
def atomic_load(builder: Any, array: Any, index: Any) -> Any:
    """A plain read could be moved out of a loop, and would then miss another thread's write."""
    return builder.load_atomic(builder.gep(array, [index]), "monotonic", 8)


@_instruction
def atomic_add(builder: Any, array: Any, index: Any, value: Any) -> Any:
    """Returns the value from before."""
    return builder.atomic_rmw("add", builder.gep(array, [index]), value, "monotonic")


@_instruction
def atomic_min(builder: Any, array: Any, index: Any, value: Any) -> Any:
    return builder.atomic_rmw("min", builder.gep(array, [index]), value, "monotonic")
