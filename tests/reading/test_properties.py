"""Whatever the bytes, reading gives a sound database or the package's own error."""

import json
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from krimp.base.errors import KrimpError
from krimp.data.reading import LAYOUTS, Reading
from krimp.reading.candidates import read_candidates
from krimp.reading.source import read

SAMPLES = Path(__file__).parents[1] / "samples"
FILES = [path.read_bytes() for path in sorted(SAMPLES.iterdir())]
MODELS = [
    read(SAMPLES / "table.csv"),
    read(SAMPLES / "onehot.csv"),
    read(SAMPLES / "pairs.csv", layout="pairs"),
    read(SAMPLES / "baskets.db"),
]
PIECES = [*',,,;\t| "\n\n\n\r#@0011a', "b", "2.5", "1e999", "é", "true", "tid", "sep=", "(3)"]
PIECES += ["NA", "[", "]", "'", "order", "1/2/30"]

quick = settings(max_examples=250, derandomize=True, deadline=None, database=None)


@st.composite
def damaged_samples(draw):
    content = draw(st.sampled_from(FILES))
    start, end = sorted(draw(st.integers(0, len(content))) for _ in range(2))
    return content[:start] + draw(st.binary(max_size=3)) + content[end:]


contents = st.one_of(
    st.binary(),
    st.lists(st.sampled_from(PIECES), max_size=40).map(lambda pieces: "".join(pieces).encode()),
    damaged_samples(),
)
options = st.fixed_dictionaries(
    {},
    optional={
        "layout": st.sampled_from(LAYOUTS),
        "header": st.booleans(),
        "exclude": st.sampled_from([0, "a"]),
        "transaction": st.sampled_from([0, "order"]),
        "list": st.just(1),
        "columns": st.just("0,1"),
        "skip_line": st.just(2),
        "missing": st.sampled_from(["", "1"]),
        "like": st.sampled_from([model.reading for model in MODELS]),
    },
)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["a", *LAYOUTS]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("a"), inner),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("reading") / "data"


def check(database):
    assert len(set(database.labels)) == len(database.labels)
    assert all(database.labels) and database.supports.all()
    assert len(database.lines) == len(database)
    for start, end in pairwise(database.starts):
        row = database.items[start:end].tolist()
        assert row == sorted(set(row))


@quick
@given(contents, options)
def test_any_bytes_give_a_database_or_offers_that_work(path, content, options):
    path.write_bytes(content)
    try:
        database = read(path, **options)
    except KrimpError as error:
        for offer in getattr(error, "offers", ()):
            chosen = read(path, **offer.options, like=options.get("like"))
            assert (len(chosen), len(chosen.labels), chosen[0]) == offer[1:]
        return
    check(database)
    stored = json.loads(json.dumps(database.reading.to_json()))
    assert Reading.from_json(stored) == database.reading
    if not {"like", "layout", "skip_line"} & set(options):
        assert list(map(set, read(path, like=database.reading))) == list(map(set, database))


@quick
@given(contents, st.sampled_from(MODELS))
def test_any_bytes_as_candidates(path, content, database):
    path.write_bytes(content)
    with suppress(KrimpError):
        check(read_candidates(path, database))


@quick
@given(st.text("0019  \t\n\r", max_size=60))
def test_the_fast_parser_agrees_with_plain_splitting(path, text):
    path.write_bytes(f"{text}\n5".encode())
    lines = enumerate(f"{text}\n5".splitlines(), 1)
    expected = [(number, set(line.split())) for number, line in lines if line.split()]
    database = read(path, layout="baskets", separator="space")
    assert list(zip(database.lines, map(set, database), strict=True)) == expected


@quick
@given(st.dictionaries(st.sampled_from(list(Reading().to_json())), json_values, max_size=3))
def test_any_json_as_a_reading(stored):
    with suppress(KrimpError):
        assert stored.items() <= Reading.from_json(stored).to_json().items()
