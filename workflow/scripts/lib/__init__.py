"""What the scripts of several folders import. It can all be tested without Snakemake."""
