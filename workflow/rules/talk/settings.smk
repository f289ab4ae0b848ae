# The config, and the names of files that several rules need.

from pathlib import PurePosixPath
from urllib.parse import urlparse

from lib.config import checked


configfile: ROOT / "config/config.yaml"


CONFIG = checked_config(checked)
DATASETS = CONFIG["datasets"]
SLIDES = CONFIG.get("slides")
SOURCES = ["all", "closed"]
SELECTIONS = ["naive", "pruned"]
MINING_CODE = fingerprint(CODE, "talk/mining.py")
TABLE_CODE = fingerprint(REPORT_CODE, "talk/*.j2")

MODEL = "results/work/models/{dataset}/{source}/{selection}.json"
SANITIZED = "results/work/models/{dataset}/{source}/{selection}-sanitized.json"
TALK_MODEL = "results/work/models/{dataset}/all/pruned.json"
ALL_MODELS = expand([MODEL, SANITIZED], dataset=DATASETS, source=SOURCES, selection=SELECTIONS)


wildcard_constraints:
    dataset="|".join(DATASETS),
    source="|".join(SOURCES),
    selection="|".join(SELECTIONS),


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
        caption=str(ROOT / f"workflow/report/{caption or name}.rst"),
        category=category,
        labels={"name": name, **labels},
    )
    return [png, f"{stem}.pdf"]


def table(path, category="Tables"):
    """A table that `snakemake --report` shows."""
    return report(path, category=category, labels={"name": Path(path).stem})
