# shellcheck shell=bash
# Sourced by scripts that need a tool. Each function installs into target/tools, once, and puts the tool on PATH.

tools="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/target/tools"

# alone COMMAND...: runs an installer while no other does, since stages run side by side.
alone() {
  mkdir -p "$tools"
  flock "$tools" "$@"
}

# use_debian PROGRAM [PACKAGE]: a program from Debian, unless it is on PATH.
use_debian() {
  local as_root=()
  [[ $EUID -eq 0 ]] || as_root=(sudo)
  if ! command -v "$1" >/dev/null; then
    alone "${as_root[@]}" apt-get update -qq
    alone "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${2:-$1}"
  fi
}

# use_conda NAME=VERSION: a program from conda-forge, in an environment of its own, "$tools/NAME-VERSION".
use_conda() {
  local prefix="$tools/${1/=/-}"
  if ! alone test -s "$prefix/conda-meta/history"; then
    if ! command -v micromamba >/dev/null; then
      echo "installing $1 needs micromamba on PATH" >&2
      exit 2
    fi
    # shellcheck disable=SC2016 # The inner shell expands these. The other lane may have installed it meanwhile.
    alone bash -c '[[ -s $1/conda-meta/history ]] || micromamba create --quiet --yes --prefix "$1" --channel conda-forge "$2"' \
      bash "$prefix" "$1"
  fi
  PATH="$prefix/bin:$PATH"
}

# use_pip NAME==VERSION...: packages from PyPI, in one environment whose python3 comes first on PATH.
use_pip() {
  [[ -x "$tools/python/bin/pip" ]] || python3 -m venv "$tools/python"
  PATH="$tools/python/bin:$PATH"
  pip install --quiet --disable-pip-version-check "$@"
}

# with_release_build COMMAND...: runs it with DEVRITES_LSP naming the binary that a release ships for this machine,
# unless that is set already. Every stage shares this one build, because an optimised build takes minutes.
with_release_build() {
  local binary="${DEVRITES_LSP:-}" target
  if [[ -z "$binary" ]]; then
    target="$(rustc --print host-tuple)"
    .ci/build-release "$target"
    binary="$(realpath "${CARGO_TARGET_DIR:-target}/$target/release/devrites-lsp")"
  fi
  env DEVRITES_LSP="$binary" "$@"
}
