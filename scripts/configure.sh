#!/bin/sh
# Prints the build's settings as make variables: the MPI, and the libraries that were found.
# NAME_DIR=PREFIX points at a library, and WITHOUT="metis ..." or WITHOUT=all leaves optional ones out.
set -u
scripts=$(dirname "$0")

missing() {
    echo "topocast needs $1. 'make demo' installs it on Debian and Ubuntu; or use one of:" >&2
    "$scripts/install-packages.sh" --advice build >&2
    exit 1
}

mpi=$("$scripts/find-mpi.sh")
[ -n "$mpi" ] || missing "an MPI library"
compiler=$(echo "$mpi" | sed -n 1p)
command -v "$compiler" >/dev/null || missing "an MPI compiler, and there is no '$compiler'"
echo "MPI_COMPILER := $compiler"
echo "MPI_LAUNCHER := $(echo "$mpi" | sed -n 2p)"

scratch=$(mktemp -d) || exit 1
trap 'rm -rf "$scratch"' EXIT

is_unwanted() {
    case " ${WITHOUT:-} " in
    *" all "*) [ "$1" != HWLOC ] && [ "$1" != ICONV ] ;;
    *" $(echo "$1" | tr '[:upper:]' '[:lower:]') "*) true ;;
    *) false ;;
    esac
}

# library NAME PREFIX HEADER LINK_FLAGS [COMPILE_FLAGS [CALL]]: true, with its variables printed, if it links.
library() {
    is_unwanted "$1" && return 1
    prefix=${2:-${CONDA_PREFIX:-}}
    include="${prefix:+-isystem $prefix/include} ${5:-}"
    link="${prefix:+-L$prefix/lib -Wl,-rpath,$prefix/lib }$4"
    printf '#include <stdint.h>\n#include <stdio.h>\n#include <%s>\nint main(void) { return !%s; }\n' "$3" "${6:-1}" >"$scratch/probe.c"
    # shellcheck disable=SC2086 # the flags are lists of words
    "$compiler" $include "$scratch/probe.c" -o "$scratch/probe" $link 2>/dev/null || return 1
    echo "LIBRARY_CFLAGS += -DHAVE_$1 $include"
    echo "LIBRARY_LDLIBS += $link"
}

"$compiler" "$scripts/mpi-probe.c" -o "$scratch/probe" || missing "an MPI compiler that works, and '$compiler' does not"
library ICONV "" iconv.h -liconv # where it is not part of the C library
library HWLOC "${HWLOC_DIR:-}" hwloc.h -lhwloc || missing "hwloc (HWLOC_DIR=PREFIX points at one)"
library METIS "${METIS_DIR:-}" metis.h -lmetis
# Debian keeps Scotch's header in a folder of its own. Contexts came with version 7.
SCOTCH_INCLUDE=${SCOTCH_DIR:-${CONDA_PREFIX:-/usr}}/include/scotch
library SCOTCH "${SCOTCH_DIR:-}" scotch.h "-lscotch -lscotcherr" "-isystem $SCOTCH_INCLUDE" 'SCOTCH_contextAlloc()'
library YAML "${YAML_DIR:-}" yaml.h -lyaml
library CGRAPH "${CGRAPH_DIR:-}" graphviz/cgraph.h "-lcgraph -lcdt"
library JANSSON "${JANSSON_DIR:-}" jansson.h -ljansson
library PAPI "${PAPI_DIR:-}" papi.h -lpapi
library GMP "${GMP_DIR:-}" gmp.h -lgmp
library NAUTY "${NAUTY_DIR:-}" nauty/traces.h -lnauty

# SimGrid gets a program of its own. The adapter extends a class that changes between its versions.
simgrid=${SIMGRID_DIR:-${CONDA_PREFIX:-/usr}}
include="-isystem $simgrid/include/smpi" link=-lsimgrid
[ "$simgrid" = /usr ] || include="$include -isystem $simgrid/include" link="-L$simgrid/lib -Wl,-rpath,$simgrid/lib $link"
# shellcheck disable=SC2086 # the flags are lists of words
if ! is_unwanted SIMGRID && [ -f "$simgrid/include/smpi/mpi.h" ]; then
    if "${CXX:-c++}" -std=c++17 -fsyntax-only -I"$scripts/.." $include "$scripts/../bench/cluster/simgrid.cpp" 2>/dev/null; then
        printf 'SIMGRID_CFLAGS := %s\nSIMGRID_LDLIBS := %s\n' "$include" "$link"
    else
        echo "warning: building without simulate, which needs a C++17 compiler and a SimGrid like 3.32" >&2
    fi
fi
