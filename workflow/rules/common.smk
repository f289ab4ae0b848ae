# What the talk's Snakefile and the benchmark's share.

import hashlib
import sys
from pathlib import Path

from filelock import FileLock, Timeout
from snakemake.utils import min_version

min_version("9.0")

ROOT = Path(str(workflow.current_basedir)).resolve().parents[1]
SCRIPTS = ROOT / "workflow/scripts"
# Snakemake hands its search path on to the scripts, so they can import from each other's folders.
sys.path.append(str(SCRIPTS))


def fingerprint(base, *patterns, folder=SCRIPTS):
    """A hash of the text `base` and of the files that match the patterns.

    Snakemake watches a rule's script but not what it imports, so rules take this as a parameter.
    """
    files = (path for pattern in patterns for path in sorted(folder.glob(pattern)))
    return hashlib.sha256(b"\0".join([base.encode(), *map(Path.read_bytes, files)])).hexdigest()


def environment(extras):
    """The file of a conda environment that has the project with these extras.

    Snakemake rebuilds an environment only when its own file changes, not the files that it names.
    So the file is written from a template, with a hash of the pinned versions in it.
    """
    pins = fingerprint("", "requirements.txt", "pyproject.toml", folder=ROOT)
    template = (ROOT / "workflow/envs/template.yaml").read_text(encoding="utf-8")
    text = template.format(project=ROOT.as_uri(), extras=extras, pins=pins)
    path = Path(f".snakemake/envs/{fingerprint(text)[:16]}.yaml").resolve()
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return str(path)


def in_project(path):
    """A path from the config, which starts at the project's folder wherever the workflow runs."""
    return ROOT / Path(path).expanduser()


def checked_config(check):
    try:
        return check(config)
    except ValueError as error:
        sys.exit(f"Bad config: {error}")


ENV = environment("workflow")
CODE = fingerprint(fingerprint("", "krimp/**/*.py", folder=ROOT), "lib/*.py")
FIGURE_CODE = fingerprint(CODE, "lib/figures/*.py")
REPORT_CODE = fingerprint(CODE, "lib/reports/*.*")

# The system releases this lock when the process ends, however it ends.
LOCK = FileLock(".snakemake/run.lock", timeout=0)


onstart:
    try:
        LOCK.acquire()
    except Timeout:
        sys.exit("Another run of the workflow is using this folder.")
