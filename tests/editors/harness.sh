# shellcheck shell=bash
# For the suites that run in a terminal: a fresh project for each case, and an editor under tmux.

: "${DEVRITES_LSP:?run this through tests/editors/run}"
top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
readonly top workspace=.devrites/work/seed-swap
readonly questions=$workspace/questions.md state=$workspace/state.md
readonly patience_seconds=60

export DEVRITES_NOW=2026-03-05T10:00:00Z LC_ALL=C.UTF-8
unset DEVRITES_ROOT DEVRITES_WORKSPACE

terminal() { tmux -u -f /dev/null -S "$scratch/tmux" "$@"; }

launch() {
  terminal set -s escape-time 0 \; new-session -d -x "${columns:-200}" -y 50 -c "$PWD" "$@"
}

press() { terminal send-keys "$@"; }

type_text() { terminal send-keys -l -- "$1"; }

# Runs one of the editor's `:` commands.
enter() { type_text "$1" && press Enter; }

screen() { terminal capture-pane -p; }

shows() { grep -qF -- "$1" <<<"$(screen)"; }

lacks() { ! shows "$1"; }

has_line() { grep -qxF -- "$2" "$1"; }

eventually() {
  local deadline=$((SECONDS + patience_seconds))
  until "$@"; do
    if ((SECONDS > deadline)); then
      echo "timed out: $*"
      return 1
    fi
    sleep 0.05
  done
}

# Changes the expected files as a person's `devrites-lsp resolve` would.
expect_resolve() { (cd "$scratch/expected" && "$DEVRITES_LSP" resolve --human "$@" >/dev/null); }

# Edits a file from outside with sed, and the expected file alike.
agent_edits() { sed -i "$2" "$1" "$scratch/expected/$1"; }

files_are_as_expected() {
  diff -u "$scratch/expected/$questions" "$questions" && diff -u "$scratch/expected/$state" "$state"
}

agent_pauses_on_second_question() {
  agent_edits "$state" 's/| question_id | .*/| question_id | q-2026-03-05-002 |/'
}

# add_worktrees NAME... Real Git worktrees beside the project, each with its paused workspace. The project keeps none.
# Each agent has raised its open questions at an hour of its own, or they would be copies of one. ../NAME.md keeps them.
add_worktrees() {
  local name hour=0 git=(env GIT_CONFIG_GLOBAL=/dev/null git -c user.name=test -c user.email=test)
  "${git[@]}" init --quiet
  "${git[@]}" add .
  "${git[@]}" commit --quiet --message Start
  for name; do
    "${git[@]}" worktree add --quiet "../$name"
    sed -i "s/^raised_at: 2026-03-05T09/raised_at: 2026-03-05T0$((++hour))/" "../$name/$questions"
    cp "../$name/$questions" "../$name.md"
  done
  rm -r .devrites
}

# runs_with NAME ANSWER: that worktree's agent has this answer, and may go on.
runs_with() { has_line "../$1/$questions" "answer: $2" && has_line "../$1/$state" '| status | running |'; }

end_case() {
  local status=$?
  if [[ -S $scratch/tmux ]]; then
    [[ $status -eq 0 ]] || screen || true
    terminal kill-server || true
  fi
  rm -rf "$scratch" || true
  exit "$status"
}

# Runs a command in a copy of examples/paused, with a home of its own and the server on PATH.
in_fresh_project() (
  set -e
  scratch=$(mktemp -d)
  trap end_case EXIT
  cp -R --no-preserve=mode "$top/examples/paused" "$scratch/project"
  cp -R --no-preserve=mode "$top/examples/paused" "$scratch/expected"
  mkdir "$scratch/bin"
  ln -s "$DEVRITES_LSP" "$scratch/bin/devrites-lsp"
  export PATH=$scratch/bin:$PATH XDG_CONFIG_HOME=$scratch/config XDG_CACHE_HOME=$scratch/cache
  export XDG_DATA_HOME=$scratch/data XDG_STATE_HOME=$scratch/state
  cd "$scratch/project"
  "$@"
)

passed=0 failed=0

# run_case NAME COMMAND... Never call it in a condition, where Bash would ignore the case's `set -e`.
run_case() {
  local output status
  output=$(in_fresh_project "${@:2}" 2>&1)
  status=$?
  if [[ $status -eq 0 ]]; then
    passed=$((passed + 1))
    echo "ok      $1"
  else
    failed=$((failed + 1))
    printf 'FAILED  %s\n%s\n' "$1" "$output"
  fi
}

run_test_functions() {
  local name
  for name in $(compgen -A function test_); do
    run_case "$(tr _ ' ' <<<"${name#test_}")" "$name"
  done
}

summarize() {
  echo "$passed passed, $failed failed"
  [[ $passed -gt 0 && $failed -eq 0 ]]
}
