"""The baselines for held-out bits reach the entropy of data that they can model."""

import numpy as np
import pytest
from scipy.stats import entropy

from benchmark.quality.density import chow_liu_bits, regression_bits


@pytest.mark.parametrize("bits", [chow_liu_bits, regression_bits])
def test_a_noisy_chain_takes_the_bits_of_its_start_and_its_noise(bits):
    rng = np.random.default_rng(0)
    chances = [0.3, 0.1, 0.1, 0.1, 0.1]
    # Each column copies the one before, but for a tenth of the rows.
    chain = np.logical_xor.accumulate(rng.random((20_000, 5)) < chances, axis=1)
    expected = sum(entropy([chance, 1 - chance], base=2) for chance in chances)
    assert bits(chain[:5000], chain[5000:]) == pytest.approx(expected, abs=0.04)
