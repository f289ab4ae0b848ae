"""The database, and the record of how it was read."""
