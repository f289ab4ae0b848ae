"""Insert a pattern: update the rows' covers, the bitmaps and the usages."""

from krimp.base.arrays import NONE, Int32s
from krimp.engine.rows.cover import cover_rows, mark
from krimp.engine.rows.find import find_rows
from krimp.engine.rows.state import Change, Scratch, State
from krimp.engine.sizes import book, enter
from krimp.jit.kernels import kernel


@kernel
def insert(state: State, scratch: Scratch, items: Int32s, support: int) -> int:
    """Add an itemset that the rows have listed already, and return the number of suspects."""
    enter(state, scratch, items, support)
    mark(scratch, items, 1)
    takers = find_rows(state, scratch, items, len(items) + 1)
    touched = cover_rows(state, scratch, Change(len(items), support, NONE), takers, True)
    mark(scratch, items, 0)
    return book(state, scratch, touched, len(items))
