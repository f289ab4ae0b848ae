# Which parts the benchmark has, given its config and the datasets at hand.

import csv
import re

from lib.config import checked_benchmark


configfile: ROOT / "config/benchmark.yaml"


CONFIG = checked_config(checked_benchmark)
PLAN = CONFIG["benchmark"]
TIMER = {key: PLAN[key] for key in ("repeats", "repeat_seconds", "timeout")}
WORK = "results/work/benchmark"
DERIVED_ENDINGS = {"generated": "", "tenfold": ".dat", "tenth": ".csv.gz"}

PEERS_ENV = environment("workflow,benchmark")
INPUT_CODE = fingerprint("", "lib/evaluation/synthetic.py")
# Another program's times outlive a change to the package.
TIMER_CODE = fingerprint("", "benchmark/timing/timer.py", "benchmark/timing/stopwatch.py")
TIMING_CODE = fingerprint(CODE + TIMER_CODE)


def datasets_at_hand():
    """The bundled datasets and those in the user's folder, by their path without its endings.

    Of `dna.test.csv` and `dna.train.csv`, the later one is `dna`.
    """
    found = {path.name.partition(".")[0]: path for path in ROOT.glob("workflow/data/*.dat.gz")}
    if "benchmark_data" in CONFIG:
        if not (folder := in_project(CONFIG["benchmark_data"])).is_dir():
            sys.exit(f"Bad config: benchmark_data: {folder} is not a folder")
        for prefix in ("", "real/", "anomalies/", "density/"):
            for path in sorted(folder.glob(f"{prefix}[!.]*.*")):
                found[prefix + path.name.partition(".")[0]] = path
    return found


def file_of(dataset):
    """Where a dataset is or will be written, or None if it is not at hand."""
    how, _, name = dataset.partition("/")
    if how == "generated" or (how in DERIVED_ENDINGS and name in DATA):
        return f"{WORK}/data/{dataset}{DERIVED_ENDINGS[how]}"
    return DATA.get(dataset)


def generated(kind, size, ending="csv"):
    return file_of(f"generated/{kind}-{PLAN['rows'][size]}.{ending}")


def not_skipped(parts):
    return {part: value for part, value in parts.items() if part not in PLAN["skip"]}


def compress_cases():
    """The cases of `krimp compress` whose data is at hand, by part."""
    cases = {}
    with in_project(PLAN["cases"]).open(encoding="utf-8-sig") as file:
        for line in csv.DictReader(file):
            for dataset in filter(file_of, line.pop("datasets").split()):
                cases.setdefault(line["part"], []).append(line | {"dataset": dataset})
    return not_skipped(cases)


def authors_cases():
    """The cases that the authors' program runs too, by a name for each."""
    return {
        re.sub(r"\W+", "-", f"{case['dataset']} {case['options']}"): case
        for cases in CASES.values()
        for case in cases
        if case["authors"] == "true" and "authors_program" in CONFIG
    }


def process_inputs():
    """The inputs of each part in timing/processes.py, for the parts whose data is at hand."""
    small = DATA.get("iris", ROOT / "examples/baskets.csv")
    cut_short = [case for cases in CASES.values() for case in cases if "--max-" in case["options"]]
    parts = {
        "start_up": [small],
        "first_runs": [small],
        "reading": [generated("groups", "bulk"), generated("numbers", "bulk")],
        "reading_alone": [file_of(case["dataset"]) for case in cut_short],
        "scoring": [generated("groups", size) for size in ("small", "large", "bulk")],
        "mlxtend": [file_of("groceries")],
        "shop": [file_of("real/online-retail")],
        "big_shop": [generated("baskets", "bulk", "dat"), generated("orders", "bulk")],
        "made_up_rows": [file_of("real/adult")],
        "many_columns": [generated("broad", "broad")],
    }
    return not_skipped({part: files for part, files in parts.items() if files and all(files)})


def quality_tasks():
    """Each task's datasets that are at hand. The task itself makes those named `own/...`."""
    tasks = {
        task: [name for name in names if name in DATA or name.startswith("own/")]
        for task, names in PLAN["quality"].items()
    }
    return not_skipped({task: names for task, names in tasks.items() if names})


def quality_code(wildcards):
    """A baseline is not measured again for a change to the package, or to another task."""
    task = f"benchmark/quality/{wildcards.task}.py"
    imported = re.findall(r"(?m)^from ((?:lib|benchmark)\S+)", (SCRIPTS / task).read_text("utf-8"))
    files = (str(Path(*name.split("."))) + ".py" for name in imported)
    return fingerprint(CODE if wildcards.side == "ours" else "", task, *files)


def table_parts():
    """The jobs' outputs that make up each table, for the tables that have any."""
    interfaces = not_skipped(dict.fromkeys(["commands", "functions", "estimators"]))
    names = {
        "times": CASES,
        "authors": AUTHORS_CASES,
        "processes": PROCESSES,
        "calls": expand("{part}/{size}", part=interfaces, size=["small", "large"]),
        "quality": expand("{task}/{side}", task=TASKS, side=["ours", "baselines"]),
    }
    return {
        table: [f"{WORK}/{table}/{name}.csv" for name in names[table]]
        for table in names
        if names[table]
    }


def importance(part):
    """The priority of a part's jobs, so that a run that is stopped has what matters most."""
    return len(PLAN["first"]) - PLAN["first"].index(part) if part in PLAN["first"] else 0


def every_core(wildcards):
    """A function, since commands such as `--report` run without a number of cores."""
    return workflow.cores


DATA = datasets_at_hand()
CASES = compress_cases()
AUTHORS_CASES = authors_cases()
PROCESSES = process_inputs()
TASKS = quality_tasks()
TABLES = table_parts()
