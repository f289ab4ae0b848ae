"""The size of the data under each search, proved by really encoding it."""
