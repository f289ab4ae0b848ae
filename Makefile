# Needs Python 3.11 or later and a C compiler. `make PYTHON=python3.13` picks the interpreter.
PYTHON ?= python3
CORES ?= 4
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint requirements.txt --editable
BENCHMARK := --snakefile workflow/benchmark/Snakefile
READY := .venv/ready
# The range coder has no build for some platforms, so only its own target installs it.
CODER := .venv/ready-extensions
# The libraries that the benchmark times beside krimp.
PEERS := .venv/ready-benchmark

.PHONY: all extensions benchmark report test lint clean

all: $(READY)
	$(BIN)/snakemake --cores $(CORES)

extensions: $(CODER)
	$(BIN)/snakemake --cores $(CORES) extensions

# For example: make benchmark SETTINGS='benchmark_data=FOLDER authors_program=PATH'
benchmark: $(PEERS)
	$(BIN)/snakemake $(BENCHMARK) --cores all --keep-going $(if $(SETTINGS),--config $(SETTINGS))

report: all
	$(BIN)/snakemake --report report.html

# The tests of one file stay in one process, since they share fixtures that are slow to make.
test: $(READY)
	$(BIN)/pytest --numprocesses auto --maxprocesses $(CORES) --dist loadfile

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow/rules workflow/benchmark
	$(BIN)/snakemake --lint
	$(BIN)/snakemake $(BENCHMARK) --lint

# Leaves the committed results; the next run recomputes them all.
clean:
	rm -rf results/work results/logs .snakemake report.html

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(INSTALL) '.[workflow,slurm,dev]'
	touch $@

.venv/ready-%: $(READY)
	$(INSTALL) '.[$*]'
	touch $@
