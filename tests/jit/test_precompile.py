"""After `compile_all()`, no task compiles anything. Only a fresh process can tell."""

import gc
import importlib
import os
import pickle
import pkgutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy import sparse

import krimp
from helpers.databases import planted
from helpers.searches import SQUEEZES, squeezed
from krimp.jit.kernels import Kernel
from krimp.precompile import compile_all


def sources():
    """Baskets, a sparse matrix, and a table with numbers and blanks, also unpickled."""
    random = np.random.default_rng(0)
    kinds = random.integers(3, size=120)
    table = pd.DataFrame({f"c{i}": np.array(list(v))[kinds] for i, v in enumerate(["abc", "xyz"])})
    table = table.assign(size=random.normal(kinds, 0.3)).mask(random.random((120, 3)) < 0.05)
    matrix = sparse.csr_array((np.arange(9) % 3 == kinds[:, None]).astype(np.int8))
    return planted(1, 10, 120, 3, 3), matrix, table, pickle.loads(pickle.dumps(krimp.read(table)))


def ask_every_question():
    baskets, _, frame, _ = everything = sources()
    for data in everything:
        for options in {}, {"objective": "total"}, {"min_support": 5, "sanitize": True}:
            table = krimp.compress(data, effort=0.1, **options)
            str(table), table.score(data, cover=True), table.match(data)
        rules = krimp.find_rules(data)
        rules.score(data), rules.sample(5)
        krimp.count(data, 5), krimp.KrimpSegments().fit(data).predict(data)
        classes = np.arange(len(krimp.read(data))) % 2
        krimp.KrimpClassifier(effort=0).fit(data, classes).explain(data)
    krimp.compress(baskets, min_support=5, candidates="closed", threads=1)
    krimp.compress(baskets, candidates=baskets[:5], ties="listed")
    krimp.compress([range(1 << 16)] * 2, candidates=[(0, 1)])
    krimp.find_rules(baskets).suggest(baskets)
    krimp.find_rules(frame, target="c0"), krimp.compare(frame, by="c0")
    krimp.KrimpImputer().fit_transform(frame), krimp.KrimpOutliers().fit_predict(frame)
    krimp.changes(frame.assign(day=pd.date_range("2020-01-01", periods=len(frame))), by="day")
    for squeeze in SQUEEZES:  # The paths of large data.
        with squeezed(squeeze):
            krimp.compress(baskets, effort=0.1), krimp.compress(baskets, min_support=5)


def main():
    compile_all()
    for module in pkgutil.walk_packages(krimp.__path__, "krimp."):
        importlib.import_module(module.name)
    kernels = [each for each in gc.get_objects() if type(each) is Kernel]
    assert kernels
    missed = [kernel.__name__ for kernel in kernels if not kernel._entries]
    assert not missed, missed

    def refuse(module, name, fingerprint, kind):
        raise AssertionError(f"{module}.{name} was not compiled for {kind}")

    with patch("krimp.jit.loader.load", refuse):
        ask_every_question()


def test_compile_all_covers_every_kernel_and_every_kind_of_argument():
    tests = Path(__file__).parents[1]
    path = os.pathsep.join(map(str, [tests, tests.parent]))
    command, environment = [sys.executable, __file__], os.environ | {"PYTHONPATH": path}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


if __name__ == "__main__":
    main()
