"""The reader stays small enough to read."""

from pathlib import Path

from radon.complexity import add_inner_blocks, cc_visit
from radon.visitors import Function

SOURCES = {
    path: path.read_text("utf-8")
    for path in (Path(__file__).parents[2] / "krimp" / "reading").rglob("*.py")
}
MOST_BRANCHES = 15


def test_no_function_has_many_branches():
    blocks = [block for code in SOURCES.values() for block in add_inner_blocks(cc_visit(code))]
    branches = [(block.name, block.complexity) for block in blocks if isinstance(block, Function)]
    assert len(branches) > 100
    assert [each for each in branches if each[1] > MOST_BRANCHES] == []
