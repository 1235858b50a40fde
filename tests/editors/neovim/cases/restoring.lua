local expect = require('expect')
local project = require('project')
local user = require('user')

local ANSWER = 'By lot, 100% fair'
local AGAIN = 'Record it again: ' .. ANSWER

-- A notice is cut to the width of the screen.
vim.o.columns = 120

local function answer()
  user.from_picker(project.BLOCKING, 'Type an answer')
  user.type(ANSWER)
  user.is_told('INFO', 'Next:')
  project.expect_resolve(project.BLOCKING, ANSWER)
end

local function sees_the_loss(text)
  expect.contains(user.is_told('WARN', 'seed-swap has lost your answer: "' .. text), ':DevritesQuestions')
end

local function write_back_after(act)
  local stale = project.read(project.QUESTIONS)
  act()
  project.write_in_one_step(project.QUESTIONS, stale)
end

local function lose_an_answer()
  write_back_after(answer)
  sees_the_loss(ANSWER)
end

local function assert_restored()
  user.is_told('INFO', 'restored seed-swap')
  project.assert_files()
end

return {
  ['an undo that is saved automatically is announced, and its one row restores the answer'] = function()
    local questions = user.open(project.QUESTIONS)
    answer()
    vim.cmd('silent undo | silent write')
    sees_the_loss(ANSWER)
    vim.cmd.DevritesQuestions()
    expect.equal(user.pick('[lost]'), {
      '[lost] Who gets a packet when its hold lapses? (blocking, seed-swap, days ago, q-2026-03-05-001) → ' .. AGAIN,
      '[open] Should the shelf list show who holds a packet? (advisory, seed-swap, days ago, q-2026-03-05-002)',
    })
    user.pick(AGAIN)
    assert_restored()
    expect.equal(user.text_of(questions), project.read(project.QUESTIONS))
    user.sees_in_statusline('seed-swap: build 1/2, just now, 1 open')
  end,

  ['a lost answer is the first way to answer, from the list and from a code action'] = function()
    lose_an_answer()
    expect.equal(user.from_picker('[lost]', nil)[1], AGAIN)
    user.open(project.QUESTIONS, project.BLOCKING)
    user.code_action('Resolve question')
    expect.equal(user.pick(AGAIN)[1], AGAIN)
    assert_restored()
  end,

  ['the code action Record it again needs no prompt'] = function()
    lose_an_answer()
    local questions = user.open(project.QUESTIONS, project.BLOCKING)
    user.sees_diagnostic(questions, 'lost-answer')
    user.code_action('Record it again')
    assert_restored()
    expect.equal(user.text_of(questions), project.read(project.QUESTIONS))
  end,

  ['an answer that was replaced by another is restored by superseding that'] = function()
    answer()
    project.edit(project.QUESTIONS, ANSWER, 'Nobody')
    sees_the_loss(ANSWER)
    user.sees_in_statusline('seed-swap: build, stuck, 1 open, 1 lost')
    vim.cmd.DevritesQuestions()
    expect.contains(user.pick(nil)[1], AGAIN)
    vim.cmd.DevritesChangeAnswer()
    user.pick(project.BLOCKING)
    expect.equal(user.pick(nil)[1], AGAIN)

    vim.cmd.DevritesQuestions()
    user.pick('[lost]')
    user.is_told('INFO', 'restored seed-swap')
    local old, new = project.read(project.QUESTIONS):match('^(.*)## ' .. vim.pesc(project.NEW) .. '(.*)$')
    expect.contains(old, '\nanswer: Nobody\n')
    expect.contains(new, '\nsupersedes: ' .. project.BLOCKING)
    expect.contains(new, '\nanswer: ' .. ANSWER)
    -- The agent may have gone by the other answer.
    user.sees_in_statusline('seed-swap: build, stopped, 1 open')
  end,

  ['a lost drop is offered as a drop'] = function()
    write_back_after(function()
      user.from_picker(project.ADVISORY, 'Drop')
      user.type('Asked twice')
      user.is_told('INFO', 'Next:')
    end)
    sees_the_loss('Asked twice')
    user.from_picker('[lost]', 'Drop it again: Asked twice')
    project.expect_resolve('--drop', project.ADVISORY, 'Asked twice')
    assert_restored()
  end,
}
