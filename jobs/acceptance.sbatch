#!/bin/bash
# Fails if a host or a link is slow, and lists such hosts in bad-hosts.txt. Slow is below four fifths of the
# usual rate, or by your limits: sbatch --nodes=64 jobs/acceptance.sbatch [--min-bandwidth 90gbit ...]
#
#SBATCH --job-name=topocast-acceptance
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=4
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

given --min-bandwidth || default --min-relative 80%
default --save-bad-hosts "$folder/bad-hosts.txt"
measure acceptance probe
