"""Time one of the parts that need more than a case of `krimp compress`.

Each part is a function of the timer, a scratch folder and its input files. It yields each
measurement under the name that the report prints.
"""

import pickle
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import krimp
from benchmark.timing.calls import ORDER_LINES, with_gaps
from benchmark.timing.timer import KRIMP, Timer, Timing, absolute, warm_up
from lib.job import Job, run
from lib.tables import write_csv

Timings = Iterator[tuple[str, Timing]]
PYTHON = [sys.executable, "-c"]
CLASSIFY = """import pickle, sys, pandas
with open(sys.argv[1], "rb") as file:
    result = getattr(pickle.load(file), sys.argv[3])(pandas.read_csv(sys.argv[2]).iloc[:, 1:])
print(pandas.DataFrame(result).memory_usage().sum() / 1e6)
"""


def start_up(timer: Timer, folder: Path, small: str) -> Timings:
    compress = [*KRIMP, "compress", small]
    yield "krimp --help", timer.process([*KRIMP, "--help"])
    yield "Python, importing numba", timer.process([*PYTHON, "import numba"])
    yield "Default search", timer.process(compress)
    yield "Krimp at min-support 1", timer.process([*compress, "--min-support", "1"])


def first_runs(timer: Timer, folder: Path, small: str) -> Timings:
    compress, empty = [*KRIMP, "compress", small], {"NUMBA_CACHE_DIR": str(folder)}
    yield "Default search, first run", timer.once(compress, **empty)
    yield "Krimp, first run after that", timer.once([*compress, "--min-support", "1"], **empty)


def reading(timer: Timer, folder: Path, words: str, numbers: str) -> Timings:
    for kind, path in (("words", words), ("numbers", numbers)):
        for module, read in (("krimp", krimp.read), ("pandas", pd.read_csv)):
            name = f"{module}.{read.__name__}"
            yield f"{name}, {kind}", timer.process([*PYTHON, f"import {module}; {name}({path!r})"])
            read(path)
            yield f"{name}, {kind}, second call", timer.call(partial(read, path))


def reading_alone(timer: Timer, folder: Path, *paths: str) -> Timings:
    """What `--max-seconds` does not count, for each case that has that option."""
    for path in paths:
        yield Path(path).name, timer.process([*PYTHON, f"import krimp; krimp.read({path!r})"])


def scoring(timer: Timer, folder: Path, training: str, large: str, bulk: str) -> Timings:
    """Each long answer beside the short one. The classifier's process prints its result's MB."""
    frame, model, pickled = pd.read_csv(training), str(folder / "model.json"), folder / "pickle"
    krimp.compress(training).save(model)
    score = [*KRIMP, "score", model, bulk, "-o", str(folder / "scores.csv")]
    yield "krimp score", timer.process(score)
    yield "krimp score --cover", timer.process([*score, "--cover"])
    classifier = krimp.KrimpClassifier().fit(frame.iloc[:, 1:], frame.iloc[:, 0])
    pickled.write_bytes(pickle.dumps(classifier))
    for method in ("predict", "explain"):
        command = [*PYTHON, CLASSIFY, str(pickled), large, method]
        yield f"KrimpClassifier.{method}", timer.process(command)


def mlxtend(timer: Timer, folder: Path, groceries: str) -> Timings:
    """Both get the baskets already in their own form, and have run once before."""
    # Only `make benchmark` installs this library, and the tests import this module.
    from mlxtend.frequent_patterns import association_rules, fpgrowth
    from mlxtend.preprocessing import TransactionEncoder

    database = krimp.read(groceries)
    flags = pd.DataFrame(TransactionEncoder().fit_transform(list(database)))
    calls: dict[str, Callable[[], object]] = {
        "krimp.find_rules, groceries": lambda: krimp.find_rules(database),
        "mlxtend, groceries": lambda: association_rules(fpgrowth(flags, min_support=0.001)),
    }
    for name, call in calls.items():
        call()
        yield name, timer.call(call)


def shop(timer: Timer, folder: Path, invoices: str) -> Timings:
    lines = [invoices, "--transaction", "InvoiceNo", "--item", "Description"]
    yield "krimp rules, Online Retail", timer.process([*KRIMP, "rules", *lines])
    yield "krimp segments, Online Retail", timer.process([*KRIMP, "segments", *lines])
    changes = [*KRIMP, "changes", *lines, "--by", "InvoiceDate"]
    yield "krimp changes, Online Retail", timer.process(changes)
    database = krimp.read(invoices, transaction="InvoiceNo", item="Description")
    rules, baskets = krimp.find_rules(database), cycle(list(database)[::1000])
    one_basket = timer.quick_call(lambda: rules.suggest([next(baskets)]))
    yield "rules.suggest, one basket of Online Retail", one_basket


def big_shop(timer: Timer, folder: Path, baskets: str, orders: str) -> Timings:
    yield "krimp segments, baskets", timer.process([*KRIMP, "segments", baskets])
    changes = [*KRIMP, "changes", orders, *ORDER_LINES, "--by", "date"]
    yield "krimp changes, orders", timer.process(changes)


def made_up_rows(timer: Timer, folder: Path, adult: str, rows: int) -> Timings:
    krimp.compress(adult, header=False).save(model := str(folder / "model.json"))
    generate = [*KRIMP, "generate", model, "--rows", str(rows), "-o", str(folder / "rows.csv")]
    yield "krimp generate, adult", timer.process(generate)


def many_columns(timer: Timer, folder: Path, table: str) -> Timings:
    with_gaps(pd.read_csv(table)).to_csv(gaps := str(folder / "gaps.csv"), index=False)
    yield "krimp compress, broad", timer.process([*KRIMP, "compress", gaps])
    yield "krimp fill, broad", timer.process([*KRIMP, "fill", gaps, "-o", f"{folder}/filled.csv"])


def main(job: Job) -> None:
    parts: dict[str, Callable[..., Timings]] = {
        "start_up": start_up,
        "first_runs": first_runs,
        "reading": reading,
        "reading_alone": reading_alone,
        "scoring": scoring,
        "mlxtend": mlxtend,
        "shop": shop,
        "big_shop": big_shop,
        "made_up_rows": partial(made_up_rows, rows=job.params.rows),
        "many_columns": many_columns,
    }
    warm_up()
    timer, data = Timer(**job.params.timer), map(absolute, job.input.data)
    with TemporaryDirectory() as folder:
        timings = list(parts[job.wildcards.part](timer, Path(folder), *data))
    write_csv(
        pd.DataFrame(_line(*each) for each in timings), job.output[0], part=job.wildcards.part
    )


def _line(case: str, timing: Timing) -> dict[str, object]:
    prints_size = case == "KrimpClassifier.explain" and timing.output
    return {
        "case": case,
        "milliseconds": 1000 * timing.seconds,
        "megabytes": timing.megabytes,
        "result_megabytes": float(str(timing.output)) if prints_size else None,
        "finished": timing.output is not None,
    }


if __name__ == "__main__":
    run(main, globals()["snakemake"])
