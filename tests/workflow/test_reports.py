"""What the reports print."""

import pandas as pd

from lib.reports.render import escape
from lib.reports.summaries import standing


def test_markdown_keeps_values_as_text():
    assert escape("$x$ <b> a|b\n*c* &amp;") == r"\$x\$ \<b\> a\|b \*c\* \&amp;"
    assert escape("Naive&Prune") == "Naive&Prune"


def test_a_baseline_that_wins_is_named():
    tasks, methods = pd.Series(list("aaabbbccc")), pd.Series(["ours", "x", "y"] * 3)
    scores = pd.Series([3, 1, 2, 2, 2, 1, 1, 2, 3])
    assert standing(tasks, methods, scores) == (["a"], ["b"], [("c", "y")])
