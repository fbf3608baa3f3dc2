PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint generated

demo: .venv/installed
	@$(BIN)/aldus demo

test: .venv/installed-dev
	$(BIN)/pytest -n auto -ra

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The references, the completion scripts, the Chinese catalogue and the screenshot. A test fails while any but the last is stale.
generated: .venv/installed
	$(BIN)/python -m eval.generate
	$(BIN)/python -m eval.screenshot

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/installed
