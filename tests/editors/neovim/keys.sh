# shellcheck shell=bash disable=SC2154 # The harness and `run` set the variables.
# Neovim's own prompts and message line, which the headless cases replace.

test_a_pause_does_not_interrupt_typing_and_is_answered_with_real_keys() {
  columns=80 launch "${neovim[@]}" src/main.py
  eventually shows 'waiting for you'
  type_text Otyping
  eventually shows '-- INSERT --'
  agent_pauses_on_second_question
  eventually shows 'waits on q-2026-03-05-002'
  type_text ' on'
  eventually shows 'typing on'
  shows 'waits on q-2026-03-05-002'
  press Escape
  eventually lacks 'waits on'
  press i
  eventually shows '-- INSERT --'
  press Escape
  eventually lacks '-- INSERT --'
  enter :DevritesQuestions
  eventually shows '1: [waiting] seed-swap q-2026-03-05-002'
  enter 1
  eventually shows '2: Type an answer'
  enter 2
  eventually shows 'Answer to q-2026-03-05-002 (Should the shelf list show who holds a packet?):'
  enter 'Yes, <CR> and 100%'
  eventually shows 'Next:'
  expect_resolve q-2026-03-05-002 'Yes, <CR> and 100%'
  files_are_as_expected
}

test_an_undone_answer_is_not_saved_by_a_hasty_enter() {
  launch "${neovim[@]}" "$questions"
  eventually shows 'waiting for you'
  enter :DevritesQuestions
  eventually shows '1: [waiting]'
  enter 1
  eventually shows '1: Whoever asks first'
  enter 1
  eventually shows 'Next:'
  press Enter
  eventually shows 'answer: Whoever asks first'
  press u
  eventually shows '[+]'
  enter :DevritesQuestions
  eventually shows '[advisory]'
  enter "$(screen | sed -n 's/^\([0-9]\): \[advisory\].*/\1/p')"
  eventually shows '1: No, show only the day'
  enter 1
  eventually shows '1: Do not save questions.md'
  press Enter
  eventually shows 'questions.md is not saved'
  expect_resolve q-2026-03-05-001 'Whoever asks first'
  files_are_as_expected
}

test_a_server_that_started_after_the_edits_does_not_save_them_over_the_agents() {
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
  eventually shows 'Do you really want to write'
  press n
  eventually shows 'cannot save state.md'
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
  eventually shows 'waits on q-2026-03-05-002: Should the shelf list show who holds a packet?'
}
