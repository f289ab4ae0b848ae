"""What a change to the table would cost, by covering the rows that it bears on."""

from krimp.base.arrays import NONE
from krimp.engine.rows.cover import cover_rows, mark
from krimp.engine.rows.state import Change, Scratch, State
from krimp.engine.sizes import price
from krimp.jit.kernels import inline


@inline
def price_rows(state: State, scratch: Scratch, change: Change, count: int) -> float:
    """The change in the objective, given every row that it may affect in `scratch.found`."""
    length = change.length if change.removed == NONE else 0
    mark(scratch, scratch.itemset[:length], 1)
    touched = cover_rows(state, scratch, change, count, False)
    mark(scratch, scratch.itemset[:length], 0)
    return price(state, scratch, touched, length)
