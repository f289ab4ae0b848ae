"""Processor instructions that numba has no names for. Their numbers are 64-bit integers."""

from typing import Any

from krimp.jit.kernels import instruction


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


@instruction
def popcount(builder: Any, word: Any) -> Any:
    return builder.ctpop(word)


@instruction
def lowest_bit(builder: Any, word: Any) -> Any:
    return builder.ctpop(builder.and_(builder.not_(word), builder.sub(word, word.type(1))))


@instruction
def prefetch(builder: Any, array: Any, index: Any) -> None:
    from llvmlite import ir

    address = builder.bitcast(builder.gep(array, [index]), ir.IntType(8).as_pointer())
    arguments = [address, *map(ir.IntType(32), (0, 3, 1))]  # Read, keep, data.
    kind = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
    builder.call(builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind), arguments)


@instruction
def add_vector(builder: Any, array: Any, target: Any, source: Any) -> None:
    """Add the eight 32-bit floats from one place of an array to those from another."""
    into, other = (_vector(builder, array, index, 8) for index in (target, source))
    total = builder.fadd(builder.load(into, align=4), builder.load(other, align=4))
    builder.store(total, into, align=4)


@instruction
def add_where(builder: Any, array: Any, index: Any, bits: Any, amount: Any) -> None:
    """Add the amount to those of 16 integers of 32 bits whose bit is set, lowest first."""
    address = _vector(builder, array, index, 16)
    old = builder.load(address, align=4)
    own = old.type([1 << place for place in range(16)])
    chosen = builder.icmp_unsigned("==", builder.and_(_repeated(builder, bits, old), own), own)
    amounts = builder.select(chosen, _repeated(builder, amount, old), old.type(None))
    builder.store(builder.add(old, amounts), address, align=4)


@instruction
def disjoint(builder: Any, array: Any, index: Any, word: Any) -> Any:
    """A bit for each of 32 integers of 32 bits: whether it shares no bit with the word."""
    masks = builder.load(_vector(builder, array, index, 32), align=4)
    shared = builder.and_(masks, _repeated(builder, word, masks))
    flags = builder.icmp_unsigned("==", shared, masks.type(None))
    return builder.zext(builder.bitcast(flags, masks.type.element), word.type)


@instruction
def atomic_load(builder: Any, array: Any, index: Any) -> Any:
    """A plain read could be moved out of a loop, and would then miss another thread's write."""
    return builder.load_atomic(builder.gep(array, [index]), "acquire", 8)


@instruction
def atomic_add(builder: Any, array: Any, index: Any, value: Any) -> Any:
    """Returns the value from before."""
    return builder.atomic_rmw("add", builder.gep(array, [index]), value, "acq_rel")
