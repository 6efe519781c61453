#!/bin/bash
# Compares the broadcasts: sbatch --nodes=8 jobs/bcast.sbatch [FLAGS OF BCAST]
#
#SBATCH --job-name=topocast-bcast
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=00:10:00
#SBATCH --output=topocast-%j.out

# Slurm runs a copy of this script, but remembers where it came from.
jobs=$(dirname "$0")
[ -f "$jobs/common.sh" ] || jobs=$(dirname "$(squeue --noheader --jobs="$SLURM_JOB_ID" --format=%o | head -1 | sed 's/\.sbatch .*//')")
# shellcheck source=jobs/site.sh
. "${TOPOCAST_SITE:-$jobs/site.sh}"
# shellcheck source=jobs/common.sh
. "$jobs/common.sh"

default --sizes 8:4M
repeat bcast bcast
