PYTHON ?= python3
CHARTS ?= ../shared/corpora/c2t-big.tar.xz
BIN := .venv/bin
SOURCE_FOLDERS := $(shell find app builders cleaning core data experiments scrapers -type d -not -name __pycache__)

export PYTHONWARNINGS
.venv/%: PYTHONWARNINGS := ignore

.PHONY: install demo test lint bench

install: .venv/.linked

demo: install
	$(BIN)/tabletruth build demo -o out/demo

test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

bench: install
	$(BIN)/pip install --quiet -c constraints.txt 'datatrove>=0.10,<1' orjson
	$(BIN)/python benchmarks/run.py $(CHARTS) $(ONLY)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p tabletruth

.venv/.dependencies: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c constraints.txt -e '.[dev,experiments,ray]' 'setuptools>=77'
	touch $@

# mypy can follow only a strict editable install, which links file by file and so is redone when a folder changes.
.venv/.linked: .venv/.dependencies $(SOURCE_FOLDERS)
	$(BIN)/pip install --quiet --no-deps --no-build-isolation -e . --config-settings editable_mode=strict
	touch $@
