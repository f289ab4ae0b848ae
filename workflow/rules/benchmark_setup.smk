import csv

from workflow.scripts.lib.config import checked_benchmark


configfile: ROOT / "config/benchmark.yaml"


try:
    BENCHMARK = checked_benchmark(config)
except ValueError as error:
    sys.exit(f"Bad config: {error}")

BENCHMARK_CODE = fingerprint(SHARED, LIB.glob("benchmark/*.py"))


def benchmark_data():
    """The bundled datasets, and those in the user's folder."""
    found = {name: in_project(DATASETS[name]["bundled"]) for name in datasets_with("bundled")}
    if "benchmark_data" in BENCHMARK:
        if not (folder := in_project(BENCHMARK["benchmark_data"])).is_dir():
            sys.exit(f"Bad config: benchmark_data: {folder} is not a folder")
        for path in [*folder.glob("*.dat"), *folder.glob("*.dat.gz")]:
            found[path.name.partition(".")[0]] = path
    return found


def benchmark_cases():
    """The cases whose data is at hand, by name."""
    with in_project(BENCHMARK["benchmark"]["cases"]).open(encoding="utf-8-sig") as file:
        cases = [case for case in csv.DictReader(file) if case["dataset"] in BENCHMARK_DATA]
    return {"-".join(case.values()): case for case in cases}


def every_core(wildcards):
    """A function, since commands such as `--report` run without a number of cores."""
    return workflow.cores


def benchmark_parts(wildcards):
    if wildcards.topic == "times":
        return expand(rules.benchmark_case.output, case=CASES)
    if wildcards.topic == "steps":
        names = [case["dataset"] for case in CASES.values() if case["source"] == "slim"]
        return expand(rules.benchmark_steps.output, name=names)
    names = [name for name in BENCHMARK["benchmark"]["class_items"] if name in BENCHMARK_DATA]
    return expand(rules.benchmark_accuracy.output, name=names)


BENCHMARK_DATA = benchmark_data()
CASES = benchmark_cases()
