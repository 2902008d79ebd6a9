# What the scripts beside this one share.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tools=${XDG_CACHE_HOME:-$HOME/.cache}/teenshark-ci
cross_builds=${CARGO_TARGET_DIR:-$PWD/target}/cross
installed_builds=${CARGO_TARGET_DIR:-$PWD/target}/installed
step_times=()

# step NAME COMMAND... runs a command, and notes how long it took.
step() {
  local start=$SECONDS
  printf '\n== %s\n' "$1"
  "${@:2}"
  step_times+=("$(printf '%5d s  %s' $((SECONDS - start)) "$1")")
}

print_times() {
  printf '%s\n' '' "${step_times[@]}" "$(printf '%5d s  in all, with installing' $SECONDS)"
}

# Installs those of these Debian packages that are missing.
from_debian() {
  local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  for package in "$@"; do
    [ "$(dpkg-query -Wf '${db:Status-Status}' "$package" 2> /dev/null)" = installed ] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# from_conda NAME ARGUMENTS... installs packages of conda-forge into $tools/NAME, once.
from_conda() {
  local prefix=$tools/$1
  [ ! -e "$prefix/.complete" ] || return 0
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "${@:2}"
  touch "$prefix/.complete"
}

# Sets $library to the source of this compiler's standard library.
find_library() {
  local version
  version=$(rustc --version | cut -d ' ' -f 2)
  from_conda "rust-src-$version" --no-deps "rust-src=$version"
  library=$tools/rust-src-$version/lib/rustlib/src/rust/library
}

# cross TARGET COMMAND ARGUMENTS... is Cargo for another system. The standard library is built
# from source, so that rustup need fetch nothing. It optimises only if it is asked to.
cross() {
  find_library
  RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$library CARGO_TARGET_DIR=$cross_builds \
    cargo "$2" --locked --target "$1" -Zbuild-std \
    --config profile.dev.debug=false --config profile.dev.opt-level=0 "${@:3}"
}
