PYTHON ?= python3
BIN := .venv/bin
# The tests start many processes, and without bytecode each would compile the app anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint messages bench

run: .venv/run
	$(BIN)/descent-lab

# A file's tests share their servers, so they stay together. The slow browser tests go first.
test: .venv/test
	$(BIN)/pytest --numprocesses=2 --dist=loadfile --no-loadscope-reorder

lint: .venv/lint node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	npm run --silent lint

# Bring the Chinese catalogue up to date with the source, ready to be translated.
messages: .venv/run
	$(BIN)/python -m descent_lab.locales

bench: .venv/test
	$(BIN)/python -m benchmarks.descent

# Each stamp file stands for one finished install.
.venv/run: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/test: .venv/run
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@

.venv/lint: .venv/test
	$(BIN)/pip install --quiet --editable '.[lint]'
	touch $@

node_modules: package.json
	npm install --no-audit --no-fund
	touch $@
