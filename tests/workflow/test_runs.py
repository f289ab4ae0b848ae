"""Downloads and whole Snakemake runs, on a copy of the project and a server on the loopback."""

import gzip
import os
import shutil
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
import yaml

import krimp
from helpers.downloads import BASKETS, SHA256
from lib.tables import read_csv

ROOT = Path(__file__).parents[2]
DOWNLOADED = "results/work/downloaded/served/data.dat"
TARGETS = ["all", "extensions"] if find_spec("constriction") else ["all"]
SNAKEMAKE = [sys.executable, "-m", "snakemake", "--cores", "2", "--configfile", "mine.yaml"]


def copy_project(folder):
    for name in ("config", "krimp", "profiles", "workflow"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("Snakefile", "requirements.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    return folder


def configure(project, datasets, **config):
    """Only these datasets, so that nothing can be fetched from elsewhere."""
    datasets = {"mushroom": None, "chess": None} | datasets
    config = {"datasets": datasets, "slides": None} | config
    (project / "mine.yaml").write_text(yaml.safe_dump(config))


def snakemake(project, *arguments, succeeds=True):
    done = subprocess.run(
        [*SNAKEMAKE[:3], *arguments, *SNAKEMAKE[3:]],
        cwd=project,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout


def planned(project):
    """The rules that a run would execute."""
    lines = snakemake(project, "--dry-run").splitlines()
    return {line.split()[1].rstrip(":") for line in lines if line.startswith(("rule", "localrule"))}


def test_a_bundled_dataset_is_downloaded_only_on_request(server, tmp_path):
    project = copy_project(tmp_path)
    (project / "copy.gz").write_bytes(gzip.compress(BASKETS))
    served = {"url": server.url, "sha256": SHA256, "bundled": "copy.gz", "min_support": 2}
    configure(project, {"served": served})
    snakemake(project, "--until", "count_itemsets")
    assert not server.asked.is_set()
    snakemake(project, "--until", "count_itemsets", "--config", "download=true")
    assert (project / DOWNLOADED).read_bytes() == BASKETS


def test_a_killed_run_resumes_and_a_live_one_keeps_others_out(server, tmp_path):
    project = copy_project(tmp_path)
    configure(project, {"served": {"url": server.url, "sha256": SHA256, "min_support": 2}})
    server.faults = ["stall"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    command = [*SNAKEMAKE, "--until", "download"]
    with subprocess.Popen(command, cwd=project, start_new_session=True, **quiet) as first:
        try:
            assert server.asked.wait(120)
            assert "Another run" in snakemake(project, DOWNLOADED, succeeds=False)
        finally:
            os.killpg(first.pid, signal.SIGKILL)
    # As if the job had been killed while it wrote its output.
    (project / DOWNLOADED).write_bytes(BASKETS[:10])
    snakemake(project, DOWNLOADED)
    assert (project / DOWNLOADED).read_bytes() == BASKETS


def test_a_typo_or_too_low_a_min_support_stops_the_run_with_a_message(tmp_path):
    project = copy_project(tmp_path)
    chess = {"path": "workflow/data/chess.dat.gz", "min_support": 1}
    configure(project, {"low": chess})
    output = snakemake(project, "--config", "item_ordr=rare", succeeds=False)
    assert "'item_ordr' was unexpected" in output
    output += snakemake(project, "--until", "mine", succeeds=False)
    assert "min-support 1 needs more than memory_mb" in output
    assert "Traceback" not in output
    assert not list(project.rglob("*.npz"))


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A project run on a user's table, with no slides, no classes and awkward labels."""
    project = copy_project(tmp_path_factory.mktemp("project"))
    lines = [f"{n};{'$x$;<b>;a|b' if n % 3 else '$y$;<i>;c'}\n" for n in range(60)]
    (project / "shop.csv").write_text("id;$price$;tag;kind\n" + "".join(lines))
    reading = {"layout": "table", "header": True, "exclude": ["id"]}
    shop = {"path": "shop.csv", "min_support": "10%", "reading": reading, "credit": "<b>A|B $x$"}
    extensions = {"noise_percent": [5], "linked_tables": 1, "planted_cases": ["small"]}
    configure(project, {"007": shop}, extensions=extensions)
    snakemake(project, *TARGETS)
    return project


def test_a_users_dataset_gives_the_packages_result(finished):
    options = {"layout": "table", "header": True, "exclude": ["id"], "item_order": "rare"}
    expected = krimp.compress(finished / "shop.csv", min_support=6, **options)
    table = read_csv(finished / "results/table.csv")
    assert table["dataset"].tolist() == ["007"] * 8
    assert table["compress"][2] == round(expected.total_bits, 2)


def test_the_reports_leave_out_what_the_config_lacks(finished):
    report = (finished / "results/README.md").read_text()
    assert r"| \<b\>A\|B \$x\$ |" in report
    assert "Against the slides" not in report


def test_the_extensions_leave_out_what_the_config_lacks(finished):
    pytest.importorskip("constriction")
    extensions = (finished / "results/extensions/README.md").read_text()
    assert "| 007 | Slim |" in extensions
    assert "| 007 | Evidence |" in extensions
    assert "| 007 | Rules |" in extensions
    assert "Classification" not in extensions
    assert "\\*" not in extensions


@pytest.mark.parametrize(
    ("file", "old", "new", "reruns", "keeps"),
    [
        ("mine.yaml", "10%", "20%", {"mine", "compress"}, {"compile_engine"}),
        ("config/config.yaml", "\nitem_order: rare", "\nitem_order: 7", {"compress"}, {"mine"}),
        ("config/config.yaml", "factor: 10", "factor: 20", {"judge"}, {"compress"}),
        ("krimp/base/errors.py", "class ", "\nclass ", {"compile_engine", "compress"}, set()),
        ("workflow/scripts/lib/figures/style.py", "9.0", "8.0", {"plot_curves"}, {"compress"}),
    ],
)
def test_a_change_reruns_what_it_affects(finished, file, old, new, reruns, keeps):
    original = (finished / file).read_text()
    (finished / file).write_text(original.replace(old, new))
    try:
        rules = planned(finished)
    finally:
        (finished / file).write_text(original)
    assert reruns <= rules
    assert not keeps & rules


def test_changed_pins_give_another_conda_environment(tmp_path):
    project = copy_project(tmp_path)
    configure(project, {"d": {"path": "Snakefile", "min_support": 2}})

    def environments():
        shutil.rmtree(project / ".snakemake", ignore_errors=True)
        snakemake(project, "--list-rules")
        return {path.read_text() for path in project.glob(".snakemake/envs/*.yaml")}

    before = environments()
    (project / "requirements.txt").write_text("numpy==2.0.0\n")
    assert before
    assert before.isdisjoint(environments())


def test_a_second_run_has_nothing_to_do(finished):
    assert "Nothing to be done" in snakemake(finished, *TARGETS)
