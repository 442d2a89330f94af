# docs/building.md describes these targets.

PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/requirements.txt

# The benchmarks' peers have an environment of their own: glum has no wheel for Python 3.15.
PEERS_PYTHON_VERSION := $(shell cat benchmarks/.python-version)
PEERS_PYTHON ?= python$(PEERS_PYTHON_VERSION)
PEERS_VENV := benchmarks/.venv
PEERS_READY := $(PEERS_VENV)/requirements.txt

NODE_READY := node_modules/.package-lock.json
PYTEST := $(BIN)/python -m pytest
PARALLEL := --numprocesses auto --maxprocesses 8
PDF := from-sigmoid-to-softmax
PDF_PACKAGES := latexmk librsvg2-bin texlive-xetex texlive-fonts-recommended texlive-lang-chinese

# Sphinx would not read an unchanged page again, and so would forget its warnings.
build = $(BIN)/jupyter-book build . --warningiserror --keep-going --builder $(1) \
	|| { rm -rf _build/.doctrees; exit 1; }
typeset = (cd $(1) && latexmk -xelatex -silent -halt-on-error $(PDF).tex \
	|| { grep -A 6 '^!' $(PDF).log; exit 1; }) && cp $(1)/$(PDF).pdf _build/$(2)

# $(call is_python,INTERPRETER,VERSION) is empty if INTERPRETER is missing or has another version.
is_python = $(filter $(2).%,$(shell $(1) --version 2>/dev/null))

# $(call require_python,VENV,VERSION,VARIABLE) stops make unless VENV has Python VERSION, or does
# not exist yet and the interpreter that VARIABLE names has that version.
require_python = $(if $(wildcard $(1)), \
	$(if $(call is_python,$(1)/bin/python,$(2)),, \
		$(error $(1) was not created with Python $(2). Delete it, then run make again)), \
	$(if $(call is_python,$($(3)),$(2)),, \
		$(error $($(3)) is not Python $(2). Install that version, then run: \
			$(strip make $(MAKECMDGOALS) $(3)=python$(2)))))

# $(call install_requirements,VENV,INTERPRETER) installs the rule's first prerequisite. Its copy in
# VENV records what was installed. An existing environment is added to, never replaced.
define install_requirements
test -d $(1) || $(2) -m venv $(1)
cmp -s $< $@ || $(1)/bin/python -m pip install --quiet --disable-pip-version-check --requirement $<
cp $< $@
endef

.PHONY: book test lint notebooks preview lab pdf pdf-packages browser-test install-test
.PHONY: lint-scripts mutants bench requirements clean

book: $(READY)
	$(call build,html)

test: lint
	OPENBLAS_NUM_THREADS=1 $(PYTEST) $(PARALLEL) --dist loadscope --nbval --doctest-modules book src tests

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	@if command -v npm >/dev/null; then $(MAKE) --no-print-directory lint-scripts; \
	else echo "npm was not found, so the JavaScript was not linted."; fi

lint-scripts: $(NODE_READY)
	node_modules/.bin/eslint

notebooks: $(READY)
	$(BIN)/python -m tools.refresh $(PAGE)

preview: $(READY)
	$(BIN)/python -m tools.preview $(PAGE) $(WITH)

lab: $(READY)
	$(BIN)/jupyter lab book/preface.ipynb

pdf: $(READY)
	@for program in latexmk xelatex rsvg-convert; do command -v $$program >/dev/null || { \
		echo "make pdf needs $$program. On Debian or Ubuntu: apt-get install $(PDF_PACKAGES)"; \
		exit 1; }; done
	$(call build,latex)
	$(call typeset,_build/latex,$(PDF).pdf)
	$(call typeset,_build/latex/zh,$(PDF)-zh.pdf)

pdf-packages:
	@echo $(PDF_PACKAGES)

browser-test: book $(NODE_READY)
	$(PYTEST) $(PARALLEL) tests/browser

$(NODE_READY): package-lock.json
	npm ci

install-test: $(READY)
	$(PYTEST) tests/install

mutants: $(READY)
	ALL_MUTANTS=1 $(PYTEST) $(PARALLEL) tests/proof/test_book.py tests/proof/test_mutants.py \
		tests/proof/test_random*.py

bench: $(PEERS_READY) book
	$(PEERS_VENV)/bin/python -m benchmarks.solver
	$(BIN)/python -m benchmarks.checker
	$(BIN)/python -m benchmarks.tables
	$(BIN)/python -m benchmarks.page

requirements:
	$(PYTHON) -m tools.pins $(PYTHON_VERSION) requirements.txt '-e .[test]'
	$(PYTHON) -m tools.pins $(PEERS_PYTHON_VERSION) benchmarks/requirements.txt '-e .[peers]'

clean:
	rm -rf _build

$(READY): requirements.txt .python-version
	$(call require_python,.venv,$(PYTHON_VERSION),PYTHON)
	$(call install_requirements,.venv,$(PYTHON))

$(PEERS_READY): benchmarks/requirements.txt benchmarks/.python-version
	$(call require_python,$(PEERS_VENV),$(PEERS_PYTHON_VERSION),PEERS_PYTHON)
	$(call install_requirements,$(PEERS_VENV),$(PEERS_PYTHON))
