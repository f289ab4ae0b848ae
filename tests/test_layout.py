"""Data flows one way through the package."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "krimp"


def module_name(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )


def imports():
    """What each module imports anywhere: inside functions and for type checkers too."""
    paths = {module_name(path): path for path in PACKAGE.rglob("*.py")}
    graph = {name: set() for name in paths}
    for name, path in paths.items():
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                graph[name] |= {alias.name for alias in node.names} & paths.keys()
            elif isinstance(node, ast.ImportFrom) and node.module in paths:
                full = (f"{node.module}.{alias.name}" for alias in node.names)
                graph[name] |= {module if module in paths else node.module for module in full}
    return graph


def test_there_is_no_import_circle():
    graph = imports()
    order = list(TopologicalSorter(graph).static_order())
    assert (
        order.index("krimp.plaintable") < order.index("krimp.codetable") < order.index("krimp.api")
    )


def test_the_engine_and_the_database_know_nothing_of_their_users():
    users = ("krimp.reading", "krimp.search", "krimp.show", "krimp.run", "krimp.codetable")
    for name, imported in imports().items():
        if name.startswith(("krimp.engine", "krimp.database", "krimp.modelfile")):
            assert not [module for module in imported if module.startswith(users)], name
