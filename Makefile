PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-slow lint verify bench windows

demo: .venv/demo
	$(BIN)/grader grade hw4 submissions/hw4
	@echo
	$(BIN)/grader grade hw6 submissions/hw6
	@echo
	$(BIN)/grader grade parking submissions/parking

test: .venv/ready
	$(BIN)/pytest --quiet --numprocesses=auto --dist=loadfile -m "not slow"

test-slow: .venv/ready
	$(BIN)/pytest --quiet --numprocesses=auto --dist=loadfile -m slow

lint: .venv/ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

verify: .venv/ready
	$(BIN)/grader verify --strict

bench: .venv/ready
	$(BIN)/python -m benchmarks

# Not part of CI. Needs wine and micromamba.
windows: .venv/ready
	tests/windows/run 3.10 3.12

# Of the extras, the demo needs only pytest, for parking's suite.
.venv/demo: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[pytest]'
	@touch $@

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@
