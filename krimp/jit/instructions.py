"""Processor instructions that numba has no names for. All work on 64-bit integers."""

from typing import Any

from krimp.jit.kernels import inline, intrinsic


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.gep(array.data, [args[1]])


def _popcount(types: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, _, args: builder.ctpop(args[0])


@inline
def lowest_bit(word: Any) -> Any:
    return popcount(~word & (word - 1))  # LLVM knows this for counting the trailing zeros.


def _atomic_load(types: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load_atomic(_address(context, builder, signature, args), "monotonic", 8)

    return types.int64(array, types.int64), generate


def _prefetch(types: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        from llvmlite import ir

        byte_pointer, int32 = ir.IntType(8).as_pointer(), ir.IntType(32)
        address = builder.bitcast(_address(context, builder, signature, args), byte_pointer)
        kind = ir.FunctionType(ir.VoidType(), [byte_pointer, int32, int32, int32])
        function = builder.module.declare_intrinsic("llvm.prefetch", [byte_pointer], kind)
        builder.call(function, [address, int32(0), int32(3), int32(1)])  # Read, keep, data.

    return types.void(array, types.int64), generate


def _add_vector(types: Any, array: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        from llvmlite import ir

        kind = ir.VectorType(ir.FloatType(), 8).as_pointer()
        places = (_address(context, builder, signature, (args[0], at)) for at in args[1:])
        into, other = (builder.bitcast(place, kind) for place in places)
        total = builder.fadd(builder.load(into, align=4), builder.load(other, align=4))
        builder.store(total, into, align=4)

    return types.void(array, types.int64, types.int64), generate


def _atomic_update(operation: str) -> Any:
    def update(types: Any, array: Any, index: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            address = _address(context, builder, signature, args)
            return builder.atomic_rmw(operation, address, args[2], "monotonic")

        return types.int64(array, types.int64, types.int64), generate

    return intrinsic(update)


popcount = intrinsic(_popcount)
# Adds the eight 32-bit floats from one place of an array to those from another.
add_vector = intrinsic(_add_vector)
prefetch = intrinsic(_prefetch)
# A plain read could be moved out of a loop, and would then never see another thread's write.
atomic_load = intrinsic(_atomic_load)
# Both return the value from before the update.
atomic_add = _atomic_update("add")
atomic_min = _atomic_update("min")
