#!/bin/sh
# check-includes.sh FILE...
#
# Fails if a file includes a header of a higher layer, or if modules include one another in a
# circle. A module is a source and its header. Run it from the root of the project.
set -eu

# From the lowest. A module is in the layer with the longest name that is itself or a folder of it.
layers='base topo mapping collectives runtime runtime/solver runtime/library runtime/preload
        runtime/profile
        bench/embedded bench/output bench/build bench/cli bench/counters bench/baseline
        bench/cluster bench/networks bench/report bench/measure bench/tuning bench/probe
        bench/profile bench/congest bench/verdicts bench/lab
        bench/commands bench/main'

edges=$(LAYERS=$layers awk '
    function module(path) { sub(/\.[a-z]+$/, "", path); return path }
    function layer(path) {
        for (path = module(path); !(path in height) && sub(/\/[^\/]*$/, "", path);)
            continue
        return path in height ? height[path] : 0
    }
    function refuse(message) { print FILENAME ":" FNR ": " message | "cat >&2"; failed = 1 }
    BEGIN { for (i = split(ENVIRON["LAYERS"], names); i > 0; i--) height[names[i]] = i }
    FNR == 1 && !layer(FILENAME) { refuse("is in no layer; give it one in scripts/check-includes.sh") }
    /^[ \t]*#[ \t]*include[ \t]*"/ && layer(FILENAME) {
        split($0, part, "\"")
        if (!layer(part[2]))
            refuse(part[2] " is in no layer; spell its path from the root")
        else if (layer(part[2]) > layer(FILENAME))
            refuse(part[2] " is in a higher layer")
        print module(FILENAME), module(part[2])
    }
    END { exit failed }' "$@")

# Only GNU's tsort fails on a circle, but all of them complain.
circles=$(echo "$edges" | tsort 2>&1 >/dev/null) || true
[ -z "$circles" ] || { printf 'These modules include one another:\n%s\n' "$circles" >&2; exit 1; }
