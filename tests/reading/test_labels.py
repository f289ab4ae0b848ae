"""One label for a value, whatever its letter case or its format, and no change for old models."""

import datetime
import pickle

import numpy as np
import openpyxl
import pandas as pd
import pytest

from krimp.base.errors import KrimpError
from krimp.cli import main
from krimp.data.reading import Reading
from krimp.reading import dates
from krimp.reading.candidates import read_candidates
from krimp.reading.source import read

ROWS = [["Tea", "jam"], ["Tea", "TEA", "Öl sauce"], ["tea", "ÖL SAUCE"], ["Öl sauce", "Co", "CO"]]


def datetimes(*texts):
    return dates.seconds_of(texts, "at").astype("datetime64[s]")


def test_a_word_in_several_cases_is_one_item_in_its_commonest_spelling():
    for rows in (ROWS, ROWS[::-1]):
        database = read(rows)
        counts = dict(zip(database.labels, database.supports.tolist(), strict=True))
        assert counts == {"Tea": 3, "jam": 1, "Öl sauce": 3, "Co": 1, "CO": 1}
        assert "read as one in all letter cases: 'Tea', 'Öl sauce'" in database.reading.describe()


def test_keep_case_keeps_them_apart_in_new_data_too(write, capsys):
    database = read(ROWS, keep_case=True)
    assert len(database.labels) == 8
    assert read([["JAM"]], like=database.reading).labels == ("JAM",)
    assert main(["preview", str(write(map(",".join, ROWS))), "--keep-case"]) == 0
    assert "8 items" in capsys.readouterr().out


def test_new_data_and_candidates_get_the_spellings_of_the_model():
    database = read(ROWS)
    stored = Reading.from_json(database.reading.to_json())
    for like in (stored, pickle.loads(pickle.dumps(stored))):
        assert read([["tEa", "JAM", "Figs"]], like=like)[0] == ("Tea", "jam", "Figs")
    assert read_candidates([["TEA", "Jam"]], database)[0] == ("Tea", "jam")


def test_values_are_merged_within_their_column_and_names_stay():
    database = read(pd.DataFrame({"pet": ["Dog", "dog", "dog"], "Pet": ["DOG", "DOG", "cat"]}))
    assert database.labels == ("pet=dog", "Pet=DOG", "Pet=cat")
    assert read([["pet=DOG"]], like=database.reading)[0] == ("pet=dog",)


@pytest.mark.parametrize("form", ["%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S.%f", "%Y-%m-%d %H:%M"])
def test_a_date_has_one_label_in_every_format(tmp_path, form):
    frame = pd.DataFrame({"at": pd.to_datetime(["2030-01-02 00:00", "2030-01-02 09:30"] * 3)})
    frame = frame.assign(kind="owl")
    frame.to_csv(tmp_path / "a.csv", index=False, date_format=form)
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_excel(tmp_path / "a.xlsx", index=False)
    for source in (frame, *tmp_path.iterdir()):
        assert set(read(source).labels) == {"at=2030-01-02", "at=2030-01-02 09:30:00", "kind=owl"}


def test_a_model_of_version_2_reads_new_data_as_it_did(tmp_path):
    roles = {"pet": "category", "day": "category", "net": "number", "seen": "list"}
    stored = {"layout": "table", "header": True, "roles": roles, "keeps_marks": False}
    like = Reading.from_json(stored | {"edges": {"net": [0.0]}, "lists": {"seen": ","}})
    rows = [["Dog", "2030-01-02 00:00:00", "(5.5)", "[u'owl']"], ["dog", "", "-1", "(none)"]]
    for reading in (like, Reading.from_json(like.to_json())):
        assert list(read(pd.DataFrame(rows, columns=list(roles)), like=reading)) == [
            ("pet=Dog", "day=2030-01-02 00:00:00", "net=(5.5)", "u'owl'"),
            ("pet=dog", "net=(-inf,0]", "none"),
        ]
    book = openpyxl.Workbook()
    for row in (list(roles), [501, "#REF!", 1]):
        book.active.append(row)
    book.active["A2"].number_format = "00000"
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx", like=like)[0] == ("pet=501", "net=(0,inf)")


@pytest.mark.parametrize(
    "text",
    [
        "2030-03-25 14:05",
        "2030/3/25T14:05:00.250+01:00",
        "25.03.2030, 14.05",
        "3/25/30 2:05 PM",
        "25-Mar-2030 14:05:00 UTC",
        "March 25th, 2030 at 2:05 p.m.",
        "Mon, 25 Mar 2030 14:05:00 GMT",
        "Mon Mar 25 14:05:00 +0000 2030",
    ],
)
def test_the_grammar_of_dates(text):
    found = datetimes(text, "", "soon")
    assert found.tolist() == [datetime.datetime(2030, 3, 25, 14, 5), None, None]
    assert dates.is_time(text)


@pytest.mark.parametrize("text", ["1:17-cv-458", "12 3 45", "3.14", "may be 7", "A-1-2", "1.2.345"])
def test_what_is_no_date(text):
    assert not dates.is_time(text)


def test_other_dates_tell_whether_the_day_comes_first():
    for other, first in (("13/02/2030", "2030-02-01"), ("02/13/2030", "2030-01-02")):
        assert datetimes("01/02/2030", other)[0] == np.datetime64(first)
    with pytest.raises(KrimpError, match="'01/02/2030', could have the day or the month first"):
        datetimes("01/02/2030", "03/04/2030")
