#!/bin/sh
# install-conda.sh FOLDER PACKAGE: installs one of conda-forge's packages there, unless it is there already.
# Like install-packages.sh it never fails: the tests that need the package say that it is missing.
set -u
[ -d "$1/lib" ] && exit 0
if ! command -v micromamba >/dev/null; then
    echo "The tests with $2 need micromamba, which is not on the PATH. Install it, or run:"
    echo "  conda create --prefix $1 --channel conda-forge $2"
    exit 0
fi
echo "Installing with micromamba: $2, in $1"
micromamba create --quiet --yes --prefix "$1" --override-channels --channel conda-forge "$2" ||
    echo "Cannot install $2 here."
