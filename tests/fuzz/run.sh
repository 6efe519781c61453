#!/bin/sh
# run.sh BUILD SECONDS [TARGET...]: fuzzes each parser that is ours. What hwloc, cgraph and libyaml
# parse is theirs to fuzz, but can be named.
set -eu
build=$1
seconds=$2
shift 2
targets=${*:-$("$build/fuzzer" 2>/dev/null | grep -vx -e hwloc -e dot -e slurm-yaml)}
status=0
for target in $targets; do
    corpus=$build/corpus/$target
    mkdir -p "$corpus"
    for seed in tests/fixtures/formats/*; do
        case $target:${seed##*/} in
        any:hwloc.* | any:dot.*) ;;
        any:* | "$target:$target".*) cp "$seed" "$corpus" ;;
        esac
    done
    if FUZZ_TARGET=$target "$build/fuzzer" -max_total_time="$seconds" -timeout=10 -max_len=4096 \
        -artifact_prefix="$corpus-" "$corpus" >"$corpus.log" 2>&1; then
        echo "$target: $(tail -n 1 "$corpus.log")"
    else
        echo "$target: FAILED; see $corpus.log"
        status=1
    fi
done
exit $status
