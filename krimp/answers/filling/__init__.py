"""Filling in the gaps of a table."""
