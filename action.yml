name: devrites-lsp
description: Check the files under .devrites/ and annotate what is wrong with them
branding:
  icon: check-circle
  color: green

inputs:
  path:
    description: A project, a .devrites folder, a workspace or a file
    default: "."
  gate:
    description: Make an error of whatever would keep a workspace in its phase (true or false)
    default: "false"
  deny-warnings:
    description: Fail on warnings too (true or false)
    default: "true"

runs:
  using: composite
  steps:
    # In the action's own folder, so that the project's rust-toolchain.toml and .cargo/ play no part.
    - name: Build devrites-lsp
      shell: bash
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --path . --root "$RUNNER_TEMP/devrites-lsp"

    # Inputs pass through the environment, so that none is ever read as shell code.
    - name: Check
      shell: bash
      env:
        CHECKED_PATH: ${{ inputs.path }}
        GATE: ${{ inputs.gate }}
        DENY_WARNINGS: ${{ inputs.deny-warnings }}
      run: |
        options=(--check --format github)
        switch() {
          case "$2" in
            true | True | TRUE) options+=("--$1") ;;
            false | False | FALSE) ;;
            *) echo "::error::the input $1 must be true or false" && exit 2 ;;
          esac
        }
        switch gate "$GATE"
        switch deny-warnings "$DENY_WARNINGS"
        "$RUNNER_TEMP/devrites-lsp/bin/devrites-lsp" "${options[@]}" -- "${CHECKED_PATH:-.}"
