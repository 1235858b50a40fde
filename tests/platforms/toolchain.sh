# shellcheck shell=bash
# Sourced by the scripts that compile for another system on Linux. They need no `rustup target`: the standard library
# is built from its sources, which conda-forge has.

source .ci/tools.sh

export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target}/platforms"
export CARGO_PROFILE_DEV_DEBUG=false
# For -Zbuild-std.
export RUSTC_BOOTSTRAP=1

sysroot="$CARGO_TARGET_DIR/sysroot"

# Makes Cargo call a rustc whose sysroot has those sources. The installed toolchain is left as it is.
use_rust_sources() {
  local version host
  version="$(rustc --version | cut --delimiter ' ' --fields 2)"
  host="$(rustc --print host-tuple)"
  use_conda "rust-src=$version"
  mkdir --parents "$sysroot/lib/rustlib"
  ln --symbolic --force --target-directory "$sysroot/lib/rustlib" \
    "$tools/rust-src-$version/lib/rustlib/src" "$(rustc --print sysroot)/lib/rustlib/$host"
  # Not sh, which drops a variable with a name such as CARGO_BIN_EXE_devrites-lsp.
  printf '#!/usr/bin/env bash\nexec "%s" --sysroot "%s" "$@"\n' \
    "$(rustc --print sysroot)/bin/rustc" "$sysroot" >"$sysroot/rustc"
  chmod +x "$sysroot/rustc"
  export RUSTC="$sysroot/rustc"
}

# cargo_for TARGET SUBCOMMAND [ARGUMENT]...
cargo_for() {
  cargo "$2" --locked -Zbuild-std=std,panic_unwind --target "$1" "${@:3}"
}
