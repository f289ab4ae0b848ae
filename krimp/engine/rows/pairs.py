"""The row engine's part in growth: listing its covers, and pricing a union."""

import numpy as np

from krimp.base.arrays import NONE, Record
from krimp.engine.estimates import Growth
from krimp.engine.pair_counts import count_listed
from krimp.engine.rows.changes import price_rows
from krimp.engine.rows.find import find_rows
from krimp.engine.rows.state import WORD, Change, Scratch, State
from krimp.engine.rows.support import support
from krimp.engine.shortlist import next_union
from krimp.jit.instructions import lowest_bit
from krimp.jit.kernels import inline, kernel, routine


@kernel
def find_union(state: State, scratch: Scratch, growth: Growth) -> int:
    return next_union(state, scratch, growth, _count_pairs, _price_union)


@routine
def _count_pairs(state: State, scratch: Scratch, growth: Growth) -> None:
    count_listed(state, scratch, growth, _list_covers(state, growth))


@inline
def _price_union(state: State, scratch: Scratch, pair: Record, length: int) -> float:
    union = scratch.itemset[:length]
    pair.support = pair.support or support(state, scratch, union)
    # The union may go ahead of elements of its own length, so their items count as free.
    takers = find_rows(state, scratch, union, length + 1)
    return price_rows(state, scratch, Change(length, pair.support, NONE), takers)


@inline
def _list_covers(state: State, growth: Growth) -> int:
    """Fill `growth.covers`, each row with its changed elements first, and return their size."""
    covers, count = growth.covers, 0
    for row in range(len(state.blocks)):
        block, front = state.blocks[row], count
        for i in range(block.taken):
            covers[count] = state.arena[block.start + block.words + i * (block.words + 1)]
            count += 1
        for w in range(block.words):
            left, start = np.int64(state.arena[block.start + w]), state.rows.starts[row] + WORD * w
            while left:
                covers[count] = state.rows.items[start + lowest_bit(left)]
                count += 1
                left &= left - 1
        for at in range(front, count):
            element = covers[at]
            if growth.parts[element].changed:
                covers[at], covers[front] = covers[front], element
                front += 1
        covers[count] = -state.rows.weights[row]
        count += 1
    return count
