"""Count supports."""

from krimp.base.arrays import NONE, Int32s, Int64s
from krimp.engine.rows.find import WHOLE, common_words, find_rows, list_rows, rarest_listed
from krimp.engine.rows.state import Scratch, State
from krimp.engine.signals import stopped
from krimp.jit.instructions import popcount
from krimp.jit.kernels import inline, kernel


@inline
def support(state: State, scratch: Scratch, items: Int32s) -> int:
    if rarest_listed(state, items) != NONE:
        total = listed = find_rows(state, scratch, items, WHOLE)
    else:
        # Rows are counted by the word, and only those that count more than once are listed.
        total, words = 0, common_words(state, scratch, items, len(state.bitmaps) - 1)
        for i in range(words):
            total += popcount(scratch.words[i])
            scratch.words[i] &= state.repeated[scratch.places[i]]
        listed = list_rows(scratch, words)
    for i in range(listed):
        total += state.rows.weights[scratch.found[i]] - 1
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
