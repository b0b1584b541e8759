# make            Build the library, and the command and Python module where their headers exist.
# make demo       Super-resolve real footage, or CLIP=file, and write a before/after picture.
# make test       Run all tests.
# make test-arm   Run the C tests on the NEON build, under qemu-user.
# make lint       Check formatting, and run clang-tidy, ruff and mypy.
# make format     Format all code.
# make clean      Remove the build folder.
#
# Each target first installs what it lacks: system packages by scripts/need.sh, Python's in VENV.

BUILD ?= build
VENV ?= .venv
PYTHON ?= python3
MESON_FLAGS ?=
TEST_FLAGS ?=

TEST_TOOLS = numpy pytest 'opencv-python-headless==5.0.*'
LINT_TOOLS = numpy 'ruff==0.17.*' 'mypy==2.5.*'

C_FOLDERS = $(wildcard include src io cli python tests bench examples)
C_FILES = $(shell find $(C_FOLDERS) -name '*.[ch]' -o -name '*.kernel')
PYTHON_FOLDERS = $(wildcard python scripts tests bench examples)

need = @PYTHON='$(PYTHON)' sh scripts/need.sh

# $(call configure,FOLDER,OPTIONS). It runs every time, to see packages installed since the last.
configure = @mkdir -p $(1) && \
	meson setup $(1) $$(test -f $(1)/build.ninja && echo --reconfigure) $(2) $(MESON_FLAGS) \
	>$(1)/setup.log 2>&1 || { cat $(1)/setup.log; exit 1; }

.PHONY: all demo test test-arm lint format clean
.NOTPARALLEL:  # Ninja uses every core, and the targets share one build folder.

all:
	$(need) build
	$(call configure,$(BUILD),-Dcli=auto -Dpython=auto)
	ninja -C $(BUILD)

test: $(VENV)/test-tools
	$(need) build command test
	$(call configure,$(BUILD),-Dcli=enabled -Dpython=enabled)
	ninja -C $(BUILD)
	$(BUILD)/tests/foveal-tests $(TEST_FLAGS)

test-arm:
	$(need) build arm
	$(call configure,$(BUILD)/arm,--cross-file scripts/aarch64.ini -Dcli=disabled)
	ninja -C $(BUILD)/arm tests/foveal-tests
	qemu-aarch64 -L /usr/aarch64-linux-gnu $(BUILD)/arm/tests/foveal-tests --require cpu/neon

lint: $(VENV)/lint-tools
	$(need) build command test lint
	$(call configure,$(BUILD),-Dcli=enabled -Dpython=enabled)
	@echo clang-format; clang-format --dry-run --Werror $(C_FILES)
	$(VENV)/bin/ruff format --check $(PYTHON_FOLDERS)
	$(VENV)/bin/ruff check $(PYTHON_FOLDERS)
	$(VENV)/bin/mypy python/foveal scripts
	$(VENV)/bin/python scripts/tidy.py $(BUILD) $(C_FOLDERS)

format: $(VENV)/lint-tools
	$(need) lint
	@echo clang-format; clang-format -i $(C_FILES)
	$(VENV)/bin/ruff check --quiet --select I --fix $(PYTHON_FOLDERS)
	$(VENV)/bin/ruff format $(PYTHON_FOLDERS)

clean:
	rm -rf $(BUILD)

$(VENV)/bin/pip:
	$(need) python
	$(PYTHON) -m venv $(VENV)

$(VENV)/test-tools: TOOLS = $(TEST_TOOLS)
$(VENV)/lint-tools: TOOLS = $(LINT_TOOLS)
$(VENV)/test-tools $(VENV)/lint-tools: Makefile | $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet --disable-pip-version-check $(TOOLS)
	@touch $@
