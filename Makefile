PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SELECT ?= not slow

.PHONY: demo test test-all lint

demo: $(VENV)/.installed
	$(BIN)/bughunt demo

test: $(VENV)/.developing
	$(BIN)/pytest -q -n auto --dist loadfile -m "$(SELECT)"
	$(BIN)/bughunt verify

test-all:
	$(MAKE) test SELECT=

lint: $(VENV)/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

$(VENV)/.installed: pyproject.toml constraints.txt
	$(PYTHON) learn.py --install-only --venv $(VENV)

$(VENV)/.developing: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev,cluster]"
	touch $@
