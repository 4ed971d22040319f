PYTHON ?= python3
STUDY ?= outputs/starter
LONG ?= long
BIN := .venv/bin

# Each kernel and command would otherwise compile the library anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: start test test-long lint docs messages

start: .venv/installed
	$(BIN)/terriscan start $(STUDY)

test: .venv/installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile -m "not long" --durations 15

# Tests that install packages, drive a browser or run many notebooks.
test-long: .venv/installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist load --maxschedchunk 1 -m "$(LONG)" tests

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The manual, as a site that opens from site/index.html. A broken link or reference fails it.
docs: .venv/installed-dev
	$(BIN)/mkdocs build --strict

# Extract the product's text into the three catalogues, and list what is left to translate.
messages: .venv/installed-dev
	PYTHONPATH=tests $(BIN)/python -m support.catalogues

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[cluster,dev,docs,models,ocr]"
	touch $@ .venv/installed
