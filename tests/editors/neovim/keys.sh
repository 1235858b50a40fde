# shellcheck shell=bash disable=SC2154 # The harness and `run` set the variables.
# Neovim's own prompts and message line, which the headless cases replace.

test_a_pause_does_not_interrupt_typing_and_is_answered_with_real_keys() {
  columns=80 launch "${neovim[@]}" src/main.py
  eventually shows 'waiting for you'
  agent_pauses_on_second_question
  eventually shows 'waits on q-2026-03-05-002'
  lacks 'Press ENTER'
  enter :DevritesQuestions
  eventually shows '1: [waiting] seed-swap q-2026-03-05-002'
  enter 1
  eventually shows '2: Type an answer'
  enter 2
  eventually shows 'Answer to q-2026-03-05-002:'
  enter 'Yes, <CR> and 100%'
  eventually shows 'Next:'
  expect_resolve q-2026-03-05-002 'Yes, <CR> and 100%'
  files_are_as_expected
}
