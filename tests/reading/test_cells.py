"""Each quick way to renumber a column's texts leaves its cells as they were."""

import numpy as np
import pytest

from krimp.reading import cells
from krimp.reading.cells import EMPTY, Column, cleaned, narrowest, used


@pytest.mark.parametrize("count", [1, 4, 127, 128, 900])
@pytest.mark.parametrize("rows", [1, 30, 2000])
@pytest.mark.parametrize("unused", [0, 2, 9])
def test_only_the_texts_that_no_cell_has_are_dropped(monkeypatch, count, rows, unused):
    monkeypatch.setattr(cells, "SAMPLE_CELLS", 1000)
    rng, texts = np.random.default_rng(count), [f"t{n}" for n in range(count)]
    possible = [EMPTY, *rng.permutation(count)[unused:]]
    codes = rng.choice(possible, rows).astype(narrowest(count))
    before, after = Column(texts, codes).cells(), Column(*used(texts, codes))
    assert after.cells() == before
    assert after.texts == list(filter(set(before).__contains__, texts))


@pytest.mark.parametrize("odd", ["", " ", " t1", "u"])
@pytest.mark.parametrize("place", [0, 60, 126])
def test_cleaning_leaves_no_empty_text_and_none_twice(odd, place):
    texts = [f"t{n}" for n in range(126)]
    texts.insert(place, odd)
    column = Column(*cleaned(texts, np.arange(EMPTY, 127)))
    assert column.cells() == ["", *map(str.strip, texts)]
    assert sorted(column.texts) == sorted(set(column.cells()) - {""})
