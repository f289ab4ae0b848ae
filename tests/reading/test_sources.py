"""The same cells give the same reading, whatever they come in."""

import gzip
import json
import random
import zipfile

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from krimp.base.errors import KrimpError
from krimp.reading.request import Question
from krimp.reading.source import read
from krimp.reading.sources import arrow, delimited, files

GOODS = ["ink", "glue", "red pen", "tape", "crème", "chalk"]
KINDS = {
    "nr": lambda rng, n: n + 100,
    "order": lambda rng, n: n // 3 + 5000,
    "product": lambda rng, n: rng.choice(GOODS),
    "colour": lambda rng, n: rng.choice(["red", "dark, blue", 'so "pale"', None]),
    "weight": lambda rng, n: rng.choice([None, *[round(rng.uniform(-5, 500), 2)] * 9]),
    "height": lambda rng, n: rng.randrange(9000) / 8,
    "pieces": lambda rng, n: rng.randrange(5000),
    "stars": lambda rng, n: rng.randrange(1, 6),
    "seen": lambda rng, n: f"2030-02-03 {n // 60 % 24:02}:{n % 60:02}",
    "remark": lambda rng, n: f"said\nthing {rng.random()}",
    "extras": lambda rng, n: ";".join(rng.sample(GOODS, rng.randrange(1, 5))),
    **dict.fromkeys(["old", "wet", "red", "big", "hot"], lambda rng, n: rng.random() < 0.4),
}


def table(seed, rows):
    rng = random.Random(seed)
    names = rng.sample(list(KINDS), rng.randrange(3, 9))
    return [{name: KINDS[name](rng, n) for name in names} for n in range(rows)]


def outcome(data):
    try:
        database = read(data)
    except Question as question:
        return [(offer.options, offer.rows, offer.items) for offer in question.offers]
    reading = database.reading
    return reading.roles, reading.edges, reading.medians, list(map(set, database))


def sources(records, folder):
    frame = pd.DataFrame(records)
    frame.to_csv(folder / "a.csv", index=False)
    frame.to_csv(folder / "a.tsv", index=False, sep="\t", encoding="utf-16")
    frame.to_parquet(folder / "a.parquet")
    (folder / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    (folder / "a.gz").write_bytes(gzip.compress((folder / "a.csv").read_bytes()))
    with zipfile.ZipFile(folder / "a.zip", "w") as archive:
        archive.write(folder / "a.csv", "inner/a.csv")
        archive.writestr("__MACOSX/._a.csv", "")
    if len(records) < 100:
        frame.to_excel(folder / "a.xlsx", index=False)
    frames = [frame, frame.astype(object), frame.convert_dtypes(), pl.from_pandas(frame)]
    return [*frames, pa.Table.from_pylist(records), *sorted(folder.iterdir())]


@pytest.mark.parametrize("seed", range(24))
def test_every_source_gives_the_same_reading(seed, tmp_path):
    records = table(seed, 1200 if seed % 6 == 0 else 40)
    expected = outcome(records)
    for source in sources(records, tmp_path):
        assert outcome(source) == expected, source


@pytest.fixture
def in_chunks(monkeypatch):
    """Read a small file as a large one is read. Gives whether Arrow's parser took it."""
    taken, rectangle = [], arrow.rectangle

    def spy(*arguments):
        taken.append((found := rectangle(*arguments)) is not None)
        return found

    def switch():
        monkeypatch.setattr(files, "CHUNK", 30_000)
        monkeypatch.setattr(delimited, "LARGE", 0)
        monkeypatch.setattr(arrow, "COLUMN_BYTES", 100)
        monkeypatch.setattr(arrow, "rectangle", spy)
        return taken

    return switch


@pytest.mark.parametrize("seed", range(10))
def test_the_parser_of_large_files_agrees_with_the_plain_one(seed, tmp_path, in_chunks):
    frame = pd.DataFrame(table(seed, 3000))
    text = frame.to_csv(index=False, na_rep=["", "NA"][seed % 2], lineterminator="\r\n")
    title, skip = ("A title, short\n\n", 1) if seed % 3 == 0 else ("", None)
    (path := tmp_path / "a.csv").write_bytes((title + text + "\n").encode())
    expected = read(path, layout="table", skip_line=skip)
    taken = in_chunks()
    database = read(path, layout="table", skip_line=skip)
    assert taken == [True]
    assert list(map(set, database)) == list(map(set, expected))
    assert database.lines.tolist() == expected.lines.tolist()
    assert database.reading == expected.reading


@pytest.mark.parametrize("odd", ["inf", "nan", "n/a", "", "much", "1e30", "1.2.3", " 7.5", "-"])
def test_an_odd_value_late_among_many_numbers(tmp_path, in_chunks, odd):
    cells = [str(n * 7 % 9001 / 4) for n in range(9000)]
    cells[8001] = odd
    (path := tmp_path / "a.csv").write_text("x,y\n" + "".join(f"{cell},u\n" for cell in cells))
    expected = list(map(set, read(path)))
    taken = in_chunks()
    assert (list(map(set, read(path))), taken) == (expected, [True])


def test_a_late_broken_line_or_accent_in_a_large_file(tmp_path, in_chunks):
    in_chunks()
    start = b"x,y\n" + b"tea,u\njam,v\n" * 9000
    (path := tmp_path / "a.csv").write_bytes(start + "café,u\n".encode("cp1252"))
    assert (read(path)[-1], read(path).reading.encoding) == (("x=café", "y=u"), "cp1252")
    path.write_bytes(start + b"tea\n")
    with pytest.raises(KrimpError, match="line 18002 has 1 value"):
        read(path)


def test_sheets_are_chosen_by_name(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as book:
        for name in ("May", "June"):
            frame = pd.DataFrame({"month": [name] * 2, "day": pd.to_datetime(["2030-01-02"] * 2)})
            frame.to_excel(book, sheet_name=name, index=False, startrow=2, startcol=1)
    with pytest.raises(KrimpError, match=r"(?s)--sheet May.*--sheet June"):
        read(path)
    database = read(path, sheet="June")
    assert (database[0], database.lines.tolist()) == (("month=June", "day=2030-01-02"), [4, 5])
    assert read(path, like=database.reading)[0] == database[0]


def test_a_zip_of_several_files_is_refused(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        for name in ("a.csv", "b.csv"):
            archive.writestr(name, "1 2")
    with pytest.raises(KrimpError, match=r"one file, not 2: 'a\.csv'"):
        read(path)


def test_columns_of_lists_in_other_libraries():
    rows = [["a", "b, c"], [], ["a"]]
    frame, expected = pl.DataFrame({"cart": rows}), list(map(tuple, rows))
    for data in (frame, frame["cart"], frame.to_arrow(), frame.to_arrow()["cart"]):
        assert list(read(data)) == expected
