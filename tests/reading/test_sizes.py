"""A file is read alike whether it is small or large enough for the quick way."""

import random

import pytest

from krimp.base.errors import KrimpError
from krimp.reading.source import read
from krimp.reading.sources import arrow, delimited, files

KINDS = [
    lambda rng: rng.choice(["elm", "oak", "ash", ""]),
    lambda rng: rng.choice(['"dry, hot"', '"so ""wet"""', '"two\nlines"', "mild"]),
    lambda rng: str(rng.randrange(-500, 9000)),
    lambda rng: f"{rng.uniform(-50, 900):.2f}",
]
ODD = [
    *"007.5 -007 007 +5 -0 1. .5 -.5 1e3 1E400 1.200 1_0 0x1F -inf nan NA - (7) 5% 1e30".split(),  # noqa: SIM905
    *["", " 7", "7 ", "\t7", "é", "9" * 17, '"7"', '"1,5"', '""', "x" * 140_000],
    *['"a"x', ' "a"', '"a" ', 'a"b', 'a "b" c', '"a', '"a"" "', '"a" "b"'],
]


def text_of(rng):
    separator, kinds = rng.choice(",;\t"), rng.choices(KINDS, k=rng.randrange(2, 5))
    rows = [[kind(rng) for kind in kinds] for _ in range(120)]
    for _ in range(rng.randrange(3)):
        rng.choice(rows)[rng.randrange(len(kinds))] = rng.choice(ODD)
    lines = [separator.join(row) for row in (["w", "x", "y", "z"][: len(kinds)], *rows)]
    if rng.random() < 0.3:
        lines.insert(rng.randrange(1, 120), rng.choice(["", " ", separator * (len(kinds) - 1)]))
    top, options = rng.choice(
        [("", {}), (f"sep={separator}\n", {}), ('"A" b\n\n', {"skip_line": 1})]
    )
    options |= rng.choice([{}, {}, {"bins": 0}, {"text": "x"}, {"layout": "baskets"}])
    return top + rng.choice(["\n", "\r\n"]).join(lines), options


def outcome(path, options):
    try:
        database = read(path, **options)
    except KrimpError as error:
        return str(error).split("\n")[0]
    return list(map(set, database)), database.lines.tolist(), database.reading


@pytest.mark.parametrize("seed", range(4))
def test_small_and_large_files_are_read_alike(seed, tmp_path, monkeypatch):
    path, rng, taken, rectangle = tmp_path / "a.csv", random.Random(seed), [], arrow.rectangle

    def spy(*arguments):
        taken.append((cells := rectangle(*arguments)) is not None)
        return cells

    for _ in range(100):
        text, options = text_of(rng)
        path.write_bytes(text.encode())
        with monkeypatch.context() as patch:
            patch.setattr(files, "CHUNK", 600)
            small = outcome(path, options)
            patch.setattr(delimited, "LARGE", 0)
            patch.setattr(arrow, "rectangle", spy)
            for name, value in (("COLUMN_BYTES", 100), ("SAMPLE_ROWS", 40), ("MANY_NUMBERS", 20)):
                patch.setattr(arrow, name, value)
            assert outcome(path, options) == small, (text[:2000], options)
    assert 33 < sum(taken) < len(taken)
