"""Processor instructions that numba has no names for. All work on 64-bit integers."""

from typing import Any

from numba import types
from numba.extending import intrinsic


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.gep(array.data, [args[1]])


def _popcount(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.int64), generate


def _lowest_bit(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), generate


def _atomic_load(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load_atomic(_address(context, builder, signature, args), "monotonic", 8)

    return types.int64(array, types.int64), generate


def _atomic_update(operation: str) -> Any:
    def update(_: Any, array: Any, index: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            address = _address(context, builder, signature, args)
            return builder.atomic_rmw(operation, address, args[2], "monotonic")

        return types.int64(array, types.int64, types.int64), generate

    return intrinsic(update)


popcount = intrinsic(_popcount)
lowest_bit = intrinsic(_lowest_bit)
# A plain read could be moved out of a loop, and would then never see another thread's write.
atomic_load = intrinsic(_atomic_load)
# Both return the value from before the update.
atomic_add = _atomic_update("add")
atomic_min = _atomic_update("min")
