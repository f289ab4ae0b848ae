"""The row engine's part in growth: listing its covers, and pricing a union."""

import numpy as np

from krimp.base.arrays import NONE, Bools, Int32s, Int64s, Record, Records
from krimp.engine.estimates import Offers, price_offers
from krimp.engine.pair_counts import Uses, offer_listed
from krimp.engine.rows.find import find_rows
from krimp.engine.rows.price import price_rows
from krimp.engine.rows.state import WORD, Change, Scratch, State
from krimp.engine.rows.support import support
from krimp.jit.instructions import lowest_bit
from krimp.jit.kernels import inline, kernel


@kernel
def estimate_pairs(
    state: State, scratch: Scratch, offers: Offers, uses: Uses, changed: Bools
) -> None:
    offer_listed(state, scratch, offers, uses, _list_covers(state, uses.covers), changed)


@kernel
def price_pairs(
    state: State, scratch: Scratch, rejected: Int64s, pairs: Records, wanted: int, max_work: float
) -> int:
    return price_offers(state, scratch, rejected, pairs, wanted, max_work, _price_union)


@inline
def _price_union(state: State, scratch: Scratch, pair: Record, length: int) -> float:
    union = scratch.itemset[:length]
    pair.support = pair.support or support(state, scratch, union)
    # The union may go ahead of elements of its own length, so their items count as free.
    takers = find_rows(state, scratch, union, length + 1)
    return price_rows(state, scratch, Change(length, pair.support, NONE), takers)


@inline
def _list_covers(state: State, covers: Int32s) -> int:
    count = 0
    for row in range(len(state.blocks)):
        block = state.blocks[row]
        for i in range(block.taken):
            covers[count] = state.arena[block.start + block.words + i * (block.words + 1)]
            count += 1
        for w in range(block.words):
            left, start = np.int64(state.arena[block.start + w]), state.rows.starts[row] + WORD * w
            while left:
                covers[count] = state.rows.items[start + lowest_bit(left)]
                count += 1
                left &= left - 1
        covers[count] = -state.rows.weights[row]
        count += 1
    return count
