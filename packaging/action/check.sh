#!/usr/bin/env bash
# The last step of action.yml: runs the check with the action's inputs.
set -euo pipefail

options=(--check)

# add_switch INPUT VALUE: adds the option of the same name if the input is true.
add_switch() {
  case "$2" in
    true | True | TRUE) options+=("--$1") ;;
    false | False | FALSE) ;;
    *) echo "::error::the input $1 must be true or false" && exit 2 ;;
  esac
}
add_switch gate "$GATE"
add_switch deny-warnings "$DENY_WARNINGS"

if [[ -n "$SARIF_FILE" ]]; then
  mkdir -p -- "$(dirname -- "$SARIF_FILE")"
  status=0
  devrites-lsp "${options[@]}" --format sarif -- "${CHECKED_PATH:-.}" >"$RUNNER_TEMP/devrites-lsp.sarif" || status=$?
  # Status 1 only says that there are findings, which the next command shows.
  [[ $status -le 1 ]] || exit "$status"
  cp -- "$RUNNER_TEMP/devrites-lsp.sarif" "$SARIF_FILE"
fi
devrites-lsp "${options[@]}" --format github -- "${CHECKED_PATH:-.}"
