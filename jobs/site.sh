# shellcheck shell=bash
# Your site's settings, for every job in this folder. Each may stay empty, and a variable of the
# same name in your environment wins. To keep your copy elsewhere, name it in TOPOCAST_SITE.

: "${ACCOUNT:=}"   # Slurm's account
: "${PARTITION:=}" # Slurm's partition
: "${MODULES:=}"   # to load first, as in "gcc mpich hwloc"
: "${LAUNCHER:=}"  # starts the ranks; by default srun, with a PMI if Slurm has no default
: "${TOPOCAST:=}"  # the program; by default the one built beside this folder, or on the PATH
: "${LAUNCHES:=}"  # of each collective's or mapping's job; by default 5
