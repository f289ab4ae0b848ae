"""Mine the frequent itemsets as cubes, or the closed ones, depth first.

A node has the rows that hold its core, cut down to the items that may still be added, with equal
rows merged. Items that all of these rows have are free: they never change a support below the
node, so they are set aside instead of branched on. Items are numbered from the most frequent
here, and a node branches on its rarest first, which yields the fewest cubes.

A row in the stack is NEXT, WEIGHT, HEAD, SIZE and then its items. Its first HEAD items, the *head*,
may still be added. The others were branched on already, and are kept only to recognise closed sets.
"""

from typing import NamedTuple

import numpy as np

from krimp.base.arrays import NONE, Int32s, Int64s, Records
from krimp.engine.distinct import DistinctRows, longest_row
from krimp.engine.ledger import compare_itemsets
from krimp.engine.mining.cubes import Cubes, pack
from krimp.engine.signals import stopped
from krimp.jit.instructions import atomic_add, lowest_bit
from krimp.jit.kernels import inline, kernel

NEXT, WEIGHT, HEAD, SIZE, ITEMS = range(5)
# What mining ends with.
DONE, STACK_FULL, CUBES_FULL, TOO_SLOW = range(4)

# In the stack, a node is the names of its `size` items, then for each the first row that ends its
# head with that item, then the rows up to `end`. Items from `item` on were branched on;
# `free` counts the free items so far, and `steps` what making the node took.
NODE = np.dtype(
    [
        ("start", "i8"),
        ("size", "i8"),
        ("item", "i8"),
        ("end", "i8"),
        ("free", "i8"),
        ("steps", "i8"),
    ]
)
# Where a miner goes on: in which branch and how deep, and at which place in the cubes' arrays.
BOOKMARK = np.dtype([(name, "i8") for name in ("branch", "depth", "cubes", "bytes", "steps")])


class Window(NamedTuple):
    """Which itemsets to mine: support from `low` to `high`, inclusive."""

    low: int
    high: int
    closed: bool
    store: bool
    max_steps: int
    """Give up after reading this many items."""


class Miner(NamedTuple):
    """A thread's memory for mining."""

    bookmark: Records
    stack: Int32s
    nodes: Records
    core: Int32s
    free: Int32s
    items: Int32s
    counts: Int64s
    """By item; all 0 between uses."""
    renamed: Int32s
    seen: Int64s
    buckets: Int32s
    histogram: Int64s
    """How many cubes have each number of free items."""


def new_miner(rows: DistinctRows, stack_size: int) -> Miner:
    items = len(rows.holder_starts)
    depth = longest_row(rows) + 2
    return Miner(
        bookmark=np.full(4, np.array((NONE, NONE, 0, 0, 0), BOOKMARK))[:1],
        stack=np.empty(stack_size, np.int32),
        nodes=np.zeros(depth, NODE),
        core=np.empty(depth, np.int32),
        free=np.empty(depth, np.int32),
        items=np.empty(depth, np.int32),
        counts=np.zeros(items, np.int64),
        renamed=np.empty(items, np.int32),
        seen=np.zeros(items // 64 + 1, np.int64),
        buckets=np.empty(4 * len(rows.weights) + 4, np.int32),
        histogram=np.zeros(depth, np.int64),
    )


@kernel
def mine(
    rows: DistinctRows,
    frequent: int,
    branches_taken: Int64s,
    ranks: Int32s,
    window: Window,
    miner: Miner,
    cubes: Cubes,
    signals: Int64s,
) -> int:
    """Take branches, one for each `frequent` item, until none is left.

    The cubes are stored with the items' `ranks`. After any outcome, another call goes on.
    """
    bookmark = miner.bookmark[0]
    while not stopped(signals):
        if bookmark.branch == NONE:
            bookmark.branch = max(frequent - 1 - atomic_add(branches_taken, 0, 1), NONE)
            if bookmark.branch == NONE:
                break
        if bookmark.depth == NONE:
            if not _load_root(rows, bookmark.branch, frequent, window.closed, miner):
                return STACK_FULL
            bookmark.depth = 0
        depth = bookmark.depth
        node, child = miner.nodes[depth], miner.nodes[depth + 1]
        # A child is no larger than its parent.
        if 2 * node.end - node.start > len(miner.stack):
            return STACK_FULL
        room = len(cubes.packed) - bookmark.bytes
        if bookmark.cubes == len(cubes.records) or room < len(miner.items) * cubes.item_bytes:
            return CUBES_FULL
        if bookmark.steps > window.max_steps:
            return TOO_SLOW
        node.item -= 1
        miner.core[depth] = miner.stack[node.start + node.item]
        support = _project(miner, depth, window)
        bookmark.steps += child.steps
        if window.low <= support <= window.high:
            miner.histogram[0 if window.closed else child.free] += 1
            size = depth + 1 + child.free
            if window.store and size > 1:
                items, core = miner.items[:size], size if window.closed else depth + 1
                _write_items(miner, ranks, depth + 1, core, items)
                bookmark.bytes = pack(cubes, bookmark.cubes, bookmark.bytes, items, core, support)
                bookmark.cubes += 1
        if depth:
            _pass_rows_on(miner, depth)
        else:
            node.item = 0
        depth += 1
        while depth >= 0 and not miner.nodes[depth].item:
            depth -= 1
        bookmark.depth = depth
        if depth == NONE:
            bookmark.branch = NONE
    return DONE


@inline
def _load_root(rows: DistinctRows, item: int, frequent: int, closed: bool, miner: Miner) -> bool:
    """Make node 0 from the rows that hold the item, to branch on that item alone."""
    stack, node = miner.stack, miner.nodes[0]
    holders = rows.holders[rows.holder_starts[item] : rows.holder_starts[item + 1]]
    limit = frequent if closed else item + 1
    needed = 0
    for row in holders:
        needed += ITEMS + 3 * (rows.starts[row + 1] - rows.starts[row])
    if needed > len(stack):
        return False
    for row in holders:
        for other in rows.items[rows.starts[row] : rows.starts[row + 1]]:
            if other >= limit:
                break
            miner.seen[other >> 6] |= 1 << (other & 63)
    size = 0
    for w in range((limit + 63) // 64):
        while miner.seen[w]:
            other = 64 * w + lowest_bit(miner.seen[w])
            miner.seen[w] &= miner.seen[w] - 1
            stack[size], miner.renamed[other] = other, size
            size += 1
    at, previous = 2 * size, NONE
    for row in holders:
        end = at + ITEMS
        for other in rows.items[rows.starts[row] : rows.starts[row + 1]]:
            if other >= limit:
                break
            stack[end] = miner.renamed[other]
            end += 1
            if other == item:
                stack[at + HEAD] = end - at - ITEMS
        stack[at + NEXT], stack[at + WEIGHT] = previous, rows.weights[row]
        stack[at + SIZE] = end - at - ITEMS
        previous, at = at, end
    stack[size + miner.renamed[item]] = previous
    node.start, node.size, node.item, node.end = 0, size, miner.renamed[item] + 1, at
    return True


@inline
def _project(miner: Miner, depth: int, window: Window) -> int:
    """Build the child for the node's current item. Returns its support, or 0 if not closed."""
    stack, node, child = miner.stack, miner.nodes[depth], miner.nodes[depth + 1]
    first = stack[node.start + node.size + node.item]
    support = row_count = needed = 0
    at = first
    while at != NONE:
        weight, size = stack[at + WEIGHT], stack[at + (SIZE if window.closed else HEAD)]
        for item in stack[at + ITEMS : at + ITEMS + size]:
            miner.counts[item] += weight
        support, row_count, needed = support + weight, row_count + 1, needed + ITEMS + size
        at = stack[at + NEXT]
    child.start, child.size, child.item, child.free = node.end, 0, 0, node.free
    child.steps = needed
    closed, least = True, support
    for item in range(node.size if window.closed else node.item + 1):
        count, miner.counts[item], miner.renamed[item] = miner.counts[item], 0, NONE
        if count == support:
            closed &= item <= node.item
            if item < node.item:
                miner.free[child.free] = stack[node.start + item]
                child.free += 1
        elif count >= window.low:
            stack[child.start + child.size] = stack[node.start + item]
            miner.renamed[item] = child.size
            child.size += 1
            child.item += item < node.item
            least -= support - count if item < node.item else 0
    # No itemset below the child has less support than `least`.
    if not closed or least > window.high:
        child.item = 0
        return 0
    if child.item:
        _copy_rows(miner, depth, first, row_count, window.closed)
    return support


@inline
def _copy_rows(miner: Miner, depth: int, source: int, row_count: int, closed: bool) -> None:
    """Give the child its rows, merging those with equal heads through a hash table."""
    stack, child = miner.stack, miner.nodes[depth + 1]
    lists = child.start + child.size
    for i in range(child.item):
        stack[lists + i] = NONE
    buckets = 4
    while buckets < 2 * row_count:
        buckets *= 2
    for i in range(buckets):
        miner.buckets[i] = NONE
    at = lists + child.size
    while source != NONE:
        end, code = at + ITEMS, 0
        for item in stack[source + ITEMS : source + ITEMS + stack[source + HEAD] - 1]:
            name = stack[end] = miner.renamed[item]
            end += name != NONE
            code += (name + 1) * (name + 0x9E3779B1) * (name + 0x85EBCA6B)
        head = end - at - ITEMS
        if closed:
            for i in range(stack[source + HEAD], stack[source + SIZE]):
                name = stack[end] = miner.renamed[stack[source + ITEMS + i]]
                end += name != NONE
        if head:
            stack[at + WEIGHT], stack[at + HEAD] = stack[source + WEIGHT], head
            stack[at + SIZE] = end - at - ITEMS
            bucket = code * 0x2545F4914F6CDD1D >> 32 & buckets - 1
            while miner.buckets[bucket] != NONE and not _same_head(
                stack, miner.buckets[bucket], at
            ):
                bucket = bucket + 1 & buckets - 1
            if miner.buckets[bucket] == NONE:
                miner.buckets[bucket] = at
                _link(stack, lists, at)
                at = end
            else:
                _merge(stack, miner.buckets[bucket], at)
        source = stack[source + NEXT]
    child.end = at


@inline
def _same_head(stack: Int32s, a: int, b: int) -> bool:
    head = stack[a + HEAD]
    return bool(
        head == stack[b + HEAD]
        and not compare_itemsets(stack[a + ITEMS :], stack[b + ITEMS :], head)
    )


@inline
def _merge(stack: Int32s, into: int, row: int) -> None:
    """Add the weights, and keep the items behind the head that both rows have."""
    stack[into + WEIGHT] += stack[row + WEIGHT]
    kept = i = j = stack[into + HEAD]
    while i < stack[into + SIZE] and j < stack[row + SIZE]:
        a, b = stack[into + ITEMS + i], stack[row + ITEMS + j]
        if a == b:
            stack[into + ITEMS + kept] = a
            kept += 1
        i += a <= b
        j += b <= a
    stack[into + SIZE] = kept


@inline
def _link(stack: Int32s, lists: int, row: int) -> None:
    """Put the row on the list of the last item of its head."""
    first = lists + stack[row + ITEMS + stack[row + HEAD] - 1]
    stack[row + NEXT], stack[first] = stack[first], row


@inline
def _pass_rows_on(miner: Miner, depth: int) -> None:
    """Take the node's current item out of its rows' heads."""
    stack, node = miner.stack, miner.nodes[depth]
    row = stack[node.start + node.size + node.item]
    while row != NONE:
        following = stack[row + NEXT]
        stack[row + HEAD] -= 1
        if stack[row + HEAD]:
            _link(stack, node.start + node.size, row)
        row = following


@inline
def _write_items(miner: Miner, ranks: Int32s, branched: int, core: int, items: Int32s) -> None:
    """Write the core, then the free items, each sorted by insertion."""
    for i in range(len(items)):
        rank = ranks[miner.core[branched - 1 - i] if i < branched else miner.free[i - branched]]
        at, floor = i, 0 if i < core else core
        while at > floor and items[at - 1] > rank:
            items[at] = items[at - 1]
            at -= 1
        items[at] = rank
