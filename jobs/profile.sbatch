#!/bin/bash
# Profiles a program, and saves the advice with its files. With AGAIN=1 it then runs the program once more
# as advised, and compares the two: sbatch --nodes=8 --ntasks-per-node=32 jobs/profile.sbatch [FLAGS] ./app ARGS
#
#SBATCH --job-name=topocast-profile
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=01:00:00
#SBATCH --output=topocast-%j.out

# Slurm runs a copy of this script, but remembers where it came from.
jobs=$(dirname "$0")
[ -f "$jobs/common.sh" ] || jobs=$(dirname "$(squeue --noheader --jobs="$SLURM_JOB_ID" --format=%o | head -1 | sed 's/\.sbatch .*//')")
# shellcheck source=jobs/site.sh
. "${TOPOCAST_SITE:-$jobs/site.sh}"
# shellcheck source=jobs/common.sh
. "$jobs/common.sh"

network=(--network slurm)
for ((i = 0; i < ${#flags[@]}; i++)); do
    case ${flags[i]} in
    --network | --network=*) network=() ;;
    -- | ./* | /*) break ;;
    esac
done

# profile NAME [FLAG...]
profile() {
    "${launcher[@]}" "$TOPOCAST" profile --output "$folder/$1.json" "${@:2}" ${network[@]+"${network[@]}"} "${flags[@]}"
}

profile run
[ -n "${AGAIN:-}" ] || exit 0
advice=()
[ ! -e "$folder/run.tuning" ] || advice=(--tuning "$folder/run.tuning")
if [ -e "$folder/run.placement" ] && [[ ${launcher[0]} == *srun ]]; then
    export SLURM_HOSTFILE=$folder/run.placement
    launcher+=(--distribution=arbitrary -n "$(job_ranks)")
elif [ ${#advice[@]} -eq 0 ]; then
    exit 0
fi
profile advised ${advice[@]+"${advice[@]}"}
"$TOPOCAST" compare "$folder/run.json" "$folder/advised.json"
