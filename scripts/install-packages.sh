#!/bin/sh
# install-packages.sh [--advice] GROUP...
#
# Installs the Debian packages of these groups that are missing. Where it cannot, or with --advice,
# it prints the lines to use instead. It never fails: the build says what is still missing.
set -u

packages_of() {
    case $1 in
    build) echo gcc libc6-dev libmpich-dev mpich libhwloc-dev ;;
    optional) echo iproute2 libmetis-dev libscotch-dev libyaml-dev libgraphviz-dev libjansson-dev \
        libpapi-dev libgmp-dev libnauty2-dev libsimgrid-dev g++ ;;
    fuzz) echo clang libclang-rt-dev ;;
    benchmark) echo python3-igraph time ;;
    test) echo libcmocka-dev python3-pytest util-linux procps slurmctld slurmd slurm-client munge \
        python3-pytest-xdist openmpi-bin libopenmpi-dev chromium chromium-driver python3-selenium \
        gfortran pkg-config git groff-base ;;
    lint) echo clang-format clang-tidy shellcheck flake8 mypy eslint ;;
    esac
}

advise() {
    echo "  sudo apt-get install$1"
    echo "  conda install -c conda-forge c-compiler mpich libhwloc metis scotch yaml graphviz jansson papi gmp nauty"
    echo "  module load mpich hwloc    # or your site's names for them"
}

advice_only=false
[ "${1:-}" = --advice ] && advice_only=true && shift

missing=
for group in "$@"; do
    for package in $(packages_of "$group"); do
        # The user's own MPI wins, so none is installed beside it.
        case $package in
        *mpich*) [ -n "${MPICC:-}${LOADEDMODULES:-}" ] && ! $advice_only && continue ;;
        esac
        if $advice_only || ! dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed'; then
            missing="$missing $package"
        fi
    done
done
[ -n "$missing" ] || exit 0
if $advice_only; then
    advise "$missing"
    exit 0
fi

sudo=
[ "$(id -u)" -eq 0 ] || sudo=sudo
if command -v apt-get >/dev/null && command -v "${sudo:-true}" >/dev/null; then
    echo "Installing with ${sudo:+sudo }apt-get:$missing"
    $sudo apt-get update -qq
    # shellcheck disable=SC2086 # a list of words
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null && exit 0
fi
echo "Cannot install packages here. If the build misses any, use one of:"
advise "$missing"
