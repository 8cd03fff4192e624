PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
CHECKOUT ?= .
FLOORS := cli server reports api queries sql indexer warehouse core

.PHONY: demo serve test signatures axe oidc lint types clean

demo: $(VENV)/.installed
	$(BIN)/echoline index -w build/demo examples/library --as library
	$(BIN)/echoline check -w build/demo examples/essay.txt
	$(BIN)/echoline sql -w build/demo "SELECT name, context FROM occurrences('the light')"

serve: $(VENV)/.installed-server
	$(BIN)/echoline index -w build/demo examples/library --as library
	$(BIN)/echoline index -w build/demo examples/shelf --as shelf --author-from-folder
	$(BIN)/echoline serve -w build/demo --open

test: $(VENV)/.installed-dev
	$(BIN)/python -m pytest -q -rfEs -n auto --maxprocesses 4 --dist loadfile

# The kernels that are compiled ahead: those that the product calls, a new user's first.
signatures: export ECHOLINE_SIGNATURES := $(CURDIR)/build/signatures.log
signatures: $(VENV)/.installed-dev
	rm -rf build/demo "$$ECHOLINE_SIGNATURES" && mkdir -p build
	$(MAKE) demo
	$(BIN)/python -m pytest -q tests/test_docs.py
	-$(MAKE) test
	sed -n 's/^echoline\.[^ ]* //p' "$$ECHOLINE_SIGNATURES" | awk '!seen[$$0]++' \
		> core/compiling/signatures.jsonl

# axe-core checks the accessibility of reports. Without it, that test is skipped.
axe:
	npm install --silent --no-save --ignore-scripts --prefix build/axe axe-core@4

# A real OpenID provider, for the tests of signing in. Without it, they are skipped.
oidc:
	npm install --silent --no-save --ignore-scripts --prefix build/oidc oidc-provider@9

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-logo --no-cache

# mypy names the package after the checkout's folder. If that has a hyphen, give a link as CHECKOUT.
types: $(VENV)/.installed-dev
	$(BIN)/mypy $(addprefix $(CHECKOUT)/,__init__.py __main__.py $(FLOORS))

clean:
	rm -rf build dist
	find $(FLOORS) -name __pycache__ -prune -exec rm -r {} +

$(VENV)/.installed: pyproject.toml
	test -d $(VENV) || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -e .
	touch $@

$(VENV)/.installed-server: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet -e ".[server]"
	touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet -e ".[dev]"
	touch $@
