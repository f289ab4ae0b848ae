"""The rule code: its search, and what finished rules say about rows."""
