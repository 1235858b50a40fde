#!/usr/bin/env bash
# A step of action.yml. If the action was taken at a release's tag, this puts that release's binary into
# $RUNNER_TEMP/devrites-lsp/bin. If not, it sets the output `cache-key`, which has the later steps build one.
set -euo pipefail

# macOS has shasum, and Git for Windows sha256sum.
sha256() {
  if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum --algorithm 256 "$@"; fi
}

# Ends this step. The key is made here because hashFiles() sees only the user's repository, not the action's.
build_instead() {
  local key
  cd "$GITHUB_ACTION_PATH"
  key=$(find Cargo.toml Cargo.lock server editors/helix editors/neovim -type f | LC_ALL=C sort | while read -r file; do sha256 "$file"; done | sha256)
  # A binary built on a newer image may need a newer C library.
  echo "cache-key=devrites-lsp-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-${key%% *}" >>"$GITHUB_OUTPUT"
  exit 0
}

cd "$GITHUB_ACTION_PATH"
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
[[ "$ACTION_REF" == "v$version" ]] || build_instead

case "$RUNNER_OS-$RUNNER_ARCH" in
  Linux-X64) archive=devrites-lsp-x86_64-unknown-linux-gnu.tar.gz ;;
  Linux-ARM64) archive=devrites-lsp-aarch64-unknown-linux-gnu.tar.gz ;;
  macOS-X64) archive=devrites-lsp-x86_64-apple-darwin.tar.gz ;;
  macOS-ARM64) archive=devrites-lsp-aarch64-apple-darwin.tar.gz ;;
  Windows-X64) archive=devrites-lsp-x86_64-pc-windows-msvc.zip ;;
  Windows-ARM64) archive=devrites-lsp-aarch64-pc-windows-msvc.zip ;;
  *) build_instead ;;
esac

# Paths are relative from here on: on Windows a full one has backslashes, which sha256sum would escape.
mkdir -p "$RUNNER_TEMP/devrites-lsp/bin"
cd "$RUNNER_TEMP/devrites-lsp"
for file in SHA256SUMS "$archive"; do
  url="$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$ACTION_REF/$file"
  if ! curl --fail --silent --show-error --location --retry 3 --connect-timeout 30 --output "$file" "$url"; then
    # The release may still be a draft, or be in a private repository.
    echo "::warning::cannot download $url, so devrites-lsp is built from source"
    build_instead
  fi
done

expected=$(awk -v name="$archive" '$2 == name { print $1 }' SHA256SUMS)
actual=$(sha256 "$archive")
if [[ "${actual%% *}" != "$expected" ]]; then
  echo "::error::$archive does not have the checksum that SHA256SUMS of release $ACTION_REF gives for it"
  exit 2
fi

case "$archive" in
  *.zip) unzip -q -o "$archive" -d bin ;;
  *) tar -xzf "$archive" -C bin ;;
esac
