"""The row engine's part in growth: listing its covers, and pricing a union."""

from math import inf

from krimp.base.arrays import Record
from krimp.engine.estimates import Growth
from krimp.engine.pair_counts import count_listed
from krimp.engine.rows.changes import try_itemset
from krimp.engine.rows.prices import price_batch
from krimp.engine.rows.state import Scratch, State
from krimp.engine.rows.support import support
from krimp.engine.shortlist import next_union
from krimp.jit.kernels import inline, kernel, routine


@kernel
def find_union(state: State, scratch: Scratch, growth: Growth) -> int:
    return next_union(state, scratch, growth, _count_pairs, _price_union)


@routine
def _count_pairs(state: State, scratch: Scratch, growth: Growth) -> None:
    count_listed(state, scratch, growth, _list_covers(state, growth))


@inline
def _price_union(state: State, scratch: Scratch, pair: Record, length: int) -> float:
    pair.support = pair.support or support(state, scratch, scratch.itemset[:length])
    try_itemset(state, scratch, length, pair.support)
    price_batch(state, scratch, inf)
    return float(scratch.batch.trials[0].price)


@inline
def _list_covers(state: State, growth: Growth) -> int:
    """Fill `growth.covers`, each row with its changed elements first, and return their size."""
    covers, count = growth.covers, 0
    for row in range(len(state.longest)):
        front = count
        for at in range(state.rows.starts[row], state.rows.starts[row + 1]):
            # An element is listed at its first item.
            element = covers[count] = state.covered_by[at]
            count += state.element_items[state.elements[element].start] == state.rows.items[at]
        for at in range(front, count):
            element = covers[at]
            if growth.parts[element].changed:
                covers[at], covers[front] = covers[front], element
                front += 1
        covers[count] = -state.rows.weights[row]
        count += 1
    return count
