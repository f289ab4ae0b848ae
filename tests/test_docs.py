"""Run the examples of the README and the docs.

A page's `pycon` and `console` blocks run in order, in one empty folder in which the repository's
data folders can be read. In expected output, `...` stands for anything. `sh` blocks are not run.
"""

import contextlib
import doctest
import io
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from krimp.cli import main
from krimp.cli.arguments import COMMANDS, parse

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(pycon|python(?=\n>>> )|console)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
PROGRAMS = {"krimp", "python", "cat", "head", "tail", "grep", "printf", "echo", "gzip"}
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name in ("examples", "tests", "workflow", "config", "results"):
        (tmp_path / name).symlink_to(ROOT / name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


def output_of(command):
    """What a terminal would show. A leading krimp command runs in this process, which is faster."""
    assert command.split()[0] in PROGRAMS, f"put `{command}` in an sh block"
    first, _, rest = command.partition(" | ")
    if not first.startswith("krimp ") or re.search("[<>&;$*]", first):
        return shell(command)
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        main(shlex.split(first, comments=True)[1:])
    text = out.buffer.getvalue().decode()
    return (shell(rest, text) if rest else text) + err.getvalue()


def shell(command, text=""):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, shell=True, input=text, encoding="utf-8", **pipes).stdout


def run_console(block):
    for command, expected in COMMAND.findall(block):
        got = re.sub("krimp: compiling .*\n", "", output_of(command))
        if not doctest.OutputChecker().check_output(expected, got, FLAGS):
            pytest.fail(f"$ {command}\nExpected:\n{expected}Got:\n{got}", pytrace=False)


def run_pycon(block, names):
    test = doctest.DocTestParser().get_doctest(block, names, "page", None, 0)
    report = io.StringIO()
    runner = doctest.DocTestRunner(verbose=False, optionflags=FLAGS)
    if runner.run(test, out=report.write, clear_globs=False).failed:
        pytest.fail(report.getvalue(), pytrace=False)
    names.update(test.globs)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_the_examples_give_the_output_shown(page, folder):
    names = {}
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if language == "console":
            run_console(block)
        else:
            run_pycon(block, names)


def test_a_wrong_example_fails():
    with pytest.raises(pytest.fail.Exception):
        run_console("$ krimp --version\nkrimp 0.0.0\n")
    with pytest.raises(pytest.fail.Exception):
        run_pycon(">>> 1 + 1\n3\n", {})


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_documented(command, capsys):
    parse([command, "--help"])
    options = set(re.findall(r"--[a-z-]+\b(?!-)", capsys.readouterr().out))
    pages = [page.read_text("utf-8") for page in PAGES]
    documented = set(re.findall(r"--[a-z-]+", "".join(pages)))
    assert options <= documented


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
