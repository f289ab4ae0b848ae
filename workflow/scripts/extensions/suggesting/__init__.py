"""How often a hidden item is among five suggestions, beside two baselines."""
