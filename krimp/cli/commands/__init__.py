"""A module for each command, with its `add_options` and its `run`.

They import what is slow only inside `run`, as start-up is most of a small run.
"""
