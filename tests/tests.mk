# Tests, linters and benchmarks. docs/development.md says what each covers.

INSTALLING_GOALS := test test-exhaustive test-mpis test-slurm lint test-samples fuzz benchmark format
.PHONY: $(INSTALLING_GOALS) test-programs run-programs open-mpi mpich5 openmpi5 tidy check-includes

# A new compiler's warning must not stop a user's build, but it stops ours.
$(INSTALLING_GOALS): export WERROR ?= -Werror

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
LOG_SOURCES := bench/output/logs.c bench/output/log_lines.c bench/output/value.c
UNIT_SOURCES := $(call sources,$(ANALYSIS_FOLDERS) $(addprefix tests/,$(ANALYSIS_FOLDERS))) \
                bench/measure/payload.c $(addprefix bench/,counters/ports.c counters/sysfs.c counters/adapters.c \
                    cluster/child.c cluster/linux.c probe/link_tests.c probe/collisions.c) \
                $(wildcard tests/bench/*.c) tests/support/unit.c \
                tests/support/planning.c tests/fuzz/targets.c $(LOG_SOURCES)
UNIT_OBJECTS := $(patsubst %.c,$(BUILD)/objects/sanitized/%.o,$(UNIT_SOURCES))
C_SOURCES := $(call sources,$(ANALYSIS_FOLDERS) runtime bench tests scripts docs/lab)
C_HEADERS := $(wildcard */*.h */*/*.h)
FORMATTED := $(C_SOURCES) $(C_HEADERS) bench/cluster/simgrid.cpp
SHELL_SCRIPTS := .ci/run $(wildcard scripts/*.sh tests/*.sh tests/*/*.sh jobs/* packaging/*.bash)

APPS := $(patsubst tests/%.c,$(BUILD)/%,$(wildcard tests/apps/*.c))

DRIVERS := in_flight property

# Debian's packages are for Debian's Python, which need not be the first on the PATH.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
WORKERS ?= 4
WITH_BUILD = TOPOCAST_BUILD=$(abspath $(BUILD)) PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$(abspath tests/support)

test:
	@scripts/install-packages.sh build optional test
	@scripts/install-conda.sh $(abspath $(MPIS)/papi) papi
	@$(SUBMAKE) test-programs open-mpi mpich5
	@$(WITH_BUILD) NEWER_LIBPFM=$(abspath $(MPIS))/papi/lib/libpfm.so.4 tests/run.sh $(PYTHON) $(WORKERS) $(TESTS)

MPI_TESTS = $(wildcard tests/runtime/test_*.py tests/tuning/test_*.py) tests/profile/test_counts.py tests/mapping/test_launchers.py
test-mpis:
	@scripts/install-packages.sh build optional test
	@$(SUBMAKE) run-programs open-mpi mpich5 openmpi5
	@export $(WITH_BUILD); failed=; \
	for build in $(abspath $(BUILD) $(addprefix $(BUILD)/,open-mpi mpich5 openmpi5)); do \
	    echo "Testing $$build"; \
	    [ -x $$build/topocast ] && TOPOCAST_BUILD=$$build $(PYTHON) -m pytest \
	        -m "not mpich and not libraries" $(or $(TESTS),$(MPI_TESTS)) || failed="$$failed $$build"; \
	done; \
	[ -z "$$failed" ] || { echo "Failed, or not built:$$failed" >&2; exit 1; }

test-exhaustive:
	@EXHAUSTIVE=1 $(MAKE) --no-print-directory test

test-slurm:
	@$(MAKE) --no-print-directory test TESTS=tests/jobs

test-programs: run-programs $(BUILD)/unit-tests $(BUILD)/sweeps \
               $(addprefix $(BUILD)/sanitized-,topocast library requests oddities $(DRIVERS))
run-programs: all $(patsubst %,$(BUILD)/%.so,corrupt device skew slow witness yielding) $(APPS) \
              $(addprefix $(BUILD)/drivers/,$(DRIVERS))

# The builds with other MPIs compile only what depends on the MPI or on the optional libraries.
OTHER_BUILD = --no-print-directory run-programs BUILD=$(BUILD)/$@ REUSE=$(BUILD) MPIEXEC= CFLAGS=-O0

# This one also shows that no optional library is needed.
open-mpi: all
	@! command -v mpicc.openmpi >/dev/null || $(MAKE) $(OTHER_BUILD) MPICC=mpicc.openmpi WITHOUT=all

# conda-forge's, each in a folder of its name under MPIS.
MPIS ?= $(BUILD)/mpis
mpich5 openmpi5: all
	@scripts/install-conda.sh $(abspath $(MPIS)/$@) $(subst 5,=5,$@)
	@[ ! -x $(MPIS)/$@/bin/mpicc ] || $(MAKE) $(OTHER_BUILD) MPICC=$(abspath $(MPIS)/$@)/bin/mpicc WITHOUT=simgrid

$(BUILD)/unit-tests: $(UNIT_OBJECTS)
	@echo "LINK $@"
	@$(COMPILE) $(SANITIZERS) -o $@ $^ $(LIBRARIES) -lcmocka

# Exhaustive sweeps repeat what smaller tests have run under the sanitizers, and so go without.
$(BUILD)/sweeps: $(ANALYSIS_OBJECTS) $(call objects,tests/sweeps) $(addprefix $(BUILD)/objects/tests/support/,unit.o planning.o)
	@echo "LINK $@"
	@$(COMPILE) -o $@ $^ $(LIBRARIES) -lcmocka

$(BUILD)/objects/sanitized/%.o: %.c $(BUILD)/config.mk
	@echo "CC   $< (sanitized)"
	@mkdir -p $(@D)
	@$(COMPILE) -O1 $(SANITIZERS) -MMD -MP -c -o $@ $<

$(BUILD)/%.so: tests/support/%.c $(BUILD)/config.mk
	@$(COMPILE) -shared -fvisibility=default -o $@ $(filter %.c %.o,$^) $(LDFLAGS) -lm -ldl
$(BUILD)/yielding.so: $(addprefix $(BUILD)/objects/bench/cluster/,idle.o interpose.o)

# Ordinary MPI programs. Only the two that try the library know of topocast.
$(BUILD)/apps/library $(BUILD)/apps/requests: $(BUILD)/libtopocast.so
$(BUILD)/apps/library $(BUILD)/apps/requests: APP_LDLIBS = -L$(BUILD) -Wl,-rpath,$(abspath $(BUILD)) -ltopocast
$(BUILD)/apps/%: tests/apps/%.c $(wildcard tests/support/*.h) $(BUILD)/config.mk
	@mkdir -p $(@D)
	@$(COMPILE) -o $@ $< $(LDFLAGS) $(APP_LDLIBS) -ldl

# Drivers call runtime/ itself.
DRIVER_SOURCES := $(call sources,$(ANALYSIS_FOLDERS)) $(wildcard runtime/*.c) bench/measure/elements.c \
                  tests/drivers/calls.c
$(DRIVERS:%=$(BUILD)/drivers/%): $(BUILD)/%: $(BUILD)/objects/tests/%.o $(DRIVER_SOURCES:%.c=$(BUILD)/objects/%.o)
	@mkdir -p $(@D)
	@$(COMPILE) -o $@ $^ $(LIBRARIES)

# The same programs with the sanitizers, and with the library or the layer linked in.
sanitized = $(patsubst %.c,$(BUILD)/objects/sanitized/%.o,$1)
INSIDE_LIBRARY := $(call sources,$(ANALYSIS_FOLDERS)) $(wildcard runtime/*.c runtime/library/*.c) \
                  runtime/solver/protocol.c
$(BUILD)/sanitized-topocast: $(call sanitized,$(call sources,$(ANALYSIS_FOLDERS)) $(MPI_SOURCES)) \
                             $(BUILD)/objects/embedded-files.o
$(BUILD)/sanitized-library $(BUILD)/sanitized-requests: $(BUILD)/sanitized-%: \
    $(call sanitized,$(INSIDE_LIBRARY) tests/apps/%.c)
$(BUILD)/sanitized-oddities: $(call sanitized,$(INSIDE_LIBRARY) $(call sources,runtime/preload) tests/apps/oddities.c)
$(DRIVERS:%=$(BUILD)/sanitized-%): $(BUILD)/sanitized-%: $(call sanitized,$(DRIVER_SOURCES) tests/drivers/%.c)
$(addprefix $(BUILD)/sanitized-,topocast library requests oddities $(DRIVERS)):
	@echo "LINK $@"
	@$(COMPILE) $(SANITIZERS) -rdynamic -o $@ $^ $(LIBRARIES)

# These wait for MPI and are slow to optimise.
$(addprefix $(BUILD)/objects/sanitized/,runtime/%.o bench/%.o): SANITIZERS += -O0

test-samples:
	$(if $(SAMPLES),,$(error give the folder of public samples as SAMPLES=FOLDER))
	@scripts/install-packages.sh build optional test
	@$(SUBMAKE) test-programs
	@$(WITH_BUILD) TOPOCAST_SAMPLES=$(abspath $(SAMPLES)) $(PYTHON) -m pytest $(wildcard tests/samples/check_*.py)

FUZZ_SECONDS ?= 20
fuzz:
	@scripts/install-packages.sh build optional fuzz
	@$(SUBMAKE) $(BUILD)/fuzzer
	@tests/fuzz/run.sh $(BUILD) $(FUZZ_SECONDS) $(ONLY)

FUZZ_SOURCES := $(call sources,$(ANALYSIS_FOLDERS) tests/fuzz) $(LOG_SOURCES)
$(BUILD)/fuzzer: $(FUZZ_SOURCES) $(C_HEADERS) $(BUILD)/config.mk
	@echo "LINK $@"
	@clang $(LANGUAGE) -O1 -g $(SANITIZERS) -fsanitize=fuzzer -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION \
	    -o $@ $(FUZZ_SOURCES) $(LIBRARIES)

benchmark:
	@scripts/install-packages.sh build optional benchmark
	@$(SUBMAKE) all $(BUILD)/rank-part $(APPS)
	@$(SUBMAKE) all BUILD=$(BUILD)/racing-open-mpi REUSE=$(BUILD) MPICC=mpicc.openmpi MPIEXEC= WITHOUT=simgrid
	@$(WITH_BUILD) TOPOCAST_SAMPLES=$(SAMPLES) OSU_BCAST=$(OSU_BCAST) KAHIP=$(KAHIP) \
	    LULESH=$(LULESH) PROGRAMS=$(PROGRAMS) $(PYTHON) tests/benchmark/run.py $(ONLY)

$(BUILD)/rank-part: $(call objects,$(ANALYSIS_FOLDERS) tests/benchmark)
	@$(COMPILE) -o $@ $^ $(LIBRARIES)

format:
	@clang-format -i $(FORMATTED)

lint:
	@scripts/install-packages.sh build optional test lint
	@clang-format --dry-run -Werror $(FORMATTED)
	@$(MAKE) --no-print-directory check-includes
	shellcheck $(SHELL_SCRIPTS)
	NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs eslint --format unix bench/report/page
	$(PYTHON) -m flake8 --max-line-length 100 tests packaging
	$(PYTHON) -m mypy --strict --ignore-missing-imports --cache-dir $(BUILD)/mypy tests/benchmark tests/support/pages.py packaging/spack
	@$(SUBMAKE) tidy

# Every folder that holds C, so that a new one must be given its layer.
check-includes:
	@scripts/check-includes.sh $(shell find $(filter-out tests scripts docs build% $(BUILD),$(patsubst %/,%,$(wildcard */))) \
	    -name '*.[ch]' -o -name '*.cpp')

tidy: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(C_SOURCES))

ANALYSER_BUDGET := -Xclang -analyzer-config -Xclang max-nodes=20000 # paths explored in each function
MPI_INCLUDES = $(patsubst -I%,-isystem %,$(filter -I%,$(shell $(MPI_COMPILER) -show)))
$(BUILD)/tidy/%.ok: %.c $(C_HEADERS) .clang-tidy
	@echo "TIDY $<"
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) $(MPI_INCLUDES) $(WARNINGS) $(ANALYSER_BUDGET) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@
