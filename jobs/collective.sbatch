#!/bin/bash
# Compares one collective's algorithms, by default allreduce's:
#     sbatch --nodes=8 jobs/collective.sbatch [alltoall] [FLAGS OF THAT COMMAND]
#
#SBATCH --job-name=topocast-collective
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=00:20:00
#SBATCH --output=topocast-%j.out

# Slurm runs a copy of this script, but remembers where it came from.
jobs=$(dirname "$0")
[ -f "$jobs/common.sh" ] || jobs=$(dirname "$(squeue --noheader --jobs="$SLURM_JOB_ID" --format=%o | head -1 | sed 's/\.sbatch .*//')")
# shellcheck source=jobs/site.sh
. "${TOPOCAST_SITE:-$jobs/site.sh}"
# shellcheck source=jobs/common.sh
. "$jobs/common.sh"

operation=allreduce
if [[ ${1:--} != -* ]]; then
    operation=$1
    flags=("${@:2}")
fi
case $operation in
allgather | alltoall) default --sizes 8:64K ;; # of one block, and a rank has one for each
*) default --sizes 8:4M ;;
esac
repeat "$operation" "$operation"
