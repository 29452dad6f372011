PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-browser test-engines test-spark test-lowest lint bench screenshots

run: .venv/.app
	$(BIN)/cutline open

test: .venv/.dev
	$(BIN)/pytest

test-browser: .venv/.dev
	$(BIN)/pytest tests/browser

test-engines: .venv/.engines
	$(BIN)/pytest tests/engines

test-spark: .venv/.engines
	$(BIN)/pytest tests/engines -k spark

test-lowest: .venv/.dev
	.ci/lowest

lint: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	npm run --silent check

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ONLY)

screenshots: .venv/.dev
	$(BIN)/python -m docs.make_screenshots

.venv/.app: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

.venv/.dev: requirements-dev.txt .venv/.app
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@

.venv/.engines: requirements-engines.txt .venv/.dev
	$(BIN)/pip install --quiet -r requirements-engines.txt
	touch $@

.venv/.bench: .venv/.dev
	$(BIN)/pip install --quiet -r benchmarks/requirements.txt
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
