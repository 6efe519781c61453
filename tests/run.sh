#!/bin/bash
# run.sh PYTHON WORKERS [PYTEST_ARGUMENT...]
#
# Most tests run side by side, since many of them only wait for shaped links or for Slurm. Those marked
# `alone` have ranks that spin, so they run afterwards, one at a time. Ends with the totals of both.
set -uo pipefail
python=$1 workers=$2
shift 2
log=$(mktemp)
trap 'rm -f "$log"' EXIT
status=0

phase() {
    "$python" -m pytest "$@" | tee -a "$log"
    case $? in
    0 | 5) ;; # 5: none was selected
    *) status=1 ;;
    esac
}

phase -m "not alone" --numprocesses="$workers" --dist=loadfile "$@"
phase -m alone "$@"
awk '/^[0-9]+ passed, [0-9]+ failed, [0-9]+ skipped$/ { passed += $1; failed += $3; skipped += $5 }
     END { printf "In all:\n%d passed, %d failed, %d skipped\n", passed, failed, skipped
           exit passed + failed + skipped == 0 }' "$log" || status=1
exit $status
