"""What each of Slim's steps gains."""

from unittest.mock import patch

import krimp
from krimp.search.slim import PLAN

_ONE_START = (PLAN.biases[0][:1],)
PLANS = {
    "grow": PLAN._replace(biases=_ONE_START, prune_again=False, rebuilds_per_pattern=0),
    "prune_again": PLAN._replace(biases=_ONE_START, rebuilds_per_pattern=0),
    "start_again": PLAN._replace(rebuilds_per_pattern=0),
    "rebuild": PLAN,
}


def bits_by_step(database: krimp.Database) -> dict[str, float]:
    """The total bits with the steps up to each."""
    bits = {}
    for step, plan in PLANS.items():
        with patch("krimp.search.slim.PLAN", plan):
            bits[step] = krimp.compress(database).total_bits
    return bits
