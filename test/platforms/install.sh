#!/bin/sh
# Installs Wine with Windows's Node, and qemu with an arm64 Node and Oclgrind. `install.sh arm64` or
# `install.sh windows` installs only that one. What is there already is left.
set -eu
cd "$(dirname "$0")/../.."
cache="$PWD/node_modules/.cache/platforms"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# from_debian COMMAND PACKAGE...
from_debian() {
  if command -v "$1" >/dev/null; then return; fi
  shift
  sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  # A refresh that fails for one unrelated source need not stop the install.
  $sudo apt-get update || true
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

# Unpacks Debian's arm64 packages into a folder, and leaves this machine's own packages alone.
# Debian 12 has Oclgrind, and Debian 13 a Node that is new enough.
arm64_root() {
  apt="$work/apt"
  mkdir -p "$apt/lists/partial" "$apt/archives/partial" "$apt/root"
  : >"$apt/status"
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
  for release in bookworm trixie; do
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $release main"
  done >"$apt/sources.list"
  for action in update 'install --download-only --yes --no-install-recommends nodejs oclgrind ocl-icd-libopencl1'; do
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)" \
      -o Dir::State="$apt" -o Dir::State::status="$apt/status" -o Dir::Cache="$apt" -o Debug::NoLocking=true \
      -o Dir::Etc::SourceList="$apt/sources.list" -o Dir::Etc::SourceParts=/dev/null $action
  done
  for package in "$apt"/archives/*.deb; do dpkg-deb --extract "$package" "$apt/root"; done
  mkdir -p "$apt/root/lib" "$apt/root/etc/OpenCL/vendors"
  ln -sf ../usr/lib/ld-linux-aarch64.so.1 "$apt/root/lib"
  echo /usr/lib/oclgrind/liboclgrind-rt-icd.so >"$apt/root/etc/OpenCL/vendors/oclgrind.icd"
  mv "$apt/root" "$1"
}

arm64() {
  from_debian qemu-aarch64-static qemu-user-static
  mkdir -p "$cache/arm64"
  [ -d "$cache/arm64/root" ] || arm64_root "$cache/arm64/root"
  binding="$cache/arm64/node_modules/@koromix/koffi-linux-arm64"
  version=$(node -p "require('koffi').version")
  if grep -qs "\"$version\"" "$binding/package.json"; then return; fi
  mkdir -p "$binding"
  tarball=$(cd "$work" && npm pack --silent "@koromix/koffi-linux-arm64@$version")
  tar -xzf "$work/$tarball" --strip-components=1 -C "$binding"
}

# The lock file's packages, as npm would install them on Windows.
windows_packages() {
  mkdir "$work/npm"
  cp package.json package-lock.json "$work/npm"
  (cd "$work/npm" && npm ci --os=win32 --cpu=x64 --include=dev --ignore-scripts --no-bin-links --no-audit --no-fund)
  # npm passes over an optional package that it could not fetch.
  for native in @koromix/koffi-win32-x64 @rolldown/binding-win32-x64-msvc @typescript/typescript-win32-x64; do
    ls "$work/npm/node_modules/$native" >/dev/null
  done
  mkdir -p "$work/npm/node_modules/.bin"
  echo '@node "%~dp0../typescript/bin/tsc" %*' >"$work/npm/node_modules/.bin/tsc.cmd"
  echo '@node "%~dp0../vitest/vitest.mjs" %*' >"$work/npm/node_modules/.bin/vitest.cmd"
  rm -rf "$1/node_modules"
  mv "$work/npm/node_modules" "$work/npm/package-lock.json" "$1"
}

wine_prefix() {
  export WINEPREFIX="$work/prefix" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
  wine wineboot --init
  # Node refuses Wine's default, Windows 7.
  wine winecfg -v win10
  wineserver --wait
  # The compiler and the bundler need this library's random numbers, and Wine 8 has them only under an older name.
  library="$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
  printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$work/forward.def"
  [ -e "$library" ] || ld -m i386pep --shared --entry 0 -o "$library" "$work/forward.def"
  mv "$WINEPREFIX" "$1"
}

windows() {
  from_debian wine wine wine64
  from_debian ld binutils
  mkdir -p "$cache/windows"
  cmp -s package-lock.json "$cache/windows/package-lock.json" || windows_packages "$cache/windows"
  [ -d "$cache/windows/prefix" ] || wine_prefix "$cache/windows/prefix"
  if [ -e "$cache/windows/node/node.exe" ]; then return; fi
  if ! command -v micromamba >/dev/null; then
    echo "Windows's Node comes from conda-forge, so micromamba must be on the path." >&2
    exit 1
  fi
  micromamba create --yes --quiet --platform win-64 --prefix "$cache/windows/node" --channel conda-forge nodejs=22
  # Wine would take these shell scripts in place of the batch files of the same names.
  rm -f "$cache/windows/node/npm" "$cache/windows/node/npx"
}

for platform in ${1:-arm64 windows}; do "$platform"; done
