PYTHON ?= python3
TOPIC ?= Шторм топит маленький кораблик
POET ?= pushkin
BIN = .venv/bin
SOURCES = pyproject.toml setup.py $(wildcard ext/*.pyx ext/*.pxd)

.PHONY: poem test lint asan
export TOPIC POET

poem: .venv/installed
	@$(BIN)/verse write "$$TOPIC" --poet "$$POET"

test: .venv/installed-for-tests
	$(BIN)/pytest -q

lint: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The search's tests under AddressSanitizer, built apart from the usual extension.
asan: .venv/installed-for-tests
	CFLAGS=-fsanitize=address CXXFLAGS=-fsanitize=address LDFLAGS=-fsanitize=address \
		$(BIN)/python setup.py -q build_ext --force --build-lib build/asan --build-temp build/asan-temp
	cp ext/__init__.py build/asan/verse_ext
	PYTHONPATH=build/asan ASAN_OPTIONS=detect_leaks=0 \
		LD_PRELOAD="$$(g++ -print-file-name=libasan.so) $$(g++ -print-file-name=libstdc++.so)" \
		$(BIN)/pytest -q tests/composing/test_write.py

.venv/installed: $(SOURCES)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-for-tests: $(SOURCES)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e ".[test,train]"
	touch $@ .venv/installed
