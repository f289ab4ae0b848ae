"""Fill the cache ahead of time, for an image or for jobs that would all compile side by side."""

from krimp.answers.filling.filler import Filler, fit_rules
from krimp.api.patterns import compress, count
from krimp.engine.growth.unions import Unions
from krimp.engine.ledger import Pricing
from krimp.engine.rows.engine import RowEngine
from krimp.model.covers import holders
from krimp.reading.source import read
from krimp.rules.chances import likeliest_additions, sample, score
from krimp.search.run import Run
from krimp.search.select import distinct_rows

# The talk's example, with enough copies for patterns to pay and to be pruned.
_ROWS = [list(row) for row in ("ABCD", "ABD", "AC", "AD", "A", "D")] * 20


def compile_all() -> None:
    """Run a tiny task of each kind, which between them call every kernel."""
    database = read(_ROWS)
    holders(compress(database, threads=2), database, [("A", "D")])
    compress(_ROWS, min_support=1, sanitize=True, threads=2).score(_ROWS)
    # Only data that is large and sparse grows on the row engine.
    engine = RowEngine(distinct_rows(database, "frequent")[1], Pricing(), Run())
    Unions(engine).grow(bias=0.0, pruning=True)
    engine.prune(engine.live())
    compress(_ROWS, candidates=[("A", "D")])
    count(_ROWS, 1)
    table = read([["a", "x"], ["b", ""]] * 2, layout="table", header=False)
    Filler(fit_rules(table)).fillings(table, every_column=True)
    rules = fit_rules(database)[0]
    score(rules, sample(rules, 1, [0]))
    likeliest_additions(rules, database, 1)
