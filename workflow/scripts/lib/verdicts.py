"""A verdict on each of the talk's conclusions, computed from the code tables."""

from collections.abc import Iterator, Mapping
from math import fsum
from typing import NamedTuple

import pandas as pd

from krimp import CodeTable
from lib.experiment import SOURCES, Runs, sizes


class Verdict(NamedTuple):
    conclusion: str
    source: str
    verdict: str
    evidence: str


def verdicts(
    runs: Mapping[str, Runs], far_fewer_factor: float, no_effect_percent: float
) -> pd.DataFrame:
    return pd.DataFrame(
        {"dataset": dataset, **verdict._asdict()}
        for dataset in runs
        for verdict in _judge(runs[dataset], far_fewer_factor, no_effect_percent)
    )


def sanitize_gain(table: CodeTable, sanitized: CodeTable) -> float:
    """The percentage of bits that Sanitize saves on the rows it keeps.

    Setting rows aside always shrinks the total, so the table before is charged only for the rest.
    """
    bits = dict(zip((e.items for e in table.elements), table.code_lengths, strict=True))
    data_bits = fsum(e.usage * bits[e.items] for e in sanitized.elements if e.usage)
    return _gain(table.table_bits + data_bits, sanitized.total_bits)


def _judge(runs: Runs, factor: float, margin: float) -> Iterator[Verdict]:
    sources = SOURCES.values()
    yield from (_far_fewer(runs, source, factor) for source in sources)
    yield _all_beat_closed(runs, margin)
    yield from (_pruning_helps(runs, source, margin) for source in sources)
    yield from (_sanitize_does_not_help(runs, source, margin) for source in sources)


def _far_fewer(runs: Runs, source: str, factor: float) -> Verdict:
    candidates = runs[source, "Naive"].candidates
    kept = max(sizes(runs[source, name])["c_items"] for name in ("Naive", "Naive&Prune"))
    otherwise = "no effect" if kept <= candidates else "fails"
    return Verdict(
        "Far fewer itemsets",
        source,
        "holds" if kept * factor <= candidates else otherwise,
        f"at most {kept:,} elements from {candidates:,} candidates",
    )


def _all_beat_closed(runs: Runs, margin: float) -> Verdict:
    def best(source: str) -> float:
        return min(runs[source, name].total_bits for name in ("Naive", "Naive&Prune"))

    outcome = _outcome(best("Closed"), best("All"), margin)
    return Verdict("All itemsets compress better than closed ones", "All vs Closed", *outcome)


def _pruning_helps(runs: Runs, source: str, margin: float) -> Verdict:
    naive, pruned = runs[source, "Naive"], runs[source, "Naive&Prune"]
    return Verdict("Pruning helps", source, *_outcome(naive.total_bits, pruned.total_bits, margin))


def _sanitize_does_not_help(runs: Runs, source: str, margin: float) -> Verdict:
    gain, noise_rows = max(
        (sanitize_gain(runs[source, before], runs[source, after]), runs[source, after].noise_rows)
        for before, after in [("Naive", "Naive+Sanit"), ("Naive&Prune", "All")]
    )
    return Verdict(
        "Sanitize does not help",
        source,
        "fails" if gain > margin else "holds",
        f"{len(noise_rows):,} noise rows; saves {gain:z.2f}% on the other rows",
    )


def _outcome(before: float, after: float, margin: float) -> tuple[str, str]:
    """The verdict on the claim that `after` is fewer bits than `before`, and its evidence."""
    gain = _gain(before, after)
    verdict = "holds" if gain > margin else "fails" if gain < -margin else "no effect"
    return verdict, f"{after:,.0f} bits against {before:,.0f} ({-gain:+z.2f}%)"


def _gain(before: float, after: float) -> float:
    # A database of one item costs no bits at all.
    return 100 * (1 - after / before) if before else 0.0
