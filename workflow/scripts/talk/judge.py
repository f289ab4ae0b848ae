"""Ask each of the talk's questions of the code tables, and say whether the answer is the talk's."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pandas as pd

from lib.experiment import SANITIZED, SOURCES, Runs, bits_before, gain, load_runs, sizes
from lib.job import Job, run
from lib.tables import write_csv


class Question(NamedTuple):
    text: str
    talk: str
    """The talk's answer."""


FEWER = Question("How many itemsets are kept?", "far fewer")
SOURCE = Question("Which itemsets compress better?", "all itemsets")
PRUNING = Question("What does pruning do?", "saves bits")
SANITIZE = Question("What does Sanitize do to the rows it keeps?", "no effect")


class Verdict(NamedTuple):
    question: Question
    source: str
    answer: str
    evidence: str


def main(job: Job) -> None:
    write_csv(verdicts(load_runs(job.input.models), **job.params.thresholds), job.output[0])


def verdicts(
    runs: Mapping[str, Runs], far_fewer_factor: float, no_effect_percent: float
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "dataset": dataset,
            "question": question.text,
            "source": source,
            "talk": question.talk,
            "verdict": answer,
            "evidence": evidence,
        }
        for dataset in runs
        for question, source, answer, evidence in _judge(
            runs[dataset], far_fewer_factor, no_effect_percent
        )
    )


def _judge(runs: Runs, factor: float, margin: float) -> Iterator[Verdict]:
    sources = SOURCES.values()
    yield from (_fewer(runs, source, factor) for source in sources)
    yield _better_source(runs, margin)
    yield from (_pruning(runs, source, margin) for source in sources)
    yield from (_sanitize(runs, source, margin) for source in sources)


def _fewer(runs: Runs, source: str, factor: float) -> Verdict:
    candidates = runs[source, "Naive"].candidates
    kept = max(sizes(runs[source, name])["c_items"] for name in SANITIZED)
    evidence = f"at most {kept:,} elements from {candidates:,} candidates"
    if kept >= candidates:
        return Verdict(FEWER, source, "no fewer", f"{evidence}; rare items are elements too")
    return Verdict(FEWER, source, "far fewer" if kept * factor <= candidates else "fewer", evidence)


def _better_source(runs: Runs, margin: float) -> Verdict:
    every, closed = (min(runs[s, name].total_bits for name in SANITIZED) for s in SOURCES.values())
    answer = _choose(closed, every, margin, "all itemsets", "neither", "closed itemsets")
    return Verdict(SOURCE, "both", answer, f"all itemsets give {_against(closed, every)}")


def _pruning(runs: Runs, source: str, margin: float) -> Verdict:
    naive, pruned = runs[source, "Naive"].total_bits, runs[source, "Naive&Prune"].total_bits
    return Verdict(PRUNING, source, _effect(naive, pruned, margin), _against(naive, pruned))


def _sanitize(runs: Runs, source: str, margin: float) -> Verdict:
    before, table = max(
        (
            (bits_before(runs[source, a], runs[source, b]), runs[source, b])
            for a, b in SANITIZED.items()
        ),
        key=lambda pair: gain(pair[0], pair[1].total_bits),
    )
    kept = table.rows - len(table.noise_rows)
    evidence = f"keeps all {table.rows:,} rows"
    if table.noise_rows:
        evidence = f"keeps {kept:,} of {table.rows:,} rows, in {_against(before, table.total_bits)}"
    return Verdict(SANITIZE, source, _effect(before, table.total_bits, margin), evidence)


def _effect(before: float, after: float, margin: float) -> str:
    return _choose(before, after, margin, "saves bits", "no effect", "costs bits")


def _choose(before: float, after: float, margin: float, fewer: str, same: str, more: str) -> str:
    saved = gain(before, after)
    return fewer if saved > margin else more if saved < -margin else same


def _against(before: float, after: float) -> str:
    return f"{after:,.0f} bits against {before:,.0f} ({-gain(before, after):+z.2f}%)"


if __name__ == "__main__":
    run(main, globals()["snakemake"])
