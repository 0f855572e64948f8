# Each target installs what it needs. Environments and caches live outside the checkout, keyed by
# their pins, so a fresh clone reuses them.
VARVE_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/varve
PREFIX ?= $(HOME)/.local
JOBS ?= $(shell nproc)

pinned = $(VARVE_CACHE)/$(1)-$(shell grep -v '^ *\#' $(2) | sha256sum | cut -c1-12)
BUILD_ENV := $(call pinned,build,environment.yml scripts/fetch-arrow.sh)
CLANG_ENV := $(call pinned,clang,scripts/clang-environment.yml)
MODEL_ENV := $(call pinned,model,scripts/model-environment.yml)
PYTHON_ENV := $(call pinned,python,scripts/python-environment.yml)
SHARING_ENV := $(call pinned,sharing,scripts/sharing-environment.yml)
JAR_LISTS := $(sort $(wildcard scripts/jars/*.xml))
SERVERS_ENV := $(call pinned,servers,scripts/servers-environment.yml $(JAR_LISTS))
SPARK_ENV := $(call pinned,spark,scripts/spark-environment.yml scripts/spark.xml)
PACKAGING_ENV := $(call pinned,packaging,packaging/environment.yml)
NODE_MODULES := $(call pinned,node,web/package.json web/package-lock.json)

CMAKE := $(BUILD_ENV)/bin/cmake
PYTHON := $(PYTHON_ENV)/bin/python
BUILD := build/release
VARVE := $(BUILD)/varve
WEB_BUNDLE := build/web/app.bundle

# Starts a command in web/, with node and the web app's tools on PATH.
IN_WEB := cd web && PATH="$(BUILD_ENV)/bin:$(NODE_MODULES)/node_modules/.bin:$$PATH"

export CCACHE_DIR := $(VARVE_CACHE)/ccache
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_DEPEND := 1
export CCACHE_NOHASHDIR := 1
export CCACHE_PCH_EXTSUM := 1
export CCACHE_SLOPPINESS := pch_defines,time_macros,include_file_mtime,include_file_ctime

.PHONY: build run test unit journeys lint lint-web format screenshot bench fuzz install clean \
  end-to-end node-modules chromium servers sharing-client try-model spark asan tsan \
  package archive conda-package record-release soak

build: $(BUILD)/build.ninja $(WEB_BUNDLE)
	$(CMAKE) --build $(BUILD) --parallel $(JOBS) --target varve

run: build
	examples/tour.sh $(VARVE) build/example-workspace
	@$(VARVE) -w build/example-workspace serve --no-log-requests $(if $(PORT),--port $(PORT))

test: build unit journeys end-to-end

# A worker more than there are cores fills the time in which a test waits.
WORKERS = $(shell expr $(JOBS) + 1)

# `make end-to-end TESTS=tests/test_http.py` runs some of tests/. With `WARM_START=`, each command
# starts the program afresh, and not from a fork of one that is linked already.
WARM_START ?= build/warm_start.so
end-to-end: build servers sharing-client $(WARM_START) $(PYTHON_ENV)/.ready
	VARVE_WARM_START=$(WARM_START) $(PYTHON) -m pytest --numprocesses $(WORKERS) $(or $(TESTS),tests)

# `make unit LAYERS=delta` builds and runs one layer's unit tests.
LAYERS ?= $(sort $(shell find src -name '*_test.cc' | cut -d/ -f2))
unit: $(BUILD)/build.ninja $(WEB_BUNDLE)
	$(CMAKE) --build $(BUILD) --parallel $(JOBS) --target $(LAYERS:%=%_test)
	for layer in $(LAYERS); do for shard in $$(seq 0 $$(($(WORKERS) - 1))); do \
	  echo GTEST_SHARD_INDEX=$$shard $(BUILD)/$${layer}_test --gtest_brief=1; \
	done; done | xargs --max-procs $(WORKERS) --max-lines=1 env GTEST_TOTAL_SHARDS=$(WORKERS)

# The same tests in a build of their own, less those that cap a process's memory: a sanitizer maps
# terabytes. `make asan SUITES=end-to-end TESTS=tests/test_http.py` runs some of them.
SUITES ?= unit end-to-end
CAPPED_UNIT_TESTS := *.WhatOutgrowsTheMemory*:*.ASortSpills*:*.WorkersEndWithAKilledParent
tsan: LAYERS := base engine jobs storage
tsan: WARM_START :=
tsan: TESTS := $(patsubst %,tests/test_%.py,large_loads races http jobs mcp_wire sources_served \
  feeds_capture feeds_events feeds_kafka feeds_timing feeds_webhooks nodes)
asan tsan:
	VARVE_PROGRAM=build/$@/varve VARVE_SANITIZER=$@ PYTEST_ADDOPTS="-m 'not release_only'" \
	  GTEST_FILTER='-$(CAPPED_UNIT_TESTS)' scripts/no-reports.sh build/$@/reports \
	  $(MAKE) --keep-going $(SUITES) BUILD=build/$@ LAYERS="$(LAYERS)" TESTS="$(TESTS)" \
	  WARM_START=$(WARM_START)

# `make journeys SPECS=browse` runs some of the web app's tests.
journeys: build chromium
	$(IN_WEB) playwright test --workers $(JOBS) $(SPECS)

# `make lint FILES=src/delta` holds clang-tidy, the slow part, to some files or folders, and leaves
# out the web app.
CXX_FILES = $(shell find src cmake tests -name '*.cc' -o -name '*.h')
lint: $(if $(FILES),,lint-web) build/release/build.ninja $(CLANG_ENV)/.ready $(PYTHON_ENV)/.ready
	@$(CLANG_ENV)/bin/clang-format --dry-run --Werror $(CXX_FILES)
	$(PYTHON) -m ruff format --check --quiet
	$(PYTHON) -m ruff check --quiet
	$(PYTHON) -m mypy --cache-dir $(PYTHON_ENV)-mypy
	$(PYTHON) scripts/tidy.py $(CLANG_ENV) $(VARVE_CACHE)/tidy $(or $(FILES),src)

# web/package-lock.json, which pins the tools, is among the files that must be unchanged.
lint-web: web/src/api/schema.d.ts
	(cd web && find . -type f) | ($(IN_WEB) ../scripts/unless-passed.sh $(VARVE_CACHE)/lint-web \
	  'prettier --check --log-level warn . && tsc && eslint --max-warnings 0')

format: node-modules $(CLANG_ENV)/.ready $(PYTHON_ENV)/.ready
	@$(CLANG_ENV)/bin/clang-format -i $(CXX_FILES)
	$(PYTHON) -m ruff format --quiet
	$(IN_WEB) prettier --write --log-level warn .

screenshot: build chromium
	$(IN_WEB) node scripts/screenshot.ts

# `make bench PARTS=run FLAGS="--only load append --rows 500000"` runs some of it, and smaller.
PARTS ?= run serve many feeds scan
bench: build servers build/bare_consumer $(PYTHON_ENV)/.ready
	status=0; for part in $(PARTS); do \
	  $(PYTHON) bench/$$part.py $(VARVE) $(VARVE_CACHE)/bench $(FLAGS) || status=1; \
	done; exit $$status

# Suggestions from a real model, which is too slow for CI. MODEL may be a GGUF file.
MODEL ?= HuggingFaceTB/SmolLM2-360M-Instruct
try-model: build $(MODEL_ENV)/.ready
	PYTHONPATH=tests $(MODEL_ENV)/bin/python tests/real_model/trial.py $(MODEL) $(VARVE_CACHE)/models

# Spark reads tables with deletion vectors, and writes some. It is too large for CI.
spark: build $(SPARK_ENV)/.jars $(PYTHON_ENV)/.ready
	VARVE_SPARK=$(SPARK_ENV) $(PYTHON) -m pytest tests/spark/agreement.py

# Two nodes on MinIO and PostgreSQL, under load and faults. docs/scaling.md describes it.
SEED ?= 1
FAULTS ?= 1000
soak: build servers $(PYTHON_ENV)/.ready
	PYTHONPATH=tests $(PYTHON) -m soak --seed $(SEED) --faults $(FAULTS)

# Each target runs for FUZZ_SECONDS, and keeps what it has found under build/fuzz/corpus.
FUZZ_SECONDS ?= 600
FUZZERS ?= $(basename $(notdir $(shell find src -name '*_fuzz.cc')))
fuzz: build/fuzz/build.ninja
	$(CMAKE) --build build/fuzz --parallel $(JOBS) --target $(FUZZERS)
	printf '%s\n' $(FUZZERS) | PATH="$(CLANG_ENV)/bin:$$PATH" \
	  xargs --max-procs $(JOBS) --replace scripts/fuzz.sh {} $(FUZZ_SECONDS)

install: build
	$(BUILD_ENV)/bin/python scripts/install.py $(VARVE) $(BUILD_ENV) "$(PREFIX)"

RELEASE = $(shell awk '/^project/ {print $$3}' CMakeLists.txt)
ARCHIVE = build/packages/varve-$(RELEASE)-linux-x86_64.tar.zst
package: archive conda-package

archive: build node-modules
	rm -rf build/packages
	$(BUILD_ENV)/bin/python scripts/archive.py $(VARVE) $(BUILD_ENV) $(ARCHIVE)

# build/packages/conda is a channel that an installer can be given.
conda-package: archive $(PACKAGING_ENV)/.ready
	VARVE_RELEASE=$(RELEASE) VARVE_ARCHIVE="$(abspath $(ARCHIVE))" \
	  $(PACKAGING_ENV)/bin/rattler-build build --recipe packaging/recipe.yaml --quiet \
	  --channel conda-forge --package-format conda:3 --no-include-recipe \
	  --output-dir build/packages/conda

# The last step of a release: it leaves the fixture that later ones must honour.
record-release: build $(PYTHON_ENV)/.ready
	PYTHONPATH=tests:scripts $(PYTHON) -m harness.release

clean:
	rm -rf build

# The folders are listed too, so that removing a file counts as a change.
WEB_SOURCES = $(shell find web/src -not -path web/src/api -not -name schema.d.ts)
$(WEB_BUNDLE): $(WEB_SOURCES) web/index.html web/vite.config.ts web/package*.json | node-modules
	$(IN_WEB) vite build

build/bare_consumer: bench/bare_consumer.cc $(BUILD_ENV)/.ready
	mkdir -p build
	$(BUILD_ENV)/bin/x86_64-conda-linux-gnu-g++ -std=c++23 -O2 -Wall -Werror $< -o $@ \
	  -isystem $(BUILD_ENV)/include -L$(BUILD_ENV)/lib -Wl,-rpath,$(BUILD_ENV)/lib -lrdkafka

build/warm_start.so: tests/harness/warm_start.cc $(BUILD_ENV)/.ready
	mkdir -p build
	$(BUILD_ENV)/bin/x86_64-conda-linux-gnu-g++ -std=c++23 -Wall -Werror -shared -fPIC $< -ldl -o $@

web/src/api/schema.d.ts: build
	$(IN_WEB) node scripts/generate-types.ts

node-modules: $(BUILD_ENV)/.ready
	@PATH="$(BUILD_ENV)/bin:$$PATH" scripts/make-node-modules.sh $(NODE_MODULES)

chromium:
	@scripts/need-chromium.sh

# The databases, brokers and stores that tests start, in build/servers.
servers: $(SERVERS_ENV)/.jars
	@mkdir -p build && ln -sfn $(SERVERS_ENV) build/servers

# The Delta Sharing client that tests read with, in build/sharing.
sharing-client: $(SHARING_ENV)/.ready
	@mkdir -p build && ln -sfn $(SHARING_ENV) build/sharing

build/release/build.ninja: $(BUILD_ENV)/.completed
	$(CMAKE) --fresh -S . -B build/release -G Ninja --log-level WARNING \
	  -DCMAKE_TOOLCHAIN_FILE=cmake/toolchain.cmake -DVARVE_ENV=$(BUILD_ENV)

build/asan/build.ninja build/tsan/build.ninja: build/%/build.ninja: $(BUILD_ENV)/.completed
	$(CMAKE) --fresh -S . -B build/$* -G Ninja --log-level WARNING -DVARVE_SANITIZER=$* \
	  -DCMAKE_TOOLCHAIN_FILE=cmake/toolchain.cmake -DVARVE_ENV=$(BUILD_ENV)

build/fuzz/build.ninja: $(BUILD_ENV)/.completed $(CLANG_ENV)/.ready
	$(CMAKE) --fresh -S . -B build/fuzz -G Ninja --log-level WARNING -DVARVE_FUZZ=ON \
	  -DCMAKE_TOOLCHAIN_FILE=cmake/toolchain.cmake -DVARVE_ENV=$(BUILD_ENV) -DVARVE_CLANG=$(CLANG_ENV)

$(BUILD_ENV)/.completed: $(BUILD_ENV)/.ready
	scripts/fetch-duckdb-headers.sh $(BUILD_ENV)
	scripts/fetch-arrow.sh $(BUILD_ENV)
	touch $@

$(BUILD_ENV)/.ready:
	scripts/make-environment.sh environment.yml $(BUILD_ENV)

$(MODEL_ENV)/.ready:
	scripts/make-environment.sh scripts/model-environment.yml $(MODEL_ENV)

$(SHARING_ENV)/.ready:
	scripts/make-environment.sh scripts/sharing-environment.yml $(SHARING_ENV)

$(CLANG_ENV)/.ready:
	scripts/make-environment.sh scripts/clang-environment.yml $(CLANG_ENV)

$(PACKAGING_ENV)/.ready:
	scripts/make-environment.sh packaging/environment.yml $(PACKAGING_ENV)

$(SERVERS_ENV)/.jars:
	scripts/make-environment.sh scripts/servers-environment.yml $(SERVERS_ENV)
	scripts/fetch-jars.sh $(SERVERS_ENV) $(JAR_LISTS)

$(SPARK_ENV)/.jars:
	scripts/make-environment.sh scripts/spark-environment.yml $(SPARK_ENV)
	scripts/fetch-jars.sh $(SPARK_ENV) scripts/spark.xml

$(PYTHON_ENV)/.ready:
	scripts/make-environment.sh scripts/python-environment.yml $(PYTHON_ENV)
