"""The signals: a small array through which Python and a search's threads talk to each other."""

from krimp.base.arrays import Int64s
from krimp.jit.instructions import atomic_load
from krimp.jit.kernels import inline

# Those that are written often lie a cache line apart. There are two FRONTS.
STOP, SUPPORT, ARRIVALS, FRONTS = 0, 8, 16, 24
SIGNALS = FRONTS + 2


@inline
def stopped(signals: Int64s) -> bool:
    return bool(atomic_load(signals, STOP))
