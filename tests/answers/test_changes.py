"""Steps are found where they were planted, and rhythms, noise and drift give none."""

import math
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

import krimp
from krimp import KrimpError
from krimp.answers.changes import Timeline, best_cuts, find_changes, periods_of
from krimp.answers.comparing.apart import set_apart
from krimp.cli import main

# A Thursday, so that the first and the last week are partial. Day 2 is a Saturday.
FIRST = np.datetime64("2024-01-04")
ITEMS = 20


class Shop:
    """Baskets on random days, whose chances a test may change."""

    def __init__(self, seed=0, rows=6000, days=170):
        self.random = np.random.default_rng(seed)
        self.day = self.random.integers(days, size=rows)
        self.chances = np.tile(0.4 / np.arange(1, ITEMS + 1) ** 0.8, (rows, 1))

    def baskets(self):
        return csr_array(self.random.random(self.chances.shape) < self.chances)

    def changes(self, **options):
        return krimp.changes(self.baskets(), by=FIRST + self.day, **options)


def days_of(found):
    return (found.start.to_numpy().astype("datetime64[D]") - FIRST).astype(int).tolist()


def slow_saving(counts, starts, price):
    bits = -price * (len(starts) - 1)
    for start, end in pairwise([*starts, len(counts[0])]):
        hits, expected, trials = (sum(each[start:end]) for each in counts)
        for found, usual in (hits, expected), (trials - hits, trials - expected):
            bits += found * math.log2(found / usual) if found else 0
    return bits


@pytest.mark.parametrize("seed", range(5))
def test_the_cuts_are_the_best_of_all(seed):
    random = np.random.default_rng(seed)
    trials = random.integers(1, 60, (20, 8)).astype(float)
    hits = random.binomial(trials.astype(int), random.choice([0, 0.2, 0.3], (20, 4)).repeat(2, 1))
    counts = Timeline(
        hits, trials * hits.sum(1, keepdims=True) / trials.sum(1, keepdims=True), trials
    )
    prices = random.uniform(1, 20, 20)
    found = dict(best_cuts(counts, prices))
    assert 0 < len(found) < 20
    every = [[0, *cuts] for size in range(8) for cuts in combinations(range(1, 8), size)]
    for item, price in enumerate(prices):
        own = [each[item].tolist() for each in counts]
        best = max(slow_saving(own, starts, price) for starts in every)
        assert slow_saving(own, found.get(item, [0]), price) == pytest.approx(best, abs=1e-5)


@pytest.mark.parametrize(("before", "after"), [(0.1, 0.2), (0.6, 0.35)])
def test_a_planted_step_is_found_within_one_period(before, after):
    right = 0
    for seed in range(20):
        shop, day = Shop(seed), 40 + 4 * seed
        shop.chances[:, 5] = np.where(shop.day < day, before, after)
        found = shop.changes()
        right += found.item.tolist() == ["5"] and abs(days_of(found)[0] - day) <= 7
    assert right >= 19


@pytest.mark.parametrize("every", [None, "day", "week", "month"])
@pytest.mark.parametrize("days", [17, 60, 171])
def test_an_item_of_saturdays_is_no_change_though_the_shop_closes_on_some(every, days):
    shop = Shop(days=days if every != "month" else days + 30)
    shop.day[np.isin(shop.day, [23, 30, 37, 44, 51, 58])] -= 1
    shop.chances[:, 5] = np.where(shop.day % 7 == 2, 0.9, 0)
    assert shop.changes(every=every).empty


def test_a_step_in_an_item_of_saturdays_is_found():
    shop = Shop()
    shop.chances[:, 5] = np.where(shop.day % 7 == 2, np.where(shop.day < 88, 0.2, 0.9), 0)
    assert days_of(shop.changes()) == [88]


@pytest.mark.parametrize("length", [1, 7])
@pytest.mark.parametrize("seed", range(3))
def test_good_and_bad_days_or_weeks_are_no_change(seed, length):
    shop = Shop(seed, rows=30_000)
    shop.chances *= shop.random.lognormal(0, 0.3, (200, ITEMS))[(shop.day + 3) // length]
    assert shop.changes().empty


@pytest.mark.parametrize("growth", [lambda day: 1 + day / 85, lambda day: 1 + (day > 80)])
def test_growing_baskets_are_no_change_of_their_items_and_hide_none(growth):
    shop = Shop(rows=40_000)
    shop.chances = 1 - (1 - shop.chances) ** growth(shop.day)[:, None]
    shop.chances[shop.day >= 123, 7] *= 4
    found = find_changes(set_apart(shop.baskets(), FIRST + shop.day, {}), None)
    assert [(item, [s.start for s in steps]) for item, steps, _ in found.histories] == [
        ("7", [FIRST + 123])
    ]
    assert found.following == ITEMS - 1


def test_one_item_may_take_the_place_of_another():
    rows = [["tea", "jam"]] * 140 + [["tea", "honey"]] * 140
    found = krimp.changes(rows, by=FIRST + np.arange(280) // 2).set_index("item")
    assert found.kind.to_dict() == {"jam": "gone", "honey": "new"}


def test_absences_are_named_and_dated_to_the_day():
    shop = Shop(rows=20_000)
    shop.chances[shop.day < 64, 0] = shop.chances[shop.day >= 100, 1] = 0
    shop.chances[(shop.day >= 50) & (shop.day < 120), 2] = 0
    found = shop.changes()
    assert found.groupby("item", sort=False).bits.max().is_monotonic_decreasing
    found = found.sort_values("item", kind="stable")
    assert found.item.tolist() == ["0", "1", "2", "2"]
    assert found.kind.tolist() == ["new", "gone", "away", "back"]
    assert days_of(found) == [64, 100, 50, 120]


@pytest.fixture
def survey():
    random = np.random.default_rng(0)
    day = random.integers(140, size=4000)
    happy = random.random(4000) < np.where(day < 74, 0.3, 0.6)
    table = pd.DataFrame({"date": FIRST + day, "mood": np.where(happy, "happy", "sad")})
    table["pet"] = pd.Series(random.choice(["cat", "dog", "fish"], 4000)).mask(day < 40)
    table["mood"] = table.mood.mask(random.random(4000) < np.where(day < 100, 0.1, 0.6))
    return table


def test_shares_are_a_crosstab_of_those_who_answered(survey):
    found = krimp.changes(survey, by="date").set_index("item")
    assert set(found.index) == {"mood=happy", "mood=sad"}
    answered, step = survey.dropna(subset="mood"), found.loc["mood=happy"]
    shares = (answered.mood == "happy").groupby(answered.date >= step.start).mean()
    assert (step.start, step.kind) == (FIRST + 74, "rose")
    assert [step.before, step.after] == pytest.approx(shares.tolist())


def test_a_flag_that_was_not_yet_asked_for_is_not_new():
    table = pd.DataFrame(np.random.default_rng(0).integers(2, size=(2000, 6))).add_prefix("q")
    table["q0"] = table.q0.mask(table.index < 800)
    assert krimp.changes(table, by=FIRST + np.arange(2000) // 20).empty


def test_neither_the_order_of_rows_nor_the_blocks_of_items_matter(survey, monkeypatch):
    expected = krimp.changes(survey, by="date")
    monkeypatch.setattr("krimp.answers.changes.BLOCK", 1)
    found = krimp.changes(survey.sample(frac=1, random_state=0), by="date")
    pd.testing.assert_frame_equal(found, expected, check_exact=True)


def test_shuffled_dates_give_an_empty_frame_of_the_same_kind(survey):
    found = krimp.changes(
        survey.assign(date=survey.date.sample(frac=1, random_state=0).array), "date"
    )
    assert found.empty
    assert found.dtypes.equals(krimp.changes(survey, "date").dtypes)
    assert found.columns.tolist()[:4] == ["item", "start", "before", "after"]


@pytest.mark.parametrize(
    "dates", [["2023-03-06", "2024-03-05"], pd.date_range("2024", periods=6, freq="MS")]
)
def test_the_waves_of_a_survey_are_compared_whatever_their_weekdays(dates):
    half = 300 * len(dates)
    rows = [["tea", "jam"], ["tea"], ["tea"]] * (half // 3) + [["tea", "jam"]] * half
    found = krimp.changes(rows, by=np.repeat(np.array(dates, "datetime64[D]"), 600))
    assert (found.item.tolist(), found.start[0]) == (["jam"], pd.Timestamp(dates[len(dates) // 2]))


@pytest.mark.parametrize(
    "spell", ["2024-{:02}".format, "2024{:02}01".format, lambda m: 20240001 + 100 * m]
)
def test_dates_may_be_months_or_eight_digits(spell):
    months = [spell(month) for month in range(1, 7) for _ in range(600)]
    rows = [["tea", "jam"], ["tea"], ["tea"]] * 600 + [["tea", "jam"]] * 1800
    found = krimp.changes(rows, by=months)
    assert (found.item.tolist(), found.start[0]) == (["jam"], pd.Timestamp("2024-04-01"))


@pytest.mark.parametrize(
    ("days", "every"), [(30, "day"), (90, "week"), (1000, "week"), (1500, "month")]
)
def test_the_periods_follow_the_days_that_have_rows(days, every):
    stray = np.datetime64("1900-01-01")
    assert periods_of(np.append(stray, FIRST + np.arange(days)), None)[0] == every


@pytest.mark.parametrize(
    ("by", "options", "message"),
    [
        ("pet", {}, "'pet' holds no dates"),
        (np.arange(4000), {}, "holds no dates"),
        ("nothing", {}, "nothing"),
        ("date", {"every": "year"}, "every must be day, week or month"),
        (np.full(4000, FIRST), {}, "all rows are from one day"),
        (FIRST + np.arange(4000), {"every": "day"}, "4,000 days, and the limit is 2,000"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(survey, by, options, message):
    with pytest.raises(KrimpError, match=message):
        krimp.changes(survey, by, **options)


@pytest.fixture
def sales(tmp_path):
    """Order lines with the day first, and one order without a date."""
    lines = ["order,sold,product", "x,,coffee"]
    for order in range(700):
        day = f"{(FIRST + order // 5).item():%d.%m.%Y}"
        items = ["coffee", "=toast$\\x{$"] if order >= 300 and order % 2 == 0 else ["coffee"]
        lines += [f"o{order},{day},{item}" for item in items]
    (tmp_path / "sales.csv").write_text("\n".join(lines))
    reading = ["--transaction", "order", "--item", "product"]
    return ["changes", str(tmp_path / "sales.csv"), "--by", "sold", *reading]


def test_the_command_lists_writes_and_draws(sales, tmp_path, capsys):
    assert main(sales) == 0
    text = " ".join(capsys.readouterr().out.split())
    assert "700 rows from 2024-01-04 to 2024-05-22, in 21 weeks" in text
    assert "1 row without a date" in text
    assert 'new since 2024-03-04 0% 50.0% "=toast' in text
    assert main([*sales, "-o", str(tmp_path / "steps.csv")]) == 0
    (step,) = pd.read_csv(tmp_path / "steps.csv").itertuples(index=False)
    assert step[1:5] == ("2024-03-04", 0, 0.5, "new")
    assert step.item.startswith('"=')
    assert main([*sales, "-o", str(tmp_path / "steps.png")]) == 0
    assert (tmp_path / "steps.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_says_so_if_nothing_changed(tmp_path, capsys):
    days = FIRST + np.arange(400) // 4
    pd.DataFrame({"day": days, "pet": ["cat", "dog"] * 200}).to_csv(
        tmp_path / "pets.csv", index=False
    )
    command = ["changes", str(tmp_path / "pets.csv"), "--by", "day"]
    assert main(command) == main([*command, "-o", str(tmp_path / "none.svg")]) == 0
    assert "No item has a change" in capsys.readouterr().out


def test_a_transaction_of_many_days_has_no_date():
    days = FIRST + np.arange(200)
    lines = pd.DataFrame({"member": np.arange(200) % 20, "day": days, "item": ["tea", "jam"] * 100})
    with pytest.raises(KrimpError, match="changes within 20 of 20 transactions"):
        krimp.changes(lines, "day", transaction="member", item="item")
