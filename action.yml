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
  sarif-file:
    description: Also write the findings to this file, as SARIF
    default: ""

# Values reach the scripts through the environment, so that none is ever read as shell code.
runs:
  using: composite
  steps:
    - name: Download devrites-lsp, if this is a release
      id: download
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action/download.sh"

    - name: Look for an earlier build
      id: cache
      if: steps.download.outputs.cache-key != ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/devrites-lsp/bin
        key: ${{ steps.download.outputs.cache-key }}

    # In the action's own folder, so that the project's rust-toolchain.toml and .cargo/ play no part.
    - name: Build devrites-lsp
      if: steps.download.outputs.cache-key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --force --path . --root "$RUNNER_TEMP/devrites-lsp"

    # Now, because actions/cache would save only after a job that passed, and the check may fail it.
    - name: Keep the build
      if: steps.download.outputs.cache-key != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/devrites-lsp/bin
        key: ${{ steps.download.outputs.cache-key }}

    - name: Put devrites-lsp on PATH
      shell: bash
      run: echo "$RUNNER_TEMP/devrites-lsp/bin" >>"$GITHUB_PATH"

    - name: Check
      shell: bash
      env:
        CHECKED_PATH: ${{ inputs.path }}
        GATE: ${{ inputs.gate }}
        DENY_WARNINGS: ${{ inputs.deny-warnings }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action/check.sh"
