PYTHON ?= python3
ifeq ($(OS),Windows_NT)
BIN := .venv/Scripts
else
BIN := .venv/bin
endif

.PHONY: run test lint

run: .venv/installed
	@$(BIN)/dormouse

test: .venv/installed
	@echo "The first run downloads 1.4 GB of small models. The tests then take 12 to 22 minutes on two cores."
	$(BIN)/python -m pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml scripts/install.py
	@$(PYTHON) scripts/install.py --into .venv --editable ".[dev]"
	@touch $@
