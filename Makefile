# Needs only Python 3.11 or later. Each target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-slow lint

run: .venv/installed-main  ## Generate the bundled wrappers, then run a small conv net.
	$(BIN)/opwright generate
	$(BIN)/python examples/conv_net.py

test: .venv/installed-dev  ## The tests that need neither TensorFlow nor outside data.
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 --dist loadfile -m "not slow"

test-slow: .venv/installed-all  ## The rest.
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 -m slow

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/opwright generate --check

$(BIN)/python:
	$(PYTHON) -m venv .venv

EXTRAS_main :=
EXTRAS_dev := [dev]
EXTRAS_all := [dev,tensorflow]

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".$(EXTRAS_$*)"
	touch $@
