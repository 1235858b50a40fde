local expect = require('expect')
local project = require('project')
local user = require('user')

local EARLIER = 'q-2026-03-02-001'

local function answer_with_an_option()
  user.from_picker(project.BLOCKING, 'Whoever asks first')
  user.is_told('INFO', 'Next:')
  project.expect_resolve(project.BLOCKING, 'Whoever asks first')
end

-- The old record stays as it was, and the new question follows it.
local function assert_changed(id, answer)
  user.is_told('INFO', 'changed seed-swap')
  local before, after = project.read('../expected/' .. project.QUESTIONS), project.read(project.QUESTIONS)
  expect.equal(after:sub(1, #before), before)
  local added = after:sub(#before + 1)
  expect.contains(added, '## ' .. project.NEW .. '\nstatus: answered\n')
  expect.contains(added, '\nsupersedes: ' .. id .. '\n')
  expect.contains(added, '\nanswer: ' .. answer .. '\nanswered_by: human\n')
end

return {
  ['Change answer starts from the old answer, whose hover then says what superseded it'] = function()
    local questions = user.open(project.QUESTIONS, EARLIER)
    user.code_action('Change answer')
    expect.equal(user.type('Ten days.').default, 'Seven days.')
    assert_changed(EARLIER, 'Ten days.')
    expect.equal({ user.text_of(questions), vim.bo.modified }, { project.read(project.QUESTIONS), false })
    expect.contains(user.hover():lower(), 'superseded by ' .. project.NEW)
  end,

  ['the list of answers has the latest first, and offers the other options'] = function()
    answer_with_an_option()
    vim.cmd.DevritesChangeAnswer()
    expect.equal(user.pick(project.BLOCKING), {
      'Who gets a packet when its hold lapses? (seed-swap, q-2026-03-05-001) → Whoever asks first',
      'How long does a hold last? (seed-swap, q-2026-03-02-001) → Seven days.',
    })
    expect.equal(#user.pick('The member who was last refused'), 3)
    assert_changed(project.BLOCKING, 'The member who was last refused')
  end,

  ['an answer is changed in a buffer'] = function()
    vim.cmd.DevritesChangeAnswer()
    user.pick(EARLIER)
    user.pick('Write several lines')
    user.sees_answer_buffer()
    vim.fn.append('$', 'Ten in winter.')
    user.enter('wq')
    user.is_told('INFO', 'changed seed-swap')
    expect.contains(project.read(project.QUESTIONS), '\nanswer: |\n    Seven days.\n    Ten in winter.\n')
  end,

  ['the same answer again records nothing'] = function()
    user.open(project.QUESTIONS, EARLIER)
    user.code_action('Change answer')
    user.type('Seven days.')
    user.is_told('INFO', 'nothing is recorded')
    project.assert_files()
  end,

  ['an answer that is recorded unchanged from its buffer records nothing'] = function()
    vim.cmd.DevritesChangeAnswer()
    user.pick(EARLIER)
    user.pick('Write several lines')
    user.sees_answer_buffer()
    user.enter('wq')
    user.is_told('INFO', 'the answer is the same, so nothing is recorded')
    project.assert_files()
  end,

  ['an answer that was superseded meanwhile is not changed, and the text is kept'] = function()
    user.open(project.QUESTIONS, EARLIER)
    user.code_action('Change answer')
    user.sees_prompt()
    project.ask('How long does a hold last?\nsupersedes: ' .. EARLIER)
    user.type('Ten days.')
    expect.contains(user.is_told('ERROR', project.NEW), 'Ten days.')
    project.assert_files()
  end,
}
