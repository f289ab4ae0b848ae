# For `--sdm conda`. The paths also hold for Snakemake's copy of this file in .snakemake/conda.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - c-compiler
  - pip
  - pip:
      - -r ../../requirements.txt
      - -e ../..
