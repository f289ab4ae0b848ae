# What the talk's Snakefile and the benchmark's share.

import hashlib
import os
import sys
from pathlib import Path

from filelock import FileLock, Timeout
from snakemake.utils import min_version

min_version("9.0")

ROOT = Path(str(workflow.current_basedir)).resolve().parents[1]
SCRIPTS = ROOT / "workflow/scripts"
# Snakemake hands its search path on to the scripts, so they can import from each other's folders.
sys.path.append(str(SCRIPTS))
# Snakemake copies an environment's file elsewhere, so the file finds the project by this name.
os.environ.update(KRIMP_PROJECT=ROOT.as_uri())


def fingerprint(base, *patterns, folder=SCRIPTS):
    """A hash of the text `base` and of the files that match the patterns.

    Snakemake watches a rule's script but not what it imports, so rules take this as a parameter.
    """
    files = (path for pattern in patterns for path in sorted(folder.glob(pattern)))
    return hashlib.sha256(b"\0".join([base.encode(), *map(Path.read_bytes, files)])).hexdigest()


def environment(name):
    return str(ROOT / f"workflow/envs/{name}.yaml")


def in_project(path):
    """A path from the config, which starts at the project's folder wherever the workflow runs."""
    return ROOT / Path(path).expanduser()


def checked_config(check):
    try:
        return check(config)
    except ValueError as error:
        sys.exit(f"Bad config: {error}")


ENV = environment("krimp")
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
