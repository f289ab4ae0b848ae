"""The comparison of our table with the one on the slides."""
