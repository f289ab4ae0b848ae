"""Exact tests of shares. P-values are logarithms to base 10, since many are below any float."""

from math import lgamma, log, log10

import numpy as np

from krimp.base.arrays import Floats, Int64s

_PRECISION = 1e-15


def fisher(held: Int64s, size: Int64s, support: Int64s, rows: Int64s) -> Floats:
    """Fisher's test that `held` of a group's `size` rows fits `support` of all `rows`.

    It is two-sided by doubling the tail, so it never errs more often than it says.
    """
    held, size, support, rows = np.broadcast_arrays(held, size, support, rows)
    # Too few rows with an itemset are too many without it.
    is_low = held * rows < size * support
    held, support = np.where(is_low, size - held, held), np.where(is_low, rows - support, support)
    tails = _upper_tail(held.ravel(), size.ravel(), support.ravel(), rows.ravel())
    return np.minimum(tails.reshape(held.shape) + log10(2), 0)


def holm(log_p: Floats) -> Floats:
    """Corrected so that any false finding is as rare as the level says, for any dependence."""
    order = np.argsort(log_p, axis=None)
    scaled = log_p.ravel()[order] + np.log10(np.arange(log_p.size, 0, -1))
    corrected = np.empty(log_p.size)
    corrected[order] = np.minimum(np.maximum.accumulate(scaled), 0)
    return corrected.reshape(log_p.shape)


def _log_factorial(numbers: Int64s) -> Floats:
    """SciPy's takes longer to import than most commands take to run."""
    distinct, places = np.unique(numbers, return_inverse=True)
    return np.array([lgamma(n + 1) for n in distinct.tolist()])[places]


def _upper_tail(held: Int64s, size: Int64s, support: Int64s, rows: Int64s) -> Floats:
    """Hypergeometric. `held` is at least the mean, so the terms soon vanish."""

    def ways(n: Int64s, k: Int64s) -> Floats:
        return _log_factorial(n) - _log_factorial(k) - _log_factorial(n - k)

    first = ways(support, held) + ways(rows - support, size - held) - ways(rows, size)
    total, live, term = np.ones(len(held)), np.arange(len(held)), np.ones(len(held))
    cells = np.array([support - held, size - held, held, rows - support - size + held], float)
    while len(live):
        cells[2:] += 1
        term *= cells[0] * cells[1] / (cells[2] * cells[3])
        cells[:2] -= 1
        total[live] += term
        going = term > _PRECISION * total[live]
        live, term, cells = live[going], term[going], cells[:, going]
    return np.asarray((first + np.log(total)) / log(10))
