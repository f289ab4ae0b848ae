"""Plant steps, rhythms, noise and drift in a shop's baskets, and see which items are named."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.stats import chi2

import krimp
from krimp.base.arrays import Bools, Int64s
from lib.job import Job, run
from lib.tables import write_csv

SEEDS, ROWS, ITEMS, DAYS = 20, 10_000, 40, 170
FIRST = np.datetime64("2024-01-04")  # A Thursday, so the first and the last week are partial.
ITEM = 5
STEPS = {"10% to 20%": (0.1, 0.2), "10% to 15%": (0.1, 0.15), "10% to 13%": (0.1, 0.13)}
NO_STEPS = ("steady", "Saturdays only", "good and bad weeks", "growing baskets")


def shop(case: str, seed: int) -> tuple[Bools, Int64s, int]:
    """The baskets, each one's day, and the day of the step if the case has one."""
    random = np.random.default_rng(seed)
    days, step = random.integers(DAYS, size=ROWS), int(random.integers(30, DAYS - 30))
    chances = np.tile(0.4 / np.arange(1, ITEMS + 1) ** 0.8, (ROWS, 1))
    if case in STEPS:
        chances[:, ITEM] = np.where(days < step, *STEPS[case])
    elif case == "Saturdays only":
        chances[:, ITEM] = np.where(days % 7 == 2, 0.7, 0)
    elif case == "good and bad weeks":
        chances *= random.lognormal(0, 0.25, (DAYS, ITEMS))[week_of(days)]
    elif case == "growing baskets":
        chances = 1 - (1 - chances) ** (1 + days[:, None] / DAYS)
    return random.random(chances.shape) < chances, days, step


def week_of(days: Int64s) -> Int64s:
    return (days + 3) // 7


def chi_squared(baskets: Bools, days: Int64s) -> list[int]:
    """The items whose share differs between weeks at 5%, with Bonferroni's correction."""
    weeks = pd.DataFrame(baskets).groupby(week_of(days))
    hits, rows, shares = weeks.sum().to_numpy(), weeks.size().to_numpy()[:, None], baskets.mean(0)
    statistic = ((hits - rows * shares) ** 2 / (rows * shares * (1 - shares))).sum(axis=0)
    return [int(i) for i in np.flatnonzero(chi2.sf(statistic, len(rows) - 1) < 0.05 / ITEMS)]


def outcomes(case: str, seed: int) -> dict[str, bool]:
    baskets, days, step = shop(case, seed)
    found = krimp.changes(csr_array(baskets), by=FIRST + days)
    truth = [ITEM] if case in STEPS else []
    is_right = list(map(int, found["item"])) == truth
    off = (found["start"] - (FIRST + step)).abs()
    return {
        "right": is_right,
        "on_time": is_right and bool((off <= pd.Timedelta(weeks=1)).any()),
        "test_right": chi_squared(baskets, days) == truth,
    }


def main(job: Job) -> None:
    rows = []
    for case in (*STEPS, *NO_STEPS):
        counts = pd.DataFrame([outcomes(case, job.params.seed + n) for n in range(SEEDS)]).sum()
        rows.append({"case": case, "has_step": case in STEPS, "seeds": SEEDS, **counts})
    write_csv(pd.DataFrame(rows), job.output[0])


if __name__ == "__main__":
    run(main, globals()["snakemake"])
