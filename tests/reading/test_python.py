"""Rows, frames, arrays and sparse matrices."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from krimp.base.errors import KrimpError
from krimp.reading.source import read

ROWS = [[0, 2], [], [0, 1, 2], [2]]
EXPECTED = [{"0", "2"}, set(), {"0", "1", "2"}, {"2"}]
FLAGS = np.array([[item in row for item in range(4)] for row in ROWS])


def sets(database):
    return [set(row) for row in database]


@pytest.mark.parametrize(
    "data",
    [
        ROWS,
        (iter(row) for row in ROWS),
        [set(row) for row in ROWS],
        [np.array(row, float) for row in ROWS],
        [[*row, *row, None, np.nan, pd.NA, " "] for row in ROWS],
        pd.Series(ROWS),
        np.array(ROWS, object),
        FLAGS,
        FLAGS.astype(int),
        FLAGS.astype(float),
        FLAGS.tolist(),
        np.ma.masked_equal(FLAGS.astype(int), 0),
        pd.DataFrame(FLAGS),
        pd.DataFrame(FLAGS).astype("boolean").where(FLAGS),
        pd.DataFrame(FLAGS).astype(pd.SparseDtype(bool, False)),
        sparse.csr_matrix(FLAGS),
        sparse.csr_matrix(FLAGS).todense(),
        sparse.coo_array(FLAGS * 3),
    ],
    ids=lambda data: type(data).__name__,
)
def test_every_container_gives_the_same_rows(data):
    database = read(data)
    assert sets(database) == EXPECTED
    assert sorted(database.labels) == ["0", "1", "2"]
    assert database.lines is None


def test_a_database_is_returned_as_it_is():
    database = read(ROWS)
    assert read(database) is database


def test_equal_labels_are_one_item_and_true_is_not_one():
    assert read([[1, "1", 1.0, np.int8(1), b"1"], [True]]).labels == ("1", "True")
    assert read(pd.DataFrame({"x": [1, True, "a"]})).labels == ("x=1", "x=True", "x=a")


def test_a_stored_zero_is_not_an_item_and_the_matrix_is_not_changed():
    matrix = sparse.csr_array(([0, 1, 1], [0, 1, 1], [0, 3]), shape=(1, 2))
    assert list(read(matrix)) == [("1",)]
    assert matrix.data.tolist() == [0, 1, 1]


def test_a_sparse_matrix_takes_the_models_column_names():
    like = read(pd.DataFrame(FLAGS, columns=list("abcd")), exclude="b").reading
    assert list(read(sparse.csr_array(FLAGS[2:3]), like=like)) == [("a", "c")]


@pytest.mark.parametrize(
    "ids", [[[1, 5, 7], [2, 5, 8]], [[0, 1], [1, 0]], [["a", "x"], ["a", "y"]]]
)
def test_an_array_that_could_be_ids_needs_a_layout(ids):
    with pytest.raises(KrimpError, match=r"(?s)layout='baskets'.*layout='onehot'.*layout='table'"):
        read(np.array(ids))
    baskets = read(np.array(ids), layout="baskets")
    assert sets(baskets) == sets(read(ids)) == sets(read(np.array(ids), like=baskets.reading))
    assert f"0={ids[0][0]}" in read(np.array(ids), layout="table").labels


def test_an_array_of_measurements_is_a_table_and_its_rows_bin_alike():
    array = np.random.default_rng(0).normal(size=(50, 3))
    database = read(array, exclude=[1])
    assert list(database.reading.edges) == ["0", "2"]
    for batch in (array[:1], array[:1].tolist(), pd.DataFrame(array[:1], columns=list("xyz"))):
        assert sets(read(batch, like=database.reading)) == sets(database)[:1]


def test_a_frame_of_baskets():
    frame = pd.DataFrame({"id": [1, 2], "first": ["a", "b"], "second": ["b", None]})
    database = read(frame, layout="baskets", exclude="id")
    assert sets(database) == sets(read(frame, like=database.reading)) == [{"a", "b"}, {"b"}]


@pytest.mark.parametrize("text", ["tea,jam,egg\njam\negg,tea\n", "4,5,6\n5\n6,4\n"])
@pytest.mark.parametrize("names", [None, ["first", "second", "third"]])
def test_a_frame_of_padded_baskets_is_not_taken_for_a_table(text, names):
    frame = pd.read_csv(io.StringIO(text), header=None, names=names)
    baskets = read([line.split(",") for line in text.split()])
    if names:
        with pytest.raises(KrimpError, match="padded baskets"):
            read(frame)
    else:
        assert sets(read(frame)) == sets(baskets)
    assert sets(read(frame, layout="baskets")) == sets(baskets)
    assert len(read(frame, layout="table").labels) == 6


def test_a_model_of_baskets_reads_padded_baskets_and_counts_but_no_table():
    like = read([["tea"]]).reading
    padded = pd.DataFrame([["tea", "jam"], ["jam", None], ["egg", None], ["egg", "tea"]])
    counts = pd.DataFrame({"tea": [2, 0, 0, 1], "jam": [1, 3, 0, 0], "egg": [0, 0, 6, 1]})
    for frame in (padded, counts):
        assert sets(read(frame, like=like)) == [{"tea", "jam"}, {"jam"}, {"egg"}, {"egg", "tea"}]
    with pytest.raises(KrimpError, match="the model is of baskets"):
        read(counts + 1, like=like)


@pytest.mark.parametrize(
    "data",
    [
        pd.crosstab(np.array([7, 7, 7, 8, 9]), np.array(["tea", "tea", "jam", "jam", "egg"])),
        [{"tea": 2, "jam": 1}, {"jam": 1}, {"egg": 6}],
        [{"tea": 2, "jam": 1, "egg": 0}, {"tea": 0, "jam": 3}, {"egg": 6}],
    ],
)
def test_counts_of_items_are_not_taken_for_a_table(data):
    with pytest.raises(KrimpError, match="--layout onehot "):
        read(data)
    assert sets(read(data, layout="onehot")) == [{"tea", "jam"}, {"jam"}, {"egg"}]


def test_equally_long_rows_of_few_answers_are_a_table():
    rows = [["y", "y", "n"], ["n", "y", "n"], ["y", "n", "?"]] * 2
    assert sets(read(rows))[0] == {"0=y", "1=y", "2=n"}
    assert sets(read(rows, layout="baskets"))[0] == {"y", "n"}


@pytest.mark.parametrize("versions", [["3.1", "3.10"], ["3.9", "3.10", "3.11"]])
def test_version_numbers_stay_as_typed(versions):
    assert read(pd.DataFrame({"v": versions})).labels == tuple(f"v={v}" for v in versions)


@pytest.mark.parametrize(
    "rows",
    [
        [["ivy", "shade"], ["ivy", None], ["fern", "shade"]],
        [["yes", "yes", "no"], ["no", "no", None], ["no", "yes", "yes"]],
        [["Bonn", "Ulm", None], ["Ulm", "Bonn", "late"], ["Ulm", "Kiel", None]],
        [[1.5, 2.5], [2.5, None], [2.5, 1.5]],
    ],
)
def test_a_frame_with_empty_last_cells_can_still_be_a_table(rows):
    assert read(pd.DataFrame(rows)).reading.layout == "table"


def test_rows_as_a_table_or_as_pairs():
    assert list(read([["x", "y"], [1, None], [None, None]], header=True, layout="table")) == [
        ("x=1",),
        (),
    ]
    assert list(read([{"x": "a"}, {"y": "b"}])) == [("x=a",), ("y=b",)]
    pairs = read([(7, "a"), (8, "b"), (7, "b")], layout="pairs")
    assert list(pairs) == [("a", "b"), ("b",)]
    assert list(read([(9, "b")], like=pairs.reading)) == [("b",)]


def test_rows_of_order_lines_may_have_the_header_that_the_models_file_had(write):
    like = read(write(["order,item", "7,a", "8,b", "7,b"]), layout="pairs").reading
    assert list(read([("order", "item"), (9, "a"), (9, "b")], like=like)) == [("a", "b")]


def test_a_frame_of_two_columns_is_a_table_unless_it_looks_like_pairs():
    assert (
        read(pd.DataFrame({"colour": list("rrb"), "size": list("sms")})).reading.layout == "table"
    )
    with pytest.raises(KrimpError, match="transaction='order_id', item='item'"):
        read(pd.DataFrame({"order_id": [1, 2, 1], "item": list("aab")}))


def test_a_column_may_hold_lists():
    frame = pd.DataFrame({"tags": [["a"], ["b"]], "kind": ["x", "y"]})
    assert read(frame, exclude="tags").labels == ("kind=x", "kind=y")
    assert sets(read(frame)) == [{"a", "kind=x"}, {"b", "kind=y"}]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "no rows"),
        (pd.DataFrame({"a": []}), "no rows"),
        (np.empty((0, 3)), "no rows"),
        (sparse.csr_array((0, 3)), "no rows"),
        (np.empty((3, 0)), "no column"),
        ([[], []], "no items"),
        (np.zeros((2, 3), bool), "no items"),
        (["milk tea"], "row 0 .* type str"),
        ([[1], 2], "row 1 .* type int"),
        ([{"a": 1}, ["a"]], "row 1 .* not a dictionary"),
        (np.arange(3), "row 0"),
        (np.ones((2, 2, 2)), "two-dimensional"),
        (None, "data must be"),
        ({"a": [1, 2]}, "dictionary"),
        (io.StringIO("1 2"), "path"),
        (sparse.csr_array([[-1.0, np.nan]]), "negatives or NaN"),
    ],
)
def test_what_is_not_data(data, message):
    with pytest.raises(KrimpError, match=message):
        read(data)


def test_a_missing_basket_is_an_empty_row():
    assert list(read(pd.Series([["a", "b"], np.nan, None, pd.NA]))) == [("a", "b"), (), (), ()]


def test_only_single_values_are_items():
    groups = pd.DataFrame({"order": [1, 1, 2], "item": list("aba")}).groupby("order")["item"]
    for data in (groups, [[("a", "b")]], [[range(3)]]):
        with pytest.raises(KrimpError, match=r"single value.*agg\(list\)"):
            read(data)
    assert list(read(groups.agg(list))) == [("a", "b"), ("a",)]
    assert read(pd.DataFrame({("a", "b"): ["x"]})).labels == ("('a', 'b')=x",)


def test_a_part_of_a_database_may_have_only_empty_rows():
    assert list(read(read([["tea"], []])[1:])) == [()]
