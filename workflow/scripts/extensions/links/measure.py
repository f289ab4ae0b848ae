"""Plant one link among independent columns, and count the pairs that a search reports."""

from collections.abc import Iterable
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
from scipy.stats import fisher_exact

import krimp
from lib.evaluation.searches import SEARCHES
from lib.job import Job, run
from lib.tables import write_csv

Pairs = set[tuple[str, str]]
ROWS = 400
LINK = ("ill", "smoker")
COLUMNS = (*LINK, *(f"other {number}" for number in range(1, 9)))
OTHERS_ILL = 15
SMOKERS_ILL = (15, 25, 30, 35, 40, 50, 70, 90)
"""Both in percent. The first table has no link."""
KRIMP_MIN_SUPPORT = "10%"
SIGNIFICANCE = 0.05
TITLES = {"krimp": f"Krimp at {KRIMP_MIN_SUPPORT}", "fisher": "Fisher's test"}


def main(job: Job) -> None:
    search, tables, lines = job.wildcards.search, job.params.tables, []
    for percent in SMOKERS_ILL:
        rng = np.random.default_rng([job.params.seed, percent])
        found = [reported_pairs(search, linked_table(percent, rng)) for _ in range(tables)]
        lines.append(
            {
                "rows": ROWS,
                "others_ill_percent": OTHERS_ILL,
                "smokers_ill_percent": percent,
                "tables": tables,
                "link_found": sum(LINK in pairs for pairs in found),
                "unlinked_pairs": tables * (comb(len(COLUMNS), 2) - 1),
                "unlinked_reported": sum(len(pairs - {LINK}) for pairs in found),
            }
        )
    write_csv(pd.DataFrame(lines), job.output[0], search=TITLES.get(search, search.title()))


def linked_table(smokers_ill: int, rng: np.random.Generator) -> pd.DataFrame:
    """Coin flips, except that `ill` depends on `smoker`."""
    flips = pd.DataFrame(rng.random((ROWS, len(COLUMNS))) < 0.5, columns=list(COLUMNS))
    flips["ill"] = 100 * rng.random(ROWS) < np.where(flips["smoker"], smokers_ill, OTHERS_ILL)
    # Read as yes and no, only yes would be an item.
    return pd.DataFrame(np.where(flips, "is", "is not"), columns=list(COLUMNS))


def reported_pairs(search: str, table: pd.DataFrame) -> Pairs:
    """The pairs of columns that some pattern, rule or significant test names together."""
    if search == "fisher":
        return _significant_pairs(table)
    if search == "rules":
        rules = krimp.find_rules(table, threads=1)
        named = ((*rule.conditions, rule.outcome) for rule in rules.rules)
        return _pairs([rules.columns[each.column].items[0] for each in sets] for sets in named)
    min_support = KRIMP_MIN_SUPPORT if search == "krimp" else None
    found = krimp.compress(
        table, min_support=min_support, objective=SEARCHES[search], rules=False, threads=1
    )
    return _pairs(pattern.items for pattern in found.patterns)


def _pairs(itemsets: Iterable[Iterable[str]]) -> Pairs:
    columns = (sorted(item.partition("=")[0] for item in items) for items in itemsets)
    return {pair for names in columns for pair in combinations(names, 2)}


def _significant_pairs(table: pd.DataFrame) -> Pairs:
    """By Bonferroni's rule, which shares the level of significance out among all pairs."""
    flags = {name: (table[name] == "is").to_numpy() for name in sorted(table.columns)}
    pairs = list(combinations(flags, 2))
    crosstabs = (np.bincount(2 * flags[a] + flags[b], minlength=4).reshape(2, 2) for a, b in pairs)
    chances = (fisher_exact(crosstab).pvalue for crosstab in crosstabs)
    return {pair for pair, p in zip(pairs, chances, strict=True) if p < SIGNIFICANCE / len(pairs)}


if __name__ == "__main__":
    run(main, globals()["snakemake"])
