#!/bin/bash
# Measures the congestion of a pattern under several placements, by default of the squarest torus
# that the ranks make: sbatch --nodes=8 jobs/mapping.sbatch [FLAGS OF EXCHANGE]
#
#SBATCH --job-name=topocast-mapping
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

ranks=$(job_ranks)
side=1
for ((n = 2; n * n <= ranks; n++)); do ((ranks % n)) || side=$n; done
default --pattern "torus:$((ranks / side))x$side"
default --mapper identity,random,best
default --sizes 4K,64K,1M
repeat exchange exchange
