# shellcheck shell=bash disable=SC2154 # The harness and `run` set the variables.
# Neovim's own prompts and message line, which the headless cases replace.

test_a_pause_does_not_interrupt_typing_and_is_answered_with_real_keys() {
  columns=80 launch "${neovim[@]}" src/main.py
  eventually shows 'waiting for you'
  type_text Otyping
  eventually shows '-- INSERT --'
  agent_pauses_on_second_question
  eventually shows 'waits for you: Should the'
  type_text ' on'
  eventually shows 'typing on'
  shows 'waits for you: Should the'
  press Escape
  eventually lacks 'waits for you'
  press i
  eventually shows '-- INSERT --'
  press Escape
  eventually lacks '-- INSERT --'
  enter :DevritesQuestions
  eventually shows '1: [waiting] Should the shelf list show who holds a packet? (advisory'
  enter 1
  eventually shows '2: Type an answer'
  enter 2
  eventually shows 'Answer to q-2026-03-05-002 (Should the shelf list show who holds a packet?)'
  enter 'Yes, <CR> and 100%'
  eventually shows 'Next:'
  expect_resolve q-2026-03-05-002 'Yes, <CR> and 100%'
  files_are_as_expected
}

test_an_undone_answer_stays_when_the_next_is_given_with_real_keys() {
  launch "${neovim[@]}" "$questions"
  eventually shows 'waiting for you'
  enter :DevritesQuestions
  eventually shows '1: [waiting]'
  enter 1
  eventually shows '1: Whoever asks first'
  enter 1
  eventually shows 'Next:'
  eventually shows 'answer: Whoever asks first'
  press u
  eventually shows '[+]'
  enter :DevritesQuestions
  eventually shows '(advisory'
  enter "$(screen | sed -n 's/^\([0-9]\): .*(advisory.*/\1/p')"
  eventually shows '1: No, show only the day'
  enter 1
  eventually result_is 'answered seed-swap q-2026-03-05-002'
  expect_resolve q-2026-03-05-001 'Whoever asks first'
  expect_resolve q-2026-03-05-002 'No, show only the day the hold ends.'
  files_are_as_expected
}

test_a_nights_decisions_take_a_key_each() {
  rm -r .devrites
  cp -R "$top/examples/morning/.devrites" .
  columns=80 launch "${neovim[@]}" src/main.py
  eventually shows 'waiting for you'
  enter :DevritesReview
  eventually shows '1 of 20'
  press c
  eventually shows '1: One week'
  enter 1
  local place
  for place in {2..20}; do
    eventually shows "$place of 20"
    press a
  done
  eventually shows 'Nothing is left to review'
  lacks 'Press ENTER'
  has_line .devrites/work/tool-loans/questions.md 'answer: One week'
}

test_a_changed_answer_is_not_saved_by_a_hasty_enter() {
  launch "${neovim[@]}" "$questions"
  eventually shows 'waiting for you'
  enter :%s/Seven/Eight/
  enter :DevritesQuestions
  reply '1: [waiting]' 1
  reply '1: Whoever asks first' 1
  reply '1: Compare with the disk' ''
  eventually shows 'nothing is recorded'
  files_are_as_expected
}

test_overlapping_edits_are_compared_and_merged_with_real_keys() {
  launch "${neovim[@]}" "$state"
  eventually shows 'waiting for you'
  enter :%s/SLICE-002/SLICE-001/
  eventually shows 'unsaved: state.md'
  agent_edits "$state" 's/active_slice | SLICE-002/active_slice | SLICE-003/'
  enter :DevritesQuestions
  reply '1: [waiting]' 1
  reply '1: Whoever asks first' 1
  reply '1: Compare with the disk' 1
  eventually result_is 'nothing is recorded yet'
  shows SLICE-003
  enter :write
  eventually shows 'Do you really want to write'
  press n
  enter :%diffget
  enter :DevritesQuestions
  reply '1: [waiting]' 1
  reply '1: Whoever asks first' 1
  eventually result_is 'answered seed-swap'
  expect_resolve q-2026-03-05-001 'Whoever asks first'
  files_are_as_expected
}

test_a_server_that_started_after_the_edits_keeps_them_and_the_agents() {
  launch "${neovim[@]}" "$state"
  eventually shows 'waiting for you'
  enter ":call append(1, 'An unsaved note.') | lua vim.lsp.get_clients()[1]:stop()"
  enter ":lua vim.wait(60000, function() return not vim.lsp.get_clients({ _uninitialized = true })[1] end) print(('stopped'):upper())"
  eventually shows STOPPED
  agent_edits "$state" '/^## Log/a - from the agent'
  enter :DevritesQuestions
  eventually shows '1: [waiting]'
  enter 1
  eventually shows '1: Whoever asks first'
  enter 1
  eventually result_is 'answered seed-swap'
  sed -i '1a An unsaved note.' "../expected/$state"
  expect_resolve q-2026-03-05-001 'Whoever asks first'
  files_are_as_expected
}

test_a_pause_during_a_command_line_is_told_afterwards() {
  launch "${neovim[@]}" src/main.py
  eventually shows 'waiting for you'
  type_text ":echo 'busy'"
  eventually shows busy
  agent_pauses_on_second_question
  agent_edits "$state" 's/| phase | build/| phase | prove/'
  eventually shows 'seed-swap: prove'
  press Enter
  eventually shows 'waits for you: Should the shelf list show who holds a packet?'
}

# reply QUESTION ANSWER: waits for a list or a prompt, and answers it.
reply() {
  eventually shows "$1"
  enter "$2"
}

# The last line is the result, so Neovim does not wait for Enter below it.
result_is() { [[ $(screen | tail -n 1) == "DevRites: $1"* ]] && lacks 'Press ENTER'; }

paste_text() { terminal set-buffer "$1" \; paste-buffer -p; }

test_three_worktrees_are_got_going_with_real_keys_and_no_hit_enter_prompt() {
  add_worktrees alpha beta gamma
  columns=80 launch "${neovim[@]}" src/main.py
  eventually shows '3 waiting elsewhere'

  enter :DevritesQuestions
  reply '1: [waiting] Who gets a packet when its hold lapses? (blocking, alpha/seed-swap' 1
  reply '1: Whoever asks first' 1
  eventually result_is 'answered alpha/seed-swap'
  eventually shows '2 waiting elsewhere'

  enter :DevritesQuestions
  reply '1: [waiting] Who gets a packet when its hold lapses? (blocking, beta/seed-swap' 1
  reply '3: Type an answer' 3
  reply 'Answer to q-2026-03-05-001' 'By lot'
  eventually result_is 'answered beta/seed-swap'

  enter :DevritesQuestions
  reply '1: [waiting] Who gets a packet when its hold lapses? (blocking, gamma/seed-swap' 1
  reply '4: Write several lines' 4
  eventually shows 'gamma/seed-swap q-2026-03-05-001: Who gets a packet'
  type_text 'iThe oldest member,'
  press Enter
  type_text 'then by lot.'
  eventually shows 'then by lot.'
  press Escape
  eventually lacks '-- INSERT --'
  enter :wq
  eventually result_is 'answered gamma/seed-swap'
  shows 'Next: /rite-build'
  eventually lacks elsewhere

  runs_with alpha 'Whoever asks first'
  runs_with beta 'By lot'
  runs_with gamma '|'
  has_line "../gamma/$questions" '    then by lot.'
}

test_three_pasted_lines_are_all_recorded() {
  columns=80 launch "${neovim[@]}" src/main.py
  eventually shows 'waiting for you'
  enter :DevritesQuestions
  reply '1: [waiting]' 1
  reply '3: Type an answer' 3
  eventually shows 'Answer to'
  type_text 'So: '
  paste_text $'one\ntwo\nthree\n'
  reply 'three' ''
  eventually result_is 'answered seed-swap'
  [[ $(grep -A3 -xF 'answer: |' "$questions") == $'answer: |\n    So: one\n    two\n    three' ]]
}

has_exited() { ! terminal has-session 2>/dev/null; }

# leave_answer_buffer COMMAND: writes an answer in its buffer, and exits Neovim by that command.
leave_answer_buffer() {
  launch "${neovim[@]}" src/main.py
  eventually shows 'waiting for you'
  enter :DevritesQuestions
  reply '1: [waiting]' 1
  reply '4: Write several lines' 4
  reply ':wq records' ":call setline(1, 'By lot')"
  enter ":$1"
  eventually has_exited
}

test_an_answer_buffer_is_recorded_though_neovim_exits_with_it() {
  leave_answer_buffer wqall
  expect_resolve q-2026-03-05-001 'By lot'
  files_are_as_expected
}

test_an_answer_buffer_is_recorded_though_neovim_exits_right_after_it() {
  leave_answer_buffer 'silent wq | qall'
  expect_resolve q-2026-03-05-001 'By lot'
  files_are_as_expected
}

# Nothing is recorded, and the next Neovim offers the text.
only_a_draft_is_left() {
  files_are_as_expected
  launch "${neovim[@]}" src/main.py
  eventually shows 'waiting for you'
  enter :DevritesQuestions
  reply '1: [waiting]' 1
  eventually shows '3: Continue my draft: By lot'
}

test_an_answer_buffer_is_kept_but_not_recorded_after_cquit() {
  leave_answer_buffer 'silent write | cquit'
  only_a_draft_is_left
}

test_an_answer_buffer_is_kept_but_not_recorded_when_neovim_is_left_after_an_automatic_save() {
  leave_answer_buffer "call execute('write') | qall"
  only_a_draft_is_left
}

test_an_answer_buffer_is_kept_when_neovim_is_left_without_saving() {
  leave_answer_buffer 'qall!'
  only_a_draft_is_left
}

test_an_answer_buffer_is_kept_but_not_recorded_by_wqall_in_another_window() {
  leave_answer_buffer $'wincmd p\r:wqall'
  only_a_draft_is_left
}

test_the_lsp_configuration_works_without_the_plugin() {
  mkdir -p ../alone/lsp
  cp "$top/editors/neovim/lsp/devrites.lua" ../alone/lsp
  launch nvim --clean -n --cmd "set runtimepath+=$scratch/alone" --cmd "lua vim.lsp.enable('devrites')" "$questions"
  eventually shows 'W ## q-2026-03-05-001'
  enter /q-2026-03-05-001
  type_text gra
  reply '2: Resolve with "Whoever asks first"' 2
  eventually shows 'is answered'
  expect_resolve q-2026-03-05-001 'Whoever asks first'
  files_are_as_expected
}
