import csv
import io
from fractions import Fraction
from itertools import combinations
from math import comb, log10
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import krimp
from krimp.answers.significance import fisher, holm
from krimp.api.comparison import comparison
from krimp.cli import main
from krimp.show.comparison import ComparisonAnswer

PLANTED = ("p", "q", "r")


def baskets(rows, seed, planted=0.0):
    rng = np.random.default_rng(seed)
    items = np.array([*"abcdefghi", *PLANTED])
    held = rng.random((rows, len(items))) < 0.12
    held[rng.random(rows) < planted, -len(PLANTED) :] = True
    return [items[row].tolist() for row in held]


def exact(held, size, support, rows):
    ways = [comb(support, k) * comb(rows - support, size - k) for k in range(size + 1)]
    tail = sum(ways[: held + 1] if held * rows < size * support else ways[held:])
    return min(Fraction(2 * tail, comb(rows, size)), 1)


def test_fisher_is_the_doubled_exact_tail():
    rng = np.random.default_rng(0)
    cases = [
        (0, 1, 0, 2),
        (1, 1, 2, 2),
        (0, 0, 0, 0),
        (900, 1000, 950, 3000),
        (0, 1000, 1900, 3000),
    ]
    for rows in rng.integers(2, 200, 300).tolist():
        size, support = rng.integers(1, rows, 2).tolist()
        held = int(rng.integers(max(0, size + support - rows), min(size, support) + 1))
        cases.append((held, size, support, rows))
    expected = [log10(p.numerator) - log10(p.denominator) for p in (exact(*c) for c in cases)]
    assert fisher(*np.array(cases).T) == pytest.approx(expected, abs=1e-8)


def test_fisher_keeps_its_level_on_every_split_of_few_rows():
    held = np.array([sum(row < 5 for row in group) for group in combinations(range(14), 6)])
    p = 10 ** fisher(held, np.array(6), np.array(5), np.array(14))
    assert p.min() < 0.05
    assert all((p <= level).mean() <= level + 1e-12 for level in np.unique(p))


def test_holm_steps_down():
    corrected = 10 ** holm(np.log10([0.04, 0.001, 0.03, 0.9]))
    assert corrected == pytest.approx([0.09, 0.004, 0.09, 0.9])


def test_a_planted_pattern_comes_first_and_explains_its_items():
    a, b = baskets(600, 0, planted=0.02), baskets(500, 1, planted=0.2)
    found = krimp.compare(a, b)
    best = found.iloc[0]
    shares = [np.mean([set(PLANTED) <= set(row) for row in rows]) for rows in (a, b)]
    assert (sorted(best.pattern), best.group) == (list(PLANTED), "b")
    assert [best.share_a, best.share_b] == pytest.approx(shares)
    assert best.difference == pytest.approx(shares[1] - shares[0])
    assert sorted(found.pattern[1:]) == [(item,) for item in PLANTED]
    assert all(whole == best.pattern for whole in found.explained_by[1:])
    assert found.attrs["rows"] == {"a": 600, "b": 500}


def test_an_item_that_differs_beyond_its_pattern_stands_alone():
    a = baskets(600, 0, planted=0.02)
    found = krimp.compare(a, baskets(500, 1, planted=0.3) + [["p"]] * 150)
    alone = found[found.explained_by.isna()].pattern.map(sorted).tolist()
    assert alone[:2] == [["p"], list(PLANTED)]


def test_the_p_value_is_corrected_for_every_item_pattern_and_group():
    rows = [["x"]] * 12 + [["y"]] * 24 + [["y", "z"]]
    tested = comparison([rows], ["a"] * 12 + ["b"] * 12 + ["c"] * 13, None, None, {}, {})
    assert 10 ** tested.families[0][0].log_p == pytest.approx(
        3 * len(tested.itemsets) * 2 / comb(37, 12)
    )


@pytest.mark.parametrize("groups", [2, 6])
def test_random_groups_seldom_differ(groups):
    database, rng = krimp.read(baskets(300, 0, planted=0.2)), np.random.default_rng(0)
    splits = (rng.integers(groups, size=300) for _ in range(20))
    assert sum(not krimp.compare(database, by=by, effort=0).empty for by in splits) <= 1


@pytest.fixture
def orders():
    """An order a day. From July the French add jam; Spain always has ham."""
    lines = []
    for order, day in enumerate(pd.date_range("2024-01-01", "2024-12-31")):
        country = ("France", "Germany", "Spain")[order % 3]
        items = ["tea", "bun" if order % 2 else "pie"] + ["ham"] * (country == "Spain")
        items += ["jam"] * (country == "France" and day.month > 6)
        lines += [(order, item, country, day, order / 2) for item in items]
    return pd.DataFrame(lines, columns=["order", "item", "country", "day", "amount"])


def of_orders(orders, **options):
    return krimp.compare(orders, transaction="order", item="item", **options)


def test_order_lines_are_compared_by_transaction(orders):
    found = of_orders(orders, by="country")
    assert found.attrs["rows"] == {"France": 122, "Germany": 122, "Spain": 122}
    leaders = found[found.explained_by.isna()]
    assert [set(pattern) - {"tea"} for pattern in leaders.pattern[:2]] == [{"ham"}, {"jam"}]
    assert leaders.group[:2].tolist() == ["Spain", "France"]
    assert leaders.difference[:2].tolist() == pytest.approx([1, 61 / 122])


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ({"by": "country", "groups": ["Germany", "France"]}, {"Germany": 122, "France": 122}),
        ({"by": "country", "groups": "Spain"}, {"Spain": 122, "the rest": 244}),
        ({"by": "day"}, {"before 2024-07-02": 183, "from 2024-07-02": 183}),
        ({"by": "day", "split": "2024-02-01"}, {"before 2024-02-01": 31, "from 2024-02-01": 335}),
        (
            {"by": "day", "split": "quarter"},
            {"2024-Q1": 91, "2024-Q2": 91, "2024-Q3": 92, "2024-Q4": 92},
        ),
        ({"by": "day", "split": "weekday", "groups": "Monday"}, {"Monday": 53, "the rest": 313}),
        (
            {"by": "day", "split": "month", "groups": ["2024-02", "2024-12"]},
            {"2024-02": 29, "2024-12": 31},
        ),
        ({"by": "amount"}, {"below 91.5": 183, "from 91.5": 183}),
        ({"by": "amount", "split": [50, 5]}, {"below 5": 10, "5 to below 50": 90, "from 50": 266}),
    ],
)
def test_groups_are_picked_and_cut(orders, options, rows):
    assert list(of_orders(orders, **options).attrs["rows"].items()) == list(rows.items())


@pytest.mark.parametrize(
    "form",
    ["%d.%m.%Y", "%m/%d/%y", "%m/%d/%Y 1:05 PM", "%Y-%m-%dT23:30:00-05:00", "%Y/%m/%d", "%d-%b-%Y"],
)
def test_dates_are_read_as_people_write_them(orders, form):
    orders["day"] = orders.day.dt.strftime(form)
    found = of_orders(orders, by="day", split="2024-02-01")
    assert list(found.attrs["rows"].values()) == [31, 335]


def test_times_of_day_are_cut(orders):
    orders["day"] = [f"{1 + order % 12}:30 {'AP'[order < 100]}M" for order in orders.order]
    found = of_orders(orders, by="day", split="12:00")
    assert found.attrs["rows"] == {"before 12:00": 266, "from 12:00": 100}


def test_dates_that_read_two_ways_are_refused(orders):
    orders["day"] = orders.day.dt.strftime("%m/01/%Y")
    with pytest.raises(krimp.KrimpError, match="day or the month first"):
        of_orders(orders, by="day", split="month")


def test_rows_without_a_single_group_are_left_out(orders):
    orders.loc[orders.order == 1, "country"] = None
    orders.loc[0, "country"] = "Spain"
    reading = {"transaction": "order", "item": "item"}
    groups = comparison([orders], "country", None, None, {}, reading).groups
    assert groups.sizes.tolist() == [121, 121, 122]
    assert groups.note == "1 without a value and 1 with lines in several groups"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either one dataset"),
        ({"by": "land"}, "no column 'land' for --by"),
        ({"by": "item"}, "both the groups and"),
        ({"by": "country", "groups": "Frence"}, "did you mean 'France'"),
        ({"by": "country", "split": 3}, "needs numbers, dates or times"),
        ({"by": "amount", "split": "month"}, "needs dates"),
        ({"by": "day", "split": "July"}, "dates such as"),
        ({"by": "day", "split": "year"}, "only the group '2024'"),
        ({"by": ["country", "day"]}, "a value for each"),
    ],
)
def test_what_cannot_be_compared_is_refused(orders, options, message):
    with pytest.raises(krimp.KrimpError, match=message):
        of_orders(orders, **options)


def test_a_column_of_the_lines_or_of_ids_is_refused(orders):
    with pytest.raises(krimp.KrimpError, match="changes within 366 of 366"):
        of_orders(orders.assign(till=orders.index % 2), by="till")
    with pytest.raises(krimp.KrimpError, match="366 groups"):
        of_orders(orders.assign(name="no " + orders.order.astype(str)), by="name")


@pytest.fixture
def people():
    rng = np.random.default_rng(0)
    sex = np.repeat(["f", "m"], 150)
    height = (rng.normal(165, 7, 300) + 13 * (sex == "m")).round(1)
    return pd.DataFrame({"sex": sex, "height": height, "pet": rng.choice(["cat", "dog"], 300)})


def test_every_way_to_name_the_groups_gives_the_same_result(people):
    found = krimp.compare(people, by="sex")
    assert {item.split("=")[0] for pattern in found.pattern for item in pattern} == {"height"}
    others = people.drop(columns="sex")
    pd.testing.assert_frame_equal(krimp.compare(others, by=people.sex), found)
    pd.testing.assert_frame_equal(krimp.compare({"f": others[:150], "m": others[150:]}), found)


def test_a_column_of_very_many_numbers_is_cut():
    x = np.arange(50_000) + 0.5
    frame = pd.DataFrame({"x": x, "side": np.where(x < 100, "low", "high"), "y": "same"})
    frame.loc[49_990:, "x"] = np.nan
    found = krimp.compare(frame, by="x", split=100, layout="table")
    assert found.attrs["rows"] == {"below 100": 100, "from 100": 49_890}
    assert found.difference.tolist() == [1]


def test_a_group_is_picked_as_the_file_spells_it(people):
    people["sex"] = people.sex.map({"f": "TRUE", "m": "FALSE"})
    assert krimp.compare(people, by="sex", groups="TRUE").attrs["rows"]["True"] == 150


def test_a_word_in_several_letter_cases_is_one_group(people):
    people["sex"] = ["Female"] * 140 + ["FEMALE"] * 10 + ["male"] * 150
    assert sizes(people, by="sex", groups="female") == {"Female": 150, "the rest": 150}
    assert len(sizes(people, by="sex", keep_case=True)) == 3


def test_nothing_differs_in_an_empty_frame_with_the_columns(people):
    found = krimp.compare(people, people)
    assert found.empty
    assert list(found)[:2] + list(found)[-2:] == ["pattern", "group", "share_a", "share_b"]


def test_the_picture_shows_each_groups_share(people):
    found = krimp.compare(people, by="sex")
    (panel,) = ComparisonAnswer(comparison([people], "sex", None, None, {}, {})).picture().axes
    widths = [[bar.get_width() for bar in bars] for bars in panel.containers]
    assert widths == [found.share_f.tolist(), found.share_m.tolist()]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(command, status=0):
        assert main(["compare", *command.split()]) == status
        return "".join(capsys.readouterr())

    return run


def test_the_command_writes_text_csv_and_pictures(run, orders):
    orders.to_csv("orders.csv", index=False)
    command = "orders.csv --transaction order --item item --by country"
    text = run(f"{command} --group France --group Germany")
    assert "France (122 rows of 2.5 items), Germany (122 rows of 2.0 items)" in text
    assert "50.0%       0%   France   +50.0" in text
    written = pd.read_csv(io.StringIO(run(f"{command} --format csv")))
    pd.testing.assert_frame_equal(
        written.select_dtypes("number").drop(columns="explained_by", errors="ignore"),
        of_orders(orders, by="country").select_dtypes("number"),
        check_dtype=False,
    )
    run(f"{command} -o out.png")
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")
    assert "an input" in run(f"{command} -o orders.csv", 2)


def test_the_command_compares_files(run, people):
    people[:150].to_csv("2023.csv", index=False)
    people[150:].to_csv("2024.csv", index=False)
    assert "2023.csv (150 rows), 2024.csv (150 rows)" in run("2023.csv 2024.csv")
    assert "No pattern or item differs" in run("2023.csv 2023.csv")
    people[["sex", "pet"]].to_csv("short.csv", index=False)
    assert "cannot read short.csv as 2023.csv was read" in run("2023.csv short.csv", 2)


def test_many_groups_show_the_one_that_stands_out(run):
    groups = ["=1+1", "$x$", *"abcde"] * 30
    pd.DataFrame({"g": groups, "v": ["@odd" if g == "=1+1" else "even" for g in groups]}).assign(
        w=["k", "l"] * 105
    ).to_csv("many.csv", index=False)
    assert "=1+1   100%         0%  +100.0" in run("many.csv --by g")
    cells = [
        cell for row in csv.reader(io.StringIO(run("many.csv --by g --format csv"))) for cell in row
    ]
    assert not any(cell.startswith(("=", "@")) for cell in cells)
    run("many.csv --by g -o many.svg")
    assert "100% in =1+1" in Path("many.svg").read_text("utf-8")


def test_a_series_of_groups_goes_by_its_index():
    frame = pd.DataFrame({"drink": ["tea"] * 40 + ["beer"] * 40, "seat": ["in", "out"] * 40})
    time = pd.Series(["day"] * 40 + ["night"] * 40)
    expected = krimp.compare(frame, by=time)
    assert len(expected)
    shuffled = krimp.compare(frame.sample(frac=1, random_state=0), by=time)
    assert sorted(shuffled.pattern) == sorted(expected.pattern)
    with pytest.raises(krimp.KrimpError, match="index"):
        krimp.compare(frame, by=time.set_axis(range(100, 180)))


def sizes(data, **options):
    return krimp.compare(data, **options).attrs["rows"]


def test_the_groups_have_the_decimal_mark_of_their_file(tmp_path):
    lines = (f"{n:,};{n % 9},50".replace(",", ".", n > 999) for n in range(500, 3500, 15))
    (path := tmp_path / "data.csv").write_text("\n".join(["Menge;Preis", *lines]))
    assert sizes(path, by="Menge", split=800) == {"below 800": 20, "from 800": 180}


def test_words_among_numbers_are_groups_of_their_own():
    frame = pd.DataFrame({"kids": ["0", "1", "2", "3+", "NA"] * 20, "car": ["van", "bus"] * 50})
    assert sizes(frame, by="kids", split=2) == {"below 2": 40, "from 2": 20, "3+": 20}


@pytest.mark.parametrize(
    "forms",
    [
        ["%Y/%m/%d %I:%M:%S %p GMT+1"],
        ["%Y-%m-%d %I:%M %p"],
        ["%d/%m/%Y %I:%M:%S p.m."],
        ["%d.%m.%Y, %H.%M"],
        ["%m/%d/%Y %H:%M CET", "%m/%d/%y %H:%M"],
        ["%Y-%m-%dT%H:%M:%S.000Z", "%d/%m/%Y %H:%M"],
    ],
)
def test_no_row_is_lost_to_the_spelling_of_its_time(forms):
    days = pd.date_range("2024-01-01 15:30", "2024-12-31 15:30")
    stamps = [day.strftime(forms[at % len(forms)]) for at, day in enumerate(days)]
    frame = pd.DataFrame({"when": stamps, "answer": ["yes", "no"] * 183})
    expected = {"before 2024-01-31 15:00:00": 30, "from 2024-01-31 15:00:00": 336}
    assert sizes(frame, by="when", split="2024-01-31 15:00") == expected


@pytest.mark.parametrize("form", ["%Y-%m", "%Y/%m", "%Y%m%d"])
def test_short_dates_are_cut_as_dates(form):
    days = pd.date_range("2024-01-01", "2024-06-30").strftime(form)
    frame = pd.DataFrame({"when": days.astype(int) if form == "%Y%m%d" else days, "pet": "cat"})
    options = {"by": "when", "layout": "table"}
    assert sizes(frame, split="quarter", **options) == {"2024-Q1": 91, "2024-Q2": 91}
    expected = {"before 2024-03-01": 60, "from 2024-03-01": 122}
    assert sizes(frame, split="2024-03", **options) == expected


def test_a_date_that_cannot_be_read_is_named():
    frame = pd.DataFrame({"day": ["2024-01-05", "2024-03-05", "2024-02-30"] * 9, "pet": "cat"})
    with pytest.raises(krimp.KrimpError, match="cannot be read, such as '2024-02-30'"):
        sizes(frame, by="day", split="month", layout="table")


def test_a_picked_group_has_every_list_with_it():
    heard = ["TV", "Radio;TV", "TV;Post;Radio", "Radio", "Post;Radio", "Post"] * 10
    frame = pd.DataFrame({"heard": heard, "age": ["old", "young"] * 30})
    assert sizes(frame, by="heard", groups="TV") == {"TV": 30, "the rest": 30}
    assert sizes(frame, by="heard", groups=["TV", "Post"]) == {"TV": 20, "Post": 20}


def test_a_column_of_a_later_file_only_is_said_to_be_left_out(run, people):
    people.drop(columns="pet").to_csv("a.csv", index=False)
    people.to_csv("b.csv", index=False)
    assert "'pet' (unused)" in " ".join(run("a.csv b.csv").split())


def test_the_groups_may_be_part_of_a_key(orders):
    visits = orders.assign(member=orders.order % 7)
    found = sizes(visits, by="day", split="quarter", transaction=["member", "day"], item="item")
    assert list(found.values()) == [91, 91, 92, 92]


def test_a_column_or_item_that_every_row_shares_is_named():
    people = pd.DataFrame({"country": "DE", "pet": ["cat", "dog"] * 20, "tea": ["yes", "no"] * 20})
    with pytest.raises(krimp.KrimpError, match="'country' is 'DE' in every row"):
        krimp.compare(people, by="country")
    with pytest.raises(krimp.KrimpError, match="'tea' is in every row"):
        krimp.compare([["tea", "jam"], ["tea"]] * 20, by="tea")
