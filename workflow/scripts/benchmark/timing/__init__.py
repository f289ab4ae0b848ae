"""Measurements of time and memory, which need an otherwise idle machine."""
