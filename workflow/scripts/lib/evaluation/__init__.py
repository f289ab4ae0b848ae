"""Data with a known truth, and ways to score answers, for the extensions and the benchmark."""
