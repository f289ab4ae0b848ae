"""Calling kernels, and the cache of their machine code."""

import gc
import math
import multiprocessing
import os
import pickle
import shutil
import subprocess
import sys
import weakref
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import krimp
from krimp.jit import child, loader
from krimp.jit.instructions import atomic_add, popcount
from krimp.jit.kernels import Kernel, inline, kernel, routine

ROOT = Path(krimp.__file__).parents[1]
POINT = np.dtype([("x", "i2"), ("y", "f8")])
OFFSET = 1


class Inner(NamedTuple):
    points: np.ndarray
    scale: float


class Outer(NamedTuple):
    inner: Inner
    cube: np.ndarray
    flag: bool


class Large(NamedTuple):
    first: object
    outer: Outer
    arrays: tuple


@inline
def shifted(value):
    return value + OFFSET


@routine
def looked_up(values, index):
    return shifted(values[index])


@kernel
def pick(values, index):
    return looked_up(values, index)


@kernel
def mixed(outer, counter, word):
    point = outer.inner.points[1]
    atomic_add(counter, 0, popcount(word))
    return point.x + outer.cube[1, 2, 3], math.lgamma(point.y * outer.inner.scale), not outer.flag


@routine
def spread(large, value):
    large.arrays[2][0] = value


@kernel
def bundled(large):
    spread(large.first, large.outer.inner.points[1].x + large.first.first)
    return large.first.arrays[1][0], large.first.outer.flag


@kernel
def refuse(value):
    if value:
        raise ValueError("refused")


@kernel
def prints(value):
    print(value)


def test_nested_tuples_records_and_scalars_go_in_and_come_out():
    points, cube = np.array([(0, 0), (-7, 2.5)], POINT), np.arange(24).reshape(2, 3, 4)
    cube.flags.writeable = False
    counter = np.zeros(1, np.int64)
    for word, flag in (-1, True), (np.int32(5), np.False_):
        result = mixed(Outer(Inner(points, 2.0), cube, flag), counter, word)
        assert result == (16, pytest.approx(math.log(24)), not flag)
    assert counter[0] == 66


def test_large_tuples_nest_and_their_arrays_may_overlap():
    outer = Outer(Inner(np.array([(0, 0), (-7, 2.5)], POINT), 2.0), np.zeros(1), True)
    arrays = (np.zeros(1, np.int64),) * 3
    assert bundled(Large(Large(10, outer, arrays), outer, arrays)) == (3, True)


def test_arguments_of_another_kind_are_never_read_as_the_first():
    values = np.arange(12)
    unpickled = pickle.loads(pickle.dumps(values))
    for other in 2 * [values, values.astype(np.int16), values / 2, values[::-3], unpickled]:
        assert pick(other, 2) == other[2] + 1


def test_a_call_keeps_no_array_alive():
    values = np.arange(3)
    pick(values, 0)
    reference = weakref.ref(values)
    del values
    gc.collect()
    assert reference() is None


def test_errors_reach_python(monkeypatch):
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")
    with pytest.raises(IndexError):
        Kernel(pick.function)(np.arange(3), 3)
    assert refuse(False) is None
    with pytest.raises(ValueError, match="refused"):
        refuse(True)
    with pytest.raises(OverflowError):
        pick(np.arange(3), 2**70)
    with pytest.raises(TypeError):
        pick(np.arange(3))


def test_a_kernel_that_needs_numba_to_run_is_refused():
    with pytest.raises(ChildProcessError, match="numba's run time"):
        prints(1)


def test_the_fingerprint_follows_callees_and_constants(monkeypatch):
    before, unrelated = pick.fingerprint(), refuse.fingerprint()
    with monkeypatch.context() as patch:
        patch.setitem(globals(), "OFFSET", 2)
        assert pick.fingerprint() != before
        assert refuse.fingerprint() == unrelated
    assert pick.fingerprint() == before
    monkeypatch.setattr(shifted.function, "__code__", (lambda value: value - OFFSET).__code__)
    assert pick.fingerprint() != before


@pytest.fixture
def orders(monkeypatch, tmp_path):
    """The requests to the compiler, from an empty cache on."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    requests, order = [], child.order
    monkeypatch.setattr(child, "order", lambda *args: requests.append(args) or order(*args))
    return requests


def pick_afresh():
    assert Kernel(pick.function)(np.arange(3), 1) == 2


def test_code_that_changed_since_its_import_is_not_cached(orders, monkeypatch):
    monkeypatch.setitem(globals(), "OFFSET", 2)
    with pytest.raises(ChildProcessError, match="has changed"):
        pick_afresh()
    assert not list(loader.cache_folder().iterdir())


def test_code_for_another_order_of_fields_is_not_loaded(orders, monkeypatch):
    outer = Outer(Inner(np.ones(2, POINT), 2.0), np.zeros((2, 3, 4)), True)
    arguments = outer, np.zeros(1, np.int64), 0
    Kernel(mixed.function)(*arguments)
    monkeypatch.setattr(Inner, "_fields", ("scale", "points"))
    with pytest.raises(ChildProcessError, match="has changed"):
        Kernel(mixed.function)(*arguments)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_forks_compile_side_by_side_and_leave_the_parents_compiler_alone(orders):
    assert Kernel(refuse.function)(False) is None
    forks = [multiprocessing.get_context("fork").Process(target=pick_afresh) for _ in range(2)]
    for fork in forks:
        fork.start()
    for fork in forks:
        fork.join()
    assert [fork.exitcode for fork in forks] == [0, 0]
    pick_afresh()
    assert Kernel(refuse.function)(0) is None
    assert [request[1] for request, *_ in orders] == ["refuse", "refuse"]


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-99], lambda b: b[:-99] + b[:99]])
def test_a_damaged_file_heals(orders, damage):
    pick_afresh()
    (file,) = loader.cache_folder().iterdir()
    file.write_bytes(damage(file.read_bytes()))
    pick_afresh()
    pick_afresh()
    assert len(orders) == 2


def test_a_failed_write_does_not_matter(orders, monkeypatch):
    def disk_full(path, content):
        path.touch()
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", disk_full)
    pick_afresh()
    assert not list(loader.cache_folder().iterdir())


def test_no_folder_is_needed(orders, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file"))
    pick_afresh()
    assert [kept for _, _, kept, _ in orders] == [False]


def test_a_read_only_cache_is_used(orders, monkeypatch):
    pick_afresh()
    loader.cache_folder().chmod(0o555)
    monkeypatch.setattr("os.access", lambda *_: False)  # No mode keeps root out.
    pick_afresh()
    loader.cache_folder().chmod(0o755)
    assert len(orders) == 1


def test_checked_and_unchecked_code_are_kept_apart(orders, monkeypatch):
    for checked in "0101":
        monkeypatch.setenv("NUMBA_BOUNDSCHECK", checked)
        pick_afresh()
    assert len(orders) == 2


def test_a_users_own_numba_or_random_does_no_harm(tmp_path):
    for name in "numba", "random":
        (tmp_path / f"{name}.py").write_text(f"raise SystemExit('my {name}')")
    (tmp_path / "script.py").write_text(
        "import krimp, numpy; from krimp.engine.distinct import flipped;"
        "print(flipped(numpy.array([0, 2]), numpy.array([0, 1], 'i4'), 2)[1])"
    )
    environment = os.environ | {"PYTHONPATH": str(ROOT), "NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, tmp_path / "script.py"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.stdout == "[0 0]\n", done.stderr


def test_a_second_process_compiles_nothing_even_from_a_copy(tmp_path):
    script = (
        "import krimp, sys; rows = [[1, 2, 3], [1, 2], [3, 4]] * 30;"
        "krimp.compress(rows, min_support=1); krimp.compress(rows).score(rows);"
        "print(krimp.__file__, {'numba', 'krimp.jit.child'} & set(sys.modules))"
    )
    shutil.copytree(ROOT / "krimp", tmp_path / "krimp", copy_function=shutil.copyfile)
    for folder in ROOT, tmp_path:
        environment = os.environ | {"PYTHONPATH": str(folder)}
        command = [sys.executable, "-P", "-c", script]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert done.stdout == f"{tmp_path / 'krimp' / '__init__.py'} set()\n"
