import csv
import re

from lib.config import checked_benchmark


configfile: ROOT / "config/benchmark.yaml"


BENCHMARK = checked_config(checked_benchmark)
PLAN = BENCHMARK["benchmark"]
TIMER = {key: PLAN[key] for key in ("repeats", "repeat_seconds", "timeout")}
TIMING_CODE = fingerprint(CODE, "benchmark/timing/*.py")
# Other programs' figures outlive a change to the package.
STOPWATCH_CODE = fingerprint("", "benchmark/timing/timer.py", "benchmark/timing/stopwatch.py")
DERIVED_ENDINGS = {"generated": "", "tenfold": ".dat", "tenth": ".csv.gz"}


def benchmark_data():
    """The bundled datasets and those in the user's folder, by their path without its endings."""
    found = {path.name.partition(".")[0]: path for path in ROOT.glob("workflow/data/*.dat.gz")}
    if "benchmark_data" in BENCHMARK:
        if not (folder := in_project(BENCHMARK["benchmark_data"])).is_dir():
            sys.exit(f"Bad config: benchmark_data: {folder} is not a folder")
        for prefix in ("", "real/", "anomalies/", "density/"):
            for path in sorted(folder.glob(f"{prefix}[!.]*.*")):
                found[prefix + path.name.partition(".")[0]] = path
    return found


def benchmark_file(dataset):
    """Where a dataset is or will be written, or None if it is not at hand."""
    how, _, name = dataset.partition("/")
    if how == "generated" or (how in DERIVED_ENDINGS and name in BENCHMARK_DATA):
        return f"results/work/benchmark/data/{dataset}{DERIVED_ENDINGS[how]}"
    return BENCHMARK_DATA.get(dataset)


def benchmark_table(size, kind="groups"):
    return benchmark_file(f"generated/{kind}-{PLAN['rows'][size]}.csv")


def benchmark_cases():
    """The cases whose data is at hand: ours by part, and the authors' by a name for each."""
    ours, authors = {}, {}
    with in_project(PLAN["cases"]).open(encoding="utf-8-sig") as file:
        lines = [line for line in csv.DictReader(file) if line["part"] not in PLAN["skip"]]
    for line in lines:
        for dataset in filter(benchmark_file, line["datasets"].split()):
            case = {"dataset": dataset, "options": line["options"]}
            ours.setdefault(line["part"], []).append(case)
            if line["authors"] == "true" and "authors_program" in BENCHMARK:
                authors[re.sub(r"\W+", "-", f"{dataset} {line['options']}")] = case
    return ours, authors


def benchmark_processes():
    """The inputs of each part that sets a process beside a like one."""
    small = BENCHMARK_DATA.get("iris", ROOT / "examples/baskets.csv")
    parts = {
        "start_up": [small],
        "first_runs": [small],
        "reading": [benchmark_table("bulk"), benchmark_table("bulk", "numbers")],
        "bulk": [benchmark_table(size) for size in ("small", "large", "bulk")],
    }
    return parts


def benchmark_parts():
    """The outputs that make up each table, for the tables that have any."""

    def wanted(parts):
        return [part for part in parts if part not in PLAN["skip"]]

    interfaces = wanted(["commands", "functions", "estimators"])
    names = {
        "times": CASES,
        "authors": AUTHORS_CASES,
        "processes": wanted(PROCESSES),
        "calls": expand("{interface}/{size}", interface=interfaces, size=["small", "large"]),
        "quality": [
            f"{task}/{name}.{side}"
            for task in wanted(PLAN["quality"])
            for name in PLAN["quality"][task]
            if name in BENCHMARK_DATA or name.startswith("own/")
            for side in ("ours", "baselines")
        ],
    }
    return {
        topic: [f"results/work/benchmark/{topic}/{name}.csv" for name in names[topic]]
        for topic in names
        if names[topic]
    }


def every_core(wildcards):
    """A function, since commands such as `--report` run without a number of cores."""
    return workflow.cores


BENCHMARK_DATA = benchmark_data()
CASES, AUTHORS_CASES = benchmark_cases()
PROCESSES = benchmark_processes()
TOPICS = benchmark_parts()
