# Every target sets up .venv for itself. Choose the interpreter with `make PYTHON=python3.12`.
PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -q --numprocesses logical --maxprocesses 4
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# uv installs the tools for development several times faster. `make demo` needs only pip.
UV := $(BIN)/uv --quiet
INSTALL := $(UV) pip install --python .venv --constraints constraints.txt --excludes tools/excluded.txt

# The tests start Python hundreds of times, and it should not compile the same modules each time.
unexport PYTHONDONTWRITEBYTECODE
# The tests already use every core, so NumPy's own threads would only compete with them.
test test-slow audit notebooks: export OPENBLAS_NUM_THREADS = 1

.PHONY: demo test test-slow test-windows lint audit audit-seeds notebooks bench bench-check mutation pass-marks pins

demo: .venv/.grader
	$(BIN)/linlab demo --out demo

test: .venv/.dev
	$(PYTEST) --dist worksteal -m "not slow"

# These tests install linlab afresh, or wait out the real limits.
test-slow: .venv/.dev
	$(PYTEST) --dist loadgroup -m slow

# This runs a student's week on Windows CPython under Wine. `WINDOWS_PYTHON=3.13` chooses the version.
test-windows: .venv/.dev
	$(BIN)/pytest -q tests/windows

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/linlab build --check
	$(BIN)/linlab translate zh --check

audit: .venv/.grader
	$(BIN)/linlab audit

audit-seeds: .venv/.grader
	$(BIN)/linlab audit --seeds 10

notebooks: .venv/.dev
	$(BIN)/python tools/run_notebooks.py --reference --stubs

# `make bench PARTS="peers check --students 100"` chooses parts and sizes. `PARTS=--help` lists them.
bench: .venv/.dev
	$(BIN)/python -m tools.benchmark $(PARTS)

bench-check: .venv/.dev
	$(BIN)/python -m tools.benchmark check

# `make mutation HW=hw6` tries one assignment.
mutation: .venv/.dev
	$(INSTALL) --editable '.[mutation]'
	$(BIN)/python tools/mutation.py $(HW)

pass-marks: .venv/.dev
	$(BIN)/python tools/pass_marks.py

# The pins are resolved together from pyproject.toml, whatever .venv holds. They replace the old
# ones only once pip has agreed that it can install them.
pins: .venv/.dev
	head -n 1 constraints.txt > .venv/pins
	$(UV) pip compile pyproject.toml --all-extras --python .venv --no-header --no-annotate \
		--output-file .venv/resolved --upgrade
	cat .venv/resolved >> .venv/pins
	$(BIN)/python -m pip install --quiet --dry-run --ignore-installed --constraint .venv/pins \
		'.[dev,mutation]'
	mv .venv/pins constraints.txt

.venv/.created:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("linlab needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	@touch $@

.venv/.grader: pyproject.toml constraints.txt | .venv/.created
	$(PIP) --editable .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | .venv/.created
	$(PIP) uv
	$(INSTALL) --editable '.[dev]'
	$(BIN)/python -m compileall -q autograder
	@touch $@ .venv/.grader
