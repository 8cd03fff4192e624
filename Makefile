PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
FOLDERS := cli indexer queries sql warehouse

.PHONY: demo test axe lint types clean

demo: $(VENV)/.installed
	$(BIN)/echoline index -w build/demo examples/library --as library
	$(BIN)/echoline check -w build/demo examples/essay.txt
	$(BIN)/echoline sql -w build/demo "SELECT name, context FROM occurrences('the light')"

test: $(VENV)/.installed-dev
	$(BIN)/python -m pytest -q -rfEs

# axe-core checks the accessibility of reports. Without it, that test is skipped.
axe:
	npm install --silent --no-save --ignore-scripts --prefix build/axe axe-core@4

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy follows imports across the folders only where they lie as they do once installed.
types: $(VENV)/.installed-dev
	rm -rf build/types && mkdir -p build/types
	cp -R echoline build/types && cp -R $(FOLDERS) build/types/echoline
	cd build/types && $(abspath $(BIN))/mypy --config-file ../../pyproject.toml \
		--cache-dir ../../.mypy_cache -p echoline

clean:
	rm -rf build dist
	find echoline $(FOLDERS) -name __pycache__ -prune -exec rm -r {} +

$(VENV)/.installed: pyproject.toml
	test -d $(VENV) || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -e .
	touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet -e ".[dev]"
	touch $@
