"""Make a change to the table: insert a pattern, or prune those that no longer pay."""

from math import inf

from krimp.base.arrays import NONE, Int32s, Int64s
from krimp.engine.bits.cover import cover_words
from krimp.engine.bits.find import find_holders, keep_takers, pack
from krimp.engine.bits.state import BitScratch, BitState
from krimp.engine.ledger import least_used, place_of_trial, span
from krimp.engine.signals import stopped
from krimp.engine.sizes import book, enter, price
from krimp.jit.kernels import inline, kernel


@kernel
def insert(state: BitState, scratch: BitScratch, items: Int32s, support: int) -> int:
    """Add an itemset, and return the number of suspects."""
    element, length = state.totals[0].elements, len(items)
    enter(state, scratch, items, support)
    state.seats[element].slot = state.free_slots[state.patterns[0]]
    find_holders(state, scratch, items)
    place = place_of_trial(state, scratch, state.order[: state.patterns[0]], length, support)
    count = keep_takers(state, scratch, length, place)
    touched = cover_words(state, scratch, element, scratch.itemset[:length], place, count, 0, True)
    for at in range(state.patterns[0], place, -1):
        _seat(state, state.order[at - 1], at)
    _seat(state, element, place)
    state.patterns[0] += 1
    for link in range(state.elements[element].start, state.elements[element].start + length):
        before = state.links[_link_before(state, state.element_items[link], place)]
        state.links[link].element, state.links[link].next = element, before.next
        before.next = link
    return book(state, scratch, touched, length)


@kernel
def prune(state: BitState, scratch: BitScratch, count: int, tolerance: float) -> None:
    """Remove each of `scratch.suspects[:count]` whose removal costs at most `tolerance` bits."""
    while count and not stopped(state.signals):
        least = least_used(state, scratch.suspects[:count])
        element, count = scratch.suspects[least], count - 1
        scratch.suspects[least] = scratch.suspects[count]
        items, seat = state.element_items[span(state, element)], state.seats[element]
        for w in range(len(state.weights)):
            scratch.rows[w] = state.uses[seat.slot, w]
        users, after = pack(scratch), seat.place + 1
        if tolerance < inf:
            touched = cover_words(state, scratch, element, items, after, users, 0, False)
            if price(state, scratch, touched, 0) > tolerance:
                continue
        book(state, scratch, cover_words(state, scratch, element, items, after, users, 0, True), 0)
        for item in items:
            before = state.links[_link_before(state, item, seat.place)]
            before.next = state.links[before.next].next
        state.keys[element] = 0
        state.patterns[0] -= 1
        state.free_slots[state.patterns[0]] = seat.slot
        for at in range(seat.place, state.patterns[0]):
            _seat(state, state.order[at + 1], at)


@kernel
def restore(state: BitState, scratch: BitScratch, patterns: Int64s) -> None:
    """Make these the table's patterns. One that had been removed comes back under a new number."""
    for pattern in patterns:
        scratch.tally[pattern] = 1
    others = 0
    for pattern in state.order[: state.patterns[0]]:
        scratch.suspects[others] = pattern
        others += scratch.tally[pattern] == 0
    for pattern in patterns:
        scratch.tally[pattern] = 0
    prune(state, scratch, others, inf)
    for i in range(len(patterns)):
        if not (state.keys[patterns[i]] or stopped(state.signals)):
            items = state.element_items[span(state, patterns[i])]
            insert(state, scratch, items, state.elements[patterns[i]].support)
            patterns[i] = state.totals[0].elements - 1


@inline
def _seat(state: BitState, element: int, place: int) -> None:
    state.order[place], state.seats[element].place = element, place


@inline
def _link_before(state: BitState, item: int, place: int) -> int:
    """The item's last link ahead of the place."""
    link, following = item, state.links[item].next
    while following != NONE and state.seats[state.links[following].element].place < place:
        link, following = following, state.links[following].next
    return link
