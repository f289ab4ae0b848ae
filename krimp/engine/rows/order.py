"""The table's patterns in cover order. A pattern's *place* is its index in `State.order`."""

from krimp.base.arrays import Int32s
from krimp.engine.rows.state import State
from krimp.jit.kernels import inline


@inline
def first_at_most(state: State, key: int) -> int:
    """The first place whose pattern has no higher order key than this."""
    low, high = 0, state.patterns[0]
    while low < high:
        middle = (low + high) >> 1
        if state.keys[state.order[middle].element] > key:
            low = middle + 1
        else:
            high = middle
    return low


@inline
def put_in_order(state: State, place: int, element: int, items: Int32s) -> None:
    order, following, rarest = state.order, state.following, items[len(items) - 1]
    for at in range(state.patterns[0], place, -1):
        order[at] = order[at - 1]
    _shift_places(state, place, 1)
    state.place_of[element] = place
    following[element], following[rarest] = following[rarest], element
    pattern, last = state.order[place], len(items) - 1
    pattern.start, pattern.length = state.elements[element].start, len(items)
    pattern.element, pattern.a, pattern.b = element, items[last], items[last - 1]
    pattern.c, pattern.d = items[max(last - 2, 0)], items[max(last - 3, 0)]


@inline
def take_from_order(state: State, element: int) -> None:
    order, following, place = state.order, state.following, state.place_of[element]
    earlier = order[place].a
    while following[earlier] != element:
        earlier = following[earlier]
    following[earlier], state.keys[element] = following[element], 0
    _shift_places(state, place, -1)
    for at in range(place, state.patterns[0]):
        order[at] = order[at + 1]


@inline
def _shift_places(state: State, first: int, step: int) -> None:
    """The table has one pattern more or less, so those from this place on move."""
    state.patterns[0] += step
    places = state.place_of[len(state.bitmap_of) : state.totals[0].elements]
    for i in range(len(places)):
        places[i] += step if places[i] >= first else 0
