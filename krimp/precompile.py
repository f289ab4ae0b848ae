"""Fill the cache ahead of time, for an image or for jobs that would all compile side by side."""

from krimp.answers.filling.filler import Filler, fit_rules
from krimp.api.patterns import compress, count
from krimp.model.covers import holders
from krimp.reading.source import read
from krimp.rules.chances import likeliest_additions, sample, score

# The talk's example, with enough copies for patterns to pay and to be pruned.
_ROWS = [list(row) for row in ("ABCD", "ABD", "AC", "AD", "A", "D")] * 20


def compile_all() -> None:
    """Run a tiny task of each kind, which between them call every kernel."""
    database = read(_ROWS)
    holders(compress(database, threads=2), database, [("A", "D")])
    compress(_ROWS, min_support=1, sanitize=True, threads=2).score(_ROWS)
    compress(_ROWS, objective="total", threads=2)
    compress([[item, item + 1] for item in range(0, 200, 2)] * 20)  # Sparse.
    compress(_ROWS, candidates=[("A", "D")])
    count(_ROWS, 1)
    table = read([["a", "x"], ["b", ""]] * 2, layout="table", header=False)
    Filler(fit_rules(table)).fillings(table)
    rules = fit_rules(database)[0]
    score(rules, sample(rules, 1, [0]))
    likeliest_additions(rules, database, 1)
