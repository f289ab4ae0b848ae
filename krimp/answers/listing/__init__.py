"""Choosing what to list, in which order and under which names."""
