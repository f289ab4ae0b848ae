# For `--sdm conda`. workflow/rules/common.smk fills in the names in braces.
# The pinned versions have the hash {pins}.
channels: [conda-forge]
dependencies:
  - python=3.11
  - c-compiler
  - pip
  - pip:
      - --constraint {project}/requirements.txt
      - --editable {project}[{extras}]
