#!/bin/bash
# slurm.sh FOLDER SBATCH_ARGUMENT...
#
# Starts a real munged, slurmctld and four slurmd in private namespaces, submits one job from
# FOLDER, and waits for it. FOLDER/topology.conf is used if it exists. Needs root. The daemons end
# with this script, which is process 1 of their namespace.
set -euo pipefail
if [ $$ -ne 1 ]; then
    exec unshare --net --pid --mount --uts --ipc --fork --mount-proc --kill-child "$0" "$@"
fi
cd "$1"
shift
PATH=$PATH:/usr/sbin:/sbin
hostname localhost
ip link set lo up
ip address add 10.79.0.1/32 dev lo # with 127.0.0.1 alone, name look-up fails
mount -t tmpfs -o mode=755 none /run
state=/run/slurm
mkdir $state

mungekey --create --keyfile $state/key
munged --force --key-file $state/key --socket $state/munge --pid-file $state/munged.pid \
    --log-file "$PWD/munged.log" --seed-file $state/seed

export SLURM_CONF=$PWD/slurm.conf
{
    cat <<END
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$state/munge
StateSaveLocation=$state
SlurmctldPidFile=$state/slurmctld.pid
SlurmctldLogFile=$PWD/slurmctld.log
SlurmdSpoolDir=$state/%n
SlurmdPidFile=$state/%n.pid
SlurmdLogFile=$PWD/%n.log
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
NodeName=node[1-4] NodeHostname=localhost NodeAddr=127.0.0.1 Port=[17001-17004] CPUs=1
PartitionName=all Nodes=ALL Default=YES
END
    if [ -f topology.conf ]; then echo TopologyPlugin=topology/tree; fi
} >"$SLURM_CONF"

slurmctld -c
for node in node{1..4}; do slurmd -N "$node"; done
for _ in {1..100}; do
    [ "$(sinfo --noheader --states=idle --format=%D)" = 4 ] && break
    sleep 0.2
done
sbatch --wait "$@"
