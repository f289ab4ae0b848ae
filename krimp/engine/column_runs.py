"""Cut a sequence of items into the runs that never share a row and save the most as columns."""

from math import log2

from krimp.base.arrays import Floats, Int32s, Int64s
from krimp.engine.distinct import DistinctRows
from krimp.jit.kernels import inline, kernel

# A run starts this close to its end, or to the earliest place where it could.
NEAR = 64


@kernel
def best_runs(
    rows: DistinctRows,
    sequence: Int32s,
    cost: float,
    last: Int32s,
    sums: Floats,
    run_starts: Int64s,
) -> None:
    """Set `run_starts[j]` to the start of the last run in the best cut of `sequence[: j + 1]`.

    `last` has -1 for each row, and `sums` zeros in three lines, one longer than the sequence.
    """
    total = 0
    for weight in rows.weights:
        total += weight
    supports, absences, best = sums[0], sums[1], sums[2]
    earliest = 0
    for j in range(len(sequence)):
        item, support = sequence[j], 0
        for row in rows.holders[rows.holder_starts[item] : rows.holder_starts[item + 1]]:
            earliest, last[row] = max(earliest, last[row] + 1), j
            support += rows.weights[row]
        supports[j + 1] = supports[j] + support
        absences[j + 1] = absences[j] + _absence(support, total)
        best[j + 1], run_starts[j] = best[j], j
        start = earliest
        while start < j:
            alone = absences[j + 1] - absences[start]
            saved = alone - _absence(supports[j + 1] - supports[start], total) - cost
            if best[start] + saved > best[j + 1] + 1e-6:
                best[j + 1], run_starts[j] = best[start] + saved, start
            start = start + 1 if start < earliest + NEAR else max(start + 1, j - NEAR)


@inline
def _absence(support: float, total: int) -> float:
    """The bits that a column spends on *none*. Its items cost the same in any column."""
    return (total - support) * log2(total / max(total - support, 1))
