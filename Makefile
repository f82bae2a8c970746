# Short names for CMake's presets. Each target first installs what it lacks; PIXMILL_NO_INSTALL=1 turns that off.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=

.PHONY: all demo test test-long test-gpu bench lint clean help build-tests
.NOTPARALLEL:

# $(call configure,PRESET,GROUPS OF PACKAGES)
configure = scripts/install-packages build $(2) && cmake --preset $(1) --log-level=WARNING $(CMAKE_FLAGS) >/dev/null
build = $(call configure,$(1),$(2)) && cmake --build --preset $(1) --parallel $(JOBS)

all: ## Build build/bin/pixmill and the library
	@$(call build,program)

demo: all ## Convert a generated clip and show the speed
	@scripts/demo

test: build-tests ## Run the tests; those that need a GPU are skipped without one
	@ctest --preset tests --parallel $(JOBS)

test-long: build-tests ## Run the tests on many more cases
	@ctest --preset long --parallel $(JOBS)

test-gpu: build-tests ## Run the GPU tests, and fail if there is no GPU
	@ctest --preset gpu

bench: ## Time pixmill beside other converters, into build/results/
	@$(call build,bench,bench)
	@bench/run

lint: ## Check formatting and style
	@$(call configure,everything,test bench lint)
	@JOBS=$(JOBS) scripts/lint

clean: ## Remove all that was built
	rm -rf build build-*

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 12

build-tests:
	@$(call build,tests,test)
