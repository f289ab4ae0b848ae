"""What krimp 0.1 stored: its readings, with the rows that it gave for new data, and its pickles."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score

from krimp import Krimp, KrimpClassifier
from krimp.base.errors import KrimpError
from krimp.data.reading import Reading
from krimp.reading.source import read

FIXTURES = Path(__file__).parents[1] / "fixtures"
CASES = json.loads((FIXTURES / "readings-v1.json").read_text("utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_an_old_reading_reads_new_data_as_it_did(name, tmp_path):
    case, like = CASES[name], Reading.from_json(CASES[name]["reading"])
    data = case["new"]
    if isinstance(data, str):
        data = tmp_path / "data.csv"
        data.write_text(case["new"], "utf-8")
    for reading in (like, Reading.from_json(like.to_json())):
        assert list(map(sorted, read(data, like=reading))) == case["rows"]


@pytest.mark.parametrize("name", CASES)
def test_an_old_pickle_loads_whole_and_pickles_again(name):
    old, case = pickle.loads((FIXTURES / "databases-v1.pickle").read_bytes())[name], CASES[name]
    for database in (old, pickle.loads(pickle.dumps(old))):
        assert database.reading == Reading.from_json(case["reading"])
        assert [len(database), len(database.labels)] == case["size"]
        assert sorted(database[0]) == case["first"]
        assert list(database.reading.exclude) == case["reading"]["exclude"]
        assert database.ids == (("7", "8") if name == "pairs" else None)


def test_items_know_their_columns():
    flags = {name: [1, 0, 1] for name in "abcd"}
    database = read(pd.DataFrame({"x": ["t=", "u", "u"], **flags, "x=": ["v", "v", "w"]}))
    columns = dict(zip(database.labels, database[1:].column_of.tolist(), strict=True))
    assert columns == {"x=t=": 0, "x=u": 0, "x==v": 5, "x==w": 5} | dict.fromkeys("abcd", -1)
    assert database.reading.cell_of("x==v") == ("x=", "v")
    assert read([["a=b"]]).column_of is None


def test_a_database_refuses_options_that_cannot_apply_to_it():
    frame = pd.DataFrame({"x": np.arange(40) / 4, "y": ["a", "b"] * 20})
    database = read(frame, bins=3)
    assert read(database, layout="table", bins=3, like=database.reading) is database
    for options in ({"exclude": "y"}, {"bins": 4}, {"like": read(frame).reading}):
        with pytest.raises(KrimpError, match="its source"):
            read(database, **options)


def test_scikit_learn_can_split_a_database():
    database, classes = read([["a", "b"], ["c", "d"]] * 30), [0, 1] * 30
    assert cross_val_score(KrimpClassifier(), database, classes, cv=2).tolist() == [1, 1]
    search = GridSearchCV(Krimp(), {"min_support": ["100%", 2]}, cv=2).fit(database)
    assert search.best_params_ == {"min_support": 2}
