"""The signals: a small array through which Python and a search's threads talk to each other."""

from krimp.base.arrays import Int64s
from krimp.jit.instructions import atomic_load
from krimp.jit.kernels import inline

SIGNALS = 4
STOP, SUPPORT, FRONT, NEXT_TASK = range(SIGNALS)


@inline
def stopped(signals: Int64s) -> bool:
    return bool(atomic_load(signals, STOP))
