# Needs Python 3.11 to 3.13, git and make. Everything else goes into .venv on first use.
PYTHON ?= $(firstword $(foreach name,python3.13 python3.12 python3.11,$(shell $(name) -V >/dev/null 2>&1 && echo $(name))) python3)
VENV ?= .venv
BIN := $(VENV)/bin

RELEASES ?= 0.17.0 0.18.2 0.19.0

.PHONY: try test test-releases lint

try: $(VENV)/.has-hermes
	@$(BIN)/hermes-lean try

test: $(VENV)/.has-dev
	$(BIN)/pytest -n 2 $(ARGS)

test-releases: $(VENV)/.has-dev $(RELEASES:%=.venv-hermes-%/.installed)
	set -e; for release in $(RELEASES); do \
	  HERMES_PYTHON="$(CURDIR)/.venv-hermes-$$release/bin/python" $(BIN)/pytest -n 2 tests/hermes $(ARGS); done

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 14) else "Hermes needs Python 3.11 to 3.13: make PYTHON=/path/to/python")'
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

# uv installs Hermes' many packages several times faster than pip. Bytecode halves each start of Hermes.
$(VENV)/.has-%: pyproject.toml | $(BIN)/python
	test -x $(BIN)/uv || command -v uv >/dev/null || $(BIN)/python -m pip install --quiet uv
	PATH="$(BIN):$$PATH" uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable '.[$*]'
	@touch $@

.venv-hermes-%/.installed: | $(VENV)/.has-dev
	$(BIN)/python -m venv --without-pip $(@D)
	PATH="$(BIN):$$PATH" uv pip install --quiet --compile-bytecode --python $(@D)/bin/python 'hermes-agent[mcp,anthropic]==$*'
	@touch $@
