#!/bin/sh
# Installs Slurm from Debian's packages, unless it is there.
set -eu
PATH="$PATH:/usr/sbin"

missing=
for program in munged slurmctld slurmd sbatch; do
  command -v "$program" >/dev/null || missing=yes
done
[ -n "$missing" ] || exit 0

sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
set -x
# A refresh that fails for one unrelated source need not stop the install.
$sudo apt-get update || true
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends munge slurmctld slurmd slurm-client
