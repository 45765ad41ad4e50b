PYTHON ?= python3
ifeq ($(OS),Windows_NT)
BIN := .venv/Scripts
else
BIN := .venv/bin
endif
# Each worker holds its own copy of the small models, which takes about 2 GB.
PYTEST := $(BIN)/python -m pytest --numprocesses=auto --maxprocesses=4

.PHONY: run test test-quick lint

run: .venv/installed
	@$(BIN)/dormouse

test: .venv/installed
	@echo "The first run downloads 2.2 GB of small models."
	$(PYTEST)

test-quick: .venv/installed
	$(PYTEST) -m "not slow"

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml scripts/install.py
	@$(PYTHON) scripts/install.py --into .venv --editable ".[dev]"
	@touch $@
