# make             build $(BUILD)/topocast; never installs anything
# make demo        install what is missing, build, and show it working
# make test        the same, then run every test
# make lint        formatting, linters and type checks
# make benchmark   the speed figures of docs/performance.md
#
# MPICC, MPIEXEC, HWLOC_DIR and the like choose a site's software; see docs/install.md.

BUILD ?= build
CFLAGS ?= -O2 -g
WERROR ?= -Werror
JOBS := $(shell getconf _NPROCESSORS_ONLN)
SUBMAKE = $(MAKE) --no-print-directory -j$(JOBS)

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wvla \
            -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef
LANGUAGE = -std=c11 -D_XOPEN_SOURCE=700 -I. $(LIBRARY_CFLAGS) -DTOPOCAST_MPIEXEC='"$(MPI_LAUNCHER)"'
COMPILE = $(MPI_COMPILER) $(LANGUAGE) $(WARNINGS) $(WERROR) $(CPPFLAGS) $(CFLAGS) -pthread
LIBRARIES = $(LDFLAGS) $(LIBRARY_LDLIBS) -lm -ldl

sources = $(sort $(wildcard $(addsuffix /*.c,$1) $(addsuffix /*/*.c,$1)))
objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(call sources,$1))
ANALYSIS_FOLDERS := base topo mapping collectives
PROGRAM_OBJECTS := $(call objects,$(ANALYSIS_FOLDERS) runtime bench)

.PHONY: all demo clean
.DELETE_ON_ERROR:

all: $(BUILD)/topocast

# The program exports the few functions by which it stops MPI from spinning (bench/measure/idle.c).
$(BUILD)/topocast: $(PROGRAM_OBJECTS)
	@echo "LINK $@"
	@$(COMPILE) -rdynamic -o $@ $^ $(LIBRARIES)

$(BUILD)/objects/%.o: %.c $(BUILD)/config.mk
	@echo "CC   $<"
	@mkdir -p $(@D)
	@$(COMPILE) -MMD -MP -c -o $@ $<

demo:
	@scripts/install-packages.sh build optional
	@$(SUBMAKE) all
	@scripts/demo.sh $(BUILD)

clean:
	rm -rf $(BUILD)

include tests/tests.mk

# Goals that install first leave the search for MPI to the make that they start afterwards.
# The search is made again when a choice changes, or packages have come or gone.
ifneq ($(filter-out $(INSTALLING_GOALS) demo clean,$(or $(MAKECMDGOALS),all)),)
LIBRARY_FOLDERS := HWLOC_DIR METIS_DIR SCOTCH_DIR YAML_DIR CGRAPH_DIR JANSSON_DIR
export MPICC MPIEXEC WITHOUT $(LIBRARY_FOLDERS)
CHOICES := $(strip $(foreach name,MPICC MPIEXEC WITHOUT CFLAGS LOADEDMODULES CONDA_PREFIX \
             $(LIBRARY_FOLDERS),$(if $($(name)),$(name)=$($(name)))))
$(shell mkdir -p $(BUILD); echo '$(CHOICES)' | cmp -s - $(BUILD)/choices || echo '$(CHOICES)' >$(BUILD)/choices)

$(BUILD)/config.mk: $(BUILD)/choices scripts/configure.sh scripts/find-mpi.sh $(wildcard /var/lib/dpkg/status)
	@scripts/configure.sh >$@

include $(BUILD)/config.mk
-include $(shell find $(BUILD) -name "*.d")
endif
