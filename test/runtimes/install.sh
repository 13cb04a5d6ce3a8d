#!/bin/sh
# Installs Debian's Rusticl and SPIR-V assembler and, where micromamba is on the path, two runtimes from
# conda-forge. What is there already is left.
set -eu

if [ ! -e /etc/OpenCL/vendors/rusticl.icd ] || ! command -v spirv-as >/dev/null; then
  sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  # A refresh that fails for one unrelated source need not stop the install.
  $sudo apt-get update || true
  # The package depends on the version of libclc that it needs.
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends mesa-opencl-icd spirv-tools
fi

if ! command -v micromamba >/dev/null; then
  echo "micromamba is not on the path, so PoCL 7 and Intel's runtime are left out." >&2
  exit 0
fi

from_conda() {
  prefix="$PWD/node_modules/.cache/runtimes/$1"
  [ -d "$prefix/etc/OpenCL/vendors" ] || micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$2"
}
from_conda pocl-7 pocl-cpu=7
[ "$(uname -m)" != x86_64 ] || from_conda intel intel-opencl-rt
