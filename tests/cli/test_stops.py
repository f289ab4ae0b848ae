"""What Ctrl-C and SIGTERM leave behind."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import krimp
from helpers.databases import planted
from krimp.cli import main
from krimp.codetable import CodeTable
from krimp.engine.rows.engine import Engine
from krimp.engine.signals import STOP
from krimp.search.frequent import FrequentSets
from krimp.search.run import Run

ROWS = planted(1, 30, 800, 8, 12)
KRIMP = "compress rows.dat --layout baskets --min-support 1 -o model.json"
SIGNALS = [signal.SIGINT, signal.SIGTERM]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(krimp.__file__).parents[1]))
    Path("rows.dat").write_text("".join(" ".join(map(str, row)) + "\n" for row in ROWS))
    Path("model.json").write_text("good")


def models():
    return sorted(path.name for path in Path().glob("*.json"))


@pytest.fixture
def signal_in(monkeypatch):
    """Send signals from inside a method of the search, which goes on once it is told to stop."""

    def arrange(owner, name, *numbers):
        method, watch, runs = getattr(owner, name), Run.watch, []

        def signalling(*args, **kwargs):
            result = method(*args, **kwargs)
            for number in () if runs[-1].signals[STOP] else numbers:
                signal.raise_signal(number)
            while not runs[-1].signals[STOP]:
                pass
            return result

        monkeypatch.setattr(Run, "watch", lambda run, *args: runs.append(run) or watch(run, *args))
        monkeypatch.setattr(owner, name, signalling)

    return arrange


@pytest.mark.parametrize("number", SIGNALS)
def test_an_interrupted_run_saves_beside_an_existing_model(signal_in, capsys, number):
    signal_in(Engine, "note_insertion", number, number)
    for name in "model.interrupted.json", "model.interrupted-2.json":
        assert main(KRIMP.split()) == 128 + number
        assert f"as {name}, and left model.json as it was" in capsys.readouterr().err
        table = krimp.load(name)
        assert (table.finished, table.itemsets) == (False, 1)
    assert Path("model.json").read_text() == "good"


def test_an_interrupted_run_takes_a_name_that_is_free(signal_in):
    Path("model.json").unlink()
    signal_in(Engine, "note_insertion", signal.SIGTERM)
    assert main(KRIMP.split()) == 143
    assert models() == ["model.json"]
    assert not krimp.load("model.json").finished


@pytest.mark.parametrize("number", SIGNALS)
def test_with_nothing_found_nothing_is_saved(signal_in, capsys, number):
    signal_in(FrequentSets, "__init__", number)
    assert main(KRIMP.split()) == 128 + number
    assert (models(), capsys.readouterr().out) == (["model.json"], "")
    assert Path("model.json").read_text() == "good"


def test_a_signal_does_not_cut_saving_short(monkeypatch):
    save = CodeTable.save
    monkeypatch.setattr(
        CodeTable, "save", lambda *args: signal.raise_signal(signal.SIGTERM) or save(*args)
    )
    assert main(KRIMP.split()) == 143
    assert krimp.load("model.json").finished


def test_the_command_gives_the_signals_back():
    before = list(map(signal.getsignal, SIGNALS))
    assert main(KRIMP.split()) == 0
    assert list(map(signal.getsignal, SIGNALS)) == before


def test_in_python_ctrl_c_raises_by_default(signal_in):
    signal_in(Engine, "note_insertion", signal.SIGINT)
    with pytest.raises(KeyboardInterrupt):
        krimp.compress(ROWS, min_support=1)


@pytest.mark.parametrize("options", [{}, {"objective": "total"}, {"min_support": 1}])
def test_each_search_says_that_it_has_something_to_lose(monkeypatch, options):
    runs, watch = [], Run.watch
    monkeypatch.setattr(Run, "watch", lambda run, *args: runs.append(run) or watch(run, *args))
    assert krimp.compress(ROWS, **options).itemsets
    assert runs[0].found


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send a process these signals")
@pytest.mark.parametrize("number", SIGNALS)
def test_a_signal_ends_the_first_compilation(tmp_path, number):
    # A compiler that never answers: whoever waits for it hangs.
    Path("hanging", "numba").mkdir(parents=True)
    Path("hanging", "numba", "_version.py").touch()
    Path("hanging", "numba", "__init__.py").write_text(
        "import os, time; open('compiler', 'w').write(str(os.getpid())); time.sleep(120)"
    )
    os.mkfifo("compiler")
    search_path = os.pathsep.join([str(tmp_path / "hanging"), os.environ["PYTHONPATH"]])
    environment = os.environ | {"NUMBA_CACHE_DIR": "cache", "PYTHONPATH": search_path}
    command = [sys.executable, "-m", "krimp", *KRIMP.split()]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        compiler = int(Path("compiler").read_text())
        process.send_signal(number)
        _, said = process.communicate(timeout=60)
    assert process.returncode == 128 + number
    assert said == "krimp: compiling the engine for this task; later runs reuse it\n"
    assert (models(), Path("model.json").read_text()) == (["model.json"], "good")
    with pytest.raises(ProcessLookupError):
        os.kill(compiler, 0)
