"""A code table as data: what it costs, how it covers and scores rows, and its file."""
