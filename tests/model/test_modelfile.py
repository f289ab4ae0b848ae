import json
import os
import pickle
import pickletools
import stat
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import krimp
from krimp import KrimpError

FIXTURES = Path(__file__).parents[1] / "fixtures"
VERSION_1 = FIXTURES / "model-v1.json"
VERSION_2 = FIXTURES / "model-v2.json"
VERSION_3 = FIXTURES / "model-v3.json"
ROWS = [list("abc")] * 9 + [list("de")] * 6 + [list("ad"), list("b")]

fuzz = settings(
    max_examples=300,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 20) | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


@pytest.fixture
def table():
    return krimp.load(VERSION_1)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"min_support": 1},
        {"min_support": 2, "candidates": "closed", "prune": False, "item_order": 7},
        {"min_support": "10%", "sanitize": True, "item_order": "rare", "objective": "data"},
        {"candidates": [["a", "b"]]},
        {"candidates": [["b", "c"], ["a", "b"]], "ties": "listed", "objective": "evidence"},
        {"effort": 0.5, "sanitize": True},
        {"min_support": "100%"},
    ],
)
def test_a_saved_table_loads_equal(path, options):
    table = krimp.compress(ROWS, **options)
    table.save(path)
    assert krimp.load(path) == table == pickle.loads(pickle.dumps(table))


def test_every_field_is_stored(table, path):
    table.save(path)
    names = {field.name for field in fields(table)} - {"arrays"} | {"elements", "columns"}
    assert names <= set(json.loads(path.read_bytes()))


def test_unfinished_tables_and_huge_counts_survive(table, path):
    table = replace(table, finished=False, candidates=2**20000 - 1)
    table.save(path)
    assert krimp.load(path) == table


def test_items_that_occur_in_no_row_survive(path):
    database = krimp.read(ROWS)
    table = krimp.compress(database.take(database.starts[:1]), min_support=1)
    table.save(path)
    assert krimp.load(path).supports["e"] == 0


def test_any_label_survives(path):
    labels = ['"', "a\nb", "\x1b[31m", "日本", "\udc80", "\\u0041"]
    krimp.compress([labels] * 4, min_support=1).save(path)
    assert set(krimp.load(path).supports) == set(labels)


def test_version_1_still_loads_and_bins_new_rows(table):
    assert (table.rows, table.itemsets, table.noise_rows) == (18, 2, (16, 17))
    row = {"id": 99, "age": 90, "drink": "tea", "snack": "cake"}
    assert table.cover(row) == [("drink=tea", "age=(27,inf)", "snack=cake")]
    assert table.score(FIXTURES / "visits.csv").unseen.sum() == 0


def test_a_pickle_from_version_1_loads_whole(table):
    unpickled = pickle.loads((FIXTURES / "table-v1.pickle").read_bytes())
    assert unpickled == table
    assert str(unpickled) == str(table)
    assert (unpickled.total_bits, unpickled.standard_bits) == pytest.approx(
        (33.688, 155.276), abs=1e-3
    )
    assert unpickled.score(FIXTURES / "visits.csv").percentile.isna().all()


def test_a_pickle_names_nothing_inside_the_package_but_its_loader(table):
    names = [text for _, text, _ in pickletools.genops(pickle.dumps(table)) if type(text) is str]
    assert names == ["krimp.codetable", "from_model"]


def test_version_3_still_loads_with_its_rules():
    rules = krimp.load(VERSION_3).rules
    escapes = -18 * np.log2(1 - rules.escape)
    assert len(rules) > 0
    assert rules.score(FIXTURES / "visits.csv").sum() == pytest.approx(rules.data_bits + escapes)


def test_version_2_still_loads_and_scores_new_rows():
    table = krimp.load(VERSION_2)
    assert (table.settings.objective, table.rows, len(table.columns)) == ("evidence", 18, 3)
    assert table.total_bits < table.standard_bits == table.independent_bits
    scores = table.score(FIXTURES / "visits.csv")
    assert (scores.unseen.sum(), scores.percentile.mean()) == (0, pytest.approx(50))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda m: m.update(columns=[]), "each item once"),
        (lambda m: m["columns"].append([]), "not a list of items"),
        (lambda m: m.update(columns=[sum(m["columns"], [])]), "occur together"),  # noqa: RUF017
        (lambda m: m["percentiles"].reverse(), "percentiles"),
        (lambda m: m.update(version=3, rule_table=None, norms=[[2, 9, 1], [1, 5, 1]]), "norms"),
        (lambda m: m.update(version=3, rule_table=None, norms=[[1, 5, 0], [2, 9, 1]]), "norms"),
        (lambda m: m["settings"].update(ties="any"), "settings"),
    ],
)
def test_damage_to_version_2_is_named(path, damage, message):
    model = json.loads(VERSION_2.read_bytes())
    damage(model)
    path.write_text(json.dumps(model))
    with pytest.raises(KrimpError, match=message):
        krimp.load(path)


def swap(values, i, j):
    values[i], values[j] = values[j], values[i]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda m: m.update(format="other"), "not a krimp model"),
        (lambda m: m.update(version=4), "version 4, and this krimp reads versions 1 to 3"),
        (lambda m: m.pop("rows"), "rows is missing"),
        (lambda m: m.update(rows=3, noise_rows=[]), "impossible"),
        (lambda m: m.update(rows=True), "rows is not a count"),
        (lambda m: m.update(candidates=-1), "candidates"),
        (lambda m: m.update(finished="yes"), "finished"),
        (lambda m: m.update(noise_rows=[18]), "noise_rows"),
        (lambda m: m.update(noise_rows=[]), "do not add up"),
        (lambda m: m["settings"].update(source="magic"), "settings"),
        (lambda m: m["reading"].update(layout="magic"), "layout"),
        (lambda m: m["history"][0].update(data_bits=float("nan")), "step"),
        (lambda m: m["elements"][0].update(usage=1), "do not add up"),
        (lambda m: m["elements"][0].update(usage=99), "impossible"),
        (lambda m: m["elements"][0].update(items=[]), "valid items"),
        (lambda m: m["elements"][0]["items"].append("new"), "unknown item"),
        (lambda m: m["elements"][0]["items"].reverse(), "item order"),
        (lambda m: m["elements"].insert(0, m["elements"][0]), "twice"),
        (lambda m: swap(m["elements"], 0, 1), "cover order"),
        (lambda m: swap(m["elements"], 1, 2), "cover order"),
    ],
)
def test_damage_is_named(path, damage, message):
    model = json.loads(VERSION_1.read_bytes())
    damage(model)
    path.write_text(json.dumps(model))
    with pytest.raises(KrimpError, match=message):
        krimp.load(path)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"a,b\n",
        b"[]",
        b"\xff\xfe\x00",
        VERSION_1.read_bytes()[:700],
        b"[" * 10**5,
        b"9" * 10**6,
    ],
    ids=["empty", "csv", "list", "binary", "truncated", "nested", "digits"],
)
def test_other_files_are_refused(path, content):
    path.write_bytes(content)
    with pytest.raises(KrimpError, match="not a krimp model"):
        krimp.load(path)


def test_missing_files_and_folders_are_refused(path):
    for wrong in (path, path.parent):
        with pytest.raises(KrimpError, match="cannot read"):
            krimp.load(wrong)


def assert_usable_or_refused(path):
    try:
        table = krimp.load(path)
    except KrimpError as error:
        assert str(path) in str(error)
    else:
        assert table.total_bits >= 0
        assert "Size" in str(table)


@fuzz
@given(st.binary(max_size=20), st.integers(0, 2000), st.integers(0, 2000))
def test_arbitrary_bytes_give_a_table_or_our_error(path, noise, start, cut):
    content = VERSION_1.read_bytes()
    path.write_bytes(content[:start] + noise + content[start + cut :])
    assert_usable_or_refused(path)


@fuzz
@given(st.data(), json_values, st.sampled_from([VERSION_1, VERSION_2, VERSION_3]))
def test_an_arbitrary_value_anywhere_gives_a_table_or_our_error(path, data, value, stored):
    node = model = json.loads(stored.read_bytes())
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (node[key] and isinstance(node[key], dict | list) and data.draw(st.integers(0, 3))):
            break
        node = node[key]
    node[key] = value
    path.write_text(json.dumps(model))
    assert_usable_or_refused(path)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(table, path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path.write_text("old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(KrimpError, match="No space left"):
        table.save(path)
    assert list(path.parent.iterdir()) == [path]
    assert path.read_text() == "old"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_saving_keeps_links_and_permissions(table, path):
    path.touch(0o600)
    link = path.with_name("link.json")
    link.symlink_to(path)
    table.save(link)
    assert link.is_symlink()
    assert krimp.load(path) == table
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.skipif(os.name == "nt", reason="Windows has no named pipes among its files")
def test_a_pipe_is_written_to_and_not_replaced(table, path):
    os.mkfifo(path)
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        table.save(path)
        assert json.load(pipe)["version"] == 3
    assert path.is_fifo()
