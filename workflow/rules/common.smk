import hashlib
import os
import sys
from pathlib import Path, PurePosixPath
from urllib.parse import urlparse

from filelock import FileLock, Timeout
from snakemake.utils import min_version

from workflow.scripts.lib.config import checked

min_version("9.0")

ROOT = Path(workflow.basedir)


configfile: ROOT / "config/config.yaml"


try:
    CONFIG = checked(config)
except ValueError as error:
    sys.exit(f"Bad config: {error}")

DATASETS = CONFIG["datasets"]
SLIDES = CONFIG.get("slides")
SOURCES = ["all", "closed"]
SELECTIONS = ["naive", "pruned"]
ENV = "../envs/krimp.yaml"
# Snakemake copies an environment's file elsewhere, so the file finds the project by this name.
os.environ.update(KRIMP_PROJECT=ROOT.as_uri())


def fingerprint(*groups):
    """Snakemake watches a rule's script but not its imports, so rules take a hash of those."""
    contents = (path.read_bytes() for paths in groups for path in sorted(paths))
    return hashlib.sha256(b"\0".join(contents)).hexdigest()


LIB = ROOT / "workflow/scripts/lib"
SHARED = [*ROOT.glob("krimp/**/*.py"), *LIB.glob("*.py")]
CODE = fingerprint(SHARED)
FIGURE_CODE = fingerprint(SHARED, LIB.glob("figures/*.py"))
REPORT_CODE = fingerprint(SHARED, LIB.glob("reports/*.*"))

MODEL = "results/work/models/{dataset}/{source}/{selection}.json"
SANITIZED = "results/work/models/{dataset}/{source}/{selection}-sanitized.json"
TALK_MODEL = "results/work/models/{dataset}/all/pruned.json"
ALL_MODELS = expand([MODEL, SANITIZED], dataset=DATASETS, source=SOURCES, selection=SELECTIONS)

# The system releases this lock when the process ends, however it ends.
LOCK = FileLock(".snakemake/run.lock", timeout=0)


wildcard_constraints:
    dataset="|".join(DATASETS),
    source="|".join(SOURCES),
    selection="|".join(SELECTIONS),


onstart:
    try:
        LOCK.acquire()
    except Timeout:
        sys.exit("Another run of the workflow is using this folder.")


def benchmark_wanted():
    """Whether the command names the benchmark, or one of its rules or files.

    Snakemake tells a workflow its targets only after the rules are read.
    """
    return any("benchmark" in word or word.endswith("performance.md") for word in sys.argv[1:])


def in_project(path):
    """A path from the config, which is relative to the Snakefile wherever the workflow runs."""
    return ROOT / Path(path).expanduser()


def setting(key, default=None):
    """The value of this key for a job's dataset."""
    return lambda wildcards: DATASETS[wildcards.dataset].get(key, default)


def datasets_with(key):
    return [name for name, dataset in DATASETS.items() if key in dataset]


def data_file(wildcards):
    dataset = DATASETS[wildcards.dataset]
    if "path" in dataset:
        return in_project(dataset["path"])
    folder = "downloaded" if CONFIG["download"] or "bundled" not in dataset else "bundled"
    # The file keeps its name, whose ending may tell the reader its format.
    name = PurePosixPath(urlparse(dataset["url"]).path).name
    return f"results/work/{folder}/{wildcards.dataset}/{name}"


def names_file(wildcards):
    names = DATASETS[wildcards.dataset].get("names")
    return in_project(names) if names else []


def search_options(wildcards):
    """The talk's settings, as options of krimp.compress."""
    return {
        "min_support": DATASETS[wildcards.dataset]["min_support"],
        "item_order": CONFIG["item_order"],
        "objective": CONFIG["objective"],
    }


def at_fitted_settings():
    """Whether this run has the settings at which the slides' table is expected."""
    if not SLIDES:
        return False
    settings = CONFIG | DATASETS[SLIDES["dataset"]]
    return all(settings[key] == value for key, value in SLIDES["fitted"].items())


def figure(stem, caption=None, category="Figures", **labels):
    """A figure as PNG and PDF, the first of them shown by `snakemake --report`."""
    name = Path(stem).name
    png = report(
        f"{stem}.png",
        caption=f"../report/{caption or name}.rst",
        category=category,
        labels={"name": name, **labels},
    )
    return [png, f"{stem}.pdf"]


def table(path, category="Tables"):
    """A table that `snakemake --report` shows."""
    return report(path, category=category, labels={"name": Path(path).stem})


def search_models(wildcards, deep=True):
    """The code tables that the extensions set side by side."""
    deep = deep and "deep_min_support" in DATASETS[wildcards["dataset"]]
    searches = ["krimp", "slim", "evidence"] if deep else ["slim", "evidence"]
    others = expand(rules.search.output, dataset=wildcards["dataset"], search=searches)
    return [TALK_MODEL.format(dataset=wildcards["dataset"]), *others]


def extension_parts():
    """For each table of the extensions, the jobs' outputs that it joins."""
    kinds, classified = ["uniform", "weighted"], datasets_with("class_items")
    parts = {
        "searches": expand(rules.encode.output, dataset=DATASETS),
        "chance": expand(rules.shuffle_data.output, dataset=DATASETS),
        "planted": expand(rules.plant_patterns.output, search=["krimp", "slim", "evidence"]),
        "noise": expand(
            rules.plant_noise.output, dataset=DATASETS, kind=kinds, search=["krimp", "slim"]
        ),
        "outliers": expand(rules.rank_outliers.output, dataset=DATASETS),
        "filling": expand(rules.fill_in.output, dataset=DATASETS),
        "accuracy": expand(
            rules.classify.output, dataset=classified, classifier=["krimp", "logistic"]
        ),
    }
    return {topic: files for topic, files in parts.items() if files}
