# shellcheck shell=bash
# What every job does first. It leaves the results in one folder, topocast-JOBID.
set -euo pipefail

# sbatch reads the account and partition before a script runs. So a script that is run directly,
# outside a job, submits itself with the site's.
if [ -z "${SLURM_JOB_ID:-}" ]; then
    exec sbatch ${ACCOUNT:+"--account=$ACCOUNT"} ${PARTITION:+"--partition=$PARTITION"} "$0" "$@"
fi
flags=("$@")

if [ -n "${MODULES:-}" ]; then
    set +eu
    # shellcheck source=/dev/null
    type module >/dev/null 2>&1 || . /etc/profile
    # shellcheck disable=SC2086 # a list of words
    module load $MODULES || exit 1
    set -eu
fi

for place in "${jobs:-.}/../build" "${jobs:-.}/../../../bin"; do
    [ -z "${TOPOCAST:-}" ] && [ -x "$place/topocast" ] && TOPOCAST=$place/topocast
done
: "${TOPOCAST:=topocast}"

# Without a PMI, srun would start separate jobs of one rank each.
if [ -z "${LAUNCHER:-}" ]; then
    LAUNCHER="srun --kill-on-bad-exit"
    if [[ -z ${SLURM_MPI_TYPE:-} && $(scontrol show config) =~ MpiDefault\ *=\ (none|\(null\)) ]]; then
        if [[ $("$TOPOCAST" --version) == *"Open MPI"* ]]; then LAUNCHER+=" --mpi=pmix"; else LAUNCHER+=" --mpi=pmi2"; fi
    fi
fi
read -ra launcher <<<"$LAUNCHER"

folder=${FOLDER:-topocast-${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}}
mkdir -p "$folder"

# Slurm 23.02.3 and 23.02.4 leave SLURM_NTASKS unset under --ntasks-per-node. Every version sets
# SLURM_TASKS_PER_NODE, as in "4(x2),3".
job_ranks() {
    local counts=${SLURM_TASKS_PER_NODE:-$((${SLURM_NTASKS_PER_NODE:-1} * ${SLURM_JOB_NUM_NODES:-1}))}
    counts=${counts//(x/*(}
    echo "${SLURM_NTASKS:-$((${counts//,/+}))}"
}

given() {
    local word
    for word in ${flags[@]+"${flags[@]}"}; do [[ $word == "$1" || $word == "$1="* ]] && return; done
    return 1
}

# default FLAG [VALUE]: adds the flag, unless the user gave it.
default() {
    given "$1" || flags+=("$@")
}

# measure NAME COMMAND: runs the command on the job's ranks, into NAME.json.
measure() {
    default --network slurm
    default --bind
    default --table
    # A job that was requeued, or sent to the FOLDER of an earlier one, measures only the rest.
    local resume=
    if [ -e "$folder/$1.json" ] && [ "$2" != probe ] && [ "$2" != congest ] && ! given --resume; then resume=--resume; fi
    "${launcher[@]}" "$TOPOCAST" "$2" "${flags[@]}" $resume --output "$folder/$1.json"
}

# repeat NAME COMMAND: the same in LAUNCHES launches, since times vary more between launches than within one.
repeat() {
    local launch
    measure "$1" "$2"
    for ((launch = 2; launch <= ${LAUNCHES:-5}; launch++)); do measure "$1-$launch" "$2" >/dev/null; done
}

# Also after a failure or the time limit, there is a page of what was measured.
finish() {
    "$TOPOCAST" report "$folder" --output "$folder/report.html" || true
    echo "The results are in $folder"
}
trap finish EXIT
trap 'exit 1' TERM
