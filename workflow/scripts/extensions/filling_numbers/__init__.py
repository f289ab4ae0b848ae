"""How far filled-in numbers are from the hidden ones, beside three baselines."""
