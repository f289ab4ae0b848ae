"""Patterns or chance: what each search reports in real and in shuffled data."""
