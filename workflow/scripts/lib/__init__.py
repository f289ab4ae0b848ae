"""What the scripts share: everything here can be imported and tested without Snakemake."""
