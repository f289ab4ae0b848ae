"""The changes' study plants what it says, and its baseline is the usual test."""

import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from extensions.changes.measure import FIRST, ITEM, ITEMS, chi_squared, shop, week_of


def test_the_step_and_the_saturdays_are_where_they_are_said_to_be():
    baskets, days, step = shop("10% to 20%", 0)
    shares = [baskets[rows, ITEM].mean() for rows in (days < step, days >= step)]
    assert shares == pytest.approx([0.1, 0.2], abs=0.02)
    baskets, days, _ = shop("Saturdays only", 0)
    assert set(pd.DatetimeIndex(FIRST + days[baskets[:, ITEM]]).day_name()) == {"Saturday"}


def test_the_baseline_agrees_with_scipy():
    baskets, days, _ = shop("good and bad weeks", 0)
    tests = (chi2_contingency(pd.crosstab(week_of(days), holders)) for holders in baskets.T)
    expected = [item for item, test in enumerate(tests) if test.pvalue < 0.05 / ITEMS]
    assert 0 < len(expected) < ITEMS
    assert chi_squared(baskets, days) == expected
