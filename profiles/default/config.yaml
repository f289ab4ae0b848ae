# Snakemake applies this profile to every run, beside any other that is given.
show-failed-logs: true
rerun-incomplete: true
# Snakemake's lock outlives a killed run. The Snakefile takes one that does not.
nolock: true
