"""The package's folders import in one direction, and none of them is crowded."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "krimp"

# Each part imports only from those before it.
ORDER = """base data jit reading engine model search rules answers show
    ruleset codetable api precompile estimators cli __init__ __main__""".split()  # noqa: SIM905
MOST_LOOSE_MODULES = 6
MOST_FILES = 18


def imports():
    """Pairs of modules, as tuples of names: imports inside functions and for type checkers too."""
    modules = {path.relative_to(PACKAGE).with_suffix("").parts for path in PACKAGE.rglob("*.py")}
    for module in modules:
        for node in ast.walk(ast.parse(PACKAGE.joinpath(*module).with_suffix(".py").read_bytes())):
            names = []
            if isinstance(node, ast.Import):
                names = [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{module} has a relative import"
                names = [f"{node.module}.{alias.name}" for alias in node.names]
            for package, *parts in (name.split(".") for name in names):
                if package == "krimp":
                    choices = (*parts,), (*parts[:-1],), (*parts[:-1], "__init__")
                    yield module, next(choice for choice in choices if choice in modules)


def test_each_part_imports_only_from_those_before_it():
    backwards = {(a, b) for a, b in imports() if ORDER.index(b[0]) > ORDER.index(a[0])}
    assert backwards == set()


def test_within_a_folder_no_modules_or_subfolders_import_each_other():
    graphs = defaultdict(lambda: defaultdict(set))
    for module, imported in imports():
        for depth, (own, other) in enumerate(zip(module, imported, strict=False)):
            if own != other:
                graphs[module[:depth]][own].add(other)
                break
    assert ("engine", "rows") in graphs
    for graph in graphs.values():
        TopologicalSorter(graph).prepare()  # Raises CycleError.


def test_only_jit_knows_numba():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom) and path.parent.name != "jit":
                assert not {"numba", "llvmlite"} & set(ast.unparse(node).replace(".", " ").split())


def test_few_modules_lie_loose():
    assert len(list(PACKAGE.glob("*.py"))) <= MOST_LOOSE_MODULES


@pytest.mark.parametrize("tree", ["krimp", "workflow/scripts"])
def test_no_folder_is_crowded(tree):
    for folder in {path.parent for path in (ROOT / tree).rglob("*.py")}:
        assert sum(path.is_file() for path in folder.iterdir()) <= MOST_FILES, folder
