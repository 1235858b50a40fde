# shellcheck shell=bash
# Sourced by scripts that need a tool. Each function installs into target/tools, once, and puts the tool on PATH.

tools="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/target/tools"

# use_conda NAME=VERSION: a program from conda-forge, in an environment of its own, "$tools/NAME-VERSION".
use_conda() {
  local prefix="$tools/${1/=/-}"
  if [[ ! -s "$prefix/conda-meta/history" ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "installing $1 needs micromamba on PATH" >&2
      exit 2
    fi
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$1"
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
