# For `--sdm conda`. The Snakefile sets KRIMP_PROJECT to its own folder, and pip fills it in.
channels: [conda-forge]
dependencies:
  - python=3.11
  - c-compiler
  - pip
  - pip:
      - --constraint ${KRIMP_PROJECT}/requirements.txt
      - --editable ${KRIMP_PROJECT}[workflow,extensions]
