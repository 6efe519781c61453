# make             build the program and the libraries in $(BUILD); never installs anything
# make demo        install what is missing, build, and show it working
# make test        the same, then run every test
# make test-mpis   the tests that depend on the MPI, under two versions each of MPICH and Open MPI
# make install     into PREFIX, under DESTDIR; also uninstall and dist
# make lint        formatting, linters and type checks
# make benchmark   the speed figures of docs/performance.md
#
# MPICC, MPIEXEC, HWLOC_DIR and the like choose a site's software; see docs/install.md.

BUILD ?= build
CFLAGS ?= -O2 -g
JOBS := $(shell getconf _NPROCESSORS_ONLN)
SUBMAKE = $(MAKE) --no-print-directory -j$(JOBS)

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wvla \
            -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef
LANGUAGE = -std=c11 -D_XOPEN_SOURCE=700 -I. $(LIBRARY_CFLAGS) \
           -DTOPOCAST_MPIEXEC='"$(MPI_LAUNCHER)"' -DTOPOCAST_CFLAGS='"$(CFLAGS)"' \
           -DTOPOCAST_COMPILER='"$(strip $(STUDENTS_COMPILER))"'
STUDENTS_COMPILER = $(WRAPPER_SETTINGS) $(MPI_COMPILER)
# -Ofast also links code that changes the arithmetic of every program that loads our libraries.
OPTIMISATION = $(patsubst -Ofast,-O3,$(CFLAGS)) $(EXACT_ARITHMETIC)
# One set of objects serves the program and the shared libraries, which export only what they mark.
# WERROR is empty in a user's build; tests/tests.mk sets it.
FLAGS = $(LANGUAGE) $(WARNINGS) $(WERROR) $(CPPFLAGS) $(OPTIMISATION) -pthread \
        -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections
COMPILE = $(WRAPPER_SETTINGS) $(MPI_COMPILER) $(FLAGS)
LIBRARIES = $(LDFLAGS) $(LIBRARY_LDLIBS) -lm -ldl

sources = $(sort $(wildcard $(addsuffix /*.c,$1) $(addsuffix /*/*.c,$1)))
objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(call sources,$1))
ANALYSIS_FOLDERS := base topo mapping collectives
ANALYSIS_OBJECTS := $(call objects,$(ANALYSIS_FOLDERS))
HANDED_OUT := $(filter-out %/instructor.md,$(wildcard docs/lab/*.md docs/lab/skeletons/* docs/lab/recorded/*))
EMBEDDED := $(sort $(wildcard jobs/* bench/report/page/*) $(HANDED_OUT))

# The program's sources that use MPI. The folders named library, preload, profile, solver and shim are not part of it.
MPI_SOURCES := $(wildcard runtime/*.c) $(filter-out bench/cluster/shim/%,$(call sources,bench))
COMMON_OBJECTS := $(ANALYSIS_OBJECTS) $(BUILD)/objects/embedded-files.o

PRODUCT_SOURCES := $(call sources,$(ANALYSIS_FOLDERS) runtime bench)
sources_that_see = $(shell scripts/sources-that-see.sh '$1' $(PRODUCT_SOURCES) $(wildcard */*.h */*/*.h))

VERSION := $(shell sed -n 's/.*TOPOCAST_VERSION "\(.*\)"/\1/p' base/version.h)
SONAME := libtopocast.so.0
SIMULATOR = $(if $(SIMGRID_LDLIBS),$(BUILD)/topocast-simulated)

# The libraries go into other people's programs, so they link nothing but MPI and the C library.
# They keep only the code that they use, and leave the rest to the solver (runtime/solver/protocol.h).
LIBRARY_OBJECTS := $(filter-out %/library/api.o %/solver/main.o %/cuts/metis.o $(call objects,runtime/preload runtime/profile), \
                     $(ANALYSIS_OBJECTS) $(call objects,runtime)) $(BUILD)/objects/without-metis.o
LINK_LIBRARY = $(COMPILE) -shared -o $@ $^ $(LIBRARY_LDFLAGS) $(LDFLAGS) $(filter -L% -Wl% -liconv,$(LIBRARY_LDLIBS)) -lm -ldl
ifeq ($(shell uname),Linux)
LIBRARY_LDFLAGS = -Wl,-soname,$(@F),--gc-sections,--as-needed,--no-undefined,--exclude-libs,ALL
else
LIBRARY_LDFLAGS = -Wl,-dead_strip
endif

.PHONY: all demo clean
.DELETE_ON_ERROR:

# The simulator is optional, so only a strict build fails with it.
all: $(BUILD)/topocast $(BUILD)/libtopocast.so $(BUILD)/libtopocast-preload.so $(BUILD)/libtopocast-guest.so \
     $(BUILD)/libtopocast-profile.so $(BUILD)/topocast-solver
	@[ -z '$(SIMULATOR)' ] || $(MAKE) --no-print-directory --silent $(SIMULATOR) || $(if $(WERROR),false, \
	    { rm -f $(SIMULATOR); echo "warning: built without simulate; WITHOUT=simgrid stops trying" >&2; })

# The program exports the function by which it stops MPI from spinning (bench/cluster/idle.c),
# and those that a student's code sends through (bench/lab/trace.c).
$(BUILD)/topocast: $(COMMON_OBJECTS) $(MPI_SOURCES:%.c=$(BUILD)/objects/%.o) | $(BUILD)/libtopocast-guest.so
	@echo "LINK $@"
	@$(COMPILE) -rdynamic -o $@ $^ $(LIBRARIES)

$(BUILD)/objects/%.o: %.c $(BUILD)/config.mk
	@echo "CC   $<"
	@mkdir -p $(@D)
	@$(COMPILE) -MMD -MP -c -o $@ $<

# REUSE names a finished build. Objects that depend on neither the MPI nor the libraries come from it.
ifdef REUSE
REUSED := $(filter-out $(call sources_that_see,<mpi.h>|HAVE_|TOPOCAST_MPIEXEC|TOPOCAST_CFLAGS),$(PRODUCT_SOURCES))
$(REUSED:%.c=$(BUILD)/objects/%.o): $(BUILD)/objects/%.o: $(REUSE)/objects/%.o
	@mkdir -p $(@D) && cp $< $@
endif

$(BUILD)/objects/embedded-files.o: $(EMBEDDED) scripts/embed.sh $(BUILD)/config.mk
	@mkdir -p $(@D)
	@scripts/embed.sh $(EMBEDDED) >$(@:.o=.c)
	@$(COMPILE) -c -o $@ $(@:.o=.c)

$(BUILD)/objects/without-metis.o: topo/cuts/metis.c $(BUILD)/config.mk
	@mkdir -p $(@D)
	@$(COMPILE) -UHAVE_METIS -MMD -MP -c -o $@ $<

$(BUILD)/topocast-solver: $(ANALYSIS_OBJECTS) $(call objects,runtime/solver)
	@echo "LINK $@"
	@$(COMPILE) -o $@ $^ $(LIBRARIES)

$(BUILD)/$(SONAME): $(LIBRARY_OBJECTS) $(BUILD)/objects/runtime/library/api.o
	@echo "LINK $@"
	@$(LINK_LIBRARY)

$(BUILD)/libtopocast.so: $(BUILD)/$(SONAME)
	@ln -sf $(SONAME) $@

$(BUILD)/libtopocast-preload.so: $(LIBRARY_OBJECTS) $(call objects,runtime/preload)
	@echo "LINK $@"
	@$(LINK_LIBRARY)

$(BUILD)/libtopocast-profile.so: $(call objects,runtime/profile) $(addprefix $(BUILD)/objects/base/,error.o memory.o)
	@echo "LINK $@"
	@$(LINK_LIBRARY)

$(BUILD)/libtopocast-guest.so: $(call objects,bench/cluster/shim) $(BUILD)/objects/bench/cluster/interpose.o
	@echo "LINK $@"
	@$(COMPILE) -shared -o $@ $^ $(LIBRARY_LDFLAGS) $(LDFLAGS) -ldl

# SimGrid is an MPI of its own, so what uses MPI is compiled again for it.
SIMULATED := $(filter $(call sources_that_see,<mpi.h>),$(MPI_SOURCES))
$(BUILD)/topocast-simulated: $(COMMON_OBJECTS) $(SIMULATED:%.c=$(BUILD)/objects/simulated/%.o) \
                             $(patsubst %.c,$(BUILD)/objects/%.o,$(filter-out $(SIMULATED),$(MPI_SOURCES))) \
                             $(BUILD)/objects/simulated/simgrid.o
	@echo "LINK $@"
	@$(CXX) -pthread -rdynamic -o $@ $^ $(SIMGRID_LDLIBS) $(LIBRARIES)

$(BUILD)/objects/simulated/%.o: EXACT_ARITHMETIC = -fno-fast-math
$(BUILD)/objects/simulated/%.o: STUDENTS_COMPILER = $(CC) $(SIMGRID_CFLAGS)
$(BUILD)/objects/simulated/%.o: %.c $(BUILD)/config.mk
	@echo "CC   $< (for SimGrid)"
	@mkdir -p $(@D)
	@$(CC) $(SIMGRID_CFLAGS) $(FLAGS) -MMD -MP -c -o $@ $<

CXX_LANGUAGE = -std=c++17 -I. $(SIMGRID_CFLAGS) -Wall -Wextra -Wshadow
$(BUILD)/objects/simulated/simgrid.o: bench/cluster/simgrid.cpp bench/cluster/simgrid.h $(BUILD)/config.mk
	@echo "CXX  $<"
	@mkdir -p $(@D)
	@$(CXX) $(CXX_LANGUAGE) $(WERROR) $(CPPFLAGS) $(OPTIMISATION) -c -o $@ $<

demo:
	@scripts/install-packages.sh build optional
	@$(SUBMAKE) all
	@scripts/demo.sh $(BUILD)/topocast $(BUILD)/demo

clean:
	rm -rf $(BUILD)

include tests/tests.mk packaging/install.mk

# Goals that install first leave the search for MPI to the make that they start afterwards.
# The search is made again when a choice changes, or packages have come or gone.
ifneq ($(filter-out $(INSTALLING_GOALS) demo clean dist uninstall check-includes,$(or $(MAKECMDGOALS),all)),)
LIBRARY_FOLDERS := HWLOC_DIR METIS_DIR SCOTCH_DIR YAML_DIR CGRAPH_DIR JANSSON_DIR PAPI_DIR GMP_DIR \
                   NAUTY_DIR SIMGRID_DIR
export MPICC MPIEXEC CXX WITHOUT $(LIBRARY_FOLDERS)
CHOICES := $(strip $(foreach name,MPICC MPIEXEC WITHOUT CFLAGS LOADEDMODULES CONDA_PREFIX \
             $(LIBRARY_FOLDERS),$(if $($(name)),$(name)=$($(name)))))
$(shell mkdir -p $(BUILD); echo '$(CHOICES)' | cmp -s - $(BUILD)/choices || echo '$(CHOICES)' >$(BUILD)/choices)

$(BUILD)/config.mk: $(BUILD)/choices scripts/configure.sh scripts/find-mpi.sh $(wildcard /var/lib/dpkg/status)
	@WARNINGS='$(WARNINGS)' scripts/configure.sh >$@

include $(BUILD)/config.mk
-include $(shell find $(BUILD)/objects -name "*.d" 2>/dev/null)
endif
