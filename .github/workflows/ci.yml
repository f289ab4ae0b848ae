name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1"

permissions:
  contents: read

env:
  # The package's own tests. The workflow and the docs' examples need a POSIX shell and more extras.
  PACKAGE_TESTS: --ignore=tests/workflow --ignore=tests/test_docs.py

jobs:
  ci:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: bash .ci/run

  package:
    if: github.event_name != 'schedule'
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest, ubuntu-24.04-arm]
    steps:
      # The tests' sample files must keep their line ends on Windows.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
          cache: pip
      - run: pip install --constraint requirements.txt --editable ".[dev]"
      - run: pytest ${{ env.PACKAGE_TESTS }}

  # Do the lowest versions that pyproject.toml declares still work?
  lowest:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: pip install uv
      - run: uv pip compile pyproject.toml --resolution lowest-direct --output-file lowest.txt
      - run: uv pip install --system --constraint lowest.txt --editable ".[dev]"
      - run: pytest ${{ env.PACKAGE_TESTS }}

  # Weekly: do the datasets' URLs still serve the same files?
  download:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
      - run: bash .ci/run --config download=true
