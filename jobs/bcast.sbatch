#!/bin/bash
# Compares the broadcasts on whole nodes. Submit it from the top of the source tree:
#
#     sbatch --nodes=8 --partition=NAME jobs/bcast.sbatch [FLAGS OF BCAST]
#
# The rows go to topocast-JOBID/bcast.json. These variables change the defaults:
#     TOPOCAST   the program (build/topocast, or else the one on the PATH)
#     LAUNCHER   what starts the ranks (srun, with --mpi=pmi2 if Slurm has no default)
#
#SBATCH --job-name=topocast-bcast
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=00:10:00
#SBATCH --output=topocast-%j.out
set -euo pipefail

topocast=${TOPOCAST:-$([ -x build/topocast ] && echo build/topocast || echo topocast)}
folder=topocast-$SLURM_JOB_ID
mkdir -p "$folder"

# Without a PMI, srun would start separate jobs of one rank each.
if [ -z "${LAUNCHER:-}" ]; then
    LAUNCHER=srun
    if [[ -z ${SLURM_MPI_TYPE:-} && $(scontrol show config) =~ MpiDefault\ *=\ (none|\(null\)) ]]; then
        LAUNCHER="srun --mpi=pmi2"
    fi
fi
read -ra launcher <<<"$LAUNCHER"

flags=("$@")
given() { [[ " ${flags[*]:-} " == *" $1"[\ =]* ]]; }
given --sizes || flags+=(--sizes 8:4M)
if ! given --network; then
    scontrol show topology >"$folder/topology.txt" 2>/dev/null || true
    if grep -q 'Name=' "$folder/topology.txt"; then
        flags+=(--network "$folder/topology.txt")
    else
        echo "Slurm knows no topology here, so the hosts are assumed to share one switch."
    fi
fi

"${launcher[@]}" "$topocast" bcast "${flags[@]}" --output "$folder/bcast.json"
echo "Saved $folder/bcast.json"
