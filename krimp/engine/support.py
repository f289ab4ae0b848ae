"""Count supports."""

from krimp.arrays import Int32s, Int64s
from krimp.engine.find import WHOLE, find_rows
from krimp.engine.jit import inline, kernel
from krimp.engine.state import Scratch, State, stopped


@inline
def support(state: State, scratch: Scratch, items: Int32s) -> int:
    total = 0
    for i in range(find_rows(state, scratch, items, WHOLE)):
        total += state.rows.weights[scratch.found[i]]
    return total


@kernel
def count_supports(
    state: State, scratch: Scratch, starts: Int64s, items: Int32s, supports: Int64s
) -> None:
    for i in range(len(supports)):
        if starts[i] < starts[i + 1]:
            supports[i] = support(state, scratch, items[starts[i] : starts[i + 1]])
        if stopped(state.signals):
            return
