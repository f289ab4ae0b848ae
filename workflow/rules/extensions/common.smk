# What the studies share: how one is added to the report, and the searches that several compare.

CODER_ENV = environment("workflow,extensions")
STUDIES = {}


def add_study(name, parts, caption):
    """Join the CSV files `parts` into this study's table, and give it a figure and a section."""
    if parts:
        STUDIES[name] = {"parts": parts, "caption": caption}


def study_code(name):
    return fingerprint(CODE, "lib/evaluation/*.py", f"extensions/{name}/measure*.py")


def search_models(wildcards, deep=True):
    """The code tables that the extensions set side by side."""
    deep = deep and "deep_min_support" in DATASETS[wildcards["dataset"]]
    searches = ["krimp", "slim", "evidence"] if deep else ["slim", "evidence"]
    others = expand(rules.search.output, dataset=wildcards["dataset"], search=searches)
    return [TALK_MODEL.format(dataset=wildcards["dataset"]), *others]
