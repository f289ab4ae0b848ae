"""Processor instructions that numba has no names for. Their numbers are 64-bit integers."""

from functools import reduce
from typing import Any

from llvmlite import ir

from krimp.jit.kernels import instruction

# The numbers in a vector.
VECTOR = 8


def _address(builder: Any, array: Any, index: Any) -> Any:
    """That of the vector from `index` on."""
    kind = ir.VectorType(array.type.pointee, VECTOR)
    return builder.bitcast(builder.gep(array, [index]), kind.as_pointer())


def _combine(builder: Any, operation: Any, array: Any, target: Any, *sources: Any) -> Any:
    """Combine the vectors at the sources into that at the target, and return it."""
    vectors = (builder.load(_address(builder, array, source), align=4) for source in sources)
    builder.store(result := reduce(operation, vectors), _address(builder, array, target), align=4)
    return result


def _has_bits(builder: Any, words: Any) -> Any:
    bits = builder.bitcast(words, ir.IntType(64 * VECTOR))
    return builder.zext(builder.icmp_unsigned("!=", bits, bits.type(0)), words.type.element)


@instruction
def popcount(builder: Any, word: Any) -> Any:
    return builder.ctpop(word)


@instruction
def lowest_bit(builder: Any, word: Any) -> Any:
    return builder.ctpop(builder.and_(builder.not_(word), builder.sub(word, word.type(1))))


@instruction
def prefetch(builder: Any, array: Any, index: Any) -> None:
    address = builder.bitcast(builder.gep(array, [index]), ir.IntType(8).as_pointer())
    arguments = [address, *map(ir.IntType(32), (0, 3, 1))]  # Read, keep, data.
    kind = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
    builder.call(builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind), arguments)


@instruction
def add_vector(builder: Any, array: Any, target: Any, source: Any) -> None:
    """Add one vector of floats to another."""
    _combine(builder, builder.fadd, array, target, target, source)


@instruction
def intersect(builder: Any, array: Any, target: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Write the bits that four vectors share, and return 1 if there are any."""
    return _has_bits(builder, _combine(builder, builder.and_, array, target, a, b, c, d))


@instruction
def toggle(builder: Any, array: Any, target: Any, a: Any, b: Any) -> Any:
    """Write the bits in which two vectors differ, and return 1 if there are any."""
    return _has_bits(builder, _combine(builder, builder.xor, array, target, a, b))


@instruction
def swap_bits(builder: Any, array: Any, a: Any, b: Any, shift: Any, mask: Any) -> None:
    """In each word, swap the bits that `mask` names in vector `b` with those `shift` up in `a`."""
    places = [_address(builder, array, index) for index in (a, b)]
    high, low = (builder.load(place, align=8) for place in places)
    firsts = (builder.insert_element(low.type(None), n, n.type(0)) for n in (shift, mask))
    zeros = ir.VectorType(ir.IntType(32), VECTOR)(None)
    shift, mask = (builder.shuffle_vector(first, first, zeros) for first in firsts)
    differing = builder.and_(builder.xor(builder.lshr(high, shift), low), mask)
    builder.store(builder.xor(high, builder.shl(differing, shift)), places[0], align=8)
    builder.store(builder.xor(low, differing), places[1], align=8)


@instruction
def atomic_load(builder: Any, array: Any, index: Any) -> Any:
    """A plain read could be moved out of a loop, and would then miss another thread's write."""
    return builder.load_atomic(builder.gep(array, [index]), "acquire", 8)


@instruction
def atomic_add(builder: Any, array: Any, index: Any, value: Any) -> Any:
    """Returns the value from before."""
    return builder.atomic_rmw("add", builder.gep(array, [index]), value, "acq_rel")
