PYTHON ?= python3
BIN := .venv/bin
SOURCE_FOLDERS := $(shell find app builders cleaning core data experiments scrapers -type d -not -name __pycache__)

export PYTHONWARNINGS
.venv/%: PYTHONWARNINGS := ignore

.PHONY: install demo test lint

install: .venv/.linked

demo: install
	$(BIN)/tabletruth build demo -o out/demo

test: install
	$(BIN)/pytest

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
